"""Looking symbols and files up by the spelling of their names."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from codeken.core.symbols import Symbol
from codeken.store.by_path import Table
from codeken.store.graph import IN_LIST, SYMBOL_COLUMNS, Graph, as_list, by_file, with_files

_LAST_CHARACTER = "\U0010ffff"
# SQLite refuses a LIKE pattern of 50,000 bytes, and no name or path comes near this.
_LONGEST_PIECE = 4096
_SPELLINGS = Table(
    f"""
    SELECT f.path, lower(f.path || ' ' || group_concat(s.short_name, ' ')) FROM {by_file("symbols")}
    WHERE {{}} GROUP BY f.id
    """
)


def _holding(piece: str) -> str:
    """A LIKE pattern in which the user's text stays text."""
    escaped = piece[:_LONGEST_PIECE].replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_")
    return f"%{escaped}%"


def is_spelt_anywhere(graph: Graph, piece: str) -> bool:
    """Whether a path or a short name holds this ASCII text. A process that stays alive asks no SQL for it."""
    piece = piece.lower()
    return any(piece in spellings for spellings in graph.by_path.get(_SPELLINGS).values())


def names_starting_with(graph: Graph, prefix: str) -> list[str]:
    """Short names, each once whatever its letter case."""
    query = "SELECT DISTINCT short_name FROM symbols WHERE short_name BETWEEN ? AND ?"
    return [name for (name,) in graph.rows(query, prefix, prefix + _LAST_CHARACTER)]


def names_holding_any(graph: Graph, pieces: Sequence[str], lengths: range) -> list[str]:
    """Short names of one of these lengths, each once whatever its letter case."""
    holds = " OR ".join(["short_name LIKE ? ESCAPE '\\'"] * len(pieces))
    query = f"SELECT DISTINCT short_name FROM symbols WHERE ({holds}) AND length(short_name) BETWEEN ? AND ?"
    found = graph.rows(query, *map(_holding, pieces), lengths.start, lengths.stop - 1)
    return [name for (name,) in found]


def symbols_named_any(graph: Graph, short_names: Iterable[str]) -> list[Symbol]:
    """In any letter case."""
    query = f"""
        SELECT {SYMBOL_COLUMNS} FROM {with_files("symbols")} WHERE s.short_name {IN_LIST}
        ORDER BY f.path, s.row
    """
    return [Symbol(*row) for row in graph.rows(query, as_list(set(short_names)))]


def namesake_counts(graph: Graph, short_names: Iterable[str]) -> dict[str, int]:
    """How many symbols bear each name, in any letter case."""
    query = "SELECT value, (SELECT count(*) FROM symbols WHERE short_name = value) FROM json_each(?)"
    return dict(graph.rows(query, as_list(short_names)))


def paths_holding(graph: Graph, piece: str) -> list[str]:
    query = "SELECT path FROM files WHERE path LIKE ? ESCAPE '\\' ORDER BY path"
    return [path for (path,) in graph.rows(query, _holding(piece))]


def paths_under(graph: Graph, folder: str) -> list[str]:
    """Every file below a folder. The root is the empty string."""
    prefix = f"{folder}/" if folder else ""
    query = "SELECT path FROM files WHERE path BETWEEN ? AND ? ORDER BY path"
    return [path for (path,) in graph.rows(query, prefix, prefix + _LAST_CHARACTER)]
