"""What differs between two views: files, symbols, and which of them were only renamed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from codeken.core.changes import ADDED, REMOVED, Change
from codeken.core.edges import Edge
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.index.views import View, changes_in, differing_paths

# A moved file keeps at least this share of its symbols as they were.
_KEPT_BY_A_MOVE = 0.5


class Difference:
    def __init__(self, before: View, after: View) -> None:
        self.before, self.after = before, after

    @cached_property
    def changes(self) -> list[Change]:
        paths = differing_paths(self.before, self.after)
        return [change for path in paths for change in changes_in(self.before, self.after, path)]

    @cached_property
    def touched(self) -> set[str]:
        """The files that differ, be it only by blank lines that change no symbol."""
        return set(differing_paths(self.before, self.after))

    @cached_property
    def changed(self) -> set[int]:
        return {change.symbol.id for change in self.changes}

    @cached_property
    def touches_a_manifest(self) -> bool:
        """Whether the change may send an import elsewhere, though neither of its two files changed."""

        def manifest(view: View, path: str) -> object:
            return view.interface(path).manifest if view.is_code(path) else None

        return any(manifest(self.before, path) != manifest(self.after, path) for path in self.touched)

    def lost_edges(self, path: str) -> list[Edge]:
        kept = {(edge.source, edge.name, edge.target) for edge in self.after.edges_in(path)}
        return [
            edge for edge in self.before.edges_in(path) if (edge.source, edge.name, edge.target) not in kept
        ]

    @cached_property
    def added(self) -> dict[int, Symbol]:
        return {symbol.id: symbol for how, symbol in self.changes if how == ADDED}

    @cached_property
    def removed(self) -> dict[int, Symbol]:
        return {symbol.id: symbol for how, symbol in self.changes if how == REMOVED}

    @cached_property
    def moved_files(self) -> dict[str, str]:
        """The new path of each file that was moved, by its old one."""
        homes = defaultdict(list)
        for symbol in self.added.values():
            homes[_text_of(symbol)].append(symbol.path)
        new_files = {symbol.path for symbol in self.added.values() if symbol.kind == FILE_KIND}
        moved: dict[str, str] = {}
        for file in [symbol for symbol in self.removed.values() if symbol.kind == FILE_KIND]:
            symbols = self.before.symbols_in(file.path)
            votes: dict[str, int] = defaultdict(int)
            for symbol in symbols[1:] or symbols:
                for path in new_files.intersection(homes.get(_text_of(symbol), ())):
                    votes[path] += 1
            best = max(
                sorted(votes), key=lambda path: (votes[path], path.endswith(file.short_name)), default=""
            )
            if best and votes[best] >= _KEPT_BY_A_MOVE * max(len(symbols) - 1, 1):
                moved[file.path] = best
                new_files.remove(best)
        return moved

    def renamed_to(self, symbol: Symbol) -> Symbol | None:
        """The new symbol that has a removed one's place and text, under another name."""
        siblings = self._added_by_parent.get((symbol.parent, symbol.kind), [])
        others = [other for other in siblings if other.short_name != symbol.short_name]
        alike = [other for other in others if other.body == symbol.body]
        alike = alike or [
            other for other in others if _unnamed(other) == _unnamed(symbol) and len(others) == 1
        ]
        return min(alike, key=lambda other: abs(other.line - symbol.line), default=None)

    def moved_to(self, symbol: Symbol) -> Symbol | None:
        """The new symbol that has a removed one's name, in another file."""
        namesakes = self._added_by_name.get((symbol.name, symbol.kind), [])
        return next((other for other in namesakes if other.path != symbol.path), None)

    def fate_of(self, symbol: Symbol) -> str:
        """What became of a removed symbol, to follow "was"."""
        if symbol.kind == FILE_KIND:
            return (
                f"moved to {self.moved_files[symbol.path]}" if symbol.path in self.moved_files else "deleted"
            )
        if renamed := self.renamed_to(symbol):
            return f"renamed to `{renamed.short_name}`"
        return f"moved to {moved.path}" if (moved := self.moved_to(symbol)) else "removed"

    @cached_property
    def _added_by_parent(self) -> dict[object, list[Symbol]]:
        return _grouped(((symbol.parent, symbol.kind), symbol) for symbol in self.added.values())

    @cached_property
    def _added_by_name(self) -> dict[object, list[Symbol]]:
        return _grouped(((symbol.name, symbol.kind), symbol) for symbol in self.added.values())


def _grouped(pairs: Iterable[tuple[object, Symbol]]) -> dict[object, list[Symbol]]:
    groups = defaultdict(list)
    for key, symbol in pairs:
        groups[key].append(symbol)
    return groups


def _text_of(symbol: Symbol) -> tuple[str, int]:
    return "" if symbol.kind == FILE_KIND else symbol.name, symbol.body


def _unnamed(symbol: Symbol) -> str:
    return re.sub(rf"(?<!\w){re.escape(symbol.short_name)}(?!\w)", "", symbol.signature)
