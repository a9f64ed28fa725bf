"""`ledger.db`: what each of an agent's conversations has been sent. Losing it only makes ken repeat itself.

A hook opens it without the graph, so it imports nothing that is slow to load.
"""

from __future__ import annotations

import os
import sqlite3
import time
from contextlib import suppress

from codeken.core.errors import KenError

FILE_NAME = "ledger.db"
KEPT_SECONDS = 24 * 60 * 60
_WAIT_SECONDS = 1.0
_TABLES = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS entries (
    conversation TEXT, kind TEXT, key TEXT, value TEXT, time REAL, PRIMARY KEY (conversation, kind, key)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS entries_by_time ON entries (time);
CREATE TABLE IF NOT EXISTS claims (call TEXT, request TEXT, conversation TEXT, time REAL);
PRAGMA user_version = 1;
"""


class Conversations:
    """A `with` block is one transaction, which no other process can interleave with."""

    def __init__(self, folder: str) -> None:
        """The folder must exist."""
        path = os.path.join(folder, FILE_NAME)
        if any(os.path.islink(path + suffix) for suffix in ("", "-wal", "-shm", "-journal")):
            raise KenError(f"{path} is a link, which a checkout could aim anywhere; remove it")
        try:
            self._connection = _connect(path)
        except sqlite3.DatabaseError as error:
            if not _is_damage(error):
                raise
            _remove(path)
            self._connection = _connect(path)
        self._path, self._is_damaged = path, False

    def _execute(self, statement: str, values: tuple[object, ...] = ()) -> list[tuple[str, ...]]:
        try:
            return self._connection.execute(statement, values).fetchall()
        except sqlite3.DatabaseError as error:
            self._is_damaged |= _is_damage(error)
            raise

    def __enter__(self) -> Conversations:
        self._execute("BEGIN IMMEDIATE")
        return self

    def __exit__(self, kind: object, *rest: object) -> None:
        if self._connection.in_transaction:
            self._execute("COMMIT" if kind is None else "ROLLBACK")

    def close(self) -> None:
        self._connection.close()
        if self._is_damaged:
            _remove(self._path)

    def get(self, conversation: str, kind: str, key: str, seconds: float = KEPT_SECONDS) -> str | None:
        query = "SELECT value FROM entries WHERE conversation = ? AND kind = ? AND key = ? AND time > ?"
        found = self._execute(query, (conversation, kind, key, time.time() - seconds))
        return str(found[0][0]) if found else None

    def all(self, conversation: str, kind: str, seconds: float = KEPT_SECONDS) -> dict[str, str]:
        query = "SELECT key, value FROM entries WHERE conversation = ? AND kind = ? AND time > ?"
        return {row[0]: row[1] for row in self._execute(query, (conversation, kind, time.time() - seconds))}

    def put(self, conversation: str, kind: str, entries: dict[str, str]) -> None:
        now = time.time()
        rows = [(conversation, kind, key, value, now) for key, value in entries.items()]
        for row in rows:
            self._execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", row)
        self.expire()

    def remove(self, conversation: str, kind: str, keys: list[str]) -> None:
        statement = "DELETE FROM entries WHERE conversation = ? AND kind = ? AND key = ?"
        for key in keys:
            self._execute(statement, (conversation, kind, key))

    def forget(self, conversation: str) -> None:
        self._execute("DELETE FROM entries WHERE conversation = ?", (conversation,))

    def expire(self) -> None:
        self._execute("DELETE FROM entries WHERE time < ?", (time.time() - KEPT_SECONDS,))

    def claim(self, call: str, request: str, conversation: str) -> None:
        """Say which conversation is about to make a call of an MCP tool."""
        self._execute("DELETE FROM claims WHERE time < ?", (time.time() - KEPT_SECONDS,))
        self._execute("INSERT INTO claims VALUES (?, ?, ?, ?)", (call, request, conversation, time.time()))

    def take_claims(self, call: str, request: str, seconds: float) -> set[str]:
        """The conversations that announced a call: by its id if there is one, else by what it asks."""
        condition, value = ("call = ?", call) if call else ("request = ?", request)
        query = f"SELECT conversation FROM claims WHERE {condition} AND time > ?"
        claimants = {conversation for (conversation,) in self._execute(query, (value, time.time() - seconds))}
        # Rival claims stay, so that the second of two equal calls is not taken for the first one's.
        if len(claimants) == 1:
            self._execute(f"DELETE FROM claims WHERE {condition}", (value,))
        return claimants


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    """As `database.is_damage`, which takes longer to import than a quick hook may."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _remove(path: str) -> None:
    for suffix in ("", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            os.unlink(path + suffix)


def _connect(path: str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        connection.execute("PRAGMA trusted_schema = OFF")
        connection.execute("PRAGMA synchronous = OFF")
        if not connection.execute("PRAGMA user_version").fetchone()[0]:
            connection.executescript(_TABLES)
    except sqlite3.Error:
        connection.close()
        raise
    return connection
