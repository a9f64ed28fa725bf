"""`replies.db`: the usage in agents' transcripts, so that each is read once. It holds no text."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

# Raise it when the tables change, or what a reader makes of a record.
_VERSION = 1
_WAIT_SECONDS = 60.0
_TABLES = (
    "DROP TABLE IF EXISTS files",
    "DROP TABLE IF EXISTS replies",
    "CREATE TABLE files (id INTEGER PRIMARY KEY, path BLOB UNIQUE, stamp TEXT, cursor BLOB)",
    """CREATE TABLE replies (
        agent TEXT, file INTEGER, key TEXT, time REAL, session TEXT, subagent TEXT, folder TEXT, model TEXT,
        input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER, cache_write_1h INTEGER,
        PRIMARY KEY (agent, key, file)
    ) WITHOUT ROWID""",
    f"PRAGMA user_version = {_VERSION}",
)
_ADD = """
    INSERT INTO replies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
        input = excluded.input, output = excluded.output, cache_read = excluded.cache_read,
        cache_write = excluded.cache_write, cache_write_1h = excluded.cache_write_1h
"""
# Of a reply's copies in several files, SQLite takes the other columns from the one with the most output.
_EACH_ONCE = """
    SELECT agent, key, time, session, subagent, folder, model, input, max(output), cache_read, cache_write,
        cache_write_1h
    FROM replies WHERE time >= ? OR session = ? GROUP BY agent, key
"""


class Known(NamedTuple):
    id: int
    stamp: str
    cursor: bytes


class Replies:
    """It is one transaction from its opening until `commit`."""

    def __init__(self, path: Path | None) -> None:
        """Without a path, it lasts until it is closed."""
        if path:
            for folder in (path.parents[1], path.parent):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            os.close(os.open(path, os.O_CREAT | os.O_RDONLY, 0o600))
        self._connection = sqlite3.connect(path or "", timeout=_WAIT_SECONDS, isolation_level=None)
        self._execute = self._connection.execute
        try:
            self._execute("PRAGMA cache_size = -32000")
            self._execute("BEGIN IMMEDIATE")
            if self._execute("PRAGMA user_version").fetchone()[0] != _VERSION:
                for statement in _TABLES:
                    self._execute(statement)
        except sqlite3.Error:
            self.close()
            raise

    def files(self) -> dict[Path, Known]:
        rows = self._execute("SELECT path, id, stamp, cursor FROM files")
        return {Path(os.fsdecode(path)): Known(*known) for path, *known in rows}

    def forget(self, files: list[int]) -> None:
        if files:
            listed = ", ".join(map(str, files))
            self._execute(f"DELETE FROM replies WHERE file IN ({listed})")
            self._execute(f"DELETE FROM files WHERE id IN ({listed})")

    def new_file(self, path: Path) -> int:
        return self._execute("INSERT INTO files (path) VALUES (?)", (os.fsencode(path),)).lastrowid or 0

    def add(self, agent: str, file: int, replies: Iterable[tuple[Any, ...]]) -> None:
        """The last copy of a reply in a file has its true usage."""
        self._connection.executemany(_ADD, ((agent, file, *reply) for reply in replies))

    def mark(self, file: int, stamp: str, cursor: bytes) -> None:
        self._execute("UPDATE files SET stamp = ?, cursor = ? WHERE id = ?", (stamp, cursor, file))

    def commit(self) -> None:
        self._execute("COMMIT")

    def since(self, time: float, session: str | None) -> Iterator[tuple[Any, ...]]:
        """Each reply once, after its agent's name. The session's older ones come too."""
        return self._execute(_EACH_ONCE, (time, session))

    def close(self) -> None:
        self._connection.close()
