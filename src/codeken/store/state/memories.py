"""The statements for memory."""

from __future__ import annotations

from sqlite3 import Connection
from typing import NamedTuple


class StoredMemory(NamedTuple):
    id: int
    kind: str
    text: str
    created: str
    updated: str


_SELECT = "SELECT id, kind, text, created, updated FROM memories"


def all_memories(connection: Connection) -> list[StoredMemory]:
    return [StoredMemory(*row) for row in connection.execute(f"{_SELECT} ORDER BY id")]


def get(connection: Connection, memory: int) -> StoredMemory | None:
    row = connection.execute(f"{_SELECT} WHERE id = ?", (memory,)).fetchone()
    return StoredMemory(*row) if row else None


def add(connection: Connection, kind: str, text: str, now: str) -> StoredMemory:
    """What is there already is not added twice."""
    if row := connection.execute(f"{_SELECT} WHERE (kind, text) = (?, ?)", (kind, text)).fetchone():
        return StoredMemory(*row)
    statement = "INSERT INTO memories (kind, text, created, updated) VALUES (?, ?, ?, ?)"
    memory = connection.execute(statement, (kind, text, now, now)).lastrowid or 0
    return StoredMemory(memory, kind, text, now, now)


def update(connection: Connection, memory: StoredMemory) -> None:
    statement = "UPDATE memories SET kind = ?, text = ?, updated = ? WHERE id = ?"
    connection.execute(statement, (memory.kind, memory.text, memory.updated, memory.id))


def remove(connection: Connection, memory: int) -> None:
    connection.execute("DELETE FROM memories WHERE id = ?", (memory,))
