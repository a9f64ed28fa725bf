"""Which code the tests lead to, by the graph's resolved references. No test is run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from codeken.core.facts import Role
from codeken.core.symbols import CALLABLE_KINDS, FILE_KIND, Symbol
from codeken.store.graph import Graph

CAVEAT = (
    "code counts as tested if resolved calls or uses lead to it from a test; "
    "what runs only through a framework or a dynamic call does not"
)


def reached_by_tests(graph: Graph, paths: list[str], is_in_tests: Callable[[str], bool]) -> set[str]:
    """The addresses of those symbols, and of their files."""
    symbols = {symbol.id: symbol for path in paths for symbol in graph.symbols_in(path)}
    leads_to = _leads(graph, paths, symbols)
    waiting = [symbol.id for symbol in symbols.values() if is_in_tests(symbol.ref)]
    reached = set(waiting)
    while waiting:
        further = leads_to[waiting.pop()] - reached
        reached |= further
        waiting += further
    found = [symbols[one] for one in reached if one in symbols]
    return {symbol.ref for symbol in found} | {symbol.path for symbol in found}


def _leads(graph: Graph, paths: list[str], symbols: dict[int, Symbol]) -> dict[int, set[int]]:
    leads_to: dict[int, set[int]] = defaultdict(set)
    for edge in (edge for path in paths for edge in graph.edges_in(path)):
        if edge.role == Role.OVERRIDE:  # A call of the base's method may run this one.
            leads_to[edge.target].add(edge.source)
        elif edge.role != Role.IMPORT:
            leads_to[edge.source].add(edge.target)
    for symbol in symbols.values():
        parent = symbols.get(symbol.parent)
        if parent is None or parent.kind == FILE_KIND:
            continue
        leads_to[symbol.id].add(parent.id)
        # Nothing names a closure or a method such as `__len__` where it runs.
        if parent.kind in CALLABLE_KINDS or symbol.short_name.endswith("__"):
            leads_to[parent.id].add(symbol.id)
    return leads_to
