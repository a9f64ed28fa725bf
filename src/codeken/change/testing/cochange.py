"""The tests that history ties to some files."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress

from codeken.change.testing.signals import Signals, Tally
from codeken.change.testing.suite import Suite
from codeken.core.commits import Commit
from codeken.core.errors import KenError
from codeken.core.symbols import Symbol
from codeken.core.times import DAY
from codeken.index.history import SWEEPING, History

_HALF_LIFE = 730 * DAY
# One shared commit of a file that has had no other is no certainty.
_DOUBT = 0.5
_MOST_SYMBOLS = 5


def by_cochange(history: History, suite: Suite, paths: Iterable[str]) -> Signals:
    """How likely each test is to be edited with a file, if any test is."""
    tally = Tally()
    for path in paths:
        _add_partners(tally, history, suite, history.focused_commits(path), path)
    return tally.signals(at_least=0.5, power=0.5)


def by_symbol_history(history: History, suite: Suite, symbols: list[Symbol]) -> Signals:
    """The same for the very lines of some committed symbols, which tells the parts of a large file apart."""
    tally = Tally()
    for symbol in symbols[:_MOST_SYMBOLS]:
        with suppress(KenError):  # A partial clone lacks the old contents.
            touches = history.touches_of_lines(symbol.path, symbol.first_line, symbol.end_line)
            commits = [commit for commit, _ in touches if len(commit.changes) <= SWEEPING]
            _add_partners(tally, history, suite, commits, symbol.name)
    return tally.signals(at_least=0.5, power=0.5)


def _add_partners(tally: Tally, history: History, suite: Suite, commits: list[Commit], subject: str) -> None:
    weights: dict[str, float] = defaultdict(float)
    together: Counter[str] = Counter()
    total = _DOUBT
    for commit in commits:
        tests = [test for test in history.paths_in(commit) if test in suite.files]
        # A commit of many files ties any two of them loosely.
        weight = history.recency(commit, _HALF_LIFE) / len(commit.changes) ** 0.5 if tests else 0
        total += weight
        together.update(tests)
        for test in tests:
            weights[test] += weight
    for test, weight in weights.items():
        tally.add(
            test, weight / total, f"changed with {subject} in {together[test]} of {len(commits)} commits"
        )


def by_activity(history: History, suite: Suite) -> Signals:
    """Of tests that are equal otherwise, the one that is often edited is the broader."""
    tally = Tally()
    for test in suite.files:
        for commit, _ in history.touches.get(test, ()):
            if len(commit.changes) <= SWEEPING:
                tally.add(test, history.recency(commit, 30 * DAY), "")
    return tally.signals(at_least=1, power=0.5)
