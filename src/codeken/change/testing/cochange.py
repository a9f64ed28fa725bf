"""The tests that history ties to some files."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable

from codeken.change.testing.signals import Signals, Tally
from codeken.change.testing.suite import Suite
from codeken.core.times import DAY
from codeken.index.history import History

_HALF_LIFE = 730 * DAY
# One shared commit of a file that has had no other is no certainty.
_DOUBT = 0.5


def by_cochange(history: History, suite: Suite, paths: Iterable[str]) -> Signals:
    """How likely each test is to be edited with a file, if any test is."""
    tally = Tally()
    for path in paths:
        _add_partners(tally, history, suite, path)
    return tally.signals(at_least=0.5, power=0.5)


def _add_partners(tally: Tally, history: History, suite: Suite, path: str) -> None:
    commits = history.focused_commits(path)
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
        tally.add(test, weight / total, f"changed with {path} in {together[test]} of {len(commits)} commits")
