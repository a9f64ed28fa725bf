"""The few hundred units that are worth scoring in full: the leaders of each signal and of each file."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from heapq import nsmallest

from codeken.context.locate.files import OTHER, SOURCE, TEST
from codeken.context.locate.units import File, Unit

_BY_WORDS = {SOURCE: 170, TEST: 20, OTHER: 8}
_PER_SIGNAL, _PER_FILE, _PER_LEADING_FILE = 12, 2, 30
# A file that leads by one of these may hold the fault in a function that shares few words with the task.
_FILE_SIGNALS = (
    *("words.file_all", "words.file_title", "path.name", "history.like_commits"),
    *("names.path_in_file", "names.in_title_in_file"),
)
_LEADING_FILES = 2


def candidates(files: Collection[File], signals: Iterable[str]) -> list[Unit]:
    chosen = [unit for sort, count in _BY_WORDS.items() for unit in best_by_words(files, sort, count)]
    with_clues = [unit for file in files for unit in file.units if unit.has_clue]
    for signal in signals:
        marked = [unit for unit in with_clues if signal in unit.signals]
        chosen += leading([unit for unit in marked if unit.file.sort == SOURCE], _PER_SIGNAL, signal)
        chosen += leading([unit for unit in marked if unit.file.sort != SOURCE], _PER_FILE, signal)
    for file in files:
        chosen += leading(file.units, _PER_FILE if file.sort == SOURCE else 1)
    for signal in _FILE_SIGNALS:
        ranked = [
            file for file in files if file.signals.get(signal) and (file.sort == SOURCE or file.is_asked_for)
        ]
        for file in nsmallest(_LEADING_FILES, ranked, key=lambda one: (-one.signals[signal], one.path)):
            chosen += leading(file.units, _PER_LEADING_FILE)
    return sorted(set(chosen), key=lambda unit: (unit.file.path, unit.symbol.line, unit.symbol.id))


def best_by_words(files: Iterable[File], sort: str, count: int) -> list[Unit]:
    return leading(
        [unit for file in files if file.sort == sort for unit in file.units if unit.rough_score], count
    )


def leading(units: list[Unit], count: int, signal: str = "") -> list[Unit]:
    """By a signal, and then by words."""
    return nsmallest(count, units, key=lambda u: (-u.signals.get(signal, 0), -u.rough_score, u.symbol.id))
