"""What the `git` commands answer, and its text forms."""

from __future__ import annotations

import msgspec

from codeken.change.diffs import MOST_FILES_PARSED
from codeken.core.git_state import Branch, Remote, Status
from codeken.operations import Page, counted
from codeken.operations._changed import ChangedFile, ChangedLines, write_changed_files

_SHORT_ID = 10


class CommitHeader(msgspec.Struct, frozen=True):
    id: str
    parents: list[str]
    author: str
    email: str
    date: str
    subject: str


class LoggedCommit(CommitHeader, frozen=True):
    files: list[ChangedLines]
    """Only those that were asked about, under the paths that they had then."""


class Log(msgspec.Struct, frozen=True):
    commits: list[LoggedCommit]
    total: int
    """Commits, those past the limit included."""
    incomplete: str | None
    """Why older commits were not read."""


class ShownCommit(CommitHeader, frozen=True):
    body: str
    files: list[ChangedFile]
    incomplete: str | None
    """Why its changes are not known."""


class Author(msgspec.Struct, frozen=True):
    name: str
    email: str
    commits: int
    added: int
    deleted: int
    first: str
    last: str


class Authors(msgspec.Struct, frozen=True):
    authors: list[Author]
    total: int
    incomplete: str | None


class Owner(msgspec.Struct, frozen=True):
    name: str
    email: str
    commits: int
    share: float
    last: str


class Owners(msgspec.Struct, frozen=True):
    owners: list[Owner]
    total: int
    incomplete: str | None


class Branches(msgspec.Struct, frozen=True):
    branches: list[Branch]
    total: int


class Remotes(msgspec.Struct, frozen=True):
    remotes: list[Remote]


def write_status(result: Status, page: Page) -> None:
    place = f"on {result.branch}" if result.branch else "detached"
    parts = [f"{place} at {result.commit[:_SHORT_ID]}" if result.commit else f"{place}, with no commits"]
    if result.upstream:
        parts.append(_tracking(result.upstream, result.ahead, result.behind))
    if result.in_progress:
        parts.append(f"a {result.in_progress} is in progress")
    page.heading("; ".join(parts))
    for state in ("conflict", "staged", "unstaged", "untracked"):
        files = [file for file in result.files if file.state == state]
        is_edit = state in ("staged", "unstaged")
        rows = [
            (state, f.change if is_edit else "", f.path, f"was {f.former}" if f.former else "") for f in files
        ]
        page.table(rows, f"{state} files")
    if not result.files:
        page.line("nothing to commit")


def _tracking(upstream: str, ahead: int, behind: int) -> str:
    gaps = [f"{count:,} {word}" for count, word in ((ahead, "ahead"), (behind, "behind")) if count]
    return f"{upstream} ({', '.join(gaps) or 'level'})"


def write_log(result: Log, page: Page) -> None:
    page.table(map(_commit_cells, result.commits), "commits")
    _write_end(page, len(result.commits), result.total, "commits", result.incomplete)


def _commit_cells(commit: LoggedCommit) -> tuple[str, ...]:
    added, deleted = sum(file.added for file in commit.files), sum(file.deleted for file in commit.files)
    size = "merge" if len(commit.parents) > 1 else f"+{added} -{deleted}" if commit.files else ""
    return commit.id[:_SHORT_ID], commit.date[:10], commit.author, size, commit.subject


def _write_end(page: Page, shown: int, total: int, noun: str, incomplete: str | None) -> None:
    page.left_out(total - shown, noun)
    if not total:
        page.line(f"no {noun}")
    if incomplete and (total == shown or noun != "commits"):
        page.note(incomplete)


def write_commit(result: ShownCommit, page: Page) -> None:
    page.heading(f"{result.id[:_SHORT_ID]}  {result.date[:10]}  {result.author} <{result.email}>")
    page.line(result.subject)
    page.items(f"  {line}".rstrip() for line in result.body.splitlines())
    if len(result.parents) > 1:
        page.note(f"a merge, shown against its first parent {result.parents[0][:_SHORT_ID]}")
    if result.incomplete:
        page.note(f"its changes are not known: {result.incomplete}")
        return
    write_changed_files(result.files, page)
    if len(result.files) > MOST_FILES_PARSED:
        page.note(f"symbols are not read in a commit of over {MOST_FILES_PARSED} files")


def write_authors(result: Authors, page: Page) -> None:
    rows = [
        (
            f"{author.name} <{author.email}>",
            counted(author.commits, "commit"),
            f"+{author.added:,} -{author.deleted:,}",
            " to ".join(dict.fromkeys([author.first[:10], author.last[:10]])),
        )
        for author in result.authors
    ]
    page.table(rows, "authors")
    _write_end(page, len(rows), result.total, "authors", result.incomplete)


def write_owners(result: Owners, page: Page) -> None:
    rows = [
        (
            f"{one.share:.0%}",
            f"{one.name} <{one.email}>",
            counted(one.commits, "commit"),
            f"last {one.last[:10]}",
        )
        for one in result.owners
    ]
    page.table(rows, "owners")
    _write_end(page, len(rows), result.total, "owners", result.incomplete)


def write_branches(result: Branches, page: Page) -> None:
    page.table(map(_branch_cells, result.branches), "branches")
    _write_end(page, len(result.branches), result.total, "branches", None)


def _branch_cells(branch: Branch) -> tuple[str, ...]:
    tracking = _tracking(branch.upstream, branch.ahead, branch.behind) if branch.upstream else ""
    return (
        f"* {branch.name}" if branch.is_current else branch.name,
        branch.commit[:_SHORT_ID],
        branch.date[:10],
        f"{branch.upstream} (gone)" if branch.upstream_gone else tracking,
        branch.subject,
    )


def write_remotes(result: Remotes, page: Page) -> None:
    page.table(
        (one.name, one.url, f"pushes to {one.push_url}" if one.push_url != one.url else "")
        for one in result.remotes
    )
    if not result.remotes:
        page.line("no remotes")
