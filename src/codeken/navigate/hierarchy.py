"""Walks along inheritance and overriding."""

from __future__ import annotations

from codeken.core.facts import Role
from codeken.core.symbols import Symbol
from codeken.store.graph import Graph
from codeken.store.topology import sources_of


def above(graph: Graph, symbol: Symbol, role: Role) -> list[Symbol]:
    """The bases of a class, or the members that one overrides, nearest first."""
    found = {symbol.id: symbol}
    level = [symbol]
    while level:
        targets = {edge.target for one in level for edge in graph.edges_from(one) if edge.role == role}
        level = list(graph.symbols(targets - found.keys()).values())
        found |= {one.id: one for one in level}
    return list(found.values())[1:]


def below(graph: Graph, symbol: Symbol, role: Role) -> list[Symbol]:
    """The subclasses of a class, or the overrides of a member, nearest first."""
    found = {symbol.id: symbol}
    level = [symbol]
    while level and (sources := set(sources_of(graph, (one.id for one in level), role)) - found.keys()):
        level = list(graph.symbols(sources).values())
        found |= {one.id: one for one in level}
    return list(found.values())[1:]
