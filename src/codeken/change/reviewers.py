"""Who should review a pull request: those whom CODEOWNERS names, and then those who know its files."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from msgspec import Struct

from codeken.change.pull_requests import is_program
from codeken.core.foreign_text import plain
from codeken.github.cache import Cache
from codeken.github.codeowners import CodeOwners
from codeken.github.commits import base_of
from codeken.github.records import PullRequest
from codeken.index.history import History, Owner

_MOST_BY_HISTORY = 3
# Less than this is a passing fix, not knowledge of the code.
_SMALLEST_SHARE = 0.05
_NO_REPLY_ADDRESS = r"(?:\d+\+)?([\w-]+)@users\.noreply\..+"


class Reviewer(Struct):
    name: str
    """`@user`, `@org/team` or an address from CODEOWNERS, or else an author's name in git."""
    email: str | None = None
    files: int = 0
    """How many of the changed files CODEOWNERS gives them."""
    commits: int = 0
    share: float = 0.0
    """Of the recent work on the changed files."""
    is_asked: bool = False
    """They were asked for a review, or have given one."""


class Suggestion(NamedTuple):
    reviewers: list[Reviewer]
    problems: list[str]
    """The lines of CODEOWNERS that GitHub skips."""


def suggest_reviewers(cache: Cache, pull_request: PullRequest, former_paths: list[str]) -> Suggestion:
    """`former_paths` are those of the files that it moves, by which history knows them."""
    # As on GitHub, the base's file counts: a pull request cannot choose its own reviewers.
    base = base_of(cache.git, cache.remote, pull_request)
    code_owners = CodeOwners.at(cache.git, base) if base else CodeOwners()
    authors = {name.lower() for name in (f"@{pull_request.author}", *pull_request.author_aliases)}
    named = [owner for file in pull_request.files for owner in dict.fromkeys(code_owners.of(file.path))]
    by_key: dict[str, Reviewer] = {}
    for name, files in Counter(named).most_common():
        if name.lower() not in authors:
            by_key.setdefault(name.lower(), Reviewer(plain(name))).files += files

    history = History.of(cache.repository)
    paths = [*cache.paths_of(pull_request), *former_paths]
    # Everyone edits the changelog, so prose and data count only where no code changed.
    paths = [path for path in paths if is_program(cache.repository, path)] or paths
    owners = history.owners(paths) if history else []
    others = [owner for owner in owners if authors.isdisjoint(_keys_of(owner))]
    asked = (*pull_request.requested_reviewers, *(review.author for review in pull_request.reviews))
    asked_keys = {f"@{login.lower()}" for login in asked}
    for place, owner in enumerate(others):
        keys = _keys_of(owner)
        reviewer = next((by_key[key] for key in keys if key in by_key), None)
        if reviewer is None and place < _MOST_BY_HISTORY and (owner.share >= _SMALLEST_SHARE or not place):
            reviewer = by_key[keys[0]] = Reviewer(plain(owner.name))
        if reviewer is not None:
            reviewer.email = reviewer.email or plain(owner.email)
            reviewer.commits += owner.commits
            reviewer.share = round(reviewer.share + owner.share, 3)
            reviewer.is_asked |= not asked_keys.isdisjoint(keys)
    for key, reviewer in by_key.items():
        reviewer.is_asked |= key in asked_keys
    ranked = sorted(by_key.values(), key=lambda reviewer: (-reviewer.files, -reviewer.share))
    return Suggestion(ranked, code_owners.problems)


def _keys_of(owner: Owner) -> list[str]:
    """The ways in which GitHub may name an author. Git does not know logins, but often gives one away."""
    name, email = owner.name.lower(), owner.email.lower()
    private = re.fullmatch(_NO_REPLY_ADDRESS, email)
    return [name, email, f"@{private[1] if private else name}"]
