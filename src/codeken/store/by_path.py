"""Answers that have an entry for every file, kept while the graph stays as it is.

Reading one takes longer than the rest of a small refresh, so this process's own edits patch them.
"""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from codeken.core.catalog import Catalog
from codeken.core.revisions import revised


class Table(NamedTuple):
    query: str
    """It selects the path first, and has `{}` in the place of a condition on the files `f`."""
    collect: Callable[[sqlite3.Cursor], dict[str, Any]] = dict
    may_lag: bool = False
    """During a change, it may be as it was before."""


class ByPath:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._tables: dict[Table, Mapping[str, Any]] = {}
        self._before_the_change: dict[Table, Mapping[str, Any]] = {}
        self._version: tuple[int, int] | None = None

    def get(self, table: Table) -> Any:
        """The same object for as long as its content is the same. Nobody may change it."""
        if table.may_lag and table in self._before_the_change:
            return self._before_the_change[table]
        self._drop_if_outdated()
        if table not in self._tables:
            self._tables[table] = table.collect(self._connection.execute(table.query.format("1")))
        return self._tables[table]

    @contextmanager
    def changing(self) -> Iterator[set[str]]:
        """Around a transaction of the one writer. It adds the path of each file whose rows it changes."""
        self._drop_if_outdated()
        kept = self._before_the_change = self._tables
        self._tables, paths = {}, set[str]()
        others_writes = self._current_version()[0]
        try:
            yield paths
        finally:
            self._tables, self._before_the_change = {}, {}
        for table, old in kept.items():
            query = table.query.format("f.path IN (SELECT value FROM json_each(?))")
            new = table.collect(self._connection.execute(query, (json.dumps(list(paths)),)))
            # With other keys, it would have to be sorted again.
            if new.keys() == {path for path in paths if path in old}:
                self._tables[table] = old.revised(new) if isinstance(old, Catalog) else revised(old, new)
        self._version = others_writes, self._connection.total_changes

    def _drop_if_outdated(self) -> None:
        if self._version != (version := self._current_version()):
            self._tables, self._version = {}, version

    def _current_version(self) -> tuple[int, int]:
        return self._connection.execute("PRAGMA data_version").fetchall()[0][
            0
        ], self._connection.total_changes
