"""The stored facts with some files replaced, as the linker reads them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, lru_cache

from codeken.core.facts import Interface
from codeken.store.graph import Graph

_KEPT_FILES = 64


class Overlaid:
    """`languages` has every file that exists, and `replaced` the interfaces that are not the stored ones."""

    def __init__(self, graph: Graph, languages: Mapping[str, str], replaced: Mapping[str, Interface]) -> None:
        self.languages = languages
        self._graph = graph
        self._replaced = replaced
        self._stored = lru_cache(_KEPT_FILES)(graph.interface)

    def interface(self, path: str) -> Interface:
        return self._replaced.get(path) or self._stored(path)

    def files_sharing(self, name: str) -> list[str]:
        kept = [p for p in self._graph.files_sharing(name) if p in self.languages and p not in self._replaced]
        return sorted(kept + self._replaced_sharing.get(name, []))

    @cached_property
    def _replaced_sharing(self) -> dict[str, list[str]]:
        sharing = defaultdict(list)
        for path, interface in self._replaced.items():
            for name in interface.shared:
                sharing[name].append(path)
        return sharing
