"""What is kept of a repository on GitHub. GitHub's enumerations are in lower case."""

from __future__ import annotations

from datetime import datetime
from typing import Annotated, Final

from msgspec import Meta, Struct

OPEN: Final = "open"
PASSED: Final = "passed"
FAILED: Final = "failed"
PENDING: Final = "pending"
SKIPPED: Final = "skipped"

# These are passed to git and put in queries, so their form is checked whenever a record is read.
CommitId = Annotated[str, Meta(pattern=r"\A[0-9a-f]{40,64}\Z")]
Number = Annotated[int, Meta(ge=1, lt=2**31)]
Time = Annotated[datetime, Meta(tz=True)]


class Summary(Struct, frozen=True, kw_only=True):
    name: str
    url: str
    description: str
    default_branch: str
    language: str
    license: str
    stars: int
    forks: int
    is_private: bool
    is_archived: bool
    parent: str | None
    """The repository that this one is a fork of."""


class Item(Struct, frozen=True, kw_only=True):
    """What pull requests and issues share."""

    number: Number
    title: str
    state: str
    author: str
    url: str
    created_at: Time
    updated_at: Time
    labels: list[str]
    assignees: list[str]
    missing: list[str]
    """The fields that GitHub did not send whole."""


class Issue(Item, frozen=True, kw_only=True):
    milestone: str | None
    comments: int


class ChangedFile(Struct, frozen=True):
    path: str
    change: str
    additions: int
    deletions: int


class StatusCheck(Struct, frozen=True):
    name: str
    outcome: str
    """passed, failed, pending or skipped."""
    state: str
    """GitHub's own word, such as `timed_out`."""
    url: str


class Review(Struct, frozen=True):
    author: str
    state: str


class PullRequestHeader(Item, frozen=True, kw_only=True):
    is_draft: bool
    base: str
    head: str
    base_commit: CommitId
    head_commit: CommitId
    merge_commit: CommitId | None
    head_repository: str | None
    """None once a fork is deleted."""
    commits: int
    additions: int
    deletions: int
    changed_files: int
    has_conflicts: bool
    review_decision: str | None
    status: str | None
    """The outcome of all status checks together; None if there are none."""


class PullRequest(PullRequestHeader, frozen=True, kw_only=True):
    files: list[ChangedFile]
    """Their paths start at the top of the git work tree."""
    checks: list[StatusCheck]
    reviews: list[Review]
    requested_reviewers: list[str]
    closes: list[str]
    """The issues that merging it closes, as `owner/name#number`."""
    author_aliases: list[str]
    """The name and address under which git may know its author."""
    is_by_viewer: bool
    fetched_at: Time


class Progress(Struct, frozen=True):
    """How far a list of closed items has been read. The times are GitHub's, but for the window's start."""

    since: Time
    until: Time


class SyncState(Struct, frozen=True, kw_only=True):
    summary: Summary | None = None
    synced_at: Time | None = None
    """When the last sync that ran to its end began."""
    progress: dict[str, Progress] = {}
    problems: list[str] = []
    """What GitHub left out of that sync."""
    failure: str = ""
    retry_at: Time | None = None
    """Until then a read repeats `failure`, instead of waiting for it again."""
