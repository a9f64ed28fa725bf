"""Memoised evaluation that records look-ups, and whose answers do not depend on the order of questions.

An incremental graph equals a fresh one only if each answer is the same whatever was asked before it.
Cycles threaten that: with `a` defined by `b` and `b` by `a`, the value of `b` seen from inside `a`
differs from its value when asked for directly. So an answer that leaned on an unfinished question is
kept only until that question ends, and a finished answer that involved a cycle is not reused from
inside that cycle.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

_NO_CYCLE: frozenset[Hashable] = frozenset()
_FINAL = sys.maxsize


class Memo:
    def __init__(self) -> None:
        self.lookups: set[int] = set()
        """What the question being answered has looked up so far."""
        self._cycle = _NO_CYCLE
        """The questions on cycles that it has met."""
        self._leans_on = _FINAL
        """The depth of the outermost unfinished question that it has used."""
        self._final: dict[Hashable, tuple[Any, tuple[int, ...], frozenset[Hashable]]] = {}
        self._provisional: dict[Hashable, tuple[Any, set[int], frozenset[Hashable], int]] = {}
        self._unfinished: dict[Hashable, int] = {}

    def start(self) -> set[int]:
        """Begin on a file, and return the set that gathers its look-ups."""
        self.lookups = set()
        self.abandon(self.lookups)
        return self.lookups

    def abandon(self, lookups: set[int]) -> None:
        """Forget the unfinished questions, after an error has unwound them."""
        self.lookups, self._cycle, self._leans_on = lookups, _NO_CYCLE, _FINAL
        self._unfinished.clear()
        self._provisional.clear()

    def ask(self, question: tuple[Any, ...], on_cycle: T) -> T:
        """Answer `(function, *arguments)`. A question that needs its own answer gets `on_cycle`."""
        value: T
        final = self._final.get(question)
        if final is not None:
            value, lookups, cycle = final
            if not cycle:
                self.lookups.update(lookups)
                return value
            if self._unfinished.keys().isdisjoint(cycle) and self._provisional.keys().isdisjoint(cycle):
                self.lookups.update(lookups)
                self._cycle |= cycle
                return value
        if question in self._unfinished:
            self._leans_on = min(self._leans_on, self._unfinished[question])
            self._cycle |= {question}
            return on_cycle
        if question in self._provisional:
            value, found, cycle, leans_on = self._provisional[question]
        else:
            value, found, cycle, leans_on = self._answer(question)
        self.lookups |= found
        if cycle:
            self._cycle |= cycle
            self._leans_on = min(self._leans_on, leans_on)
        return value

    def _answer(self, question: tuple[Any, ...]) -> tuple[Any, set[int], frozenset[Hashable], int]:
        outer = self.lookups, self._cycle, self._leans_on
        found: set[int] = set()
        self.lookups, self._cycle, self._leans_on = found, _NO_CYCLE, _FINAL
        depth = self._unfinished[question] = len(self._unfinished)
        function: Callable[..., Any] = question[0]
        value = function(*question[1:])
        del self._unfinished[question]
        cycle, leans_on = self._cycle, self._leans_on
        self.lookups, self._cycle, self._leans_on = outer

        if self._provisional:
            self._provisional = {key: kept for key, kept in self._provisional.items() if kept[3] < depth}
        if leans_on < depth:
            answer = self._provisional[question] = value, found, cycle | {question}, leans_on
            return answer
        self._final[question] = value, tuple(found), cycle
        return value, found, cycle, _FINAL
