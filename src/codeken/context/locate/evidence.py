"""Gathering the candidates for a task, each with the strength of every signal."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from heapq import nsmallest

from codeken.context.locate import quotes, spread
from codeken.context.locate.candidates import best_by_words, candidates, leading
from codeken.context.locate.clues import Clues
from codeken.context.locate.files import OTHER, SOURCE, TEST, Sorts, is_asked_for
from codeken.context.locate.frames import mark_frames
from codeken.context.locate.names import mark_inherited, mark_names
from codeken.context.locate.past import Past
from codeken.context.locate.priors import file_priors, unit_priors
from codeken.context.locate.samples import mark_samples
from codeken.context.locate.scaling import scale
from codeken.context.locate.search import Search
from codeken.context.locate.task import Task
from codeken.context.locate.units import File, Unit
from codeken.context.locate.words import Words
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.core.terms import word_terms
from codeken.index.repository import Repository
from codeken.navigate.scope import Scope
from codeken.store.topology import use_counts

_NAMED = (
    "names.qualified",
    "names.line",
    "names.as_code",
    "names.in_title",
    "names.member",
    "samples.resolved",
)
_SEEDS = 12
_FILES_PER_SIGNAL = 4
_CLUES_PER_SIGNAL = 48
_USES_COUNTED = 200
# What is said of a class counts for its members too.
_INHERITED = (
    *("names.as_code", "names.in_prose", "names.in_title", "names.often", "names.seldom_used"),
    *("names.qualified", "samples.resolved", "graph.ancestor", "quotes.lines", "quotes.message"),
)


class Evidence:
    def __init__(self, repository: Repository, task: Task, scope: Scope) -> None:
        self._repository, self._graph, self._scope, self.task = repository, repository.graph, scope, task
        self.sorts, self._clues = Sorts(repository.config), Clues()
        self._files: dict[str, File] = {}
        self.search = Search(self._graph, task, scope, self.sorts)
        self._records = {record.path: record for record in self.search.records.values()}
        self._words = Words(self.search, task)

        self._read(record.path for record in self.search.best_files())
        self._read(self.search.records[file].path for file in quotes.files_with_messages(self._graph, task))
        mark_frames(self._graph, task, self._clues)
        self.mentions = mark_names(self._graph, task, self.sorts.is_test, self._clues)
        if task.samples and (best := self._best_units(SOURCE, 1)):
            mark_samples(repository, task, best[0].file.path, self._clues)
        mark_inherited(self._graph, task, self.sorts.is_test, self._clues)
        self._spread()
        self._read_files_of_clues()
        if self._files:
            self._ask_history()
        quotes.mark_quotes(task, [file for file in self._files.values() if file.sort != OTHER], self._clues)
        self._hand_out_clues()
        self.units = candidates(self._files.values(), self._clues.strengths)
        self.files = [self._files[path] for path in sorted({unit.file.path for unit in self.units})]
        self._complete()

    def frames(self) -> list[tuple[Symbol, float]]:
        """The symbols that the task's stack frames stand in, the innermost strongest."""
        return list(self._clues.of("frames.inner"))

    def by_words_in(self, paths: Collection[str]) -> list[tuple[Symbol, float]]:
        """The matching units of some files, best first, each scored against the best unit of the source."""
        self._read(paths)
        units = [unit for path in paths if path in self._files for unit in self._files[path].units]
        units = leading([unit for unit in units if unit.rough_score], len(units))
        best = max((unit.rough_score for unit in self._best_units(SOURCE, 1) or units), default=1)
        return [(unit.symbol, unit.rough_score / best) for unit in units]

    def _read(self, paths: Iterable[str]) -> None:
        new = [path for path in dict.fromkeys(paths) if path not in self._files and path in self._scope]
        records = [self._records[path] for path in new if path in self._records]
        files = [File(self._repository, one, self.sorts.of(one.path, one.language)) for one in records]
        for file in files:
            file.is_asked_for = is_asked_for(self.task, file.path, file.sort)
        self._words.read(files)
        self._files |= {file.path: file for file in files}

    def _best_units(self, sort: str, count: int) -> list[Unit]:
        return best_by_words(self._files.values(), sort, count)

    def _seeds(self, sort: str, count: int) -> spread.Seeds:
        units = self._best_units(sort, count)
        return [(unit.symbol, (unit.rough_score / units[0].rough_score) ** 2) for unit in units]

    def _spread(self) -> None:
        graph, clues = self._graph, self._clues
        named = [
            (symbol, min(strength, 2) / 2)
            for symbol, strength in clues.strongest(4 * _SEEDS, *_NAMED, "frames.inner")
            if symbol.kind != FILE_KIND and (self.task.is_about_tests or not self.sorts.is_test(symbol.path))
        ][: 2 * _SEEDS]
        spread.spread_down(graph, "graph.below_named", named, clues, steps=2)
        spread.spread_up(graph, "graph.above_named", named[:_SEEDS], clues)
        matches = self._seeds(SOURCE, _SEEDS)
        spread.spread_down(graph, "graph.below_matches", matches, clues)
        spread.spread_up(graph, "graph.above_matches", matches, clues)
        spread.spread_down(graph, "graph.below_tests", self._seeds(TEST, _SEEDS), clues, steps=2)

    def _read_files_of_clues(self) -> None:
        for signal in sorted(self._clues.strengths):
            best = self._clues.strongest(_CLUES_PER_SIGNAL, signal)
            is_exact = not signal.startswith(("graph.", "names.as_word"))
            paths = [s.path for s, _ in best if is_exact or self.sorts.of(s.path) == SOURCE]
            paths.sort(key=lambda path: self.sorts.of(path) != SOURCE and not self.task.is_about_tests)
            self._read(list(dict.fromkeys(paths))[: _FILES_PER_SIGNAL * (2 if is_exact else 1)])

    def _ask_history(self) -> None:
        past = Past(self._repository)
        tests = {symbol.path: strength for symbol, strength in reversed(self._seeds(TEST, _SEEDS))}
        stress = self.task.stress
        in_title = {term: 1.0 for term in stress if term in self.task.title_terms}
        found = {
            "history.like_commits": past.in_like_commits(stress),
            "history.like_title": past.in_like_commits(in_title),
            "history.with_tests": past.partners(tests),
        }
        for scores in found.values():
            source = [path for path in scores if self.sorts.of(path) == SOURCE and path in self._records]
            self._read(nsmallest(_FILES_PER_SIGNAL, source, key=lambda path: (-round(scores[path], 9), path)))
        found["path.like_tests"] = _named_like(tests, self._files)
        found["history.words"] = past.said_of(self._files, stress)
        for path, file in self._files.items():
            file.signals |= past.activity(path)
            file.signals |= {name: scores.get(path, 0) for name, scores in found.items()}
            file.signals["history.like_title_outright"] = min(file.signals["history.like_title"] / 10, 1)
            file.signals["history.with_tests_outright"] = min(file.signals["history.with_tests"], 1)

    def _hand_out_clues(self) -> None:
        for signal in self._clues.strengths:
            for symbol, strength in self._clues.of(signal):
                if file := self._files.get(symbol.path):
                    unit = file.unit_of[symbol.id]
                    unit.has_clue, unit.signals[signal] = True, max(unit.signals.get(signal, 0), strength)
                    file.signals[f"{signal}_in_file"] = max(
                        file.signals.get(f"{signal}_in_file", 0), strength
                    )

    def _complete(self) -> None:
        for unit in self.units:
            self._words.score(unit)
            owner = unit.file.unit_of.get(unit.symbol.parent)
            if owner and owner.has_clue and owner.symbol.kind != FILE_KIND:
                unit.signals |= {f"{name}_of_owner": owner.signals.get(name, 0) for name in _INHERITED}
        scale((unit.file, unit.signals) for unit in self.units)
        scale((file, file.signals) for file in self.files)
        uses = use_counts(self._graph, (unit.symbol.id for unit in self.units), _USES_COUNTED)
        for unit in self.units:
            unit.signals |= unit_priors(unit, uses[unit.symbol.id], self.task.is_about_tests)
        for file in self.files:
            file.signals |= file_priors(self._graph, file, self.task)


def _named_like(tests: Mapping[str, float], paths: Iterable[str]) -> dict[str, float]:
    """The files that some tests are named after."""
    named = [(set(word_terms(test.rpartition(".")[0])), strength) for test, strength in tests.items()]
    found = {}
    for path in paths:
        words = word_terms(path.rpartition("/")[2].partition(".")[0])
        found[path] = max((strength for own, strength in named if words and own.issuperset(words)), default=0)
    return found
