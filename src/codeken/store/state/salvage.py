"""Setting a ruined database of the user's aside, and carrying over the rows that can still be read."""

from __future__ import annotations

import json
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from codeken.store.database import is_damage

_JSON_COLUMNS = frozenset({"notes.digests", "note_places.shape", "quiz_checks.record"})
_HEADER_BYTES, _PAGE_COUNT = 100, slice(28, 32)


def keep_copy(path: Path, mark: str) -> Path:
    """Under a name that no earlier one has."""
    start = f"{path}{mark}{time.strftime('%Y%m%d-%H%M%S')}"
    names = (Path(f"{start}-{number}" if number else start) for number in count())
    kept = next(name for name in names if not name.exists())
    try:
        kept.touch(mode=path.stat().st_mode)
        shutil.copyfile(path, kept)
    except OSError:
        kept.unlink(missing_ok=True)
        raise
    return kept


def is_ruined(path: Path) -> bool:
    """An error that only looks like damage, such as a mistake in a statement, must cost the user nothing."""
    try:
        with closing(_opened(path)) as connection:
            if connection.execute("PRAGMA integrity_check(1)").fetchone()[0] != b"ok":
                return True
            return any(row is None for table in _tables(connection) for row in _rows(connection, table))
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        return True


@contextmanager
def held_still(path: Path) -> Iterator[sqlite3.Connection]:
    """The ruin, closed to writers. One that is too far gone to be locked cannot be written either."""
    with closing(_opened(path)) as connection:
        with _until_damage():
            # This lets a file that was cut short be read as far as it goes.
            connection.execute("PRAGMA writable_schema = ON")
            connection.execute("BEGIN IMMEDIATE")
        yield connection


@contextmanager
def with_new_header(path: Path) -> Iterator[sqlite3.Connection]:
    """A copy in memory. SQLite opens no file with a ruined header, though every row may be whole."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        connection.execute("CREATE TABLE sets_the_format (anything)")
        header = bytearray(connection.serialize()[:_HEADER_BYTES])
        header[_PAGE_COUNT] = bytes(4)  # Then the size of the file tells it.
        connection.deserialize(header + path.read_bytes()[_HEADER_BYTES:])
        with _until_damage():
            _prepare(connection)
            connection.execute("PRAGMA writable_schema = ON")
        yield connection


def carry_over(ruin: sqlite3.Connection, new: sqlite3.Connection) -> dict[str, int]:
    """Gives the rows that each table has then."""
    for table in _tables(new):
        width = len(new.execute(f"SELECT * FROM {table}").description)
        statement = f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * width)})"
        # Rows behind a ruined page can be reached from the other end, where the first column is the key.
        for order in ("", "ORDER BY 1 DESC"):
            with _until_damage():
                for row in _rows(ruin, table, order):
                    if row is not None and len(row) == width:
                        with suppress(sqlite3.IntegrityError):
                            new.execute(statement, row)
                break
    return {table: new.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in _tables(new)}


def _tables(connection: sqlite3.Connection) -> list[str]:
    """In the order of their making, so a table comes after those that it refers to."""
    query = """
        SELECT CAST(name AS BLOB) FROM sqlite_master
        WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rowid
    """
    return [name.decode(errors="replace") for (name,) in connection.execute(query)]


def _opened(path: Path) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?mode=rw"
    connection = sqlite3.connect(uri, timeout=30, isolation_level=None, uri=True)
    _prepare(connection)
    return connection


def _prepare(ruin: sqlite3.Connection) -> None:
    """Its texts come as bytes, since one that is garbled would otherwise end a whole query."""
    ruin.text_factory = bytearray
    ruin.execute("PRAGMA trusted_schema = OFF")


def _rows(ruin: sqlite3.Connection, table: str, order: str = "") -> Iterator[list[Any] | None]:
    """None stands for a garbled one."""
    cursor = ruin.execute(f"SELECT * FROM {table} NOT INDEXED {order}")
    names = [f"{table}.{column[0]}" for column in cursor.description]
    for row in cursor:
        try:
            values = [value.decode() if isinstance(value, bytearray) else value for value in row]
            for name, value in zip(names, values, strict=True):
                if name in _JSON_COLUMNS:
                    json.loads(value)
        except (ValueError, TypeError):
            yield None
        else:
            yield values


@contextmanager
def _until_damage() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
