"""Looking symbols up by the checksum of their text."""

from __future__ import annotations

from collections.abc import Iterable

from codeken.core.symbols import Symbol
from codeken.store.graph import IN_LIST, SYMBOL_COLUMNS, Graph, as_list, with_files


def symbols_with_bodies(graph: Graph, bodies: Iterable[int]) -> list[Symbol]:
    """It reads every symbol's row, so ask for all at once."""
    query = (
        f"SELECT {SYMBOL_COLUMNS} FROM {with_files('symbols')} WHERE s.body {IN_LIST} ORDER BY f.path, s.row"
    )
    return [Symbol(*row) for row in graph.rows(query, as_list(set(bodies)))]
