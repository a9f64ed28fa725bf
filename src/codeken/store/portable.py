"""One file's part of the graph, without file ids or row numbers, so that it fits into any other graph.

The types are what a stranger's snapshot is checked against.
"""

from __future__ import annotations

from array import array
from typing import Annotated

import msgspec

from codeken.core.edges import Rule
from codeken.core.facts import Role
from codeken.store.graph import Graph
from codeken.store.rows import (
    FileRecord,
    FileRows,
    LinkRows,
    Row,
    decode_interface,
    decode_outside,
    decode_references,
    pack_search,
    unpack_search,
)
from codeken.store.schema import ROW_BITS, rows_of
from codeken.store.writer import Writer

Number = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]
_Role = Annotated[int, msgspec.Meta(ge=0, lt=len(Role))]
_Rule = Annotated[int, msgspec.Meta(ge=0, lt=len(Rule))]
_FITS_A_FILE = msgspec.Meta(max_length=1 << ROW_BITS)

# Each is a row of its table in `schema.py`, after the row number.
_Symbol = tuple[Number, str, str, Number, Number, Number, str, str, Number, Number, Number, str]
_Edge = tuple[Number, Number, Number, str, _Role, _Rule]
_Guess = tuple[Number, Number, str]
_Terms = tuple[str, str, str, str]


class PortableLinks(msgspec.Struct, array_like=True, gc=False):
    edges: Annotated[list[_Edge], _FITS_A_FILE]
    guesses: Annotated[list[_Guess], _FITS_A_FILE]
    lookups: bytes
    outside: bytes


class PortableFile(msgspec.Struct, array_like=True, gc=False):
    path: str
    language: str
    blob: str
    skipped: str
    lines: Number
    error_line: Number
    size: Number
    marks: Number
    interface: bytes
    references: bytes
    symbols: Annotated[list[_Symbol], _FITS_A_FILE]
    terms: list[_Terms]
    links: PortableLinks | None
    """None for plain text, and for code that must be linked again."""


def read_file(graph: Graph, record: FileRecord, with_links: bool) -> PortableFile:
    [(interface, references, terms)] = graph.rows(
        "SELECT interface, refs, terms FROM facts WHERE file = ?", record.id
    )
    [(marks,)] = graph.rows("SELECT coalesce(max(marks), 0) FROM web WHERE file = ?", record.id)
    return PortableFile(
        path=record.path,
        language=record.language,
        blob=record.blob,
        skipped=record.skipped,
        lines=record.lines,
        error_line=record.error_line,
        size=record.size,
        marks=marks,
        interface=interface,
        references=references,
        symbols=_unnumbered(graph, "symbols", record.id),
        terms=[row[1:] for row in unpack_search(terms)],
        links=_links(graph, record.id) if with_links else None,
    )


def _links(graph: Graph, file_id: int) -> PortableLinks | None:
    found = graph.rows("SELECT lookups, outside FROM links WHERE file = ?", file_id).fetchall()
    if not found:
        return None
    edges, guesses = _unnumbered(graph, "edges", file_id), _unnumbered(graph, "guesses", file_id)
    return PortableLinks(edges, guesses, *found[0])


def _unnumbered(graph: Graph, table: str, file_id: int) -> list[Row]:
    query = f"SELECT * FROM {table} WHERE row BETWEEN ? AND ? ORDER BY row"
    return [row[1:] for row in graph.rows(query, *rows_of(file_id))]


def add_file(writer: Writer, file_id: int, file: PortableFile) -> None:
    """It gets no stamp, so the next refresh compares its content. Ill-formed facts are a ValueError."""
    if not file.symbols or len(file.terms) != len(file.symbols):
        raise ValueError("a file's symbols and search terms disagree")
    interface = decode_interface(file.interface)
    decode_references(file.references)
    first = rows_of(file_id)[0]
    record = FileRecord(
        file_id, file.path, file.language, file.blob, file.skipped, file.lines, file.error_line, file.size, ""
    )
    symbols, search = _numbered(file.symbols, first), _numbered(file.terms, first)
    shared = list(enumerate(interface.shared, first))
    writer.add_file(
        FileRows(
            record, file.interface, file.references, symbols, shared, search, pack_search(search), file.marks
        )
    )
    if links := file.links:
        decode_outside(links.outside)
        lookups = array("I", links.lookups).tobytes()
        edges, guesses = _numbered(links.edges, first), _numbered(links.guesses, first)
        writer.add_links(LinkRows(file_id, edges, guesses, lookups, links.outside))


def _numbered(rows: list[Row], first: int) -> list[Row]:
    return [(number, *row) for number, row in enumerate(rows, first)]


def has_loose_edges(graph: Graph) -> bool:
    """Whether some edge leads to a symbol that is not there."""
    query = """
        SELECT 1 FROM (SELECT DISTINCT target FROM edges)
        WHERE NOT EXISTS (SELECT 1 FROM symbols WHERE id = target) LIMIT 1
    """
    return bool(graph.rows(query).fetchall())
