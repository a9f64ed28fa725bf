"""Opening `graph.db`, telling damage from other failures, and putting a new build in its place."""

from __future__ import annotations

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from codeken.store.schema import TABLES

DAMAGE = (sqlite3.DatabaseError, msgspec.DecodeError)
"""What reading a damaged graph can raise. `is_damage` tells those from a full disk or a lock."""

_WAIT_SECONDS = 60
# The log is cut back to this size whenever it is restarted.
_LOG_BYTES = 8 * 1024 * 1024
# Search terms wait in memory up to this size, so a first build writes few segments and merges none.
_PENDING_TERM_BYTES = 32 * 1024 * 1024
_SIDE_FILES = ("-wal", "-shm", "-journal")
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_DAMAGE_WORDS = ("no such table", "no such column", "malformed", "Could not decode", "fts5 file format")


def is_damage(error: Exception) -> bool:
    if not isinstance(error, sqlite3.Error):
        return isinstance(error, DAMAGE)
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in _DAMAGE_CODES or any(words in str(error) for words in _DAMAGE_WORDS)


def connect(path: Path) -> sqlite3.Connection:
    """Open a database that exists. Transactions are begun by hand."""
    uri = f"{path.absolute().as_uri()}?mode=rw"
    connection = sqlite3.connect(
        uri, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
    try:
        connection.execute("PRAGMA trusted_schema = OFF")
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute(f"PRAGMA journal_size_limit = {_LOG_BYTES}")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def create_scratch(path: Path) -> sqlite3.Connection:
    """An empty graph that nobody uses until it is complete, so it needs no journal."""
    remove(path)
    connection = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
    for setting in ("page_size = 8192", "journal_mode = OFF", "synchronous = OFF", "cache_size = -32768"):
        connection.execute(f"PRAGMA {setting}")
    connection.executescript(TABLES)
    connection.execute("INSERT INTO search (search, rank) VALUES ('hashsize', ?)", (_PENDING_TERM_BYTES,))
    return connection


def publish(scratch: Path, path: Path, over_healthy: bool) -> None:
    """Make a finished build the graph. Readers of a healthy graph keep their snapshot, and then see it."""
    with closing(connect(scratch)) as built:
        if over_healthy and _overwrite(built, path):
            built.close()
            remove(scratch)
            return
        built.execute("PRAGMA journal_mode = WAL")
    remove(path)
    os.replace(scratch, path)


def copy(path: Path, target: Path) -> None:
    with closing(connect(path)) as source, closing(sqlite3.connect(target)) as duplicate:
        source.backup(duplicate)


def _overwrite(built: sqlite3.Connection, path: Path) -> bool:
    try:
        with closing(connect(path)) as live:
            built.backup(live)
            shrink_log(live)
    except sqlite3.DatabaseError as error:
        # A page size that differs is reported as a read-only database.
        if not is_damage(error) and error.sqlite_errorcode != sqlite3.SQLITE_READONLY:
            raise
        return False
    return True


def shrink_log(connection: sqlite3.Connection) -> None:
    """Empty the log unless a reader is in it just now; the next write then tries again."""
    connection.execute("PRAGMA busy_timeout = 50")
    connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    connection.execute(f"PRAGMA busy_timeout = {_WAIT_SECONDS * 1000}")


def shrink_log_if_long(connection: sqlite3.Connection, path: Path) -> None:
    with suppress(FileNotFoundError):
        if os.path.getsize(f"{path}-wal") > _LOG_BYTES:
            shrink_log(connection)


def remove(path: Path) -> None:
    for suffix in ("", *_SIDE_FILES):
        with suppress(FileNotFoundError):
            os.unlink(f"{path}{suffix}")


def size_on_disk(path: Path) -> int:
    return sum(
        file.stat().st_size for suffix in ("", *_SIDE_FILES) if (file := Path(f"{path}{suffix}")).exists()
    )
