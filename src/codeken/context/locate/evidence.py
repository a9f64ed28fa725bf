"""Gathering the candidates for a task, each with the strength of every signal."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from heapq import nsmallest
from math import log1p

from codeken.context.locate import quotes, spread
from codeken.context.locate.clues import Clues
from codeken.context.locate.files import OTHER, SOURCE, TEST, Sorts
from codeken.context.locate.frames import mark_frames
from codeken.context.locate.names import mark_inherited, mark_names
from codeken.context.locate.past import Past
from codeken.context.locate.priors import file_priors, unit_priors
from codeken.context.locate.samples import mark_samples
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
_UNITS = {SOURCE: 200, TEST: 25, OTHER: 10}
_UNITS_PER_SIGNAL = 12
_UNITS_PER_FILE = 2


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
        frame_lines = mark_frames(self._graph, task, self._clues)
        self.mentions = mark_names(self._graph, task, frame_lines, self.sorts.is_test, self._clues)
        if task.samples and (best := self._best_units(SOURCE, 1)):
            mark_samples(repository, task, best[0].file.path, self._clues)
        mark_inherited(self._graph, task, self.sorts.is_test, self._clues)
        self._spread()
        self._read_files_of_clues()
        if self._files:
            self._ask_history()
        quotes.mark_quotes(task, [file for file in self._files.values() if file.sort != OTHER], self._clues)
        self._hand_out_clues()
        self.units = self._candidates()
        self.files = [self._files[path] for path in sorted({unit.file.path for unit in self.units})]
        self._complete()

    def by_words_in(self, paths: Collection[str]) -> list[tuple[Symbol, float]]:
        """The matching units of some files, best first, each scored against the best unit of the source."""
        self._read(paths)
        units = [unit for path in paths if path in self._files for unit in self._files[path].units]
        units = _leading([unit for unit in units if unit.rough_score], len(units))
        best = max((unit.rough_score for unit in self._best_units(SOURCE, 1) or units), default=1)
        return [(unit.symbol, unit.rough_score / best) for unit in units]

    def _read(self, paths: Iterable[str]) -> None:
        new = [path for path in dict.fromkeys(paths) if path not in self._files and path in self._scope]
        records = [self._records[path] for path in new if path in self._records]
        files = [File(self._repository, one, self.sorts.of(one.path, one.language)) for one in records]
        self._words.read(files)
        self._files |= {file.path: file for file in files}

    def _best_units(self, sort: str, count: int) -> list[Unit]:
        units = (unit for file in self._files.values() if file.sort == sort for unit in file.units)
        return _leading([unit for unit in units if unit.rough_score], count)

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
            best = self._clues.strongest(_UNITS_PER_SIGNAL * 4, signal)
            is_exact = not signal.startswith(("graph.", "names.as_word"))
            paths = [s.path for s, _ in best if is_exact or self.sorts.of(s.path) == SOURCE]
            paths.sort(key=lambda path: self.sorts.of(path) != SOURCE and not self.task.is_about_tests)
            self._read(list(dict.fromkeys(paths))[: _FILES_PER_SIGNAL * (2 if is_exact else 1)])

    def _ask_history(self) -> None:
        past = Past(self._repository)
        tests = {symbol.path: strength for symbol, strength in reversed(self._seeds(TEST, _SEEDS))}
        found = {
            "history.like_commits": past.in_like_commits(self.search.stress),
            "history.with_tests": past.partners(tests),
        }
        found["path.like_tests"] = _named_like(tests, self._files)
        for scores in found.values():
            source = [path for path in scores if self.sorts.of(path) == SOURCE and path in self._records]
            self._read(nsmallest(_FILES_PER_SIGNAL, source, key=lambda path: (-round(scores[path], 9), path)))
        for path, file in self._files.items():
            file.signals |= past.activity(path) | {
                name: scores.get(path, 0) for name, scores in found.items()
            }

    def _hand_out_clues(self) -> None:
        for signal in self._clues.strengths:
            for symbol, strength in self._clues.of(signal):
                if file := self._files.get(symbol.path):
                    unit = file.unit_of[symbol.id]
                    unit.has_clue, unit.signals[signal] = True, max(unit.signals.get(signal, 0), strength)
                    file.signals[f"{signal}_in_file"] = max(
                        file.signals.get(f"{signal}_in_file", 0), strength
                    )

    def _candidates(self) -> list[Unit]:
        files = self._files.values()
        units = [unit for file in files for unit in file.units if unit.has_clue]
        chosen = [unit for sort, count in _UNITS.items() for unit in self._best_units(sort, count)]
        for signal in self._clues.strengths:
            marked = [unit for unit in units if signal in unit.signals]
            chosen += _leading(
                [unit for unit in marked if unit.file.sort == SOURCE], _UNITS_PER_SIGNAL, signal
            )
            chosen += _leading([unit for unit in marked if unit.file.sort != SOURCE], _UNITS_PER_FILE, signal)
        for file in files:
            chosen += _leading(file.units, _UNITS_PER_FILE if file.sort == SOURCE else 1)
        for file in self._likeliest_files():
            chosen += _leading(file.units, 25)
        return sorted(set(chosen), key=lambda unit: (unit.file.path, unit.symbol.line, unit.symbol.id))

    def _likeliest_files(self) -> list[File]:
        source = [file for file in self._files.values() if file.sort == SOURCE]
        signals = (
            "words.file_all",
            "words.file_title",
            "path.name",
            "names.path_in_file",
            "names.in_title_in_file",
            "history.like_commits",
        )
        return [
            file
            for signal in signals
            for file in nsmallest(2, source, key=lambda f: (-round(f.signals.get(signal, 0), 9), f.path))
            if file.signals.get(signal)
        ]

    def _complete(self) -> None:
        popularity = use_counts(self._graph, (unit.symbol.id for unit in self.units), 200)
        for unit in self.units:
            self._words.score(unit)
            unit.signals |= unit_priors(unit) | {"graph.uses": log1p(popularity[unit.symbol.id]) / 5}
        for unit in self.units:
            owner = unit.file.unit_of.get(unit.symbol.parent)
            if owner and owner.symbol.kind != FILE_KIND:
                clues = {
                    name: value for name, value in owner.signals.items() if name in self._clues.strengths
                }
                unit.signals |= {f"{name}_of_owner": value for name, value in clues.items()}
        for file in self.files:
            file.signals |= file_priors(file, self.task)
        _scale([(unit.file.sort, unit.signals) for unit in self.units])
        _scale([(file.sort, file.signals) for file in self.files])


def _named_like(tests: Mapping[str, float], paths: Iterable[str]) -> dict[str, float]:
    """The files that some tests are named after."""
    named = [(set(word_terms(test.rpartition(".")[0])), strength) for test, strength in tests.items()]
    found = {}
    for path in paths:
        words = word_terms(path.rpartition("/")[2].partition(".")[0])
        found[path] = max((strength for own, strength in named if words and own.issuperset(words)), default=0)
    return found


def _leading(units: list[Unit], count: int, signal: str = "") -> list[Unit]:
    """By a signal, and then by words."""

    def order(unit: Unit) -> tuple[float, float, int]:
        return -unit.signals.get(signal, 0), -unit.rough_score, unit.symbol.id

    return nsmallest(count, units, key=order)


def _scale(rows: list[tuple[str, dict[str, float]]]) -> None:
    """Scores of words and history have no natural size, so each becomes a share of the best in the source."""
    best: dict[str, float] = {}
    for sort, signals in rows:
        for name, value in signals.items():
            if name.startswith(("words.", "history.", "path.name", "path.folder")):
                best[name] = max(best.get(name, 0), value * (1 if sort == SOURCE else 0.6))
    for _, signals in rows:
        signals |= {name: value / best[name] for name, value in signals.items() if best.get(name)}
