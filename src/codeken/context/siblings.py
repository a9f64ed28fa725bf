"""Code to imitate: the file or the function that is built most like another."""

from __future__ import annotations

from typing import NamedTuple

from codeken.context.locate.files import Sorts
from codeken.core.facts import Role
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.core.terms import split_words
from codeken.index.repository import Repository
from codeken.store.graph import Graph
from codeken.store.names import paths_under

_MOST_COMPARED = 60
_LEAST_LIKENESS = 0.2
_NAMES_TOLD = 3


class Sibling(NamedTuple):
    ref: str
    shared: list[str]
    """The most telling of the names that both have."""


def sibling_of(repository: Repository, site: Symbol) -> Sibling | None:
    return _like_file(repository, site.path) or _like_function(repository.graph, site)


def _like_function(graph: Graph, site: Symbol) -> Sibling | None:
    """Among those beside it, by what they use and by the words of their names."""
    shapes = {
        symbol.id: dict.fromkeys(split_words(symbol.short_name), 0)
        for symbol in graph.symbols_in(site.path)
        if (symbol.kind, symbol.parent) == (site.kind, site.parent)
    }
    for edge in graph.edges_in(site.path):
        if edge.source in shapes:
            shapes[edge.source][edge.name] = 1
    own, symbols = shapes.pop(site.id, {}), graph.symbols(shapes)
    return _most_like(own, {symbols[key].ref: shape for key, shape in shapes.items()})


def _like_file(repository: Repository, path: str) -> Sibling | None:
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
    return _most_like(_shape(graph, path), {other: _shape(graph, other) for other in alike[:_MOST_COMPARED]})


def _most_like(own: dict[str, int], shapes: dict[str, dict[str, int]]) -> Sibling | None:
    def likeness(ref: str) -> float:
        return 2 * len(own.keys() & shapes[ref]) / (len(own) + len(shapes[ref]) + 2)

    best = max(shapes, key=likeness, default=None)
    if best is None or likeness(best) < _LEAST_LIKENESS:
        return None
    shared = sorted(own.keys() & shapes[best], key=lambda name: (-own[name], name))
    return Sibling(best, shared[:_NAMES_TOLD])


def _shape(graph: Graph, path: str) -> dict[str, int]:
    """The names that a file defines, extends or imports, and how telling each is."""
    edges = graph.edges_in(path)
    shape = {edge.name: 1 for edge in edges if edge.role == Role.IMPORT}
    defined = [symbol for symbol in graph.symbols_in(path)[1:] if symbol.kind != "field"]
    shape |= {symbol.short_name: 0 if symbol.short_name.startswith("_") else 2 for symbol in defined}
    return shape | {edge.name: 3 for edge in edges if edge.role == Role.INHERIT}
