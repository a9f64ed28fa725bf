"""What a pull request changes, and what depends on that."""

from __future__ import annotations

from typing import NamedTuple

from codeken.change.evidence import Evidence
from codeken.change.impact import (
    IMPORTS,
    Changed,
    Reached,
    changed_symbols,
    constructions,
    former_edges,
    reach,
)
from codeken.change.testing import RankedTest, Subject, ranked, signals_for, tests_for_change
from codeken.core.symbols import FILE_KIND
from codeken.core.testfiles import is_test
from codeken.github.commits import Span
from codeken.index.repository import Repository
from codeken.languages.registry import NOT_CODE, language_name


class PullRequestEvidence(Evidence):
    """The difference that a pull request makes, whatever is checked out."""

    def __init__(self, repository: Repository, number: int, span: Span) -> None:
        super().__init__(repository, repository.view(span.before), repository.view(span.after))
        self.number, self.span = number, span


class Effects(NamedTuple):
    changed: list[Changed]
    """The program first, then its tests, then prose and data."""
    callers: list[Reached]
    """What depends on it directly, from outside the change."""
    tests: list[RankedTest]


def effects_by_commits(evidence: Evidence) -> Effects:
    after = evidence.after
    changed = sorted(changed_symbols(evidence), key=lambda one: _place(evidence.repository, one.symbol.path))
    seeds = [*(one.symbol for one in changed), *evidence.removed.values()]
    reached = reach(after, seeds, 1, [*former_edges(evidence), *constructions(after, seeds)])
    return Effects(changed, _callers(reached), tests_for_change(evidence.repository, evidence))


def effects_by_paths(repository: Repository, paths: list[str]) -> Effects:
    """Which symbols changed is unknown, so all that the work tree has in those files count."""
    now = repository.work_tree()
    seeds = [symbol for path in paths for symbol in now.symbols_in(path)]
    tests = ranked(signals_for(repository, Subject(now, seeds, [], [], is_edited=True)))
    return Effects([], _callers(reach(now, seeds, 1)), tests)


def is_program(repository: Repository, path: str) -> bool:
    return language_name(path, repository.config.extensions) not in NOT_CODE


def _place(repository: Repository, path: str) -> tuple[bool, bool]:
    return not is_program(repository, path), is_test(path, repository.config)


def _callers(reached: list[Reached]) -> list[Reached]:
    """A file is listed for its import only if none of its symbols is listed."""
    users = {one.symbol.path for one in reached if one.symbol.kind != FILE_KIND}
    return [one for one in reached if one.relation != IMPORTS or one.symbol.path not in users]
