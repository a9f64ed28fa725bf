"""Folding edges, so that a dense graph is no hairball. A folded edge stays in the data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from codeken.core.wording import counted
from codeken.diagrams.layers import places_in_layers
from codeken.diagrams.model import Diagram, Edge

# A hub is used by at least so many of the nodes, and by at least this share of them.
_HUB_USERS, _HUB_SHARE = 6, 0.4
# A diagram with no more edges than this is drawn whole.
_FEW_EDGES = 16
_EDGES_PER_NODE, _EDGES_PER_NODE_OF_A_WALK = 1.5, 1.2


def fold(diagram: Diagram) -> None:
    """The edges into hubs go, then those against the layers, then the slightest. No node is cut off."""
    nodes, edges = [node for node in diagram.nodes if not node.is_open], diagram.edges
    is_a_walk = any(node.is_seed for node in nodes)
    room = max(_FEW_EDGES, round(len(nodes) * (_EDGES_PER_NODE_OF_A_WALK if is_a_walk else _EDGES_PER_NODE)))
    if len(edges) <= room:
        return
    users = Counter(edge.target for edge in edges if edge.change != "removed")
    for node in nodes:
        if not node.is_seed and users[node.id] >= max(_HUB_USERS, len(nodes) * _HUB_SHARE):
            node.hub_of = users[node.id]
    hubs = {node.id for node in nodes if node.hub_of}

    places = places_in_layers([node.id for node in nodes], edges)

    def order(place: int) -> tuple[bool, bool, bool, bool, bool, int]:
        edge = edges[place]
        is_upward = places[edge.source] > places[edge.target]
        return not edge.change, not edge.in_cycle, is_upward, edge.target in hubs, edge.is_weak, -edge.count

    ranked = sorted(range(len(edges)), key=order)
    # A walk lists first the edge by which it came to each node.
    kept = _spanning(edges, range(len(edges)) if is_a_walk else ranked)
    for hub in hubs:
        kept.add(next(place for place in ranked if edges[place].target == hub))
    for place in ranked:
        edge = edges[place]
        is_wanted = bool(edge.change) or edge.in_cycle or edge.target not in hubs
        if is_wanted and len(kept) < room:
            kept.add(place)
        edge.is_folded = place not in kept
    into_hubs = f", with those into {counted(len(hubs), 'hub')}" if hubs else ""
    if len(kept) < len(edges):
        diagram.notes.append(f"{counted(len(edges) - len(kept), 'edge')} folded{into_hubs}")


def _spanning(edges: list[Edge], ranked: Iterable[int]) -> set[int]:
    """The places of the best edges that keep together whatever hangs together."""
    leaders: dict[str, str] = {}

    def leader(node: str) -> str:
        while node in leaders:
            node = leaders[node]
        return node

    kept = set()
    for place in ranked:
        one, other = leader(edges[place].source), leader(edges[place].target)
        if one != other:
            leaders[one] = other
            kept.add(place)
    return kept
