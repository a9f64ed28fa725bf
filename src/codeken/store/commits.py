"""Commits that were read before, by id, so that no diff is computed twice.

It is a convenience: any failure here is a miss.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec

from codeken.core.commits import Commit
from codeken.store import database
from codeken.store.graph import IN_LIST, as_list

# Raise this when a commit is read or packed differently. The cache then starts anew.
_FORMAT = 1
_WAIT_SECONDS = 0.5
_decode = msgspec.msgpack.Decoder(Commit).decode


class CommitCache:
    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self, ids: Collection[str]) -> dict[str, Commit]:
        with suppress(*database.DAMAGE, OSError), self._opened() as connection:
            rows = connection.execute(f"SELECT id, packed FROM commits WHERE id {IN_LIST}", (as_list(ids),))
            return {commit_id: _decode(packed) for commit_id, packed in rows}
        return {}

    def write(self, commits: Iterable[Commit]) -> None:
        rows = [(commit.id, msgspec.msgpack.encode(commit)) for commit in commits]
        with suppress(sqlite3.Error, OSError), self._opened() as connection, connection:
            connection.executemany("INSERT OR REPLACE INTO commits VALUES (?, ?)", rows)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=_WAIT_SECONDS)) as connection:
                connection.execute("PRAGMA synchronous = OFF")
                if connection.execute("PRAGMA user_version").fetchone()[0] != _FORMAT:
                    connection.execute("DROP TABLE IF EXISTS commits")
                    connection.execute("CREATE TABLE commits (id TEXT PRIMARY KEY, packed BLOB)")
                    connection.execute(f"PRAGMA user_version = {_FORMAT}")
                yield connection
        except database.DAMAGE as error:
            if database.is_damage(error):
                database.remove(self._path)
            raise
