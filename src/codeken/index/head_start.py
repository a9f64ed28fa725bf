"""A command's first look at the files, taken on another core while the command imports the rest of ken.

The look begins after the command did, so it is as fresh as the answer must be. It is used once. It is taken
before any config is read, so whoever uses it applies the settings.
"""

from __future__ import annotations

import marshal
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, NoReturn

from codeken.core.platforms import IS_LINUX
from codeken.core.platforms.processes import core_count
from codeken.index.listing import unignored_paths
from codeken.index.sightings import Found, sightings

# Past about this many files the imports are over, and the settings may well leave the rest out.
_MOST_FILES = 10_000


class Look(NamedTuple):
    found: dict[str, Found]
    unseen: list[str]
    """The other paths that no ignore file leaves out."""


class _Child(NamedTuple):
    process: int
    pipe: int


_children: dict[Path, _Child] = {}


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


def first_look(root: Path) -> Look:
    """That of the head start, if there was one and it succeeded. Otherwise every path is unseen."""
    if child := _children.pop(root, None):
        with open(child.pipe, "rb") as pipe:
            answer = pipe.read()
        with suppress(ChildProcessError):  # The caller may have left SIGCHLD ignored.
            os.waitpid(child.process, 0)
        with suppress(EOFError):
            found, unseen = marshal.loads(answer)
            return Look({name: Found._make(file) for name, file in found}, unseen)
    return Look({}, list(unignored_paths(root)))


def _look_and_exit(root: Path, reading: int, writing: int) -> NoReturn:
    """It says nothing of a failure, which the command meets again when it looks for itself."""
    try:
        os.close(reading)
        paths = list(unignored_paths(root))
        found = [(name, tuple(file)) for name, file in sightings(root, paths[:_MOST_FILES], secrets=())]
        with open(writing, "wb") as pipe:
            pipe.write(marshal.dumps((found, paths[_MOST_FILES:])))
    finally:
        os._exit(0)
