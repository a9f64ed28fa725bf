"""A command's first look at the files, taken on another core while the command imports the rest of ken.

The look begins after the command did, so it is as fresh as the answer must be. It is used once. It is taken
before any config is read, so whoever uses it applies the settings.
"""

from __future__ import annotations

import marshal
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple, NoReturn

from codeken.core.platforms import IS_LINUX
from codeken.core.platforms.processes import core_count, widen_pipe
from codeken.index.listing import unignored_paths
from codeken.index.sightings import Found, sightings

# The imports are soon over, and then the command looks at the other files itself.
_SHARE = 0.65
# The settings may well leave out most of a larger tree, and the child does not know them.
_MOST_FILES = 10_000
_LENGTH_BYTES = 8


class Look(NamedTuple):
    found: dict[str, Found]
    unseen: Iterable[str]


class _Child(NamedTuple):
    process: int
    pipe: int


_children: dict[Path, _Child] = {}
# As `Found._make`, without a Python call for each file.
_as_found: Callable[[Any], Found] = partial(tuple.__new__, Found)


def begin(root: Path) -> None:
    """Only for a process that has no other thread, and that scans before it waits for anything."""
    if not IS_LINUX or core_count() < 2:
        return
    with suppress(OSError):
        reading, writing = os.pipe()
        if process := os.fork():
            os.close(writing)
            _children[root] = _Child(process, reading)
        else:
            _look_and_exit(root, reading, writing)


def first_look(root: Path) -> Iterator[Look]:
    """Every path that no ignore file leaves out, in parts. Without a head start, all are unseen."""
    child = _children.pop(root, None)
    if child is None:
        yield Look({}, unignored_paths(root))
        return
    try:
        with open(child.pipe, "rb") as pipe:
            theirs, ours = _received(pipe) or ([], unignored_paths(root))
            yield Look({}, ours)
            names, files = _received(pipe) or ([], [])
    finally:
        with suppress(ChildProcessError):  # The caller may have left SIGCHLD ignored.
            os.waitpid(child.process, 0)
    yield Look(dict(zip(names, map(_as_found, files), strict=True)), () if names else theirs)


def _look_and_exit(root: Path, reading: int, writing: int) -> NoReturn:
    """It says nothing of a failure, which the command meets again when it looks for itself."""
    try:
        os.close(reading)
        widen_pipe(writing)
        paths = list(unignored_paths(root))
        share = min(int(len(paths) * _SHARE), _MOST_FILES)
        with open(writing, "wb") as pipe:
            _send(pipe, (paths[:share], paths[share:]))
            found = dict(sightings(root, paths[:share], secrets=()))
            _send(pipe, (list(found), list(map(tuple, found.values()))))
    finally:
        os._exit(0)


def _send(pipe: IO[bytes], message: Any) -> None:
    data = marshal.dumps(message)
    pipe.write(len(data).to_bytes(_LENGTH_BYTES) + data)
    pipe.flush()


def _received(pipe: IO[bytes]) -> Any:
    """None if the child ended before it had sent all."""
    try:
        return marshal.loads(pipe.read(int.from_bytes(pipe.read(_LENGTH_BYTES))))
    except EOFError:
        return None
