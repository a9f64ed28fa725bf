"""Finding symbols by name, path or words.

Each way to match is tried in turn, closest first, until there are enough. A loose way is tried only when the
closer ones found nothing, since its results would be noise beside theirs.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, lru_cache
from itertools import islice
from math import log
from typing import NamedTuple

from codeken.core.config import Config
from codeken.core.symbols import FILE_KIND, MINOR_KINDS, TYPE_KINDS, Symbol
from codeken.core.terms import split_words, without_filler, word_terms
from codeken.core.testfiles import is_test
from codeken.navigate.overloads import principals
from codeken.navigate.refs import candidates
from codeken.navigate.scope import Scope
from codeken.navigate.spelling import similar_names
from codeken.navigate.wording import VALUE_KINDS
from codeken.store import names, search
from codeken.store.graph import Graph
from codeken.store.search import Entry, Field
from codeken.store.topology import use_counts

EXACT, PREFIX, WORDS, PATH, SPELLING, DOC, TEXT, PARTIAL = (
    *("exact", "prefix", "words", "path"),
    *("spelling", "doc", "text", "partial"),
)
_BY_NAME = (PREFIX, WORDS, PATH)
_MOST_TERMS = 24
# Counting the uses of every one of thousands of equal matches would cost more than the search.
_MOST_WEIGHED = 400
# A word that this many symbols have says nothing by itself.
_COMMON_TERM = 2000
# So many keys and headings stand among the matches in code. The rest follow them all.
_EARLY_MINOR = 3

Graded = Iterable[tuple[Entry, float]]
"""Matches of one way, each with its distance from the query: the lower, the better."""


class Match(NamedTuple):
    symbol: Symbol
    how: str


class Matches(NamedTuple):
    best: list[Match]
    more: int
    """At least this many were left out."""


def find_symbols(
    graph: Graph,
    config: Config,
    query: str,
    scope: Scope,
    kinds: Collection[str],
    limit: int,
    among: Collection[int] | None = None,
) -> Matches:
    """`among` has the ids of the only symbols that may be found."""
    in_tests = cache(lambda path: is_test(path, config))
    ranked: dict[int, str] = {}
    # Tests have long names that hold any word, so their inexact matches wait for the source's.
    waiting: dict[int, str] = {}
    minor: dict[int, str] = {}

    def successes() -> set[str]:
        return {*ranked.values(), *waiting.values()}

    for how, way in _Ways(graph, query).in_order(successes):
        if how not in _BY_NAME:
            ranked |= {key: earlier for key, earlier in waiting.items() if key not in ranked}
        if how != EXACT:
            ranked |= {
                k: way for k, way in islice(minor.items(), _EARLY_MINOR) if way == EXACT or how == TEXT
            }
        if len(ranked) > limit:
            break
        if how in (SPELLING, PARTIAL) and (EXACT in minor.values() or WORDS in minor.values()):
            continue
        graded = [
            (entry, distance)
            for entry, distance in way
            if entry.id not in ranked
            and entry.path in scope
            and (not kinds or entry.kind in kinds)
            and (among is None or entry.id in among)
        ]
        may_wait = how in _BY_NAME and "test" not in query.lower()
        for entry in _best_first(graph, graded, in_tests):
            if entry.kind in MINOR_KINDS and not kinds:
                minor.setdefault(entry.id, how)
            else:
                (waiting if may_wait and in_tests(entry.path) else ranked).setdefault(entry.id, how)
    ranked |= {key: how for key, how in (waiting | minor).items() if key not in ranked}
    # Overloads fold into one, so some spare symbols are loaded.
    wanted = list(ranked)[: 3 * limit + 20]
    symbols = graph.symbols(wanted)
    folded = principals(graph, [symbols[identifier] for identifier in wanted])
    best = [Match(symbol, ranked.get(symbol.id, WORDS)) for symbol in folded[:limit]]
    return Matches(best, len(folded) - len(best) + len(ranked) - len(wanted))


def closest_way(graph: Graph, query: str, among: Iterable[str]) -> str | None:
    """The first in which any name matches, of some of the ways EXACT, PREFIX, WORDS and PATH."""
    ways = _Ways(graph, query)
    return next((way for way in among if any(True for found in ways.by_name(way) for _ in found)), None)


def _best_first(
    graph: Graph, graded: list[tuple[Entry, float]], in_tests: Callable[[str], bool]
) -> list[Entry]:
    """The closest match; then source before tests, definitions before values, and the most used."""
    keyed = sorted(
        (
            (distance, in_tests(entry.path), entry.kind in VALUE_KINDS),
            len(entry.name),
            entry.path,
            entry.line,
            entry.id,
            entry,
        )
        for entry, distance in graded
    )
    head = keyed[:_MOST_WEIGHED]
    uses = use_counts(graph, (item[-1].id for item in head))
    head.sort(key=lambda item: (item[0], -uses[item[-1].id]))
    return [item[-1] for item in head + keyed[_MOST_WEIGHED:]]


def _short_name(entry: Entry) -> str:
    return entry.name.rpartition("/" if entry.kind == FILE_KIND else ".")[2]


def _entry(symbol: Symbol) -> Entry:
    return Entry(0, symbol.id, symbol.path, symbol.kind, symbol.name, symbol.line)


class _Ways:
    def __init__(self, graph: Graph, query: str) -> None:
        self._graph = graph
        self._query = query.strip()
        self._words = split_words(self._query)
        self._terms = word_terms(self._query)[:_MOST_TERMS]
        self._is_one_word = len(self._query.split()) == 1
        owner, _, self._last = self._query.rpartition(".")
        self._owner = f"{owner.rpartition('.')[2]}.".lower() if owner else ""

    def in_order(self, successes: Callable[[], set[str]]) -> Iterator[tuple[str, Graded]]:
        """`successes` gives the ways that have matched so far. A way does its work only once it is read."""
        yield EXACT, self._exact()
        if not successes():
            yield EXACT, self._mentioned()
        if "/" in self._query or not self._query.isascii():
            yield PATH, self._by_path()
        if "/" in self._query and successes():
            return
        yield PREFIX, self._by_prefix()
        yield WORDS, self._by_words()
        yield WORDS, self._by_part()
        yield PATH, self._by_path()
        has_a_name = bool(successes())
        if not has_a_name and not self._is_known_word():
            yield SPELLING, self._by_spelling()
        if EXACT not in successes():
            yield DOC, self._by_terms("name", "path", "doc")
        if not has_a_name:
            yield SPELLING, self._by_spelling()
            yield TEXT, self._by_terms("name", "path", "doc", "body")
        if not successes():
            yield PARTIAL, self._by_some_terms()

    def by_name(self, way: str) -> list[Graded]:
        is_plain = self._is_one_word and self._query.isascii()
        if way == EXACT:
            return [self._exact()] if is_plain else [self._exact(), self._mentioned()]
        if is_plain and not names.is_spelt_anywhere(self._graph, self._last):
            return [self._by_words()] if way == WORDS else []
        return {
            PREFIX: [self._by_prefix()],
            WORDS: [self._by_words(), self._by_part()],
            PATH: [self._by_path()],
        }[way]

    def _exact(self) -> Graded:
        for symbol in candidates(self._graph, self._query):
            # Many a class has a field `model`, and whoever types that more likely wants `Model`.
            yield _entry(symbol), int(symbol.kind == "field" and symbol.name != self._query)
        if "/" in self._query:
            return
        spellings = [self._query, self._last, *(gap.join(self._words) for gap in ("", "_", "-"))]
        for entry in search.entries_named(self._graph, filter(None, spellings)):
            if _short_name(entry).lower() != self._last.lower() or self._is_under_owner(entry):
                # Whoever types in lower case may not have meant it, so a type is as close as a namesake.
                is_typed = entry.kind in TYPE_KINDS and _short_name(entry).lower() == self._query
                yield entry, int(not is_typed)

    def _mentioned(self) -> Graded:
        from codeken.navigate.mentions import mentions  # Slow to import, and seldom needed.

        for place, mention in enumerate(mentions(self._graph, self._query)):
            if not self._is_one_word or not self._query.isascii():
                yield from ((_entry(symbol), place) for symbol in mention.symbols)

    def _by_prefix(self) -> Graded:
        prefixes = (
            {self._query, self._last} if self._is_one_word else {"".join(self._words), "_".join(self._words)}
        )
        for prefix in filter(None, prefixes):
            for entry in search.entries_named(self._graph, names.names_starting_with(self._graph, prefix)):
                if prefix == self._query or not self._is_one_word or self._is_under_owner(entry):
                    is_stem = entry.kind == FILE_KIND and _short_name(entry)[len(prefix) :].startswith(".")
                    yield entry, 0 if is_stem else 1

    def _by_words(self) -> Graded:
        """Every word is in the qualified name, and one at least in its last part."""
        wanted = set(self._terms)
        unindexed = [word for word in self._words if not word_terms(word)]
        for entry in search.entries_with_terms(self._graph, self._terms, ["name"], last_is_prefix=True):
            own = _own_terms(_short_name(entry))
            if unindexed and not set(split_words(entry.name)).issuperset(unindexed):
                continue
            if wanted <= own:
                yield entry, 0 if wanted == own else 1
            elif wanted & own or any(term.startswith(self._terms[-1]) for term in own):
                yield entry, 2 if wanted <= _own_terms(entry.name) else 3

    def _by_part(self) -> Graded:
        """Names such as `getattr` have no seam to split at."""
        if self._is_one_word and len(self._query) >= 4:
            holding = names.names_holding_any(self._graph, [self._query], range(1 << 16))
            yield from ((entry, 0) for entry in search.entries_named(self._graph, holding))

    def _by_path(self) -> Graded:
        paths = set(names.paths_holding(self._graph, self._query))
        files = search.entries_named(self._graph, (path.rpartition("/")[2] for path in paths))
        yield from (
            (entry, entry.path.count("/") + 100 * (f"{self._query}." not in f"{entry.path}."))
            for entry in files
            if entry.kind == FILE_KIND and entry.path in paths
        )

    def _by_spelling(self) -> Graded:
        spellings = (
            {self._query, self._last} if self._is_one_word else {"".join(self._words), "_".join(self._words)}
        )
        for spelling in spellings if len(self._query.split()) <= 4 else ():
            likeness = similar_names(self._graph, spelling)
            for entry in search.entries_named(self._graph, likeness):
                distance = 1 - likeness.get(_short_name(entry).lower(), 0)
                yield entry, distance + (not self._is_under_owner(entry))

    def _by_terms(self, *fields: Field) -> Graded:
        wanted = without_filler(self._terms)
        for entry in search.entries_with_terms(self._graph, wanted, fields):
            in_name = len(_own_terms(_short_name(entry)).intersection(wanted))
            yield entry, (entry.kind == FILE_KIND) * len(wanted) - in_name

    def _by_some_terms(self) -> Graded:
        """The names that hold the most of the query, by the rarity of its words."""
        weights: dict[Entry, float] = {}
        written = set(re.findall(r"[\w$]+", self._query.lower()))
        for term in without_filler(self._terms) if not self._is_one_word or not self._query.isascii() else ():
            count = search.frequency(self._graph, term, _COMMON_TERM)
            if not 0 < count < _COMMON_TERM:
                continue
            for entry in search.entries_with_terms(self._graph, [term], ["name"]):
                short_name = _short_name(entry)
                if term in _own_terms(short_name):
                    weight = log(1 + _COMMON_TERM / count) * (2 if short_name.lower() in written else 1)
                    weights[entry] = weights.get(entry, 0) + weight
        yield from ((entry, -weight) for entry, weight in weights.items())

    def _is_under_owner(self, entry: Entry) -> bool:
        return not self._owner or (entry.kind != FILE_KIND and self._owner in entry.name.lower())

    def _is_known_word(self) -> bool:
        """Words that the code uses are less likely a slip than a look for docs."""
        return all(search.frequency(self._graph, term, 1) for term in self._terms)


@lru_cache(maxsize=4096)
def _own_terms(name: str) -> frozenset[str]:
    return frozenset(word_terms(name))
