"""What a symbol calls."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from codeken.core.edges import CALL_ROLES, Edge
from codeken.core.facts import Role
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.navigate.uses import is_call
from codeken.store.graph import Graph

_MAY_CALL = (*CALL_ROLES, Role.READ, Role.WRITE)


class Called(NamedTuple):
    callee: Symbol
    edge: Edge


class _File(NamedTuple):
    children: dict[int, list[int]]
    calls: dict[int, list[Called]]


class Calls:
    """Reads each file once, so that a walk can ask about many symbols."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._files: dict[str, _File] = {}

    def made_by(self, symbol: Symbol) -> list[Called]:
        """In the order of the text."""
        calls = self._file(symbol.path).calls
        found = [call for source in self.within(symbol) for call in calls.get(source, ())]
        return sorted(found, key=lambda call: call.edge.line)

    def within(self, symbol: Symbol) -> list[int]:
        """The ids of a symbol and of all that it encloses. A file stands for its top-level code alone."""
        children, found = self._file(symbol.path).children, [symbol.id]
        if symbol.kind != FILE_KIND:
            for identifier in found:
                found += children.get(identifier, ())
        return found

    def _file(self, path: str) -> _File:
        if path not in self._files:
            file = self._files[path] = _File(defaultdict(list), defaultdict(list))
            for symbol in self._graph.symbols_in(path):
                file.children[symbol.parent].append(symbol.id)
            edges = [edge for edge in self._graph.edges_in(path) if edge.role in _MAY_CALL]
            targets = self._graph.symbols(edge.target for edge in edges)
            for edge in edges:
                if edge.target in targets and is_call(edge, targets[edge.target]):
                    file.calls[edge.source].append(Called(targets[edge.target], edge))
        return self._files[path]
