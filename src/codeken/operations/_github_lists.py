"""The answers of `ken github sync`, `repo`, `prs` and `issues`, and their text."""

from __future__ import annotations

from datetime import UTC, datetime

from msgspec import Struct

from codeken.github.reading import Freshness
from codeken.github.records import OPEN, Issue, Item, PullRequestHeader, Summary
from codeken.operations import Page, counted

_UNITS = (("d", 86_400), ("h", 3600), ("min", 60))


class Counts(Struct, frozen=True):
    open: int
    closed: int
    """Within the recent window. A merged pull request counts as closed."""

    @classmethod
    def of(cls, states: list[str]) -> Counts:
        return cls(states.count(OPEN), len(states) - states.count(OPEN))


class Synced(Struct, frozen=True):
    pull_requests: Counts
    issues: Counts
    updated: int
    requests: int
    cache: Freshness


class Overview(Struct, frozen=True):
    repository: Summary
    pull_requests: Counts
    issues: Counts
    recent_days: int
    cache: Freshness


class PullRequests(Struct, frozen=True):
    pull_requests: list[PullRequestHeader]
    total: int
    cache: Freshness


class Issues(Struct, frozen=True):
    issues: list[Issue]
    total: int
    cache: Freshness


def write_synced(result: Synced, page: Page) -> None:
    work = f"{result.updated:,} fetched in {counted(result.requests, 'request')}"
    page.line(f"synced {result.cache.repository}: {work}")
    _write_counts(result, "recently", page)
    write_freshness(result.cache, page)


def write_overview(result: Overview, page: Page) -> None:
    summary = result.repository
    page.heading(f"{summary.name}  {summary.url}")
    if summary.description:
        page.line(quoted(summary.description))
    facts = (
        "private" if summary.is_private else "public",
        "archived" if summary.is_archived else "",
        f"fork of {summary.parent}" if summary.parent else "",
        f"default branch {summary.default_branch}" if summary.default_branch else "",
        summary.language,
        summary.license,
        counted(summary.stars, "star"),
        counted(summary.forks, "fork"),
    )
    page.line(", ".join(filter(None, facts)))
    _write_counts(result, f"in the last {counted(result.recent_days, 'day')}", page)
    write_freshness(result.cache, page)


def _write_counts(result: Synced | Overview, when: str, page: Page) -> None:
    for noun, counts in (("pull requests", result.pull_requests), ("issues", result.issues)):
        page.line(f"{noun}: {counts.open:,} open, {counts.closed:,} closed {when}")


def write_pull_requests(result: PullRequests, page: Page) -> None:
    rows = [
        (*_first_cells(one, state_of(one)), f"+{one.additions:,} -{one.deletions:,}", _remarks(one))
        for one in result.pull_requests
    ]
    _write_rows(rows, result.total, "pull requests", page)
    write_freshness(result.cache, page)


def write_issues(result: Issues, page: Page) -> None:
    rows = [(*_first_cells(issue, issue.state), _issue_remarks(issue)) for issue in result.issues]
    _write_rows(rows, result.total, "issues", page)
    write_freshness(result.cache, page)


def _write_rows(rows: list[tuple[str, ...]], total: int, noun: str, page: Page) -> None:
    page.table(rows, noun)
    page.left_out(total - len(rows), noun)
    if not total:
        state = {"all": "", OPEN: "open "}.get(
            page.arguments["state"], f"recently {page.arguments['state']} "
        )
        is_filtered = any(page.arguments.get(name) for name in ("author", "assignee", "label", "path"))
        page.line(f"no {state}{noun}" + (" match" if is_filtered else ""))


def _first_cells(item: Item, state: str) -> tuple[str, ...]:
    return f"#{item.number}", state, quoted(item.title), item.author, age(item.updated_at)


def _remarks(pull_request: PullRequestHeader) -> str:
    standing = standing_of(pull_request) if pull_request.state == OPEN else []
    status = [f"checks {pull_request.status}"] if pull_request.status and pull_request.state == OPEN else []
    return ", ".join([*status, *standing, *labels_of(pull_request)])


def _issue_remarks(issue: Issue) -> str:
    remarks = (
        counted(issue.comments, "comment") if issue.comments else "",
        f"assigned to {' '.join(issue.assignees)}" if issue.assignees else "",
        *labels_of(issue),
    )
    return ", ".join(filter(None, remarks))


def state_of(pull_request: PullRequestHeader) -> str:
    return "draft" if pull_request.is_draft and pull_request.state == OPEN else pull_request.state


def standing_of(pull_request: PullRequestHeader) -> list[str]:
    decision = (pull_request.review_decision or "").replace("_", " ")
    return list(filter(None, (decision, "has conflicts" if pull_request.has_conflicts else "")))


def labels_of(item: Item) -> list[str]:
    return [" ".join(f"[{label}]" for label in item.labels)] if item.labels else []


def quoted(text: str) -> str:
    """A stranger's words stand in quotes that they cannot close, apart from ken's own."""
    return '"' + text.replace('"', "'") + '"'


def age(time: datetime) -> str:
    seconds = int((datetime.now(UTC) - time).total_seconds())
    return next((f"{seconds // size}{unit} ago" for unit, size in _UNITS if seconds >= size), "just now")


def write_freshness(cache: Freshness, page: Page) -> None:
    if cache.stale:
        when = f"synced {age(cache.synced_at)}" if cache.synced_at else "incomplete"
        page.note(f"from the cache, {when}: {cache.stale}")
    for problem in cache.problems:
        page.note(f"GitHub answered in part: {problem}")
