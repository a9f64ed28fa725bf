"""Commits over time."""

from __future__ import annotations

from collections import defaultdict
from datetime import UTC, date, datetime, timedelta
from typing import Literal

import msgspec

from codeken.change.authorship import touches_of_paths
from codeken.core.commits import Commit
from codeken.index.history import History
from codeken.index.repository import Repository

Unit = Literal["day", "week", "month", "year"]

# The longest span, in days, that each unit is used for.
_SPANS: tuple[tuple[Unit, int], ...] = (("day", 90), ("week", 2 * 365), ("month", 25 * 365))
_LATEST = 2**33


class Period(msgspec.Struct, frozen=True):
    start: str
    end: str
    """The first day of the next one."""
    commits: int
    authors: int
    added: int
    deleted: int
    last_commit: str


class Timeline(msgspec.Struct, frozen=True):
    unit: Unit
    periods: list[Period]
    """Oldest first, in UTC. One without a commit is not listed."""
    incomplete: str | None
    """Why older commits were not read."""


def timeline_of(repository: Repository, history: History, path: str | None = None) -> Timeline:
    changes = {commit.id: commit.changes for commit in history.commits} if path is None else {}
    for commit, change in touches_of_paths(repository, history, path) if path is not None else ():
        changes.setdefault(commit.id, []).append(change)
    commits = [commit for commit in history.commits if commit.id in changes]
    days = [_day_of(commit) for commit in commits]
    span = (max(days) - min(days)).days if days else 0
    unit: Unit = next((unit for unit, longest in _SPANS if span <= longest), "year")
    by_period = defaultdict(list)
    for commit, day in zip(commits, days, strict=True):
        by_period[_period_of(day, unit)].append(commit)
    periods = []
    for (start, end), made in sorted(by_period.items()):
        files = [change for commit in made for change in changes[commit.id]]
        lines = sum(file.added for file in files), sum(file.deleted for file in files)
        authors = len({history.author(commit) for commit in made})
        periods.append(Period(start.isoformat(), end.isoformat(), len(made), authors, *lines, made[0].id))
    return Timeline(unit, periods, history.limit())


def _day_of(commit: Commit) -> date:
    """A commit may claim any time at all."""
    return datetime.fromtimestamp(min(max(commit.time, 0), _LATEST), UTC).date()


def _period_of(day: date, unit: Unit) -> tuple[date, date]:
    if unit == "day":
        return day, day + timedelta(1)
    if unit == "week":
        monday = day - timedelta(day.weekday())
        return monday, monday + timedelta(7)
    if unit == "month":
        return day.replace(day=1), (day.replace(day=28) + timedelta(4)).replace(day=1)
    return date(day.year, 1, 1), date(day.year + 1, 1, 1)
