"""Spreading over resolved edges: a fault often lies a call or two below what a task talks about."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from heapq import nsmallest
from math import log, sqrt

from codeken.context.locate.clues import Clues
from codeken.core.facts import Role
from codeken.core.symbols import Symbol
from codeken.store.graph import Graph
from codeken.store.topology import sources_of, targets_of, use_counts

Seeds = Sequence[tuple[Symbol, float]]

_KEPT = 60
_FURTHER_SEEDS = 20
_MOST_USERS = 40


def spread_down(graph: Graph, signal: str, seeds: Seeds, clues: Clues, steps: int = 1) -> None:
    """To what the seeds use. A popular symbol is used by any code, so it gets less."""
    shares: dict[int, float] = defaultdict(float)
    for seed, strength in seeds:
        targets = targets_of(graph, seed)
        for target in targets:
            shares[target] += strength / sqrt(len(targets) + 3)
    popularity = use_counts(graph, shares, 500)
    reached = _mark_best(
        graph, signal, {key: share / log(6 + popularity[key], 6) for key, share in shares.items()}, clues
    )
    if steps > 1:
        spread_down(graph, f"{signal}_further", reached[:_FURTHER_SEEDS], clues, steps - 1)


def spread_up(graph: Graph, signal: str, seeds: Seeds, clues: Clues) -> None:
    """To what calls, extends or overrides the seeds."""
    shares: dict[int, float] = defaultdict(float)
    popularity = use_counts(graph, (seed.id for seed, _ in seeds), _MOST_USERS + 1)
    for seed, strength in seeds:
        roles = (
            (Role.CALL, Role.READ, Role.OVERRIDE, Role.INHERIT) if popularity[seed.id] <= _MOST_USERS else ()
        )
        users = {user for role in roles for user in sources_of(graph, [seed.id], role)} - {seed.id}
        for user in users:
            shares[user] += strength / sqrt(len(users) + 1)
    _mark_best(graph, signal, shares, clues)


def _mark_best(graph: Graph, signal: str, shares: dict[int, float], clues: Clues) -> Seeds:
    best = nsmallest(_KEPT, shares, key=lambda key: (-round(shares[key], 9), key))
    symbols = graph.symbols(best)
    reached = [(symbols[key], shares[key]) for key in best if key in symbols]
    for symbol, share in reached:
        clues.mark(signal, symbol, share / (share + 0.5))
    return reached
