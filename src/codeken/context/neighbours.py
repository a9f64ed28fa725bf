"""The symbols around the best matches, ranked by personalised PageRank.

Only direct neighbours take part. So the cost does not grow with the repository, and a name that is popular
everywhere gets in only if a match really uses it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from math import log

from codeken.context.modes import Mode
from codeken.context.wanted import Want
from codeken.core.facts import Role
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.core.testfiles import is_test
from codeken.index.repository import Repository
from codeken.navigate.pagerank import pagerank
from codeken.navigate.scope import Scope
from codeken.navigate.wording import VALUE_KINDS
from codeken.store.graph import Graph
from codeken.store.topology import pairs_among, use_counts

_DAMPING = 0.5
# A hub's users say nothing about it.
_MOST_USERS = 200
_AMONG_NEIGHBOURS = 0.3
_TEST, _VALUE = 0.3, 0.4


def neighbours(repository: Repository, seeds: Sequence[Want], scope: Scope, mode: Mode) -> list[Want]:
    """Best first, without the seeds."""
    graph, config = repository.graph, repository.config
    restart: dict[int, float] = {}
    uses: set[tuple[int, int]] = set()
    used_by: dict[int, set[int]] = defaultdict(set)
    for symbol, score, _, is_named in seeds:
        restart[symbol.id] = score
        own = _within(graph, symbol, whole=is_named or symbol.kind != FILE_KIND)
        uses |= {
            (symbol.id, e.target)
            for e in graph.edges_in(symbol.path)
            if e.source in own and e.target not in own
        }
        asked = own if symbol.kind == FILE_KIND else {symbol.id}
        popularity = use_counts(graph, asked, _MOST_USERS)
        for edge in graph.edges_to(key for key in asked if popularity[key] < _MOST_USERS):
            if edge.role != Role.IMPORT and edge.source not in own:
                used_by[symbol.id].add(edge.source)

    symbols = graph.symbols(
        [*(target for _, target in uses), *(key for keys in used_by.values() for key in keys)]
    )
    popularity = use_counts(graph, symbols)
    weights: dict[tuple[int, int], float] = defaultdict(float)
    for seed, target in sorted(uses):
        weights[seed, target] += mode.callees / log(8 + popularity.get(target, 0), 8)
    for seed, users in used_by.items():
        for user in users:
            weights[seed, user] += mode.callers / len(users) ** 0.5
    for source, target in pairs_among(graph, (key for key in symbols if popularity[key] < _MOST_USERS)):
        weights[source, target] += _AMONG_NEIGHBOURS
    ranks = pagerank(weights, restart, _DAMPING)

    def worth(symbol: Symbol) -> float:
        return (
            ranks[symbol.id]
            * (_TEST if is_test(symbol.path, config) else 1)
            * (_VALUE if symbol.kind in VALUE_KINDS else 1)
        )

    found = [s for s in symbols.values() if s.id not in restart and s.kind != FILE_KIND and s.path in scope]
    found.sort(key=lambda symbol: (-worth(symbol), symbol.path, symbol.line))
    called = {target for _, target in uses}
    spare = [symbol.id for symbol in found if symbol.id not in called and is_test(symbol.path, config)]
    left_out = set(spare[mode.tests :])
    reasons = dict.fromkeys(called, "used") | dict.fromkeys(spare, "test")
    return [Want(s, ranks[s.id], reasons.get(s.id, "user")) for s in found if s.id not in left_out]


def _within(graph: Graph, symbol: Symbol, whole: bool) -> set[int]:
    own = {symbol.id}
    for other in graph.symbols_in(symbol.path) if whole else ():
        if other.parent in own:
            own.add(other.id)
    return own
