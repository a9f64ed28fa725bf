"""`watch` for many repositories, in one process."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from queue import SimpleQueue

from msgspec.structs import replace

from codeken.core.errors import KenError
from codeken.core.platforms.processes import allow_open_files
from codeken.federation.members import Member
from codeken.operations._output import failure_text
from codeken.operations._session import Session
from codeken.operations.watch import Update, watched

# Each repository keeps about ten open.
_OPEN_FILES = 10_240


def watch_all(session: Session, members: list[Member], poll: bool, sync_sources: bool) -> Iterator[Update]:
    """Each has a thread that waits for its events. One refreshes at a time, which bounds the memory."""
    allow_open_files(_OPEN_FILES)
    news: SimpleQueue[Update | None] = SimpleQueue()
    turn = threading.Lock()

    def follow(member: Member) -> None:
        try:
            if not member.root.is_dir():
                raise KenError(f"{member.root} is gone")
            for update in watched(session.member(member), poll, sync_sources, turn):
                news.put(replace(update, repo=member.name))
        except Exception as error:
            problem = f"{member.name} is not watched: {failure_text(error)}"
            session.member(member).watch_problem = problem
            session.warn(problem)
        news.put(None)

    for member in members:
        threading.Thread(target=follow, args=(member,), name=f"watch {member.name}", daemon=True).start()
    for _ in members:
        yield from iter(news.get, None)
