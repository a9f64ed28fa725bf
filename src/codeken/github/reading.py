"""Reads that sync first when the cache is old, and that answer from it when GitHub fails."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from msgspec import Struct

from codeken.core.errors import KenError, NotFoundError
from codeken.core.network import is_offline
from codeken.github.cache import Cache
from codeken.github.errors import GitHubError
from codeken.github.records import PullRequest

if TYPE_CHECKING:
    from codeken.github.sync import Report, Sync

FRESH_FOR = timedelta(minutes=15)
# A read has an answer to fall back on, so it sits out only a short pause.
_PATIENCE_SECONDS = 5


class Freshness(Struct, frozen=True):
    repository: str
    synced_at: datetime | None
    """None until a sync has run to its end."""
    stale: str | None
    """Why the cache is not up to date, if it is not."""
    problems: list[str]
    """GitHub's reasons for what it left out."""

    @classmethod
    def of(cls, cache: Cache, stale: str | None = None, more_problems: Iterable[str] = ()) -> Freshness:
        state = cache.state()
        synced_at = state.synced_at and state.synced_at.replace(microsecond=0)
        return cls(
            cache.remote.address, synced_at, stale, list(dict.fromkeys((*state.problems, *more_problems)))
        )


class Reader:
    def __init__(self, cache: Cache, may_sync: bool, report: Report | None = None) -> None:
        """It has something to answer from, or raises."""
        self.cache, self._may_sync, self._report = cache, may_sync, report
        self._stale: str | None = None
        self._problems: list[str] = []
        cache.discard_if_damaged()
        self._update(lambda: _is_fresh(cache.state().synced_at), lambda sync: sync.everything())
        summary = cache.state().summary
        if summary is None:
            raise KenError(f"nothing of {cache.remote.address} is cached yet, and {self._stale}")
        self.summary = summary

    @property
    def freshness(self) -> Freshness:
        return Freshness.of(self.cache, self._stale, self._problems)

    def pull_request(self, number: int) -> PullRequest:
        """Even one from before the window. A rerun check changes no stamp, so each has its own age."""

        def is_fresh() -> bool:
            return any(_is_fresh(item.fetched_at) for item in self.cache.items(PullRequest, number))

        if self._stale is None:
            self._update(is_fresh, lambda sync: sync.pull_request(number))
        if found := self.cache.items(PullRequest, number):
            return found[0]
        if self._stale:
            raise KenError(f"pull request #{number} is not cached, and {self._stale}")
        raise NotFoundError(f"{self.summary.name} has no pull request #{number}; `ken github prs` lists them")

    def _update(self, is_fresh: Callable[[], bool], step: Callable[[Sync], None]) -> None:
        if is_fresh():
            return
        if is_offline():
            self._stale = "KEN_OFFLINE is set; unset it to sync"
            return
        if not self._may_sync:
            self._stale = "--no-refresh was given; run `ken github sync`"
            return
        from codeken.github.sync import connected

        with self.cache.locked():
            if is_fresh():  # Another process synced while this one waited.
                return
            state = self.cache.state()
            if state.retry_at and datetime.now(UTC) < state.retry_at:
                self._stale = state.failure
                return
            try:
                with connected(self.cache, _PATIENCE_SECONDS, self._report) as sync:
                    step(sync)
                self._problems += sync.fetcher.problems
            except GitHubError as error:
                self._stale = str(error)


def _is_fresh(time: datetime | None) -> bool:
    """A time in the future comes from a clock that was wrong."""
    return time is not None and timedelta() <= datetime.now(UTC) - time <= FRESH_FOR
