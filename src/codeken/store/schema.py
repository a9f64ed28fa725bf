"""The tables of `graph.db`. The graph is derived, so a change here needs no migration: it is rebuilt.

A file's rows lie together: the number of each is the file's id, shifted, plus its place in the file. So
one file is read or replaced without an index, and no row repeats a path.
"""

from __future__ import annotations

ROW_BITS = 24

TABLES = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, language TEXT NOT NULL, blob TEXT NOT NULL,
    skipped TEXT NOT NULL, lines INTEGER NOT NULL, error_line INTEGER NOT NULL, size INTEGER NOT NULL,
    stamp TEXT NOT NULL
);
CREATE TABLE facts (file INTEGER PRIMARY KEY, interface BLOB, refs BLOB, terms BLOB);
CREATE TABLE links (file INTEGER PRIMARY KEY, epoch INTEGER, lookups BLOB, outside BLOB);
CREATE TABLE symbols (
    row INTEGER PRIMARY KEY, id INTEGER, kind TEXT, name TEXT, line INTEGER, first_line INTEGER,
    end_line INTEGER, signature TEXT, doc TEXT, parent INTEGER, exported INTEGER, body INTEGER,
    short_name TEXT COLLATE NOCASE
);
CREATE TABLE edges (
    row INTEGER PRIMARY KEY, source INTEGER, target INTEGER, line INTEGER, name TEXT, role INTEGER,
    rule INTEGER
);
CREATE TABLE shared (row INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE web (file INTEGER PRIMARY KEY, marks INTEGER);
CREATE TABLE guesses (row INTEGER PRIMARY KEY, source INTEGER, line INTEGER, name TEXT);
CREATE TABLE changes (
    epoch INTEGER, change TEXT, id INTEGER, path TEXT, kind TEXT, name TEXT, line INTEGER,
    end_line INTEGER, signature TEXT
);
CREATE INDEX changes_by_epoch ON changes (epoch);
CREATE VIRTUAL TABLE search USING fts5 (
    name, path, doc, body, content='', tokenize='ascii', detail=column, columnsize=0
);
"""

# A first build is quicker when these are made after the rows are in.
SHARED_INDEX = "CREATE INDEX shared_by_name ON shared (name)"
SYMBOL_INDEXES = (
    "CREATE INDEX symbols_by_id ON symbols (id)",
    "CREATE INDEX symbols_by_short_name ON symbols (short_name)",
)
LINK_INDEXES = (
    "CREATE INDEX edges_by_target ON edges (target)",
    "CREATE INDEX guesses_by_name ON guesses (name)",
)


def rows_of(file_id: int) -> tuple[int, int]:
    """The first and last row numbers that a file may use."""
    return file_id << ROW_BITS, ((file_id + 1) << ROW_BITS) - 1
