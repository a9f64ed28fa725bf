"""An order of nodes in which users come before what they use, as far as their edges allow."""

from __future__ import annotations

from collections import Counter

from codeken.diagrams.model import Edge


def places_in_layers(nodes: list[str], edges: list[Edge]) -> dict[str, int]:
    """Greedily: what uses nothing goes last, and then first the node whose uses most outweigh its users."""
    out: dict[str, Counter[str]] = {node: Counter() for node in nodes}
    into: dict[str, Counter[str]] = {node: Counter() for node in nodes}
    for edge in edges:
        out[edge.source][edge.target] += edge.count
        into[edge.target][edge.source] += edge.count
    uses, used = ({node: counts.total() for node, counts in side.items()} for side in (out, into))
    first: list[str] = []
    last: list[str] = []
    while nodes:
        taken = [node for node in nodes if not uses[node]]
        last = taken + last
        if not taken:
            taken = [max(nodes, key=lambda node: uses[node] / (uses[node] + used[node]))]
            first += taken
        for node in taken:
            for target, count in out[node].items():
                used[target] -= count
            for source, count in into[node].items():
                uses[source] -= count
        gone = set(taken)
        nodes = [node for node in nodes if node not in gone]
    return {node: place for place, node in enumerate(first + last)}
