"""Tells when the graph should be refreshed: once at the start, then once after each burst of changes.

Events only say when to look. The refresh compares the files itself, so a lost event delays it and no more.
"""

from __future__ import annotations

import errno
import os
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from pathlib import Path

from codeken.core.config import Config
from codeken.core.errors import KenError
from codeken.core.places import resident_folder
from codeken.index.discover import scan
from codeken.index.sightings import Found
from codeken.index.watch.bursts import Bursts
from codeken.index.watch.disks import reports_every_change
from codeken.index.watch.notifiers import system_notifier
from codeken.index.watch.scope import Scope
from codeken.index.watch.tracker import Tracker

POLL_SECONDS = 1.0
# On a large tree, polling waits this many times as long as a look took, to stay cheap.
_POLL_REST_FACTOR = 10

_LIMIT_ADVICE = {
    errno.ENOSPC: "raise fs.inotify.max_user_watches, or leave folders out with `exclude`",
    errno.EMFILE: "raise fs.inotify.max_user_instances, or close other watchers",
}


class Watcher:
    def __init__(self, root: Path, current_config: Callable[[], Config], warn: Callable[[str], None]) -> None:
        self._root, self._current_config, self._warn = root, current_config, warn
        self._tracker: Tracker | None = None

    def scan(self, root: Path, config: Config) -> Mapping[str, Found]:
        """As `discover.scan`, but quicker while `changes` is being read. Any thread may ask."""
        tracker = self._tracker
        return tracker.files(config) if tracker else scan(root, config)

    def changes(self, *, poll: bool = False) -> Generator[None, None, None]:
        """Yield whenever the files may differ from how they were at the last yield.

        All that changes while the caller is busy is merged into the next yield.
        """
        if not poll:
            try:
                yield from self.events()
            except OSError as error:
                advice = _LIMIT_ADVICE.get(error.errno or 0, "--poll skips the attempt")
                self._warn(
                    f"the system cannot watch every folder ({error.strerror}), so ken polls instead; {advice}"
                )
        while True:
            _require(self._root)
            started = time.monotonic()
            yield
            time.sleep(min(max(POLL_SECONDS, _POLL_REST_FACTOR * (time.monotonic() - started)), 30))

    def events(self) -> Generator[None, None, None]:
        """The same without polling. It raises OSError where the system cannot watch."""
        while True:
            yield from self._until_scope_changes()

    def _until_scope_changes(self) -> Iterator[None]:
        """The watches are laid before the first yield, so what changed while there were none is seen then."""
        root = self._root
        _require(root)
        scope, bursts = Scope(root), Bursts()
        marks = resident_folder(str(root))
        tracker = Tracker(root, scope, marks, on_spent=lambda: bursts.add(str(root)))

        def note(location: str) -> None:
            tracker.note(location)
            if scope.may_matter(location):
                bursts.add(location)

        with closing(system_notifier(root, note)) as notifier:
            scope.survey(self._current_config, notifier.add)
            may_track = reports_every_change(root)

            def track() -> None:
                if may_track and self._tracker is None and os.path.isdir(marks):
                    notifier.add(marks)
                    self._tracker = tracker

            try:
                while True:
                    track()
                    yield
                    track()  # A resident makes the folder of markers after its first refresh.
                    while not (locations := scope.relevant(bursts.next())):
                        pass
                    if any(map(scope.is_changed_by, locations)):
                        return
                    _require(root)
            finally:
                self._tracker = None


def _require(root: Path) -> None:
    if not root.is_dir():
        raise KenError(f"{root} is gone; run `ken watch` again where the repository is now")
