"""The system's file events, as absolute paths. Laying a watch raises OSError at the system's limit."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from watchdog import events
from watchdog.observers import Observer

from codeken.core.platforms import IS_LINUX

Listener = Callable[[str], None]
"""Takes the path of what changed, in a thread of the notifier's. When events were lost, it takes the root."""


class Notifier(Protocol):
    def add(self, folder: str) -> None:
        """Report changes to the entries of this folder. Deeper ones may be reported as well."""

    def close(self) -> None: ...


def system_notifier(root: Path, listener: Listener) -> Notifier:
    if IS_LINUX:
        from codeken.index.watch.inotify import FolderNotifier

        return FolderNotifier(root, listener)
    return TreeNotifier(listener)


class TreeNotifier(events.FileSystemEventHandler):
    """For macOS and Windows, where one watch covers a tree at no cost for each folder in it."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._trees: tuple[str, ...] = ()
        self._observer = Observer()
        self._observer.start()

    def add(self, folder: str) -> None:
        prefix = os.path.join(folder, "")
        if not prefix.startswith(self._trees) and os.path.isdir(folder):
            self._observer.schedule(self, folder, recursive=True)
            self._trees += (prefix,)

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        # A folder counts as modified whenever an entry is, and the entry has an event of its own.
        if not isinstance(
            event, events.DirModifiedEvent | events.FileOpenedEvent | events.FileClosedNoWriteEvent
        ):
            for location in filter(None, (event.src_path, event.dest_path)):
                self._listener(os.fsdecode(location))
