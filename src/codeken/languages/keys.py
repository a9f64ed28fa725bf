"""The keys of a data file, two levels deep."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from codeken.core.symbols import Symbol
from codeken.languages.outlining import MAX_MINOR_SYMBOLS, Outline


class Key(NamedTuple):
    name: str
    start: int
    end: int
    members: Callable[[], Iterable[Key]] = tuple
    signature: str = ""


def declare_keys(outline: Outline, keys: Iterable[Key], parent: Symbol | None = None) -> None:
    """Top-level keys go first, so that a huge file keeps its overall shape."""
    top = [(key, _declare(outline, key, parent)) for key in islice(keys, MAX_MINOR_SYMBOLS)]
    for key, symbol in top:
        for member in () if outline.is_full else key.members():
            if outline.is_full:
                break
            _declare(outline, member, symbol)


def _declare(outline: Outline, key: Key, parent: Symbol | None) -> Symbol:
    name = key.name.strip() or '""'
    doc = outline.comment_above(key.start, (b"#", b"//"))
    return outline.declare("key", name, parent, key.start, key.end, key.signature or name, doc=doc)
