"""What the sources of evidence hand in: how strongly each of their signals points at some symbols."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from heapq import nsmallest

from codeken.core.symbols import Symbol


class Clues:
    def __init__(self) -> None:
        self.symbols: dict[int, Symbol] = {}
        self.strengths: dict[str, dict[int, float]] = defaultdict(dict)
        """By signal, and then by the id of a symbol. A signal is named `group.detail`."""

    def mark(self, signal: str, symbol: Symbol, strength: float = 1.0) -> None:
        """The strongest mark counts."""
        self.symbols[symbol.id] = symbol
        known = self.strengths[signal]
        known[symbol.id] = max(known.get(symbol.id, 0.0), strength)

    def of(self, *signals: str) -> Iterator[tuple[Symbol, float]]:
        for signal in signals:
            for key, strength in self.strengths.get(signal, {}).items():
                yield self.symbols[key], strength

    def strongest(self, count: int, *signals: str) -> list[tuple[Symbol, float]]:
        """By the sum of some signals."""
        totals: dict[int, float] = defaultdict(float)
        for symbol, strength in self.of(*signals):
            totals[symbol.id] += strength
        best = nsmallest(count, totals, key=lambda key: (-round(totals[key], 9), key))
        return [(self.symbols[key], totals[key]) for key in best]
