"""Which symbols hold a term, in bulk.

A symbol is known here by its slot: its file's id times `SLOTS_PER_FILE`, plus its place in the file. Row
numbers share their low bits across files, which would make Python's sets of them several times as slow.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import msgspec

from codeken.store.graph import Graph, as_list
from codeken.store.schema import ROW_BITS
from codeken.store.search import Field, quoted

_SPACING = 40_503
SLOTS_PER_FILE = (1 << ROW_BITS) + _SPACING
_decode = msgspec.json.Decoder(tuple[list[int], list[int]]).decode


def slots_and_files(graph: Graph, term: str, field: Field) -> tuple[set[int], set[int]]:
    # One JSON text crosses from SQLite much faster than its rows would.
    query = f"""
        SELECT json_array(
            json_group_array(rowid + (rowid >> {ROW_BITS}) * {_SPACING}),
            json_group_array(rowid >> {ROW_BITS})
        ) FROM search WHERE search MATCH ?
    """
    slots, files = _decode(graph.rows(query, f"{field}: {quoted(term)}").fetchall()[0][0])
    return set(slots), set(files)


def files_with_all(graph: Graph, terms: Sequence[str], most: int) -> list[int]:
    """The file of each symbol whose body has every term, or none if more than `most` symbols do."""
    query = f"SELECT rowid >> {ROW_BITS} FROM search WHERE search MATCH ? LIMIT ?"
    found = graph.rows(query, f"body: ({' AND '.join(map(quoted, terms))})", most + 1).fetchall()
    return [file for (file,) in found] if len(found) <= most else []


def line_counts(graph: Graph, slots: Iterable[int]) -> dict[int, int]:
    """About how many lines each symbol's terms came from. A class's members are indexed apart from it."""
    query = f"""
        SELECT value, min(end_line - first_line + 1, iif(kind IN ('class', 'namespace'), 80, 2000))
        FROM json_each(?) CROSS JOIN symbols ON row = value - value / {SLOTS_PER_FILE} * {_SPACING}
    """
    return dict(graph.rows(query, as_list(slots)))
