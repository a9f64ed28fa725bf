"""The tests that history ties to some files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from codeken.change.testing.signals import Signals, Tally
from codeken.change.testing.suite import Suite
from codeken.core.times import DAY
from codeken.index.history import SWEEPING, History

_HALF_LIFE = 730 * DAY
# One shared commit of a file that has had no other is no certainty.
_DOUBT = 0.5


def by_cochange(history: History, suite: Suite, paths: Iterable[str]) -> Signals:
    """How likely each test is to be edited with a file, if any test is."""
    tally = Tally()
    for path in paths:
        weights: dict[str, float] = {}
        together: Counter[str] = Counter()
        total, commits = _DOUBT, history.focused_commits(path)
        for commit in commits:
            tests = [test for test in history.paths_in(commit) if test in suite.files and test != path]
            # A commit of many files ties any two of them loosely.
            weight = history.recency(commit, _HALF_LIFE) / len(commit.changes) ** 0.5 if tests else 0
            total += weight
            together.update(tests)
            weights |= {test: weights.get(test, 0) + weight for test in tests}
        for test, weight in weights.items():
            tally.add(
                test, weight / total, f"changed with {path} in {together[test]} of {len(commits)} commits"
            )
    return tally.signals(at_least=0.5, power=0.5)


def by_activity(history: History, suite: Suite) -> Signals:
    """Of tests that are equal otherwise, the one that is often edited is the broader."""
    tally = Tally()
    for test in suite.files:
        for commit, _ in history.touches.get(test, ()):
            if len(commit.changes) <= SWEEPING:
                tally.add(test, history.recency(commit, _HALF_LIFE), "")
    return tally.signals(at_least=1, power=0.5)
