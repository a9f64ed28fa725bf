"""The test files to run for a change, best first."""

from __future__ import annotations

from typing import NamedTuple

from codeken.change import impact
from codeken.change.difference import Difference
from codeken.change.testing import calls, cochange, names
from codeken.change.testing.signals import Signal, Signals
from codeken.change.testing.suite import Suite
from codeken.core.edges import Edge
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.core.testfiles import is_test
from codeken.index.history import History
from codeken.index.repository import Repository
from codeken.index.views import View
from codeken.languages.registry import NOT_CODE, language_name

# How these were set is in docs/benchmarks.md.
WEIGHTS = {
    "itself": 20.0,
    "cochange": 2.8,
    "words": 2.5,
    "name": 2.4,
    "data": 2.4,
    "topic": 1.7,
    "calls": 1.5,
    "imports": 0.9,
}
# A test that the graph does not tie to the change is listed only on this much other evidence.
_ENOUGH_WITHOUT_EDGES = 1.0
_PROVEN = frozenset({"itself", "calls", "imports", "data"})
_REASONS_TOLD = 2


class RankedTest(NamedTuple):
    path: str
    reason: str
    score: float
    is_proven: bool
    """The graph ties it to the code."""


class Subject(NamedTuple):
    """What tests are wanted for."""

    view: View
    symbols: list[Symbol]
    more_edges: list[Edge]
    """Those to its symbols that the view no longer has."""
    lines: list[str]
    """The text that is new or gone, or else the names of its symbols."""
    is_edited: bool


def tests_for_change(repository: Repository, difference: Difference) -> list[RankedTest]:
    return ranked(signals_for(repository, subject_of_change(repository, difference)))


def tests_for_symbols(repository: Repository, symbols: list[Symbol]) -> list[RankedTest]:
    return ranked(signals_for(repository, subject_of_symbols(repository, symbols)))


def subject_of_symbols(repository: Repository, symbols: list[Symbol]) -> Subject:
    view = repository.work_tree()
    seeds = [member for symbol in symbols for member in impact.with_members(view, symbol)]
    lines = [symbol.short_name for symbol in symbols if symbol.kind != FILE_KIND]
    return Subject(view, seeds, [], lines, is_edited=False)


def subject_of_change(repository: Repository, difference: Difference) -> Subject:
    symbols = [change.symbol for change in difference.changes]
    sources = [path for path in sorted(difference.touched) if not is_test(path, repository.config)]
    lines = names.changed_lines(difference, _code_if_any(repository, sources))
    return Subject(difference.after, symbols, impact.former_edges(difference), lines, is_edited=True)


def _code_if_any(repository: Repository, paths: list[str]) -> list[str]:
    """A changelog changes with every test, so prose and data count only where no code changed."""
    data = set(_data_among(repository, paths))
    # Hidden files are the settings of tools, and their words say nothing of the product.
    visible = [path for path in paths if "/." not in f"/{path}"]
    return [path for path in paths if path not in data] or visible


def _data_among(repository: Repository, paths: list[str]) -> list[str]:
    return [path for path in paths if language_name(path, repository.config.extensions) in NOT_CODE]


def signals_for(repository: Repository, subject: Subject) -> dict[str, Signals]:
    view, symbols = subject.view, subject.symbols
    suite = Suite(view, repository.config)
    paths = sorted({symbol.path for symbol in symbols})
    sources = _code_if_any(repository, [path for path in paths if path not in suite.files])
    own = "was edited" if subject.is_edited else "holds it"
    edges = [*subject.more_edges, *impact.constructions(view, symbols)]
    signals = {
        "itself": {s.path: Signal(1, own) for s in symbols if suite.runs(s) and s.path in view.languages},
        "calls": calls.by_calls(view, suite, symbols, edges),
        "imports": calls.by_imports(view, suite, paths),
        "name": names.by_file_name(suite, sources),
        "data": names.by_data_file(repository.graph, view, suite, _data_among(repository, paths)),
        "topic": names.by_topic(suite, subject.lines),
        "words": names.by_words(repository.graph, suite, subject.lines),
    }
    if paths and (history := History.of(repository)):
        signals["cochange"] = cochange.by_cochange(history, suite, sources)
    return signals


def ranked(signals: dict[str, Signals]) -> list[RankedTest]:
    tests = []
    for path in {path for found in signals.values() for path in found}:
        parts = [
            (WEIGHTS[kind] * found[path].strength, kind, found[path].reason)
            for kind, found in signals.items()
            if path in found
        ]
        told = sorted(parts, reverse=True)
        is_proven = any(kind in _PROVEN for _, kind, _ in told)
        if is_proven or sum(share for share, _, _ in told) >= _ENOUGH_WITHOUT_EDGES:
            # What the graph proves is told first, even where it weighs less.
            told.sort(key=lambda part: part[1] not in ("itself", "calls", "data"))
            reason = "; ".join(reason for _, _, reason in told[:_REASONS_TOLD])
            tests.append(RankedTest(path, reason, round(sum(share for share, _, _ in parts), 3), is_proven))
    return sorted(tests, key=lambda test: (-test.score, test.path))
