"""Cycles of imports. Only languages that import files have them: elsewhere they are usual, or refused."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from codeken.change.imports import Import, Imports

# In a larger tangle, the search for its shortest cycle starts from only this many files.
_MOST_STARTS = 50


class Tangle(NamedTuple):
    """Files of which each imports every other, by some way."""

    files: list[str]
    shortest: list[Import]


class Cycles:
    def __init__(self, imports: Imports, with_lazy: bool = False) -> None:
        self._imports, self._with_lazy = imports, with_lazy

    def imports_in(self, path: str) -> list[Import]:
        """The first import of each file."""
        first: dict[str, Import] = {}
        for one in self._imports.of(path) if self._imports.are_files(path) else ():
            if self._with_lazy or not one.is_lazy:
                first.setdefault(one.target, one)
        return list(first.values())

    def way(self, start: str, end: str, within: set[str] | None = None) -> list[Import] | None:
        """The fewest imports, and at least one, that lead from one file to another."""
        came_by: dict[str, Import] = {}
        waiting = deque([start])
        while waiting and end not in came_by:
            for one in self.imports_in(waiting.popleft()):
                if one.target not in came_by and (within is None or one.target in within):
                    came_by[one.target] = one
                    waiting.append(one.target)
        if end not in came_by:
            return None
        way = [came_by[end]]
        while way[-1].path != start:
            way.append(came_by[way[-1].path])
        return way[::-1]

    def tangles(self, paths: Iterable[str]) -> list[Tangle]:
        """The largest first."""
        import networkx

        among = set(paths)
        graph = networkx.DiGraph()
        for path in among:
            graph.add_edges_from((path, one.target) for one in self.imports_in(path) if one.target in among)
        groups = map(sorted, networkx.strongly_connected_components(graph))
        tangles = [Tangle(files, self._shortest(files)) for files in groups if len(files) > 1]
        return sorted(tangles, key=lambda tangle: (-len(tangle.files), tangle.files))

    def _shortest(self, files: list[str]) -> list[Import]:
        return min(filter(None, (self.way(path, path, set(files)) for path in files[:_MOST_STARTS])), key=len)


def described(cycle: list[Import]) -> str:
    return " -> ".join([cycle[0].path, *(one.target for one in cycle)])
