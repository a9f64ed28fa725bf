"""What GitHub last said, in a file of its own, so that it outlives a rebuilt graph.

It is derived data: a damaged file counts as empty.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from codeken.store import database

FILE_NAME = "github.db"
_WAIT_SECONDS = 10
_TABLE = """
CREATE TABLE IF NOT EXISTS records (
    source TEXT NOT NULL,
    kind TEXT NOT NULL,
    number INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (source, kind, number)
)
"""


class GitHubRows:
    """The records of one GitHub repository, which `source` names."""

    def __init__(self, path: Path, source: str) -> None:
        self._path, self._source = path, source

    def read(self, kind: str, number: int | None = None) -> list[bytes]:
        if not self._path.is_file():
            return []
        query = "SELECT data FROM records WHERE source = ?1 AND kind = ?2 AND (?3 IS NULL OR number = ?3)"
        try:
            with self._opened() as connection:
                return [data for (data,) in connection.execute(query, (self._source, kind, number))]
        except sqlite3.DatabaseError as error:
            if not database.is_damage(error):
                raise
            # A file without the table is one that a first sync has only just created.
            if "no such table" not in str(error):
                self.discard()
            return []

    def write(self, kind: str, records: Mapping[int, bytes], removed: Iterable[int] = ()) -> None:
        rows = [(self._source, kind, number, data) for number, data in records.items()]
        keys = [(self._source, kind, number) for number in removed]
        try:
            self._write(rows, keys)
        except sqlite3.DatabaseError as error:
            if not database.is_damage(error):
                raise
            self.discard()
            self._write(rows, keys)

    def discard(self) -> None:
        """All of it must go, or what is left would pass for a whole sync."""
        database.remove(self._path)

    def _write(self, rows: list[tuple[str, str, int, bytes]], keys: list[tuple[str, str, int]]) -> None:
        with self._opened() as connection, connection:
            connection.execute(_TABLE)
            connection.executemany("DELETE FROM records WHERE source = ? AND kind = ? AND number = ?", keys)
            connection.executemany("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)", rows)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, timeout=_WAIT_SECONDS)) as connection:
            connection.execute("PRAGMA trusted_schema = OFF")
            yield connection
