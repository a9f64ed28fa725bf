from __future__ import annotations

from typing import Annotated, Literal

from msgspec.structs import replace

from codeken.change.findings import ERROR
from codeken.core.errors import KenError
from codeken.core.network import is_offline
from codeken.github.cache import Cache
from codeken.github.reading import Freshness, Reader
from codeken.github.records import OPEN, Issue, Item, PullRequest
from codeken.github.sync import connected
from codeken.navigate.scope import paths_matching
from codeken.operations import Group, Limit, Param, PathGlob, Session, Surface, operation
from codeken.operations._github_lists import (
    Counts,
    Issues,
    Overview,
    PullRequests,
    Synced,
    write_issues,
    write_overview,
    write_pull_requests,
    write_synced,
)
from codeken.operations._github_report import Report, Reviewed, caller_of, header_of, report_on, review_of
from codeken.operations._github_report_text import write_report

Number = Annotated[int, Param("The pull request's number", metavar="N", minimum=1, maximum=2**31 - 1)]
Author = Annotated[str, Param("Only those that this login opened", metavar="NAME")]
Label = Annotated[str, Param("Only those with this label", metavar="NAME")]

# A person asked for the sync, so it sits out the minute that GitHub may ask for.
_PATIENCE_SECONDS = 60


@operation(
    group=Group.GITHUB,
    example="ken github sync",
    text=write_synced,
    surfaces=Surface.PERSON,
    needs_graph=False,
)
def github_sync(session: Session) -> Synced:
    """Fetch the open pull requests and issues, and those closed lately.

    The token comes from KEN_GITHUB_TOKEN, GITHUB_TOKEN, GH_TOKEN or `gh auth token`. The other GitHub
    commands sync by themselves when the cache is over 15 minutes old, unless KEN_OFFLINE is set.
    """
    cache = Cache(session.repository)
    if is_offline():
        raise KenError("KEN_OFFLINE is set, so GitHub is not asked; unset it to sync")
    with cache.locked(), connected(cache, _PATIENCE_SECONDS, session.progress) as sync:
        sync.everything()
    return Synced(*_counts(cache), sync.updated, sync.fetcher.client.requests, Freshness.of(cache))


@operation(group=Group.GITHUB, example="ken github repo", text=write_overview, needs_graph=False)
def github_repo(session: Session) -> Overview:
    """Describe the repository on GitHub."""
    reader = _reader(session)
    return Overview(
        reader.summary, *_counts(reader.cache), session.config.github.recent_days, reader.freshness
    )


@operation(
    group=Group.GITHUB, example="ken github prs --path shop/", text=write_pull_requests, needs_graph=False
)
def github_prs(
    session: Session,
    *,
    state: Annotated[Literal["open", "merged", "closed", "all"], Param("Which ones")] = "open",
    author: Author | None = None,
    label: Label | None = None,
    path: PathGlob | None = None,
    limit: Limit = 30,
) -> PullRequests:
    """List pull requests, the last updated first.

    As on GitHub, the closed ones include the merged ones.
    """
    reader = _reader(session)
    found = [one for one in reader.cache.items(PullRequest) if _is_wanted(one, state, author, label)]
    if path is not None:
        paths = {one.number: reader.cache.paths_of(one) for one in found}
        matching = paths_matching((file for files in paths.values() for file in files), path)
        found = [one for one in found if not matching.isdisjoint(paths[one.number])]
    return PullRequests([header_of(one) for one in found[:limit]], len(found), reader.freshness)


@operation(group=Group.GITHUB, example="ken github issues --label bug", text=write_issues, needs_graph=False)
def github_issues(
    session: Session,
    *,
    state: Annotated[Literal["open", "closed", "all"], Param("Which ones")] = "open",
    author: Author | None = None,
    label: Label | None = None,
    assignee: Annotated[str | None, Param("Only those assigned to this login", metavar="NAME")] = None,
    limit: Limit = 30,
) -> Issues:
    """List issues, the last updated first."""
    reader = _reader(session)
    found = [
        issue
        for issue in reader.cache.items(Issue)
        if _is_wanted(issue, state, author, label) and _is_among(assignee, issue.assignees)
    ]
    return Issues(found[:limit], len(found), reader.freshness)


@operation(group=Group.GITHUB, example="ken github pr 12", text=write_report, needs_graph=False)
def github_pr(session: Session, number: Number, *, limit: Limit | None = None) -> Report:
    """Show a pull request's status checks, changed symbols, callers, tests and likely reviewers.

    It compares the pull request's own commits, whatever is checked out. If git lacks them, it goes by the
    paths of the changed files, and says so.
    """
    reader = _reader(session)
    pull_request = reader.pull_request(number)
    return session.repository.answer(
        lambda: _with_foreign_callers(session, report_on(reader, pull_request)),
        session.refresh,
        session.progress,
    )


@operation(
    group=Group.GITHUB,
    example="ken github review 12",
    text=write_report,
    exit_code=lambda result: int(any(finding.severity == ERROR for finding in result.findings)),
    needs_graph=False,
)
def github_review(session: Session, number: Number, *, limit: Limit | None = None) -> Reviewed:
    """Show a pull request with what `check` finds in it.

    An error makes the exit code 1. Findings need the pull request's commits in git.
    """
    reader = _reader(session)
    pull_request = reader.pull_request(number)
    return session.repository.answer(
        lambda: review_of(reader, pull_request), session.refresh, session.progress
    )


def _with_foreign_callers(session: Session, report: Report) -> Report:
    """By the symbols of those names that are checked out, which is what the others are linked to."""
    neighbours, graph = session.neighbours, session.repository.graph
    if neighbours is None:
        return report
    handles = {one.handle for one in report.changed}
    paths = {one.path for one in report.changed} or {file.path for file in report.files}
    symbols = [
        one
        for path in sorted(paths)
        for one in graph.symbols_in(path)
        if not handles or one.handle in handles
    ]
    reached = [one for one in neighbours.reached_by(symbols, 1) if not neighbours.is_test(one.symbol)]
    return replace(report, callers=[*report.callers, *map(caller_of, reached)])


def _reader(session: Session) -> Reader:
    """The graph is opened only after this, so that no snapshot grows old while GitHub is asked."""
    return Reader(Cache(session.repository), session.refresh, session.progress)


def _counts(cache: Cache) -> tuple[Counts, Counts]:
    return (
        Counts.of([one.state for one in cache.items(PullRequest)]),
        Counts.of([one.state for one in cache.items(Issue)]),
    )


def _is_wanted(item: Item, state: str, author: str | None, label: str | None) -> bool:
    has_state = state in ("all", item.state) or (state == "closed" and item.state != OPEN)
    return has_state and _is_among(author, [item.author]) and _is_among(label, item.labels)


def _is_among(wanted: str | None, names: list[str]) -> bool:
    """GitHub ignores case, and people write a login with `@`."""
    return wanted is None or any(wanted.casefold() in (name, f"@{name}") for name in map(str.casefold, names))
