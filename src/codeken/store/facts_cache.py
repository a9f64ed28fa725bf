"""Facts of files at other revisions, so that a view need not parse them twice.

It is a convenience: any failure here is a miss.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from codeken.store import database

_KEPT_ENTRIES = 5000
_WAIT_SECONDS = 0.05


class FactsCache:
    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self, keys: list[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        with suppress(sqlite3.Error, OSError), self._opened() as connection:
            for key in keys:
                found.update(connection.execute("SELECT key, facts FROM cache WHERE key = ?", (key,)))
        return found

    def write(self, entries: Mapping[str, bytes]) -> None:
        with suppress(sqlite3.Error, OSError), self._opened() as connection, connection:
            connection.executemany("INSERT OR REPLACE INTO cache VALUES (?, ?)", entries.items())
            connection.execute("DELETE FROM cache WHERE rowid <= last_insert_rowid() - ?", (_KEPT_ENTRIES,))

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=_WAIT_SECONDS)) as connection:
                connection.execute("PRAGMA synchronous = OFF")
                connection.execute("CREATE TABLE IF NOT EXISTS cache (key TEXT UNIQUE, facts BLOB)")
                yield connection
        except sqlite3.DatabaseError as error:
            if database.is_damage(error):
                database.remove(self._path)
            raise
