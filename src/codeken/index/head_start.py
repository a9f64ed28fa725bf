"""A command's first look at the files, taken on another core while the command imports the rest of ken.

The look begins after the command did, so it is as fresh as the answer must be. It is used once. It is taken
before any config is read, so whoever uses it applies the settings.
"""

from __future__ import annotations

import marshal
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple, NoReturn

from codeken.core.platforms import IS_LINUX
from codeken.core.platforms.processes import core_count, widen_pipe
from codeken.index.listing import unignored_paths
from codeken.index.sightings import Found, as_found, sightings

# Once its imports are over the command helps. Either process takes the next batch by reading its ticket.
_BATCHES = 64
_LENGTH_BYTES = 8


class Look(NamedTuple):
    found: dict[str, Found]
    unseen: Iterable[str]


class _Child(NamedTuple):
    process: int
    pipe: int
    tickets: int


_children: dict[Path, _Child] = {}


def begin(root: Path) -> None:
    """Only for a process that has no other thread, and that scans before it waits for anything."""
    if not IS_LINUX or core_count() < 2:
        return
    with suppress(OSError):
        tickets, dispenser = os.pipe()
        os.write(dispenser, bytes(range(_BATCHES)))
        os.close(dispenser)
        reading, writing = os.pipe()
        if process := os.fork():
            os.close(writing)
            _children[root] = _Child(process, reading, tickets)
        else:
            _look_and_exit(root, reading, writing, tickets)


def first_look(root: Path) -> Iterator[Look]:
    """Every path that no ignore file leaves out, in parts. Without a head start, all are unseen."""
    child = _children.pop(root, None)
    if child is None:
        yield Look({}, unignored_paths(root))
        return
    try:
        with open(child.pipe, "rb") as pipe:
            batches = dict(enumerate(_received(pipe) or _in_batches(list(unignored_paths(root)))))
            while ticket := os.read(child.tickets, 1):
                yield Look({}, batches.pop(ticket[0]))
            names, files = _received(pipe) or ([], [])
    finally:
        os.close(child.tickets)
        with suppress(ChildProcessError):  # The caller may have left SIGCHLD ignored.
            os.waitpid(child.process, 0)
    unseen = () if names else chain.from_iterable(batches.values())
    yield Look(dict(zip(names, map(as_found, files), strict=True)), unseen)


def _in_batches(paths: list[str]) -> list[list[str]]:
    size = len(paths) // _BATCHES + 1
    return [paths[number * size : (number + 1) * size] for number in range(_BATCHES)]


def _look_and_exit(root: Path, reading: int, writing: int, tickets: int) -> NoReturn:
    """It says nothing of a failure, which the command meets again when it looks for itself."""
    try:
        os.close(reading)
        widen_pipe(writing)
        batches = _in_batches(list(unignored_paths(root)))
        with open(writing, "wb") as pipe:
            _send(pipe, batches)
            found: dict[str, Found] = {}
            while ticket := os.read(tickets, 1):
                found.update(sightings(root, batches[ticket[0]], secrets=()))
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
