"""Facts and links in the shape in which they are stored. Workers do this part, so the writer only inserts."""

from __future__ import annotations

import zlib
from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import msgspec

from codeken.core.edges import Outside
from codeken.core.facts import FileFacts, Interface, Reference
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.core.terms import indexed_text
from codeken.store.schema import rows_of

Row = tuple[Any, ...]

encode = msgspec.msgpack.encode
# A `Decoder` would work out its types on import, which slows every command.
decode_interface: Callable[[bytes], Interface] = partial(msgspec.msgpack.decode, type=Interface)
decode_references: Callable[[bytes], list[Reference]] = partial(msgspec.msgpack.decode, type=list[Reference])
decode_outside: Callable[[bytes], list[Outside]] = partial(msgspec.msgpack.decode, type=list[Outside])


class FileRecord(msgspec.Struct, array_like=True, gc=False):
    id: int
    path: str
    language: str
    """`text` for a file that was not read as code."""
    blob: str
    """The id that git would give its content; empty for a file that was not opened."""
    skipped: str
    """Why its content is not indexed, or an empty string."""
    lines: int
    error_line: int
    """The line of its first syntax error, or 0."""
    size: int
    stamp: str
    """Its size and times when it was read; empty when those could hide a further edit."""


class FileRows(msgspec.Struct, array_like=True, gc=False):
    record: FileRecord
    interface: bytes
    references: bytes
    symbols: list[Row]
    shared: list[Row]
    search: list[Row]
    packed_search: bytes
    """A full-text table without content can only delete the rows that it is shown again."""
    marks: int = 0
    """Whether it can hold routes or client calls."""


class LinkRows(msgspec.Struct, array_like=True, gc=False):
    file_id: int
    edges: list[Row]
    guesses: list[Row]
    lookups: bytes
    outside: bytes


def file_rows(record: FileRecord, facts: FileFacts) -> FileRows:
    symbols, search = [], []
    for row, (s, text) in enumerate(zip(facts.symbols, facts.texts, strict=True), rows_of(record.id)[0]):
        place = (s.line, s.first_line, s.end_line)
        symbols.append(
            (
                row,
                s.id,
                s.kind,
                s.name,
                *place,
                s.signature,
                s.doc,
                s.parent,
                int(s.exported),  # SQLite binds a bool by a slow way.
                s.body,
                s.short_name,
            )
        )
        name, path = (s.short_name, indexed_text(s.path.encode())) if s.kind == FILE_KIND else (s.name, "")
        doc = s.doc and indexed_text(s.doc.encode())
        search.append((row, indexed_text(name.encode()), path, doc, indexed_text(text)))
    packed = pack_search(search)
    shared = list(enumerate(facts.interface.shared, rows_of(record.id)[0]))
    return FileRows(
        record, encode(facts.interface), encode(facts.references), symbols, shared, search, packed
    )


def symbols_of(rows: FileRows) -> list[Symbol]:
    return [Symbol(row[1], rows.record.path, *row[2:-1]) for row in rows.symbols]


def pack_search(rows: list[Row]) -> bytes:
    """They would be a fifth of the graph's size, and are read only when their file changes."""
    return zlib.compress(encode(rows), level=1)


def unpack_search(packed: bytes) -> list[Row]:
    try:
        return msgspec.msgpack.decode(zlib.decompress(packed), type=list[Row])
    except zlib.error as error:
        raise msgspec.DecodeError(str(error)) from error


def link_rows(
    file_id: int, edges: Sequence[Row], guesses: Sequence[Row], lookups: Iterable[int], outside: list[Outside]
) -> LinkRows:
    first = rows_of(file_id)[0]
    return LinkRows(
        file_id,
        [(row, *edge) for row, edge in enumerate(edges, first)],
        [(row, *guess) for row, guess in enumerate(guesses, first)],
        array("I", lookups).tobytes(),
        encode(outside),
    )
