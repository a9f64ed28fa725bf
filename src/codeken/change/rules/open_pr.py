"""A changed file that an open pull request changes too. It reads the cache alone, and never syncs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from codeken.change.evidence import Evidence
from codeken.change.findings import INFO, WARNING, Finding
from codeken.core.errors import KenError
from codeken.store.github_cache import FILE_NAME

if TYPE_CHECKING:
    from codeken.github.records import PullRequest

OPEN_PR = "open-pr"
_MOST_NAMED = 3


def findings(evidence: Evidence) -> Iterator[Finding]:
    # Most repositories are never synced, and `check` should not pay for importing the rest.
    if not evidence.is_sweep and (evidence.repository.folder / FILE_NAME).is_file():
        with suppress(KenError):  # The remote is gone, or the cache cannot be read.
            yield from _overlaps(evidence)


def _overlaps(evidence: Evidence) -> Iterator[Finding]:
    from codeken.change.pull_requests import PullRequestEvidence, is_program
    from codeken.github.cache import Cache
    from codeken.github.commits import contained_in, own_numbers
    from codeken.github.records import OPEN, PullRequest

    cache = Cache(evidence.repository)
    opened = [one for one in cache.items(PullRequest) if one.state == OPEN]
    rivals = [one for one in opened if not evidence.touched.isdisjoint(cache.paths_of(one))]
    if not rivals:
        return
    own = own_numbers(cache.git, rivals)
    if isinstance(evidence, PullRequestEvidence):
        if all(one.number != evidence.number for one in opened):
            return  # What is merged or closed can conflict with nothing.
        below = contained_in(cache.git, evidence.span.after, (one.head_commit for one in rivals))
        own |= {evidence.number, *(one.number for one in rivals if one.head_commit in below)}

    by_path = defaultdict(list)
    for one in sorted(rivals, key=lambda one: one.is_draft):
        for path in evidence.touched.intersection(cache.paths_of(one)) if one.number not in own else ():
            by_path[path].append(one)
    synced_at = cache.state().synced_at
    is_old = synced_at is not None and (datetime.now(UTC) - synced_at).days >= 1
    as_of = f", as of the sync of {synced_at:%Y-%m-%d}" if is_old else ""
    for path, found in by_path.items():
        # Nearly every pull request changes the changelog or a lock file.
        matters = is_program(evidence.repository, path) and not all(one.is_draft for one in found)
        severity = WARNING if matters else INFO
        yield Finding(OPEN_PR, severity, path, 1, f"also changed by {_named(found)}{as_of}")


def _named(found: list[PullRequest]) -> str:
    """Without titles: findings reach an agent unasked, and anyone can write a title."""
    names = [f"#{one.number} ({one.author}{', draft' * one.is_draft})" for one in found[:_MOST_NAMED]]
    more = f" and {len(found) - _MOST_NAMED:,} more" if len(found) > _MOST_NAMED else ""
    return f"open pull request{'s' * (len(found) > 1)} {', '.join(names)}{more}"
