"""Merges events that come close together, such as those of a branch switch."""

from __future__ import annotations

import threading
import time

from codeken.core.platforms import IS_POSIX

# A burst is over after this long a silence. One that never falls silent is cut, so that the graph keeps up.
QUIET_SECONDS = 0.2
LONGEST_SECONDS = 2.0
# One save after a calm is likely an agent's edit, and its hook is starting just now.
_SAVE_SECONDS, _LOCATIONS_OF_A_SAVE = 0.003, 2
_IDLE_SECONDS = None if IS_POSIX else 1.0


class Bursts:
    def __init__(self) -> None:
        self._locations: set[str] = set()
        self._arrival = threading.Condition()
        self._last_event = self._calm = 0.0

    def add(self, location: str) -> None:
        with self._arrival:
            now = time.monotonic()
            if not self._locations:
                self._calm = now - self._last_event
            self._last_event = now
            self._locations.add(location)
            self._arrival.notify()

    def next(self) -> set[str]:
        """Wait for a burst to end, and return all that was added since the last one."""
        with self._arrival:
            while not self._locations:
                # On Windows, Ctrl-C cannot interrupt a wait, so it takes effect between two.
                self._arrival.wait(_IDLE_SECONDS)
            deadline = time.monotonic() + LONGEST_SECONDS
            while self._arrival.wait(self._silence()) and time.monotonic() < deadline:
                pass
            locations, self._locations = self._locations, set()
            return locations

    def _silence(self) -> float:
        is_one_save = self._calm > QUIET_SECONDS and len(self._locations) <= _LOCATIONS_OF_A_SAVE
        return _SAVE_SECONDS if is_one_save else QUIET_SECONDS
