"""The imports and calls that leave the repository, over all files."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import msgspec

from codeken.core.facts import Role
from codeken.store.graph import IN_LIST, Graph, as_list, by_file

_SEPARATOR = re.compile(r"(?:[/\\:.]|\(\))+")


class _Stored(msgspec.Struct, array_like=True, gc=False):
    """The start of an `Outside`, which is several times as quick to read."""

    source: int
    line: int
    role: int
    package: str
    members: str

    @property
    def written(self) -> str:
        return f"{self.package}.{self.members}".rstrip(".")


_decode = msgspec.msgpack.Decoder(list[_Stored]).decode


class OutsideUse(NamedTuple):
    row: int
    """That of the symbol which holds it."""
    path: str
    wanted: str
    written: str
    is_import: bool


@lru_cache(maxsize=4096)
def dotted(name: str) -> str:
    """One spelling for every language: `net/http` and `Client().Do` give `net.http` and `client.do`."""
    return _SEPARATOR.sub(".", name.lower().removeprefix("node:")).strip(".@")


def imported_packages(graph: Graph) -> dict[str, set[str]]:
    """By the path of the file that imports them."""
    return {
        path: {use.package for use in _decode(packed) if use.role == Role.IMPORT and use.package}
        for path, packed in _packed(graph)
    }


def uses_of(graph: Graph, wanted: Sequence[str]) -> list[OutsideUse]:
    """Each of `wanted` is dotted, and may start at any part of a package's name, as `redis` does."""
    if not wanted:
        return []
    by_first_part: dict[str, list[str]] = {}
    for name in wanted:
        by_first_part.setdefault(name.partition(".")[0], []).append(name)

    @cache
    def candidates(package: str) -> list[str]:
        return [name for part in dotted(package).split(".") for name in by_first_part.get(part, ())]

    found = [
        (path, use, name)
        for path, packed in _packed(graph)
        for use in _decode(packed)
        for name in candidates(use.package)
        if f".{name}." in f".{dotted(use.written)}."
    ]
    sources = as_list(use.source for _, use, _ in found)
    rows = dict(graph.rows(f"SELECT id, row FROM symbols WHERE id {IN_LIST}", sources))
    return [
        OutsideUse(rows[use.source], path, name, use.written.partition("()")[0], use.role == Role.IMPORT)
        for path, use, name in found
        if use.source in rows
    ]


def rows_in(graph: Graph, paths: Iterable[str]) -> list[int]:
    query = f"SELECT s.row FROM {by_file('symbols')} WHERE f.path {IN_LIST}"
    return [row for (row,) in graph.rows(query, as_list(paths))]


def _packed(graph: Graph) -> Iterator[tuple[str, bytes]]:
    # An empty list takes one byte.
    query = "SELECT f.path, l.outside FROM links l JOIN files f ON f.id = l.file WHERE length(l.outside) > 1"
    return graph.rows(f"{query} ORDER BY f.path")
