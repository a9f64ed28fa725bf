"""How well symbols meet some needs: by their own text, and by the code that they call."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import cache
from heapq import heappush, heappushpop
from math import log
from typing import NamedTuple

from codeken.context.concepts.evidence import Evidence, Sighting, combined
from codeken.context.concepts.needs import Need
from codeken.core.symbols import CALLABLE_KINDS, FILE_KIND, MINOR_KINDS, Symbol
from codeken.core.testfiles import is_beside_the_product, is_inline_test, is_test
from codeken.index.repository import Repository
from codeken.languages.registry import NOT_CODE
from codeken.navigate.scope import Scope
from codeken.navigate.source_files import is_vendored
from codeken.navigate.wording import VALUE_KINDS
from codeken.store import search
from codeken.store.topology import pairs_among

STRONG = 0.45
"""A symbol's fit below this is weak."""

_ABOUT_TESTS = re.compile(r"(?i)\b(?:tests?|specs?|fixtures?|mocks?)\b")
_ABOUT_BESIDE = re.compile(r"(?i)\b(?:example|demo|benchmark|script|migrat|fuzz)")
# How likely each sort of symbol is wanted, beside a function or class of the product.
_TEST, _NOT_CODE, _BESIDE, _VENDORED = 0.45, 0.4, 0.7, 0.4
_DECLARED, _VALUE, _TOP_LEVEL, _ONE_LINE = 0.7, 0.6, 0.55, 0.85
# What a symbol takes over from the best one that it calls or holds.
_CALLEE, _MEMBER = 0.25, 0.45
# A constructor names all that its class works with, and does little of it.
_CONSTRUCTOR, _CONSTRUCTORS = 0.8, ("__init__", "__construct", "constructor", "initialize")
_CALLED_AMONG = 60
_SHOWN_SIGHTINGS = 4
_NOTABLE = 0.1


class Match(NamedTuple):
    symbol: Symbol
    fit: float
    """How much of what was asked it shows, from 0 to 1. Tests, data and examples count for less."""
    why: str


class Scoring(NamedTuple):
    matches: list[Match]
    """Best first."""
    unmet: list[str]
    """The needs that nothing in the repository meets."""


class Priors:
    """How likely a symbol of its sort is what somebody looks for."""

    def __init__(self, repository: Repository, scope: Scope, question: str = "") -> None:
        self._repository, self._scope = repository, scope
        self._wants_tests = bool(_ABOUT_TESTS.search(question))
        self._wants_beside = bool(_ABOUT_BESIDE.search(question))
        self.of_file = cache(self._of_file)
        self._languages: dict[str, str] = {}

    def learn(self, languages: Collection[tuple[str, str]]) -> None:
        self._languages.update(languages)

    def _of_file(self, path: str) -> float:
        if path not in self._scope:
            return 0
        prior = _TEST if not self._wants_tests and is_test(path, self._repository.config) else 1
        prior *= _NOT_CODE if self._languages.get(path) in NOT_CODE else 1
        prior *= _BESIDE if not self._wants_beside and is_beside_the_product(path) else 1
        prior *= _VENDORED if is_vendored(self._repository.graph, path) else 1
        return prior * (_DECLARED if path.endswith((".d.ts", ".pyi")) else 1)

    def of(self, symbol: Symbol) -> float:
        prior = self.of_file(symbol.path)
        if is_inline_test(symbol.name) and not self._wants_tests:
            prior *= _TEST
        if symbol.kind == FILE_KIND:
            return prior * _TOP_LEVEL
        if symbol.kind in (*VALUE_KINDS, *MINOR_KINDS):
            return prior * _VALUE
        if symbol.kind in ("declaration", "type", "interface"):
            return prior * _DECLARED
        if symbol.short_name in _CONSTRUCTORS:
            return prior * _CONSTRUCTOR
        return prior * (_ONE_LINE if symbol.end_line - symbol.line < 1 else 1)


def score(repository: Repository, needs: Sequence[Need], priors: Priors, most: int) -> Scoring:
    """The `most` likeliest symbols are read and judged."""
    graph = repository.graph
    evidence = Evidence(graph, needs)
    rough = [evidence.rough(need) for need in needs]
    weights = _weights(needs, rough, evidence.total)
    symbols = search.symbols_at(graph, _shortlist(repository, rough, weights, priors, most))
    seen = {s.id: [evidence.sightings(need, row, s) for need in needs] for row, s in symbols.items()}
    by_id = {symbol.id: symbol for symbol in symbols.values()}

    def judged() -> list[Match]:
        matches = []
        for key, sightings in seen.items():
            met = [combined([sighting.worth for sighting in found]) for found in sightings]
            fit = priors.of(by_id[key]) * sum(weight * one for weight, one in zip(weights, met, strict=True))
            matches.append(Match(by_id[key], round(fit, 6), ""))
        return best_first(matches)

    _add_relations(repository, [match.symbol for match in judged()[:_CALLED_AMONG]], seen)
    matches = [match._replace(why=_explained(seen[match.symbol.id])) for match in judged() if match.fit]
    return Scoring(matches, [need.label for need, rows in zip(needs, rough, strict=True) if not rows])


def best_first(matches: Collection[Match]) -> list[Match]:
    """Overloads, and a property and its setter, stand once."""
    distinct: dict[str, Match] = {}
    for match in sorted(matches, key=lambda m: (-m.fit, m.symbol.path, m.symbol.line, m.symbol.id)):
        distinct.setdefault(match.symbol.ref, match)
    return list(distinct.values())


def _weights(needs: Sequence[Need], rough: Sequence[dict[int, float]], total: int) -> list[float]:
    """They add up to 1, and a need that few symbols meet has more. Unknown foreign words have none."""
    weights = [
        need.stress * log(2 + total / (total / 200 + round(sum(sorted(rows.values())), 6) + 1))
        if rows or need.label.isascii()
        else 0.0
        for need, rows in zip(needs, rough, strict=True)
    ]
    return [weight / (sum(weights) or 1) for weight in weights]


def _shortlist(
    repository: Repository,
    rough: Sequence[dict[int, float]],
    weights: Sequence[float],
    priors: Priors,
    most: int,
) -> list[int]:
    totals: dict[int, float] = {}
    for weight, rows in zip(weights, rough, strict=True):
        for row, met in rows.items():
            totals[row] = totals.get(row, 0) + weight * met
    files = search.files_by_id(repository.graph, set(map(search.file_of, totals)))
    priors.learn(files.values())
    best: list[float] = []
    ranked = []
    for row in sorted(totals, key=totals.__getitem__, reverse=True):
        # No prior is above 1, so none of the rest can be among the best.
        if len(best) == most and totals[row] < best[0]:
            break
        path = files[search.file_of(row)][0]
        if likely := totals[row] * priors.of_file(path):
            (heappushpop if len(best) == most else heappush)(best, likely)
            # Row numbers depend on the history of edits, so paths choose among equals.
            ranked.append((-likely, path, row))
    return [row for _, _, row in sorted(ranked)[:most]]


def _add_relations(
    repository: Repository, best: Sequence[Symbol], seen: dict[int, list[list[Sighting]]]
) -> None:
    """Code that calls one of the best symbols, or holds it, takes part in what that does."""
    givers = {symbol.id: symbol for symbol in best if symbol.kind in CALLABLE_KINDS}
    links = [(caller, key, "calls", _CALLEE) for caller, key in pairs_among(repository.graph, seen)]
    links += [(symbol.parent, key, "holds", _MEMBER) for key, symbol in givers.items() if "." in symbol.name]
    taken: dict[tuple[int, int], Sighting] = {}
    for taker, giver, how, share in links:
        if giver in givers and taker in seen and taker != giver:
            for place, found in enumerate(seen[giver]):
                sighting = Sighting(share * combined([s.worth for s in found]), how, givers[giver].short_name)
                taken[taker, place] = max(sighting, taken.get((taker, place), sighting))
    for (taker, place), sighting in taken.items():
        seen[taker][place] = sorted([*seen[taker][place], sighting], reverse=True)


def _explained(sightings: Sequence[Sequence[Sighting]]) -> str:
    """For example, "named evict; says ttl, stale; uses redis". Each need's best comes first."""
    notable = [
        (place, -s.worth, s) for found in sightings for place, s in enumerate(found) if s.worth >= _NOTABLE
    ]
    shown = list(dict.fromkeys((s.how, s.what) for _, _, s in sorted(notable)))[:_SHOWN_SIGHTINGS]
    hows = dict.fromkeys(how for how, _ in shown)
    return "; ".join(f"{how} {', '.join(what for other, what in shown if other == how)}" for how in hows)
