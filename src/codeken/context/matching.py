"""The symbols that a task's text is about: those that it names, and those that share its rare words.

Words score as in BM25F, over a symbol's name, owner, path, docs and body. The index says only whether a field
has a term, not how often.
"""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache
from heapq import nlargest
from math import log, sqrt
from typing import NamedTuple

from codeken.core.config import Config
from codeken.core.symbols import FILE_KIND, MINOR_KINDS, Symbol
from codeken.core.terms import terms, without_filler, word_terms
from codeken.core.testfiles import is_test
from codeken.languages.registry import NOT_CODE, TEXT
from codeken.navigate.mentions import Mention, mentions
from codeken.navigate.scope import Scope
from codeken.navigate.wording import VALUE_KINDS
from codeken.store import search
from codeken.store.graph import Graph

QUERIED_TERMS = 32
# Finding the rarest costs a look-up for each term, so only this many are considered.
_CONSIDERED_TERMS = 400
_COUNTED_UP_TO = 5000
_SHORTLIST = 500

# What a term is worth in each field, and how soon further fields stop adding to that.
_NAME, _OWNER, _PATH, _DOC, _BODY = 3.0, 1.3, 1.3, 1.0, 1.2
_SATURATION = 1.5
# A long body holds many terms by chance.
_USUAL_LINES, _LENGTH_EFFECT = 25, 0.15
# Bonuses: for a term of the title, for a name whose every word is in the task, and for the rest of the file.
_FIRST_LINE, _WHOLE_NAME, _FILE = 2.0, 0.15, 0.12
# Shares of the best score. A task that names few symbols is about them; a bug report names many in passing.
_SUBJECT, _MENTION = 1.1, 0.5
_FEW_MENTIONS, _MOST_RIVALS = 3, 8
# How likely each sort of symbol is wanted, beside a function or class of the source.
_TEST, _NOT_CODE, _VALUE, _TYPE, _TOP_LEVEL, _DECLARATION = 0.5, 0.45, 0.65, 0.8, 0.6, 0.5
# A key or a heading has a short text and a name of everyday words, so it matches more easily than code.
_MINOR = 0.7

_ABOUT_TESTS = re.compile(r"(?i)\b(?:tests?|specs?|fixtures?)\b|\btest_")
_ABOUT_DOCS = re.compile(r"(?i)\b(?:docs?|documentation|readme|changelog|guide|tutorial)\b")


class Match(NamedTuple):
    symbol: Symbol
    score: float
    """1 for the best match by words alone. A mention adds to it."""
    is_named: bool = False
    """The task names it outright, and little else."""


class Matching(NamedTuple):
    matches: list[Match]
    """Best first."""
    weights: dict[str, float]
    """What each queried term is worth."""


def match_task(graph: Graph, config: Config, text: str, scope: Scope) -> Matching:
    named = mentions(graph, text)
    for mention in named:
        # The words of a path say where to look, and would match all that lies near it.
        if re.search(r"[/\\]", mention.written) or mention.symbols[0].kind == FILE_KIND:
            text = text.replace(mention.written, " ")
    weights = rarest_terms(graph, text)
    scorer = _Scorer(graph, config, text, weights, scope)
    by_words = scorer.matches()
    best = max((match.score for match in by_words), default=1)
    relative = [Match(symbol, score / best) for symbol, score, _ in by_words]
    matches = _with_named(relative, named, scope, scorer)
    matches.sort(key=lambda match: (-round(match.score, 6), match.symbol.path, match.symbol.line))
    return Matching(matches, weights)


def rarest_terms(graph: Graph, text: str) -> dict[str, float]:
    """Each with its inverse frequency. The first line of several is a title, and counts for more."""
    title, _, rest = text.strip().partition("\n")
    stressed = set(terms(title)) if rest else set()
    total, weights = search.symbol_count(graph), {}
    for term in without_filler(terms(text))[:_CONSIDERED_TERMS]:
        if count := search.frequency(graph, term, _COUNTED_UP_TO):
            rarity = log(1 + (total - count + 0.5) / (count + 0.5))
            weights[term] = rarity * (_FIRST_LINE if term in stressed else 1) * (0.5 if term.isdigit() else 1)
    return dict(nlargest(QUERIED_TERMS, weights.items(), key=lambda item: item[1]))


def _with_named(matches: list[Match], named: list[Mention], scope: Scope, scorer: _Scorer) -> list[Match]:
    """A mention is worth less the more symbols it may mean, and the more others there are."""
    by_id = {match.symbol.id: match for match in matches}
    is_short = len(named) <= _FEW_MENTIONS
    for mention in named:
        symbols = [symbol for symbol in mention.symbols if symbol.path in scope]
        rivals = [symbol for symbol in symbols if not scorer.in_tests(symbol.path)] or symbols
        for symbol in symbols if len(rivals) <= _MOST_RIVALS or not matches else ():
            is_in_passing = symbol.kind in MINOR_KINDS and mention.written.isalpha()
            is_subject = is_short and rivals == [symbol] and not is_in_passing
            is_first = is_subject and (symbol.kind != "field" or "." in mention.written)
            worth = _SUBJECT if is_first else _MENTION * scorer.prior(symbol) / len(rivals)
            earlier = by_id.get(symbol.id, Match(symbol, 0))
            score = earlier.score + worth / len(named) ** 0.75
            by_id[symbol.id] = Match(symbol, score, is_subject or earlier.is_named)
    return list(by_id.values())


class _Scorer:
    def __init__(
        self, graph: Graph, config: Config, text: str, weights: dict[str, float], scope: Scope
    ) -> None:
        self._graph, self._weights, self._scope = graph, weights, scope
        title = text.strip().partition("\n")[0]
        self._wants_tests, self._wants_docs = (
            bool(_ABOUT_TESTS.search(title)),
            bool(_ABOUT_DOCS.search(title)),
        )
        self._task_terms = set(terms(text))
        self.in_tests = cache(lambda path: is_test(path, config))
        self._path_terms = cache(lambda path: set(terms(path.rpartition(".")[0] or path)))
        fields: tuple[search.Field, ...] = ("name", "doc", "body")
        self._rows = {
            term: [set(search.rows_with_term(graph, term, field)) for field in fields] for term in weights
        }
        self._rough: dict[int, float] = defaultdict(float)
        self._file_scores: dict[int, float] = defaultdict(float)
        for term, (named, documented, written) in self._rows.items():
            rows = named | documented | written
            for row in rows:
                self._rough[row] += weights[term] * (2 if row in named else 1)
            for file in set(map(search.file_of, rows)):
                self._file_scores[file] += weights[term]
        self._files = search.files_by_id(graph, self._file_scores)
        self._languages = dict(self._files.values())

    def matches(self) -> list[Match]:
        priors = {
            file: self._file_prior(path) if path in self._scope else 0
            for file, (path, _) in self._files.items()
        }
        rough = {row: score * priors[search.file_of(row)] for row, score in self._rough.items()}
        # All that tie with the last are kept, since row numbers must not choose among them.
        least = min(nlargest(_SHORTLIST, rough.values()), default=0)
        shortlist = search.symbols_at(self._graph, (row for row, s in rough.items() if s >= least and s > 0))
        return [
            Match(symbol, self._score(row, symbol) * self.prior(symbol)) for row, symbol in shortlist.items()
        ]

    def prior(self, symbol: Symbol) -> float:
        """How likely a symbol of its sort is what a task needs."""
        if symbol.kind == FILE_KIND and self._languages.get(symbol.path) != TEXT:
            return _TOP_LEVEL * self._file_prior(symbol.path)
        if symbol.kind in MINOR_KINDS and not self._wants_docs:
            return _MINOR * self._file_prior(symbol.path)
        by_kind = (
            _VALUE if symbol.kind in VALUE_KINDS else _TYPE if symbol.kind in ("interface", "type") else 1
        )
        return by_kind * self._file_prior(symbol.path)

    def _file_prior(self, path: str) -> float:
        prior = _TEST if self.in_tests(path) and not self._wants_tests else 1
        if self._languages.get(path) in NOT_CODE and not self._wants_docs:
            prior *= _NOT_CODE
        return prior * (_DECLARATION if path.endswith((".d.ts", ".pyi")) else 1)

    def _score(self, row: int, symbol: Symbol) -> float:
        own, in_path = set(terms(symbol.short_name)), self._path_terms(symbol.path)
        doc_size = sqrt(max(len(symbol.doc) / 300, 1))
        body_size = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * self._own_lines(symbol) / _USUAL_LINES
        score = 0.0
        for term, (named, documented, written) in self._rows.items():
            presence = _PATH * (term in in_path)
            if row in named:
                presence += _NAME if term in own else _OWNER
            presence += _DOC / doc_size * (row in documented) + _BODY / body_size * (row in written)
            score += self._weights[term] * presence / (presence + _SATURATION)
        words = word_terms(symbol.short_name)
        if words and self._task_terms.issuperset(words):
            score += _WHOLE_NAME * sum(self._weights.get(word, 0) for word in words)
        return score + _FILE * self._file_scores[search.file_of(row)] * score / (score + 4)

    def _own_lines(self, symbol: Symbol) -> int:
        """A class's or a module's members are indexed apart from it."""
        lines = symbol.end_line - symbol.first_line + 1
        has_members = symbol.kind in ("class", "interface", "namespace", "component", "section", FILE_KIND)
        is_plain = symbol.kind == FILE_KIND and self._languages[symbol.path] in NOT_CODE
        return min(lines, 60) if has_members and not is_plain else lines
