"""The imports and calls that leave the repository, over all files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from codeken.core.facts import Role
from codeken.store.graph import Graph
from codeken.store.rows import decode_outside

_SEPARATOR = re.compile(r"(?:[/\\:.]|\(\))+")


@lru_cache(maxsize=4096)
def dotted(name: str) -> str:
    """One spelling for every language: `net/http` and `Client().Do` give `net.http` and `client.do`."""
    return _SEPARATOR.sub(".", name.lower().removeprefix("node:")).strip(".@")


def imported_packages(graph: Graph) -> dict[str, set[str]]:
    """By the path of the file that imports them."""
    return {
        path: {use.package for use in decode_outside(packed) if use.role == Role.IMPORT and use.package}
        for path, packed in _packed(graph)
    }


def _packed(graph: Graph) -> Iterator[tuple[str, bytes]]:
    # An empty list takes one byte.
    query = "SELECT f.path, l.outside FROM links l JOIN files f ON f.id = l.file WHERE length(l.outside) > 1"
    return graph.rows(f"{query} ORDER BY f.path")
