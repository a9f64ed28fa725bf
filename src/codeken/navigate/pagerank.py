"""PageRank, with the same result for the same graph whatever order it was gathered in."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar

Node = TypeVar("Node", bound=int | str)

# Sums of floats depend on their order, so the last digits are dropped and left to the caller's tie-break.
_DIGITS = 9


def pagerank(
    weights: Mapping[tuple[Node, Node], float], restart: Mapping[Node, float], damping: float
) -> dict[Node, float]:
    """How much of its time a walker spends at each node, if it keeps starting again from `restart`."""
    if not restart:
        return {}
    import rustworkx

    nodes = sorted({*restart, *(node for pair in weights for node in pair)})
    place = {node: index for index, node in enumerate(nodes)}
    graph: rustworkx.PyDiGraph[object, float] = rustworkx.PyDiGraph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from([(place[a], place[b], weight) for (a, b), weight in sorted(weights.items())])
    starts = {place[node]: restart.get(node, 0.0) for node in nodes}
    ranks = rustworkx.pagerank(
        graph, alpha=damping, weight_fn=float, personalization=starts, tol=1e-12, max_iter=1000
    )
    return {node: round(ranks[place[node]], _DIGITS) for node in nodes}
