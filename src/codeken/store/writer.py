"""Writing the graph. One writer makes one epoch, in one transaction."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterable

from msgspec.structs import astuple

from codeken.core.changes import Change
from codeken.store.rows import FileRecord, FileRows, LinkRows, unpack_search
from codeken.store.schema import LINK_INDEXES, SHARED_INDEX, SYMBOL_INDEXES, rows_of

KEPT_EPOCHS = 1000


class Writer:
    def __init__(self, connection: sqlite3.Connection, epoch: int) -> None:
        self.epoch = epoch
        self._execute = connection.execute
        self._execute_many = connection.executemany

    def begin(self) -> None:
        self._execute("BEGIN IMMEDIATE")

    def commit(self) -> None:
        self._execute("COMMIT")

    def share_with_readers(self) -> None:
        """Let workers read a scratch graph while it is written: new pages wait in memory for the commit."""
        self._execute("PRAGMA cache_spill = OFF")

    def set_meta(self, **values: object) -> None:
        self._execute_many("INSERT OR REPLACE INTO meta VALUES (?, ?)", values.items())

    def add_file(self, rows: FileRows) -> None:
        record = rows.record
        self._execute("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", astuple(record))
        facts = record.id, rows.interface, rows.references, rows.packed_search
        self._execute("INSERT INTO facts VALUES (?, ?, ?, ?)", facts)
        self._execute_many("INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows.symbols)
        if rows.marks:
            self._execute("INSERT INTO web VALUES (?, ?)", (record.id, rows.marks))
        self._execute_many("INSERT INTO shared VALUES (?, ?)", rows.shared)
        self._execute_many(
            "INSERT INTO search (rowid, name, path, doc, body) VALUES (?, ?, ?, ?, ?)", rows.search
        )

    def restamp(self, record: FileRecord) -> None:
        self._execute("UPDATE files SET stamp = ? WHERE id = ?", (record.stamp, record.id))

    def disown(self) -> None:
        """For a graph from elsewhere, whose file times and epochs mean nothing here."""
        self._execute("UPDATE files SET stamp = '' WHERE stamp != ''")
        self._execute("UPDATE links SET epoch = ?1 WHERE epoch != ?1", (self.epoch,))
        self.set_meta(epoch=self.epoch - 1)

    def mark_built(self, fingerprint: str) -> None:
        """The feed of changes starts here."""
        self._execute("DELETE FROM changes")
        self.set_meta(
            fingerprint=fingerprint, epoch=self.epoch, built_at_epoch=self.epoch, updated=time.time()
        )

    def remove_file(self, file_id: int) -> None:
        for (packed,) in self._execute("SELECT terms FROM facts WHERE file = ?", (file_id,)).fetchall():
            self._execute_many(
                "INSERT INTO search (search, rowid, name, path, doc, body) VALUES ('delete', ?, ?, ?, ?, ?)",
                unpack_search(packed),
            )
        self._execute("DELETE FROM files WHERE id = ?", (file_id,))
        self._execute("DELETE FROM facts WHERE file = ?", (file_id,))
        self._execute("DELETE FROM web WHERE file = ?", (file_id,))
        self._execute("DELETE FROM symbols WHERE row BETWEEN ? AND ?", rows_of(file_id))
        self._execute("DELETE FROM shared WHERE row BETWEEN ? AND ?", rows_of(file_id))
        self.remove_links(file_id)

    def add_links(self, rows: LinkRows) -> None:
        self._execute(
            "INSERT INTO links VALUES (?, ?, ?, ?)", (rows.file_id, self.epoch, rows.lookups, rows.outside)
        )
        self._execute_many("INSERT INTO edges VALUES (?, ?, ?, ?, ?, ?, ?)", rows.edges)
        self._execute_many("INSERT INTO guesses VALUES (?, ?, ?, ?)", rows.guesses)

    def remove_links(self, file_id: int) -> None:
        self._execute("DELETE FROM links WHERE file = ?", (file_id,))
        self._execute("DELETE FROM edges WHERE row BETWEEN ? AND ?", rows_of(file_id))
        self._execute("DELETE FROM guesses WHERE row BETWEEN ? AND ?", rows_of(file_id))

    def add_changes(self, changes: Iterable[Change]) -> None:
        epoch = self.epoch
        rows = (
            (epoch, how, s.id, s.path, s.kind, s.name, s.line, s.end_line, s.signature) for how, s in changes
        )
        self._execute_many("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        self._execute("DELETE FROM changes WHERE epoch <= ?", (epoch - KEPT_EPOCHS,))

    def index_shared(self) -> None:
        """The one index that linking reads."""
        self._execute(SHARED_INDEX)

    def index_symbols(self) -> None:
        for statement in SYMBOL_INDEXES:
            self._execute(statement)

    def index_links(self) -> None:
        for statement in LINK_INDEXES:
            self._execute(statement)
