"""What open pages are told: each repository's epoch and commit, and how far a long refresh is."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec

from codeken import __version__
from codeken.core.git_folders import branch_of, loose_head

# A commit changes no file that is watched, so it is looked for this often, while a page is open.
_HEAD_SECONDS = 1.0
_PROGRESS_SECONDS = 0.2


class Repository(msgspec.Struct, frozen=True):
    name: str
    """Empty on a server of one."""
    folder: str
    epoch: int
    """0 until its first index is done."""
    files: int
    head: str | None
    branch: str | None
    problem: str | None
    """Why its graph does not follow its files at present."""


class Work(msgspec.Struct, frozen=True):
    stage: str
    done: int
    total: int


class ServerState(msgspec.Struct, frozen=True):
    version: str
    repositories: list[Repository]
    work: Work | None


class Pulse:
    """Any thread may report to it."""

    def __init__(self, roots: Mapping[str, Path], problem_of: Callable[[str], str | None]) -> None:
        self._roots, self._problem_of = roots, problem_of
        self._sizes = dict.fromkeys(roots, (0, 0))
        self._work: Work | None = None
        self._reported = 0.0
        self._listeners: set[Callable[[], object]] = set()
        self._has_ended = False

    def state(self) -> ServerState:
        repositories = [
            Repository(
                name, root.name, *self._sizes[name], loose_head(root), branch_of(root), self._problem_of(name)
            )
            for name, root in self._roots.items()
        ]
        return ServerState(__version__, repositories, self._work)

    def refreshed(self, name: str, epoch: int, files: int) -> None:
        self._sizes[name], self._work = (epoch, files), None
        self._wake()

    def report(self, stage: str, done: int, total: int) -> None:
        is_first_index = not all(epoch for epoch, _ in self._sizes.values())
        if is_first_index and time.monotonic() - self._reported > _PROGRESS_SECONDS:
            self._work, self._reported = Work(stage, done, total), time.monotonic()
            self._wake()

    def end(self) -> None:
        self._has_ended = True
        self._wake()

    async def states(self) -> AsyncIterator[ServerState]:
        """The present one, and then each that differs."""
        news, told = asyncio.Event(), None
        listener = partial(asyncio.get_running_loop().call_soon_threadsafe, news.set)
        self._listeners.add(listener)
        try:
            while not self._has_ended:
                news.clear()
                if (state := self.state()) != told:
                    yield (told := state)
                with suppress(TimeoutError):
                    await asyncio.wait_for(news.wait(), _HEAD_SECONDS)
        finally:
            self._listeners.discard(listener)

    def _wake(self) -> None:
        for listener in list(self._listeners):
            listener()
