"""The cached records of the checkout's repository on GitHub. Nothing here uses the network."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

import msgspec

from codeken.core.errors import KenError
from codeken.core.git import Git
from codeken.github.records import Issue, Item, PullRequest, SyncState
from codeken.github.remotes import find_remote
from codeken.store.github_cache import FILE_NAME, GitHubRows

if TYPE_CHECKING:
    from codeken.index.repository import Repository

# Raise this when a record changes: what an earlier format holds is then fetched again.
_FORMAT = 1

AnyItem = TypeVar("AnyItem", bound=Item)


class Cache:
    def __init__(self, repository: Repository) -> None:
        git = Git.required(repository.root, "no remote on GitHub")
        self.repository, self.git = repository, git
        self.remote = find_remote(git, repository.config)
        self._rows = GitHubRows(
            repository.prepared_folder() / FILE_NAME, f"{_FORMAT} {self.remote.address.lower()}"
        )

    def paths_of(self, pull_request: PullRequest) -> list[str]:
        """Its files under ken's root, which may be a folder of the work tree, by their paths from there."""
        prefix = self.git.prefix
        return [file.path.removeprefix(prefix) for file in pull_request.files if file.path.startswith(prefix)]

    def state(self) -> SyncState:
        try:
            rows = self._read(SyncState.__name__)
            return msgspec.msgpack.decode(rows[0], type=SyncState) if rows else SyncState()
        except (msgspec.DecodeError, TypeError, ValueError):
            return SyncState()

    def items(self, kind: type[AnyItem], number: int | None = None) -> list[AnyItem]:
        """The last updated first."""
        decoder = msgspec.msgpack.Decoder(kind)
        try:
            found = [decoder.decode(row) for row in self._read(kind.__name__, number)]
        except (msgspec.DecodeError, TypeError, ValueError):
            self._rows.discard()
            return []
        return sorted(found, key=lambda item: (item.updated_at, item.number), reverse=True)

    def discard_if_damaged(self) -> None:
        """Damage shows only on reading, and must be known before the state is believed."""
        for kind in (PullRequest, Issue):
            self.items(kind)

    def save_state(self, state: SyncState) -> None:
        self._write(SyncState.__name__, {0: state})

    def save_items(self, kind: type[Item], items: Iterable[Item], removed: Iterable[int] = ()) -> None:
        self._write(kind.__name__, {item.number: item for item in items}, removed)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the one process that syncs. The graph has its own lock, so indexing never waits for GitHub."""
        from filelock import FileLock

        with self._disk_errors_explained():
            lock = FileLock(self.repository.folder / "github.lock")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _read(self, kind: str, number: int | None = None) -> list[bytes]:
        with self._disk_errors_explained():
            return self._rows.read(kind, number)

    def _write(self, kind: str, records: Mapping[int, object], removed: Iterable[int] = ()) -> None:
        encoded = {number: msgspec.msgpack.encode(record) for number, record in records.items()}
        with self._disk_errors_explained():
            self._rows.write(kind, encoded, removed)

    @contextmanager
    def _disk_errors_explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise KenError(
                f"cannot keep GitHub's answers in {self.repository.folder} ({error}); "
                "set KEN_DIR to a folder on a local, writable disk"
            ) from error
