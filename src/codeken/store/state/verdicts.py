"""The statements for a model's verdicts."""

from __future__ import annotations

from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from codeken.store.graph import IN_LIST, as_list


class StoredVerdict(NamedTuple):
    subject: str
    """Names the exact code that was judged."""
    answer: str
    """JSON."""
    model: str


_SELECT = "SELECT subject, answer, model FROM verdicts WHERE kind = ?"


def about(connection: Connection, kind: str, subjects: Iterable[str]) -> list[StoredVerdict]:
    rows = connection.execute(f"{_SELECT} AND subject {IN_LIST}", (kind, as_list(subjects)))
    return [StoredVerdict(*row) for row in rows]


def with_concepts(connection: Connection, kind: str, concepts: Iterable[str]) -> list[StoredVerdict]:
    query = f"{_SELECT} AND json_extract(answer, '$.concept') {IN_LIST}"
    return [StoredVerdict(*row) for row in connection.execute(query, (kind, as_list(concepts)))]


def has_any(connection: Connection, kind: str) -> bool:
    return connection.execute(f"{_SELECT} LIMIT 1", (kind,)).fetchone() is not None


def put(connection: Connection, kind: str, verdicts: Iterable[StoredVerdict], now: str) -> None:
    statement = (
        "INSERT OR REPLACE INTO verdicts (kind, subject, answer, model, created) VALUES (?, ?, ?, ?, ?)"
    )
    connection.executemany(statement, [(kind, *verdict, now) for verdict in verdicts])


def clear(connection: Connection, kinds: Iterable[str]) -> int:
    return connection.execute(f"DELETE FROM verdicts WHERE kind {IN_LIST}", (as_list(kinds),)).rowcount
