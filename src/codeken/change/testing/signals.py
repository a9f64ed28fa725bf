"""What every source of evidence about a test gives."""

from __future__ import annotations

from typing import NamedTuple


class Signal(NamedTuple):
    strength: float
    """From 0 to 1."""
    reason: str


Signals = dict[str, Signal]
"""By the path of a test file."""


class Tally:
    """Adds up the evidence for each test, and keeps the reason of its largest part."""

    def __init__(self) -> None:
        self._totals: dict[str, float] = {}
        self._largest: dict[str, Signal] = {}

    def add(self, path: str, amount: float, reason: str) -> None:
        self._totals[path] = self._totals.get(path, 0) + amount
        if path not in self._largest or amount > self._largest[path].strength:
            self._largest[path] = Signal(amount, reason)

    def signals(self, at_least: float, power: float = 1) -> Signals:
        """Scaled so that the best is 1, unless even the best is under `at_least`."""
        scale = max([at_least, *self._totals.values()])
        return {
            path: Signal((total / scale) ** power, self._largest[path].reason)
            for path, total in self._totals.items()
        }
