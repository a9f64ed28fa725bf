"""GitHub's answers as records. All prose passes `plain` here, and many parts may be null."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec

from codeken.core.foreign_text import plain
from codeken.github.errors import GitHubError
from codeken.github.records import FAILED, PASSED, PENDING, SKIPPED, Issue, Number, PullRequest, Summary, Time

Node = Mapping[str, Any]
Lists = Mapping[str, list[Node]]
"""The nodes of an item's connections, by the record's field."""

# GitHub's own name for a deleted account.
_NOBODY = "ghost"
_OUTCOMES = {
    "SUCCESS": PASSED,
    **dict.fromkeys(("NEUTRAL", "SKIPPED", "STALE"), SKIPPED),
    **dict.fromkeys(
        ("FAILURE", "ERROR", "TIMED_OUT", "CANCELLED", "STARTUP_FAILURE", "ACTION_REQUIRED"), FAILED
    ),
}


class Stamp(NamedTuple):
    """An entry of a list: enough to tell whether the item changed."""

    number: Number
    updated_at: Time
    head_commit: str | None
    status: str | None


@contextmanager
def understood(host: str) -> Iterator[None]:
    """Turn an answer of the wrong shape into a failure like any other."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, msgspec.ValidationError) as error:
        cause = plain(f"{type(error).__name__}: {error}")
        raise GitHubError(f"{host} sent an answer of the wrong shape ({cause}); try again later") from error


def dig(node: Node | None, *path: str) -> Any:
    for name in path:
        node = node.get(name) if node else None
    return node


def summary(node: Node) -> Summary:
    fields = {
        "name": plain(node["nameWithOwner"]),
        "url": plain(node["url"]),
        "description": plain(node["description"]),
        "default_branch": plain(dig(node, "defaultBranchRef", "name")),
        "language": plain(dig(node, "primaryLanguage", "name")),
        "license": plain(dig(node, "licenseInfo", "name")),
        "stars": node["stargazerCount"],
        "forks": node["forkCount"],
        "is_private": node["isPrivate"],
        "is_archived": node["isArchived"],
        "parent": plain(dig(node, "parent", "nameWithOwner")) or None,
    }
    return msgspec.convert(fields, Summary)


def stamp(node: Node) -> Stamp:
    return msgspec.convert((node["number"], node["updatedAt"], node.get("headRefOid"), _status(node)), Stamp)


def issue(node: Node, lists: Lists, missing: list[str]) -> Issue:
    fields = {
        "milestone": plain(dig(node, "milestone", "title")) or None,
        "comments": node["comments"]["totalCount"],
    }
    return msgspec.convert(_item(node, lists, missing) | fields, Issue)


def pull_request(node: Node, lists: Lists, missing: list[str]) -> PullRequest:
    reviewers = [request["requestedReviewer"] or {} for request in lists["requested_reviewers"]]
    fields = {
        "is_draft": node["isDraft"],
        "base": plain(node["baseRefName"]),
        "head": plain(node["headRefName"]),
        "base_commit": node["baseRefOid"],
        "head_commit": node["headRefOid"],
        "merge_commit": dig(node, "mergeCommit", "oid"),
        "head_repository": plain(dig(node, "headRepository", "nameWithOwner")) or None,
        "commits": node["commits"]["totalCount"],
        "additions": node["additions"],
        "deletions": node["deletions"],
        "changed_files": node["changedFiles"],
        "has_conflicts": node["mergeable"] == "CONFLICTING",
        "review_decision": _word(node["reviewDecision"]) or None,
        "status": _status(node),
        "files": [_file(file) for file in lists["files"]],
        "checks": [_check(check) for check in lists["checks"]],
        "reviews": [{"author": _login(one), "state": _word(one["state"])} for one in lists["reviews"]],
        "requested_reviewers": [plain(one.get("login") or one["combinedSlug"]) for one in reviewers if one],
        "closes": [plain(f"{one['repository']['nameWithOwner']}#{one['number']}") for one in lists["closes"]],
        "author_aliases": _aliases(node),
        "is_by_viewer": node["viewerDidAuthor"],
        "fetched_at": datetime.now(UTC),
    }
    return msgspec.convert(_item(node, lists, missing) | fields, PullRequest)


def _item(node: Node, lists: Lists, missing: list[str]) -> dict[str, object]:
    return {
        "number": node["number"],
        "title": plain(node["title"]),
        "state": _word(node["state"]),
        "author": _login(node),
        "url": plain(node["url"]),
        "created_at": node["createdAt"],
        "updated_at": node["updatedAt"],
        "labels": [plain(label["name"]) for label in lists["labels"]],
        "assignees": [plain(user["login"]) for user in lists["assignees"]],
        "missing": missing,
    }


def _word(value: str | None) -> str:
    return plain(value).lower()


def _login(node: Node) -> str:
    return plain(dig(node, "author", "login")) or _NOBODY


def _status(node: Node) -> str | None:
    state = dig(node, "statusCheckRollup", "state")
    return _OUTCOMES.get(state, PENDING) if state else None


def _aliases(node: Node) -> list[str]:
    authors = [dig(commit, "commit", "author") for commit in node["commits"]["nodes"] or ()]
    # A pull request may open with someone else's commit.
    own = [author for author in authors if author and dig(author, "user", "login") in (None, _login(node))]
    return [plain(alias) for alias in (dig(node, "author", "name"), *(one["email"] for one in own)) if alias]


def _file(node: Node) -> dict[str, object]:
    return {
        "path": node["path"].encode("utf-8", "replace").decode(),
        "change": _word(node["changeType"]),
        "additions": node["additions"],
        "deletions": node["deletions"],
    }


def _check(node: Node) -> dict[str, object]:
    """A check run, or a commit status of the older kind."""
    state = node.get("conclusion") or node.get("status") or node["state"]
    return {
        "name": plain(node.get("name") or node.get("context")),
        "outcome": _OUTCOMES.get(state, PENDING),
        "state": _word(state),
        "url": plain(node.get("detailsUrl") or node.get("targetUrl")),
    }
