"""The files of the work tree without a scan: the last scan's, and a look at those that had an event since.

Events arrive in order. So once the event of a marker that was made just now is here, all earlier ones are
too. Wherever that proof fails, or an event may change which files count, the tree is scanned.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path

from codeken.core.config import Config
from codeken.core.revisions import revised
from codeken.index.discover import scan
from codeken.index.listing import is_utf8
from codeken.index.sightings import Found, found_at
from codeken.index.watch.flushing import is_flushed
from codeken.index.watch.scope import Scope

_MARKER_SECONDS = 0.02
# Past this many, a scan is as quick.
_MOST_PENDING = 2000


class Tracker:
    """It holds for one survey of a scope. `marks` is a folder that the same notifier watches."""

    def __init__(self, root: Path, scope: Scope, marks: str, on_spent: Callable[[], None]) -> None:
        self._on_spent = on_spent
        self._root, self._scope = root, scope
        self._marker_prefix = os.path.join(marks, f"marker-{os.getpid()}-")
        self._numbers = count()
        self._arrival = threading.Condition()
        self._pending: set[str] = set()
        self._last_marker = ""
        self._asking = threading.Lock()
        self._found: Mapping[str, Found] | None = None
        self._config: Config | None = None
        self._unlisted: set[str] = set()
        self._is_spent = False
        """The scope has changed, so files may change without an event."""

    def note(self, location: str) -> None:
        with self._arrival:
            if location.startswith(self._marker_prefix):
                self._last_marker = location
                self._arrival.notify_all()
            elif self._scope.holds(location):
                self._pending.add(location)
                if len(self._pending) > _MOST_PENDING:
                    self._pending.clear()
                    self._give_up()

    def files(self, config: Config) -> Mapping[str, Found]:
        """What `scan` would give."""
        with self._asking:
            if self._is_spent or not self._scope.is_for(config) or not is_flushed(self._flushed):
                return scan(self._root, config)
            with self._arrival:
                pending, self._pending = self._pending, set()
            earlier, self._found = self._found, None
            if self._is_spent or self._scope.is_changed_by_any(pending):
                self._give_up()
                return scan(self._root, config)
            paths = {self._scope.path_of(location) for location in pending}
            found = (
                self._patched(earlier, paths, config)
                if earlier is not None and _alike(config, self._config)
                else None
            )
            if found is None:
                found = scan(self._root, config)
                self._remember_unlisted(paths, found)
            self._found, self._config = found, config
            return found

    def _patched(
        self, earlier: Mapping[str, Found], paths: set[str], config: Config
    ) -> Mapping[str, Found] | None:
        """None if there is a new file, since only git knows whether it counts."""
        changes = {}
        for path in paths - self._unlisted:
            if path in earlier:
                changes[path] = found_at(f"{self._root}/", path, config.secrets)
            elif self._is_a_file(path) or not is_utf8(path):
                return None
        return revised(earlier, changes)

    def _remember_unlisted(self, paths: set[str], found: Mapping[str, Found]) -> None:
        """An ignored file, such as a log, may change all the time."""
        if len(self._unlisted) > _MOST_PENDING:
            self._unlisted.clear()
        self._unlisted |= self._scope.left_out(path for path in paths if path not in found)

    def _is_a_file(self, path: str) -> bool:
        location = self._root / path
        return location.is_symlink() or (os.path.lexists(location) and not location.is_dir())

    def _give_up(self) -> None:
        if not self._is_spent:
            self._is_spent = True
            self._on_spent()

    def _flushed(self) -> bool:
        marker = f"{self._marker_prefix}{next(self._numbers)}"
        try:
            os.close(os.open(marker, os.O_CREAT | os.O_EXCL, 0o600))
            os.unlink(marker)
        except OSError:
            self._give_up()  # The folder was deleted, and its watch with it.
            return False
        with self._arrival:
            return self._arrival.wait_for(lambda: self._last_marker == marker, _MARKER_SECONDS)


def _alike(config: Config, other: Config | None) -> bool:
    """In what `Scope.is_for` leaves open."""
    return other is not None and (config.secrets, config.limits.files) == (other.secrets, other.limits.files)
