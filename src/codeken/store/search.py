"""Searching symbols. A search may touch most of them, so it reads slim rows and loads only the winners."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from codeken.core.symbols import Symbol
from codeken.store.graph import IN_LIST, SYMBOL_COLUMNS, Graph, as_list, with_files
from codeken.store.schema import ROW_BITS

Field = Literal["name", "path", "doc", "body"]


class Entry(NamedTuple):
    """As much of a symbol as ranking needs."""

    row: int
    """Its place in this snapshot. It differs between equal graphs, so nothing is ordered by it."""
    id: int
    path: str
    kind: str
    name: str
    line: int


_ENTRY_COLUMNS = "s.row, s.id, f.path, s.kind, s.name, s.line"


def entries_named(graph: Graph, short_names: Iterable[str]) -> list[Entry]:
    """In any letter case."""
    return _entries(graph, f"s.short_name {IN_LIST}", as_list(set(short_names)))


def entries_with_terms(
    graph: Graph, terms: Sequence[str], fields: Sequence[Field], last_is_prefix: bool = False
) -> list[Entry]:
    """Those that have every term, each in one of the fields."""
    if not terms:
        return []
    wanted = " AND ".join(map(quoted, terms)) + ("*" if last_is_prefix else "")
    condition = "s.row IN (SELECT rowid FROM search WHERE search MATCH ?)"
    return _entries(graph, condition, f"{{{' '.join(fields)}}}: ({wanted})")


def _entries(graph: Graph, condition: str, parameter: str) -> list[Entry]:
    query = f"SELECT {_ENTRY_COLUMNS} FROM {with_files('symbols')} WHERE {condition}"
    return list(map(Entry._make, graph.rows(query, parameter)))


def rows_with_term(graph: Graph, term: str, field: Field) -> list[int]:
    found = graph.rows("SELECT rowid FROM search WHERE search MATCH ?", f"{field}: {quoted(term)}")
    return [row for (row,) in found]


def frequency(graph: Graph, term: str, most: int) -> int:
    """How many symbols have a term. Counting stops at `most`, so a common term costs no more than that."""
    query = "SELECT count(*) FROM (SELECT 1 FROM search WHERE search MATCH ? LIMIT ?)"
    return int(graph.rows(query, quoted(term), most).fetchall()[0][0])


def symbol_count(graph: Graph) -> int:
    return int(graph.rows("SELECT count(*) FROM symbols").fetchall()[0][0])


def symbols_at(graph: Graph, rows: Iterable[int]) -> dict[int, Symbol]:
    query = f"SELECT s.row, {SYMBOL_COLUMNS} FROM {with_files('symbols')} WHERE s.row {IN_LIST}"
    return {row: Symbol(*columns) for row, *columns in graph.rows(query, as_list(rows))}


def file_of(row: int) -> int:
    """The id of the file that a row belongs to."""
    return row >> ROW_BITS


def files_by_id(graph: Graph, file_ids: Iterable[int]) -> dict[int, tuple[str, str]]:
    """The path and language of each."""
    found = graph.rows(f"SELECT id, path, language FROM files WHERE id {IN_LIST}", as_list(file_ids))
    return {file_id: (path, language) for file_id, path, language in found}


def quoted(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'
