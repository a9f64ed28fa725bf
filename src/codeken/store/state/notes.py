"""The statements for notes."""

from __future__ import annotations

from collections import defaultdict
from sqlite3 import Connection
from typing import NamedTuple

import msgspec


class Shape(msgspec.Struct, frozen=True):
    """What a symbol was like when it was last seen: enough to know it again, and none of its text."""

    digests: list[str]
    body: int
    """The graph's checksum of it, by which candidates are found."""
    header: str
    overload: int
    size: int
    sketch: list[int]
    landmarks: list[str]
    """The names of its largest members."""
    rivals: list[int]
    """Checksums of the symbols that resembled it while it was still there, so it cannot have become them."""


class Place(NamedTuple):
    """Where a note's symbol has been. Branches and work trees may each have it at another."""

    path: str
    kind: str
    name: str
    shape: Shape


class StoredNote(NamedTuple):
    id: int
    text: str
    author: str
    created: str
    digests: list[str]
    """Of the text that it was written about."""
    places: list[Place]
    """The latest first."""


def all_notes(connection: Connection) -> list[StoredNote]:
    places = defaultdict(list)
    query = "SELECT note, path, kind, name, shape FROM note_places ORDER BY id DESC"
    for note, path, kind, name, shape in connection.execute(query):
        places[note].append(Place(path, kind, name, msgspec.json.decode(shape, type=Shape)))
    rows = connection.execute("SELECT id, text, author, created, digests FROM notes ORDER BY id")
    return [
        StoredNote(note, text, author, created, msgspec.json.decode(digests, type=list[str]), places[note])
        for note, text, author, created, digests in rows
    ]


def add(connection: Connection, text: str, author: str, created: str, place: Place) -> int:
    """The same text at the same place is the same note, which is then about the code as it is now."""
    digests = _json(place.shape.digests)
    query = """
        SELECT n.id FROM notes n JOIN note_places p ON p.note = n.id
        WHERE (n.text, p.path, p.kind, p.name) = (?, ?, ?, ?) AND json_extract(p.shape, '$.overload') = ?
    """
    if same := connection.execute(query, (text, *place[:3], place.shape.overload)).fetchone():
        note: int = same[0]
        connection.execute("UPDATE notes SET digests = ? WHERE id = ?", (digests, note))
    else:
        statement = "INSERT INTO notes (text, author, created, digests) VALUES (?, ?, ?, ?)"
        note = connection.execute(statement, (text, author, created, digests)).lastrowid or 0
    put_place(connection, note, place)
    return note


def reword(connection: Connection, note: int, text: str, place: Place | None) -> None:
    """With a place, the note is about the code as it is there now."""
    statement = "UPDATE notes SET text = ?, digests = coalesce(?, digests) WHERE id = ?"
    connection.execute(statement, (text, place and _json(place.shape.digests), note))


def put_place(connection: Connection, note: int, place: Place) -> None:
    """Does nothing if the note was removed meanwhile."""
    statement = """
        INSERT OR REPLACE INTO note_places (note, path, kind, name, shape)
        SELECT id, ?, ?, ?, ? FROM notes WHERE id = ?
    """
    connection.execute(statement, (*place[:3], _json(place.shape), note))


def remove(connection: Connection, note: int) -> None:
    connection.execute("DELETE FROM notes WHERE id = ?", (note,))


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
