"""The units that are ranked: functions with all that they nest, classes, values and top-level code."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property

from codeken.core.symbols import CALLABLE_KINDS, Symbol
from codeken.index import reading
from codeken.index.repository import Repository
from codeken.store.rows import FileRecord

FUNCTION_KINDS = CALLABLE_KINDS | {"property"}
# A longer function that is mostly other functions is a module in all but name.
_LONGEST_WRAPPER = 150

Signals = dict[str, float]


class Unit:
    def __init__(self, symbol: Symbol, file: File) -> None:
        self.symbol, self.file = symbol, file
        self.lines = _span(symbol)
        """Its own, without those of the units within it."""
        self.has_members = False
        self.has_clue = False
        self.rough_score = 0.0
        """By which terms it holds, but not how often."""
        self.in_name: set[str] = set()
        self.in_doc: set[str] = set()
        self.in_body: set[str] = set()
        self.signals: Signals = {}

    @property
    def is_matched(self) -> bool:
        """Whether anything in the task points at it, rather than at its file alone."""
        return bool(self.in_name or self.in_doc or self.in_body or self.has_clue)

    @property
    def text(self) -> str:
        return "\n".join(self.file.lines[self.symbol.first_line - 1 : self.symbol.end_line])


class File:
    def __init__(self, repository: Repository, record: FileRecord, sort: str) -> None:
        self._repository = repository
        self.record, self.path, self.sort = record, record.path, sort
        self.is_asked_for = False
        """Whether it is no source, but of a sort that the task speaks of."""
        self.symbols = repository.graph.symbols_in(record.path)
        self.units: list[Unit] = []
        self.unit_of: dict[int, Unit] = {}
        """By the id of any symbol in it."""
        self.signals: Signals = {}
        self._gather_units()

    @cached_property
    def text(self) -> str:
        if self.record.skipped:
            return ""
        return reading.load_text(self._repository.root, self.path, self._repository.rules)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def unit_at(self, line: int) -> Unit:
        holders = (u for u in reversed(self.units) if u.symbol.first_line <= line <= u.symbol.end_line)
        return next(holders, self.units[0])

    def _gather_units(self) -> None:
        nested: dict[int, int] = defaultdict(int)
        for symbol in self.symbols:
            nested[symbol.parent] += _span(symbol)
        for symbol in self.symbols:
            outer = self.unit_of.get(symbol.parent)
            if outer and (
                symbol.kind in ("field", "column") or _swallows(outer.symbol, nested[outer.symbol.id])
            ):
                self.unit_of[symbol.id] = outer
                continue
            self.unit_of[symbol.id] = unit = Unit(symbol, self)
            self.units.append(unit)
            if outer and outer.symbol.first_line <= symbol.line <= outer.symbol.end_line:
                outer.lines, outer.has_members = max(outer.lines - unit.lines, 1), True


def _span(symbol: Symbol) -> int:
    return symbol.end_line - symbol.first_line + 1


def _swallows(outer: Symbol, nested_lines: int) -> bool:
    is_wrapper = _span(outer) > _LONGEST_WRAPPER and 3 * nested_lines > 2 * _span(outer)
    return outer.kind in FUNCTION_KINDS and not is_wrapper
