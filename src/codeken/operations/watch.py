from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from typing import Annotated, Literal

import msgspec

from codeken.core.errors import KenError
from codeken.core.places import resident_folder
from codeken.operations import Group, Jobs, Page, Param, Session, counted, operation
from codeken.operations._output import failure_text
from codeken.operations._sources import SyncSources, sources_kept_synced

_NAMED_FILES = 3


class Update(msgspec.Struct, frozen=True, omit_defaults=True):
    event: Literal["ready", "refreshed"]
    epoch: int
    files: int
    parsed: list[str]
    removed: list[str]
    repo: str = ""


def write_update(update: Update, page: Page) -> None:
    name = f"{update.repo}: " if update.repo else ""
    if update.event == "ready":
        page.line(f"{name}watching {counted(update.files, 'file')} at epoch {update.epoch}; Ctrl-C stops")
        return
    parts = [
        f"{verb} {_named(paths)}"
        for verb, paths in (("read", update.parsed), ("removed", update.removed))
        if paths
    ]
    page.line(f"{name}epoch {update.epoch}: {'; '.join(parts) or 'up to date'}")


@operation(group=Group.INDEX, example="ken watch", text=write_update, needs_graph=False, streams=True)
def watch(
    session: Session,
    *,
    poll: Annotated[bool, Param("Compare file times instead of waiting for events")] = False,
    jobs: Jobs | None = None,
    sync_sources: SyncSources = False,
) -> Iterator[Update]:
    """Refresh the graph as files change, until stopped.

    Answers are fresh without it; it does the work ahead of time, at low priority, and answers for piped
    commands and hooks.
    Use --poll on a network share or in a container where file events do not arrive.
    """
    return watched(session, poll, sync_sources)


def watched(
    session: Session, poll: bool, sync_sources: bool, turn: AbstractContextManager[object] | None = None
) -> Iterator[Update]:
    """`turn` is held during each refresh."""
    with sources_kept_synced(session) if sync_sources else nullcontext():
        yield from _updates(session, poll, turn or nullcontext())


def _updates(session: Session, poll: bool, turn: AbstractContextManager[object]) -> Iterator[Update]:
    epoch = None
    with closing(session.watcher.changes(poll=poll)) as moments:
        for _ in moments:
            try:
                with turn:
                    refresh = session.refresh_in_background()
                if session.is_a_member:
                    # The watcher looks for this folder of markers next, before any resident has made it.
                    os.makedirs(resident_folder(str(session.root)), mode=0o700, exist_ok=True)
                session.is_watched, session.watch_problem = True, None
            except (KenError, OSError) as error:
                if epoch is None:
                    raise
                # A half-typed ken.toml or a full disk is no reason to stop: the next change may mend it.
                session.watch_problem = failure_text(error)
                session.warn(session.watch_problem)
                continue
            if refresh.epoch != epoch:
                event: Literal["ready", "refreshed"] = "ready" if epoch is None else "refreshed"
                epoch = refresh.epoch
                yield Update(event, epoch, refresh.files, refresh.parsed, refresh.removed)


def _named(paths: list[str]) -> str:
    others = len(paths) - _NAMED_FILES
    return ", ".join(paths[:_NAMED_FILES]) + (f" and {others:,} more" if others > 0 else "")
