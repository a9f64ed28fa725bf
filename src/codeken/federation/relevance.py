"""How much each repository has to say on a task. A repository's own scores add up to one, so cannot tell."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from math import exp, log
from pathlib import Path
from typing import NamedTuple

from codeken.context.locate import Located
from codeken.context.locate.search import rarity
from codeken.core.config import Config
from codeken.core.terms import terms
from codeken.index.repository import Repository
from codeken.knowledge.mirrors import passages
from codeken.navigate.scope import Scope
from codeken.navigate.sources import Sources
from codeken.store import search

_BEST_MATCHES = 5
_COUNTED_UP_TO = 8000
_MOST_TERMS = 80
_OF_A_NAME, _OF_A_MENTION = 0.5, 0.4
# Chosen on commit messages of four related projects, each of which should lead to its own.
_SHARPNESS = 3
_FLOOR = 0.2
_WEIGHT_OF_SOURCES = 0.5


class Showing(NamedTuple):
    """What one repository's best matches show of a task."""

    stress: dict[str, float]
    frequencies: dict[str, int]
    symbols: int
    matches: list[tuple[set[str], set[str]]]
    """The task's terms in the text of each, and in its name and path."""
    is_named: bool


def showing_of(repository: Repository, text: str, path: str | None) -> Showing:
    graph, sources = repository.graph, Sources(repository)
    located = Located(repository, text, Scope(graph, path))
    stress = dict(sorted(located.task.stress.items(), key=lambda pair: -pair[1])[:_MOST_TERMS])
    matches = []
    for symbol, _, _ in located.matches[:_BEST_MATCHES]:
        source = sources.text(symbol.path)
        in_name = stress.keys() & terms(symbol.ref)
        matches.append((in_name | (stress.keys() & terms(source.of(symbol) if source else "")), in_name))
    frequencies = {term: search.frequency(graph, term, _COUNTED_UP_TO) for term in stress}
    is_named = any(match.is_named for match in located.matches[:_BEST_MATCHES])
    return Showing(stress, frequencies, search.symbol_count(graph), matches, is_named)


def shares_of(showings: Mapping[str, Showing]) -> dict[str, float]:
    """They add up to one, the largest first. A term's rarity is taken over all the repositories together."""
    matched = {name: one for name, one in showings.items() if one.matches}
    if not matched:
        return {}
    total = sum(one.symbols for one in showings.values())
    stress = next(iter(matched.values())).stress
    counts = {term: sum(one.frequencies.get(term, 0) for one in showings.values()) for term in stress}
    weights = {term: stress[term] * rarity(count, total) for term, count in counts.items() if count}
    usual = {term: counts[term] / total for term in weights}
    odds = {
        name: exp(_SHARPNESS * (_strength(one, weights) + _affinity(one, weights, usual)))
        for name, one in matched.items()
    }
    return {name: odds[name] / sum(odds.values()) for name in sorted(odds, key=lambda name: -odds[name])}


def words_in_sources(
    root: Path, config: Config, text: str, warn: Callable[[str], None], ref_prefix: str
) -> int:
    """How many of the task's words the best passage of a repository's remote sources holds."""
    found = passages.search(root, config, text, warn, ref_prefix=ref_prefix)
    return found[0].words_shared_with(text) if found else 0


def shares_with_sources(shares: Mapping[str, float], words: Mapping[str, int]) -> dict[str, float]:
    """The repositories whose sources hold most of the task get a share, whatever their code holds."""
    most = max(words.values(), default=0)
    holders = [name for name, count in words.items() if count and count == most]
    odds = dict(shares)
    for name in holders:
        odds[name] = odds.get(name, 0) + _WEIGHT_OF_SOURCES / len(holders)
    return {name: odds[name] / sum(odds.values()) for name in sorted(odds, key=lambda name: -odds[name])}


def _affinity(showing: Showing, weights: dict[str, float], usual: dict[str, float]) -> float:
    """How much more common the task's terms are in this repository than in all, as a mean logarithm."""

    def lift(term: str) -> float:
        density = showing.frequencies.get(term, 0) / showing.symbols
        return log(_FLOOR + (1 - _FLOOR) * density / usual[term])

    return sum(weight * lift(term) for term, weight in weights.items()) / (sum(weights.values()) or 1)


def _strength(showing: Showing, weights: dict[str, float]) -> float:
    def share(held: set[str]) -> float:
        return sum(weights.get(term, 0) for term in held) / (sum(weights.values()) or 1)

    best = max(share(in_text) + _OF_A_NAME * share(in_name) for in_text, in_name in showing.matches)
    together = share(set().union(*(in_text for in_text, _ in showing.matches)))
    return (best + together) / 2 + _OF_A_MENTION * showing.is_named
