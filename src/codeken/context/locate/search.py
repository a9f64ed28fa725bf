"""The first pass over the whole index: which symbols hold a task's rare terms, and which files lead."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from heapq import nlargest, nsmallest
from math import log
from typing import NamedTuple

from codeken.context.locate.files import OTHER, SOURCE, TEST, Sorts
from codeken.context.locate.task import Task
from codeken.navigate.scope import Scope
from codeken.store import search
from codeken.store.graph import Graph
from codeken.store.postings import SLOTS_PER_FILE, line_counts, slots_and_files
from codeken.store.rows import FileRecord

QUERIED_TERMS = 56
_COUNTED_UP_TO = 8000
# What the rows of all queried terms may add up to, since the time goes by that.
_MOST_ROWS = 90_000
# The lengths of this many symbols are looked up for each file that is wanted.
_MEASURED = 40
_IN_NAME = 2.0
_USUAL_LINES, _USUAL_FILE_LINES = 40, 500
# How many files of each sort are taken from each of the rankings.
_QUOTAS = {SOURCE: 16, TEST: 4, OTHER: 2}


class Postings(NamedTuple):
    """The slots of the symbols that hold one term."""

    name: set[int]
    doc: set[int]
    body: set[int]
    anywhere: set[int]
    files: set[int]
    paths: set[int]
    """The files that have it in their path."""


def rarity(count: float, total: float) -> float:
    return log(1 + (max(total - count, 0) + 0.5) / (count + 0.5))


class Search:
    def __init__(self, graph: Graph, task: Task, scope: Scope, sorts: Sorts) -> None:
        self._graph, self._task = graph, task
        self.rarities, self.stress = _rarest_terms(graph, task), task.stress
        """By term: how few symbols hold it, and how much the task makes of it."""
        self.weights = {term: self.rarities[term] * self.stress[term] for term in self.rarities}
        self.postings = {term: _postings(graph, term) for term in self.weights}
        self.records = {record.id: record for record in graph.files().values()}
        matched = set().union(*(found.files | found.paths for found in self.postings.values()))
        self.sorts = {
            file: sorts.of(record.path, record.language)
            for file in matched
            if (record := self.records[file]).path in scope
        }
        source = {file for file, sort in self.sorts.items() if sort == SOURCE}
        self.file_rarities = {
            term: rarity(
                len(found.files & source) + 0.1 * len(found.files - source), len(source) + 0.1 * len(matched)
            )
            for term, found in self.postings.items()
        }
        """The same over files. A term that is common in tests may still single out one source file."""

    def best_files(self) -> list[FileRecord]:
        """Those that lead any of several rankings, those of the best symbols first."""
        title = {term: weight for term, weight in self.weights.items() if term in self._task.title_terms}
        rankings = [self._by_best_symbol(self.weights), self._by_whole_file(), self._by_path()]
        if title != self.weights:
            rankings.append(self._by_best_symbol(title))
        scale = 4 / len(rankings)
        chosen = [file for scores in rankings for file in self._leaders(scores, scale)]
        return [self.records[file] for file in dict.fromkeys(chosen)]

    def _leaders(self, scores: Mapping[int, float], scale: float) -> Iterable[int]:
        task = self._task
        is_wanted = {
            SOURCE: False,
            TEST: task.is_about_tests,
            OTHER: task.is_about_docs or task.is_about_config,
        }
        for sort, quota in _QUOTAS.items():
            files = [file for file in scores if self.sorts.get(file) == sort]
            count = round(quota * scale * (2 if is_wanted[sort] else 1))
            leading = _best({file: scores[file] for file in files}, count)
            yield from nsmallest(count, leading, key=lambda file: (-scores[file], self.records[file].path))

    def _by_best_symbol(self, weights: Mapping[str, float]) -> dict[int, float]:
        scores: dict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            found = self.postings[term]
            for slot in found.anywhere:
                scores[slot] += weight
            for slot in found.name:
                scores[slot] += weight * (_IN_NAME - 1)
        by_sort: dict[str | None, dict[int, float]] = defaultdict(dict)
        for slot, score in scores.items():
            by_sort[self.sorts.get(slot // SLOTS_PER_FILE)][slot] = score
        slots = [slot for sort, quota in _QUOTAS.items() for slot in _best(by_sort[sort], quota * _MEASURED)]
        best: dict[int, float] = defaultdict(float)
        for slot, lines in line_counts(self._graph, slots).items():
            file = slot // SLOTS_PER_FILE
            best[file] = max(best[file], scores[slot] / (0.8 + 0.2 * (lines / _USUAL_LINES) ** 0.5))
        return best

    def _by_whole_file(self) -> dict[int, float]:
        scores: dict[int, float] = defaultdict(float)
        for term, found in self.postings.items():
            for file in found.files:
                scores[file] += self.file_rarities[term] * self.stress[term]
        return {
            file: score / (0.6 + 0.4 * (self.records[file].lines / _USUAL_FILE_LINES) ** 0.5)
            for file, score in scores.items()
        }

    def _by_path(self) -> dict[int, float]:
        scores: dict[int, float] = defaultdict(float)
        for term, found in self.postings.items():
            in_path = rarity(len(found.paths), len(self.records))
            for file in found.paths:
                scores[file] += in_path * self.stress[term]
            for file in found.files:
                scores[file] += 0.15 * self.file_rarities[term] * self.stress[term]
        return scores


def _best(scores: Mapping[int, float], count: int) -> list[int]:
    """All that tie with the last are kept, since file ids must not choose among them."""
    least = min(sorted(scores.values())[-count:], default=0)
    return [slot for slot, score in scores.items() if score >= least]


def _postings(graph: Graph, term: str) -> Postings:
    fields: tuple[search.Field, ...] = ("name", "doc", "body", "path")
    slots, files = zip(*(slots_and_files(graph, term, field) for field in fields), strict=True)
    name, doc, body, _ = slots
    return Postings(name, doc, body, name | doc | body, set().union(*files[:-1]), files[-1])


def _rarest_terms(graph: Graph, task: Task) -> dict[str, float]:
    total = search.symbol_count(graph)
    counts = {term: count for term in task.stress if (count := search.frequency(graph, term, _COUNTED_UP_TO))}
    rarities: dict[str, float] = {}
    rows = 0
    for term in nlargest(
        QUERIED_TERMS, counts, key=lambda one: rarity(counts[one], total) * task.stress[one]
    ):
        if rows + counts[term] <= _MOST_ROWS:
            rows += counts[term]
            rarities[term] = rarity(counts[term], total)
    return rarities
