"""How the symbols of a file differ between two versions of it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, NamedTuple

from codeken.core.symbols import Symbol

ADDED: Final = "added"
REMOVED: Final = "removed"
RE_SIGNED: Final = "re-signed"
EDITED: Final = "edited"
RENAMED: Final = "renamed"

# The signature of one of these holds its value, so a new value is an edit.
_VALUE_KINDS = ("field", "constant", "variable")


class Change(NamedTuple):
    how: str
    symbol: Symbol
    """As it is now, or as it was if it is gone."""


def changes_between(before: Iterable[Symbol], after: Iterable[Symbol]) -> list[Change]:
    """A symbol that only moved within its file has not changed."""
    old = {symbol.id: symbol for symbol in before}
    changes = []
    for symbol in after:
        earlier = old.pop(symbol.id, None)
        if earlier is None:
            changes.append(Change(ADDED, symbol))
        elif earlier.signature != symbol.signature and symbol.kind not in _VALUE_KINDS:
            changes.append(Change(RE_SIGNED, symbol))
        elif earlier.body != symbol.body:
            changes.append(Change(EDITED, symbol))
    return changes + [Change(REMOVED, symbol) for symbol in old.values()]
