"""Merges events that come close together, such as those of a branch switch."""

from __future__ import annotations

import sys
import threading
import time

# A burst is over after this long a silence. One that never falls silent is cut, so that the graph keeps up.
QUIET_SECONDS = 0.2
LONGEST_SECONDS = 2.0
_IDLE_SECONDS = 1.0 if sys.platform == "win32" else None


class Bursts:
    def __init__(self) -> None:
        self._locations: set[str] = set()
        self._arrival = threading.Condition()

    def add(self, location: str) -> None:
        with self._arrival:
            self._locations.add(location)
            self._arrival.notify()

    def next(self) -> set[str]:
        """Wait for a burst to end, and return all that was added since the last one."""
        with self._arrival:
            while not self._locations:
                # On Windows, Ctrl-C cannot interrupt a wait, so it takes effect between two.
                self._arrival.wait(_IDLE_SECONDS)
            deadline = time.monotonic() + LONGEST_SECONDS
            while self._arrival.wait(QUIET_SECONDS) and time.monotonic() < deadline:
                pass
            locations, self._locations = self._locations, set()
            return locations
