"""Reading the graph.

File ids and row numbers depend on the history of edits, so nothing here is ordered by them across files:
lists come by path, and then by place in the file.
"""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from codeken.core.catalog import Catalog
from codeken.core.changes import Change
from codeken.core.edges import Edge, Guess, Outside, Rule
from codeken.core.facts import Interface, Reference, Role
from codeken.core.symbols import Symbol
from codeken.store.askers import Askers
from codeken.store.by_path import ByPath, Table
from codeken.store.rows import FileRecord, decode_interface, decode_outside, decode_references
from codeken.store.schema import ROW_BITS

SYMBOL_COLUMNS = (
    "s.id, f.path, s.kind, s.name, s.line, s.first_line, s.end_line, s.signature, s.doc, s.parent, "
    "s.exported, s.body"
)
_EDGE_COLUMNS = "e.source, e.target, f.path, e.line, e.name, e.role, e.rule"
_GUESS_COLUMNS = "g.source, f.path, g.line, g.name"
_ROLES, _RULES = list(Role), list(Rule)
IN_LIST = "IN (SELECT value FROM json_each(?))"
"""Matches any value of a list, which is passed as one parameter through `as_list`."""


_FILES = Table(
    "SELECT * FROM files f WHERE {} ORDER BY path", lambda rows: {row[1]: FileRecord(*row) for row in rows}
)
_STAMPS = Table("SELECT path, stamp FROM files f WHERE {}")
_LANGUAGES = Table("SELECT path, language FROM files f WHERE {}", Catalog)
_LOOKUPS = Table("SELECT f.path, l.lookups FROM links l JOIN files f ON f.id = l.file WHERE {}", may_lag=True)


def as_list(values: Iterable[object]) -> str:
    return json.dumps(list(values))


def with_files(table: str) -> str:
    """A table, aliased by its first letter, with each row's file as `f`."""
    return f"{table} {table[0]} CROSS JOIN files f ON f.id = {table[0]}.row >> {ROW_BITS}"


def by_file(table: str) -> str:
    """The same join, led by the files."""
    first, last = f"f.id << {ROW_BITS}", f"((f.id + 1) << {ROW_BITS}) - 1"
    return f"files f CROSS JOIN {table} {table[0]} ON {table[0]}.row BETWEEN {first} AND {last}"


class Graph:
    """The stored graph of the work tree."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self.by_path = ByPath(connection)
        self._askers = Askers()

    def rows(self, query: str, *parameters: object) -> sqlite3.Cursor:
        """For the modules of this package, which hold every SQL statement."""
        return self.connection.execute(query, parameters)

    def begin_snapshot(self) -> None:
        self.rows("BEGIN")
        self.meta("epoch")

    def end_transaction(self) -> None:
        if self.connection.in_transaction:
            self.rows("ROLLBACK")

    def meta(self, key: str) -> Any:
        found = self.rows("SELECT value FROM meta WHERE key = ?", key).fetchall()
        return found[0][0] if found else None

    @property
    def epoch(self) -> int:
        return int(self.meta("epoch") or 0)

    def files(self) -> Mapping[str, FileRecord]:
        files: Mapping[str, FileRecord] = self.by_path.get(_FILES)
        return files

    def file(self, path: str) -> FileRecord | None:
        found = self.rows("SELECT * FROM files WHERE path = ?", path).fetchall()
        return FileRecord(*found[0]) if found else None

    def stamps(self) -> Mapping[str, str]:
        stamps: Mapping[str, str] = self.by_path.get(_STAMPS)
        return stamps

    def languages(self) -> Catalog:
        languages: Catalog = self.by_path.get(_LANGUAGES)
        return languages

    def versions(self, paths: Iterable[str]) -> dict[str, str]:
        """For each of these files, a text that changes when its content does, or it is linked again."""
        query = f"""
            SELECT f.path, f.blob || ' ' || coalesce(l.epoch, '')
            FROM files f LEFT JOIN links l ON l.file = f.id WHERE f.path {IN_LIST}
        """
        return dict(self.rows(query, as_list(paths)))

    def symbol(self, identifier: int) -> Symbol | None:
        return next(iter(self._symbols("s.id = ?", identifier)), None)

    def symbols(self, identifiers: Iterable[int]) -> dict[int, Symbol]:
        return {symbol.id: symbol for symbol in self._symbols(f"s.id {IN_LIST}", as_list(set(identifiers)))}

    def symbols_with_ids_in(self, identifiers: range) -> list[Symbol]:
        if not identifiers:
            return []
        return self._symbols("s.id BETWEEN ? AND ?", identifiers.start, min(identifiers.stop, 1 << 63) - 1)

    def symbols_named(self, short_name: str) -> list[Symbol]:
        """By the last part of the name, in any letter case."""
        return self._symbols("s.short_name = ?", short_name)

    def symbols_in(self, path: str) -> list[Symbol]:
        """In the order of the text, after the file's own symbol."""
        query = f"SELECT {SYMBOL_COLUMNS} FROM {by_file('symbols')} WHERE f.path = ? ORDER BY s.row"
        return [Symbol(*row) for row in self.rows(query, path)]

    def _symbols(self, condition: str, *parameters: object) -> list[Symbol]:
        query = (
            f"SELECT {SYMBOL_COLUMNS} FROM {with_files('symbols')} WHERE {condition} ORDER BY f.path, s.row"
        )
        return [Symbol(*row) for row in self.rows(query, *parameters)]

    def edges_to(self, targets: Iterable[int]) -> list[Edge]:
        return list(self._edges(with_files("edges"), f"e.target {IN_LIST}", as_list(set(targets))))

    def edges_from(self, source: Symbol) -> list[Edge]:
        """Those of its own text, without those of its members."""
        return list(self._edges(by_file("edges"), "f.path = ? AND e.source = ?", source.path, source.id))

    def edges_in(self, path: str) -> list[Edge]:
        return list(self._edges(by_file("edges"), "f.path = ?", path))

    def _edges(self, tables: str, condition: str, *parameters: object) -> Iterator[Edge]:
        query = f"SELECT {_EDGE_COLUMNS} FROM {tables} WHERE {condition} ORDER BY f.path, e.line, e.row"
        for source, target, path, line, name, role, rule in self.rows(query, *parameters):
            yield Edge(source, target, path, line, name, _ROLES[role], _RULES[rule])

    def guesses_named(self, name: str) -> list[Guess]:
        """In every language: the caller keeps those that can reach its symbol."""
        return self._guesses(with_files("guesses"), "g.name = ?", name)

    def guesses_in(self, path: str) -> list[Guess]:
        return self._guesses(by_file("guesses"), "f.path = ?", path)

    def _guesses(self, tables: str, condition: str, parameter: str) -> list[Guess]:
        query = f"SELECT {_GUESS_COLUMNS} FROM {tables} WHERE {condition} ORDER BY f.path, g.line, g.row"
        return [Guess(*row) for row in self.rows(query, parameter)]

    def outside(self, path: str) -> list[Outside]:
        """A file's imports and calls that leave the repository."""
        packed = self._blob("links", "outside", path)
        return decode_outside(packed) if packed else []

    def interface(self, path: str) -> Interface:
        return decode_interface(self._blob("facts", "interface", path))

    def references(self, path: str) -> list[Reference]:
        return decode_references(self._blob("facts", "refs", path))

    def _blob(self, table: str, column: str, path: str) -> bytes:
        query = f"SELECT {column} FROM {table} WHERE file = (SELECT id FROM files WHERE path = ?)"
        found = self.rows(query, path).fetchall()
        return bytes(found[0][0]) if found else b""

    def files_sharing(self, name: str) -> list[str]:
        return [
            path for (path,) in self.rows(f"SELECT f.path FROM {with_files('shared')} WHERE s.name = ?", name)
        ]

    def files_that_looked_up(self, lookups: Collection[int]) -> set[str]:
        """Within a change, it may still name a file that was removed."""
        return self._askers.of(lookups, self.by_path.get(_LOOKUPS)) if lookups else set()

    def changes_after(self, epoch: int) -> Iterator[tuple[int, Change]]:
        """Oldest first. Each symbol has only what `SymbolData` shows."""
        for row in self.rows("SELECT * FROM changes WHERE epoch > ? ORDER BY epoch, rowid", epoch):
            when, how, identifier, path, kind, name, line, end_line, signature = row
            yield (
                when,
                Change(
                    how, Symbol(identifier, path, kind, name, line, line, end_line, signature, "", 0, False)
                ),
            )

    def symbol_counts(self) -> dict[str, int]:
        """By language, without the files' own symbols."""
        query = f"SELECT f.language, count(*) FROM {with_files('symbols')} WHERE s.parent GROUP BY 1"
        return dict(self.rows(query))

    def edge_counts(self) -> dict[tuple[Role, Rule], int]:
        counted = self.rows("SELECT role, rule, count(*) FROM edges GROUP BY 1, 2")
        return {(_ROLES[role], _RULES[rule]): count for role, rule, count in counted}

    def guess_count(self) -> int:
        """The guesses whose name some symbol bears: the others cannot be calls within the repository."""
        query = """
            SELECT total(calls) FROM (SELECT name, count(*) AS calls FROM guesses GROUP BY name) g
            WHERE EXISTS (SELECT 1 FROM symbols WHERE short_name = g.name AND kind IN ('method', 'function'))
        """
        return int(self.rows(query).fetchall()[0][0])
