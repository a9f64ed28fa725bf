"""Possible callers: calls that share a symbol's name, but whose receiver is unknown."""

from __future__ import annotations

from codeken.core.edges import Guess
from codeken.core.symbols import CALLABLE_KINDS, FILE_KIND, Symbol
from codeken.languages.registry import relatives
from codeken.store.graph import Graph

_NEVER_CALLED = (FILE_KIND, "interface", "type", "namespace")


def possible_callers(graph: Graph, symbol: Symbol) -> list[Guess]:
    """By path and line. Only code of the same family of languages can reach the symbol."""
    guesses = graph.guesses_named(symbol.short_name) if can_be_a_member(graph, symbol) else []
    record = graph.file(symbol.path)
    if not guesses or record is None:
        return []
    family, languages = relatives(record.language), graph.languages()
    return [guess for guess in guesses if languages[guess.path] in family]


def can_be_a_member(graph: Graph, symbol: Symbol) -> bool:
    """Whether `x.name()` could reach it. A module can be passed around as a value, but a local cannot."""
    parent = graph.symbol(symbol.parent)
    if parent is None or symbol.kind in _NEVER_CALLED:
        return False
    if parent.kind == FILE_KIND:
        return symbol.exported
    return symbol.kind in ("method", "property", "field") or parent.kind not in CALLABLE_KINDS
