"""Bringing the cache up to date.

Lists are read as stamps, which are cheap, and only the items that changed are fetched whole. Each batch is
saved as it comes, so a sync that fails loses nothing and the next one goes on from there.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from codeken.github import answers, queries
from codeken.github.access import endpoint_for, token_for
from codeken.github.cache import Cache
from codeken.github.client import Client
from codeken.github.errors import GitHubError
from codeken.github.fetching import Fetcher
from codeken.github.queries import Kind
from codeken.github.records import OPEN, PENDING, Issue, Item, Progress, PullRequest, SyncState

Report = Callable[[str, int, int], None]

_KINDS: dict[type[Item], Kind] = {PullRequest: queries.PULL_REQUESTS, Issue: queries.ISSUES}
# GitHub's lists can lag behind its items, so a list is read a little past the end of the last sync.
_OVERLAP = timedelta(minutes=10)
_MOST_PROBLEMS = 5


class Sync:
    """Use it through `connected`."""

    def __init__(self, cache: Cache, fetcher: Fetcher, report: Report | None) -> None:
        self._cache, self.fetcher, self._report = cache, fetcher, report
        self.updated = 0
        """How many items were fetched whole."""

    def everything(self) -> None:
        self._cache.discard_if_damaged()
        started = datetime.now(UTC)
        window_start = started - timedelta(days=self._cache.repository.config.github.recent_days)
        state = replace(self._cache.state(), summary=self.fetcher.summary(), failure="", retry_at=None)
        self._cache.save_state(state)
        progress = {}
        for record, kind in _KINDS.items():
            if reached := self._list(record, window_start, state.progress.get(kind.plural)):
                progress[kind.plural] = reached
            elif not self.fetcher.problems:
                self.fetcher.problems[f"some {kind.noun} did not come"] = None
        problems = list(self.fetcher.problems)[:_MOST_PROBLEMS]
        self._cache.save_state(
            SyncState(summary=state.summary, synced_at=started, progress=progress, problems=problems)
        )

    def pull_request(self, number: int) -> None:
        cached = {item.number: item for item in self._cache.items(PullRequest, number)}
        if not self._fetch(PullRequest, [number], dict(cached)):
            cause = next(iter(self.fetcher.problems), "no reason given")
            raise GitHubError(f"{self.fetcher.client.host} did not send #{number} ({cause}); try again later")

    def _list(self, record: type[Item], window_start: datetime, earlier: Progress | None) -> Progress | None:
        """How far the closed items are now known; None if GitHub left some out."""
        kind, cached = _KINDS[record], {item.number: item for item in self._cache.items(record)}
        since = window_start
        if earlier is not None and earlier.since <= window_start:
            since = max(earlier.until - _OVERLAP, window_start)
        opened, closed = self.fetcher.listing(kind), self.fetcher.listing(kind, closed_since=since)
        stamps = {stamp.number: stamp for stamp in (*reversed(opened.stamps), *closed.stamps)}
        wanted = [number for number, stamp in stamps.items() if not _is_current(cached.get(number), stamp)]

        # An open item that no list names was closed before the window, or deleted, or just left out.
        unlisted = [item for number, item in cached.items() if number not in stamps]
        expired = {item.number for item in unlisted if item.state != OPEN and item.updated_at < window_start}
        doubtful = [item for item in unlisted if item.state == OPEN or item.missing]
        wanted += [item.number for item in doubtful if item.number not in expired]

        if not (self._fetch(record, wanted, cached) and opened.is_whole and closed.is_whole):
            return None
        self._cache.save_items(record, (), removed=expired)
        known_until = since if since == window_start else since + _OVERLAP
        return Progress(window_start, max([known_until, *(stamp.updated_at for stamp in closed.stamps)]))

    def _fetch(self, record: type[Item], numbers: Sequence[int], cached: dict[int, Item]) -> bool:
        """Whether GitHub answered for each number."""
        kind, done = _KINDS[record], 0
        for items, absent in self.fetcher.items(kind, numbers):
            self._cache.save_items(record, [_filled(item, cached.get(item.number)) for item in items], absent)
            self.updated += len(items)
            done += len(items) + len(absent)
            if self._report:
                self._report(f"fetching {kind.noun}", done, len(numbers))
        return done == len(numbers)


@contextmanager
def connected(cache: Cache, patience: float, report: Report | None = None) -> Iterator[Sync]:
    """For the holder of the cache's lock. A failure that will last a while is noted there."""
    config = cache.repository.config
    endpoint = endpoint_for(cache.remote, config)
    token = token_for(endpoint, cache.git.work_tree)
    try:
        client = Client(endpoint, token, config.github.timeout_seconds, patience)
        with closing(client), answers.understood(endpoint.host):
            yield Sync(cache, Fetcher(client, cache.remote), report)
    except GitHubError as error:
        retry_at = datetime.now(UTC) + timedelta(seconds=error.wait)
        cache.save_state(replace(cache.state(), failure=str(error), retry_at=retry_at))
        raise


def _is_current(item: Item | None, stamp: answers.Stamp) -> bool:
    if item is None or item.missing or item.updated_at != stamp.updated_at:
        return False
    if not isinstance(item, PullRequest):
        return True
    is_running = item.state == OPEN and any(check.outcome == PENDING for check in item.checks)
    return (item.head_commit, item.status) == (stamp.head_commit, stamp.status) and not is_running


def _filled(item: Item, cached: Item | None) -> Item:
    """A list that came in part does not replace a longer one from the cache. It stays marked as missing."""
    if cached is None:
        return item
    kept = {
        field: getattr(cached, field)
        for field in item.missing
        if len(getattr(cached, field)) > len(getattr(item, field))
    }
    if isinstance(item, PullRequest) and isinstance(cached, PullRequest) and "checks" in kept:
        # Status checks of an earlier commit say nothing about this one.
        if item.head_commit != cached.head_commit:
            del kept["checks"]
        else:
            kept["status"] = item.status or cached.status
    return replace(item, **kept)
