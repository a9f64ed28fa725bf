"""`vectors.db`: the vectors of symbols' texts, by model. It is derived, so a damaged one starts again."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from codeken.core.errors import KenError
from codeken.core.symbols import Symbol
from codeken.store import database
from codeken.store.graph import IN_LIST, SYMBOL_COLUMNS, Graph, as_list, by_file

NAME = "vectors.db"
_TABLE = "CREATE TABLE IF NOT EXISTS vectors (model TEXT, key INTEGER, vector BLOB, PRIMARY KEY (model, key))"
_WAIT_SECONDS = 10


class Vectors:
    def __init__(self, folder: Path, model: str) -> None:
        self._path, self._model = folder / NAME, model

    def read(self, keys: Collection[int]) -> dict[int, bytes]:
        query = f"SELECT key, vector FROM vectors WHERE model = ? AND key {IN_LIST}"
        if self._path.exists():
            with suppress(KenError), self._opened() as connection:
                return dict(connection.execute(query, (self._model, as_list(keys))))
        return {}

    def write(self, vectors: Mapping[int, bytes]) -> None:
        rows = [(self._model, key, vector) for key, vector in vectors.items()]
        with self._opened() as connection, connection:
            connection.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def keep_only(self, keys: Collection[int]) -> None:
        with self._opened() as connection, connection:
            query = f"DELETE FROM vectors WHERE model != ? OR NOT key {IN_LIST}"
            connection.execute(query, (self._model, as_list(keys)))

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=_WAIT_SECONDS)) as connection:
                connection.execute(_TABLE)
                yield connection
        except sqlite3.DatabaseError as error:
            if database.is_damage(error):
                database.remove(self._path)
                # Its presence says that this repository uses embeddings.
                self._path.touch()
            raise KenError(f"cannot keep vectors in {self._path} ({error}); run `ken embed` again") from error


def symbols_of_kinds(graph: Graph, paths: Collection[str], kinds: Collection[str]) -> list[Symbol]:
    query = f"""
        SELECT {SYMBOL_COLUMNS} FROM {by_file("symbols")} WHERE f.path {IN_LIST} AND s.kind {IN_LIST}
        ORDER BY f.path, s.row
    """
    return [Symbol(*row) for row in graph.rows(query, as_list(paths), as_list(kinds))]
