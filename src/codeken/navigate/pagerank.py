"""PageRank, with the same result for the same graph whatever order it was gathered in.

The libraries that have it need NumPy, which would add almost half to the size of an install.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from math import fsum
from operator import mul, sub
from typing import TypeVar

Node = TypeVar("Node", bound=int | str)

# Sums of floats depend on their order, so the last digits are dropped and left to the caller's tie-break.
_DIGITS = 9
_SETTLED = 1e-11


def pagerank(
    weights: Mapping[tuple[Node, Node], float], restart: Mapping[Node, float], damping: float
) -> dict[Node, float]:
    """How much of its time a walker spends at each node, if it keeps starting again from `restart`."""
    if not any(restart.values()):
        return {}
    nodes = sorted({*restart, *(node for pair in weights for node in pair)})
    place = {node: index for index, node in enumerate(nodes)}
    given: dict[Node, float] = defaultdict(float)
    ties = sorted(tie for tie in weights.items() if tie[1] > 0)
    for (source, _), weight in ties:
        given[source] += weight
    sources: list[list[int]] = [[] for _ in nodes]
    shares: list[list[float]] = [[] for _ in nodes]
    for (source, target), weight in ties:
        sources[place[target]].append(place[source])
        shares[place[target]].append(damping * weight / given[source])

    # The visits between two restarts. A dead end restarts the walker too, so it needs no term of its own.
    all_starts = fsum(restart.values())
    starts = [restart.get(node, 0.0) / all_starts for node in nodes]
    visits, change = list(starts), 1.0
    while change > _SETTLED:
        before = list(visits)
        for index, start in enumerate(starts):
            visits[index] = start + sum(map(mul, shares[index], map(visits.__getitem__, sources[index])))
        change = sum(map(sub, visits, before))
    total = sum(visits)
    return {node: round(count / total, _DIGITS) for node, count in zip(nodes, visits, strict=True)}
