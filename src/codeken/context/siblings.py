"""A file to imitate: the one that is built most like another."""

from __future__ import annotations

from typing import NamedTuple

from codeken.context.locate.files import Sorts
from codeken.core.facts import Role
from codeken.core.symbols import FILE_KIND
from codeken.index.repository import Repository
from codeken.store.graph import Graph
from codeken.store.names import paths_under

_MOST_COMPARED = 60
_LEAST_LIKENESS = 0.15
_NAMES_TOLD = 3


class Sibling(NamedTuple):
    path: str
    shared: list[str]
    """The most telling of the names that both define or extend."""


def sibling_of(repository: Repository, path: str) -> Sibling | None:
    """From its own folder, or of its own name in another, as one back end is to the next."""
    graph, sorts = repository.graph, Sorts(repository.config)
    folder, _, name = path.rpartition("/")
    beside = [other for other in paths_under(graph, folder) if other.rpartition("/")[0] == folder]
    namesakes = [file.path for file in graph.symbols_named(name) if file.kind == FILE_KIND]
    alike = [
        other
        for other in dict.fromkeys([*beside, *namesakes])
        if other != path
        and sorts.language(other) == sorts.language(path)
        and sorts.of(other) == sorts.of(path)
    ]
    own, shapes = _shape(graph, path), {other: _shape(graph, other) for other in alike[:_MOST_COMPARED]}
    likeness = {
        other: 2 * len(own.keys() & shape) / (len(own) + len(shape) + 2) for other, shape in shapes.items()
    }
    best = max(likeness, key=likeness.__getitem__, default=None)
    if best is None or likeness[best] < _LEAST_LIKENESS:
        return None
    shared = sorted(own.keys() & shapes[best], key=lambda name: (-own[name], name))
    return Sibling(best, shared[:_NAMES_TOLD])


def _shape(graph: Graph, path: str) -> dict[str, int]:
    """The names that a file defines, extends or imports, and how telling each is."""
    edges = graph.edges_in(path)
    shape = {edge.name: 1 for edge in edges if edge.role in (Role.IMPORT, Role.CALL)}
    defined = [symbol for symbol in graph.symbols_in(path)[1:] if symbol.kind != "field"]
    shape |= {symbol.short_name: 0 if symbol.short_name.startswith("_") else 2 for symbol in defined}
    return shape | {edge.name: 3 for edge in edges if edge.role == Role.INHERIT}
