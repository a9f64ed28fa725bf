"""The tests that reach some symbols through resolved edges.

Each symbol starts with a weight, which flows back along its edges and is shared among its users. So a test
that is one of few to reach a change gets much, and one of hundreds that pass through a hub gets little.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from codeken.change import impact
from codeken.change.testing.signals import Signals, Tally
from codeken.change.testing.suite import Suite
from codeken.core.edges import Edge
from codeken.core.facts import Role
from codeken.core.symbols import CALLABLE_KINDS, FILE_KIND, Symbol
from codeken.index.views import View
from codeken.languages.registry import relatives

_KEPT_BY_A_STEP = 0.6
# Past the first levels only the heaviest symbols are followed, which bounds the cost of a change to a hub.
_LEVELS = 8
_WIDEST_LEVEL = 600
_WEAK_RELATIONS = {impact.IMPORTS: 0.3, impact.OVERRIDES: 0.3, impact.THROUGH_A_BASE: 0.5}
_OF_ITS_CLASS = 0.15
_OF_A_GUESS = 0.3


class _Flow(NamedTuple):
    symbol: Symbol
    weight: float
    origin: Symbol
    """The changed symbol that most of the weight comes from."""


def by_calls(view: View, suite: Suite, seeds: list[Symbol], more_edges: Iterable[Edge]) -> Signals:
    tally = Tally()
    level = _first_level(view, seeds)
    seen = set(level)
    edges = [(edge, impact.CALLS if edge.role == Role.CALL else impact.USES) for edge in more_edges]
    for _ in range(_LEVELS):
        edges += impact.edges_into(view, [flow.symbol for flow in level.values()])
        sources = view.symbols(edge.source for edge, _ in edges)
        reached: dict[int, list[_Flow]] = defaultdict(list)
        for target, users in _users(edges, sources, level).items():
            flow = level[target]
            for user, relation in users.items():
                weight = flow.weight * _WEAK_RELATIONS.get(relation, 1) / len(users)
                symbol = sources[user]
                if suite.runs(symbol) and not (suite.runs(flow.symbol) and flow.symbol.path == symbol.path):
                    tally.add(symbol.path, weight, _reason(suite, flow, relation))
                if user not in seen and symbol.kind != FILE_KIND and relation != impact.IMPORTS:
                    reached[user].append(_Flow(symbol, weight * _KEPT_BY_A_STEP, flow.origin))
        merged = sorted(map(_merged, reached.values()), key=lambda flow: (-flow.weight, flow.symbol.id))
        level = {flow.symbol.id: flow for flow in merged[:_WIDEST_LEVEL]}
        seen.update(level)
        edges = []
    _add_guesses(view, suite, seeds, tally)
    return tally.signals(at_least=0.05, power=0.5)


def _first_level(view: View, seeds: list[Symbol]) -> dict[int, _Flow]:
    """A new or private method has no test of its own, but those of its class are the likeliest to run it."""
    classes = view.symbols(seed.parent for seed in seeds if seed.kind != FILE_KIND)
    level = {
        owner.id: _Flow(owner, _OF_ITS_CLASS, owner) for owner in classes.values() if owner.kind != FILE_KIND
    }
    return level | {seed.id: _Flow(seed, 1, seed) for seed in seeds}


def _users(
    edges: list[tuple[Edge, str]], sources: dict[int, Symbol], level: dict[int, _Flow]
) -> dict[int, dict[int, str]]:
    users: dict[int, dict[int, str]] = defaultdict(dict)
    for edge, relation in sorted(edges, key=lambda pair: impact.RELATIONS.index(pair[1])):
        if edge.source in sources and edge.target in level and edge.source != edge.target:
            users[edge.target].setdefault(edge.source, relation)
    return users


def _merged(flows: list[_Flow]) -> _Flow:
    heaviest = max(flows, key=lambda flow: flow.weight)
    return heaviest._replace(weight=sum(flow.weight for flow in flows))


def _reason(suite: Suite, flow: _Flow, relation: str) -> str:
    if flow.symbol is flow.origin:
        return f"{relation} {flow.origin.name}"
    is_fixture = relation == impact.USES and flow.symbol.kind in CALLABLE_KINDS and suite.holds(flow.symbol)
    return f"reaches {flow.origin.name} through {'the fixture ' if is_fixture else ''}{flow.symbol.name}"


def _add_guesses(view: View, suite: Suite, seeds: list[Symbol], tally: Tally) -> None:
    for seed in seeds:
        if seed.kind == "method" and seed.path in view.languages:
            family = relatives(view.languages[seed.path])
            guesses = [
                one for one in view.guesses_named(seed.short_name) if view.languages[one.path] in family
            ]
            for guess in guesses:
                if guess.path in suite.files:
                    tally.add(guess.path, _OF_A_GUESS / len(guesses), f"possibly calls {seed.name}")


def by_imports(view: View, suite: Suite, paths: Iterable[str]) -> Signals:
    """The tests that import a changed file, or use anything of it."""
    tally = Tally()
    for path in paths:
        edges = view.edges_to(symbol.id for symbol in view.symbols_in(path))
        users = sorted({edge.path for edge in edges if edge.path in suite.files and edge.path != path})
        for user in users:
            tally.add(user, len(users) ** -0.5, f"imports {path}")
    return tally.signals(at_least=1)
