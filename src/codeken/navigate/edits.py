"""The symbols of one file that differ from a revision, with their text."""

from __future__ import annotations

from msgspec.structs import asdict

from codeken.core.changes import ADDED, REMOVED, changes_between
from codeken.core.symbols import FILE_KIND, Symbol, SymbolData
from codeken.navigate.sources import Text, all_lines, runs

_GAP = "..."
_WITH_BODY = ("function", "method", "property")


class Edited(SymbolData, frozen=True):
    change: str
    source: str
    """Empty for a removed symbol. Members that did not change are left out, with `...` in their place."""


def edited_symbols(before: list[Symbol], text: Text | None) -> list[Edited]:
    """In the order of the text, with removed symbols last. What lies within a listed one is left out."""
    changes = changes_between(before, text.symbols if text else [])
    gone = {symbol.id for how, symbol in changes if how == REMOVED and symbol.kind != FILE_KIND}
    edited, shown_lines = [], set[int]()
    for how, symbol in changes:
        if how == REMOVED or text is None:
            if symbol.parent not in gone:
                edited.append(Edited(**asdict(SymbolData.of(symbol)), change=how, source=""))
            continue
        is_whole = symbol.kind in _WITH_BODY or (how == ADDED and symbol.kind != FILE_KIND)
        lines = all_lines(symbol) if is_whole else _own_lines(text, symbol)
        if shown_lines.issuperset(lines):
            continue
        shown_lines.update(lines)
        pieces = (text.between(first, last).strip("\n") for first, last in runs(lines))
        source = f"\n{_GAP}\n".join(piece for piece in pieces if piece.strip())
        if source or len(changes) == 1:
            edited.append(Edited(**asdict(SymbolData.of(symbol)), change=how, source=source))
    return edited


def _own_lines(text: Text, symbol: Symbol) -> list[int]:
    taken = {line for member in text.members(symbol) for line in all_lines(member)}
    if symbol.kind != FILE_KIND:
        taken.discard(symbol.line)
    return [line for line in all_lines(symbol) if line not in taken]
