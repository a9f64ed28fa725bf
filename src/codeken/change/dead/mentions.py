"""Where a name is written without an edge to show what it means: in a string, a template or untyped code."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

from codeken.core.facts import Role
from codeken.core.symbols import CALLABLE_KINDS, MINOR_KINDS, Symbol
from codeken.core.terms import terms
from codeken.index.views import View
from codeken.navigate.refs import innermost
from codeken.store import search
from codeken.store.graph import Graph

_PROSE = re.compile(
    r"(?i)\.(?:md|markdown|rst|txt|adoc|po|pot|svg|lock)$|(?:^|/)(?:changes|changelog|news|history)$"
)
_COMMENT_LINE = re.compile(r"\s*(?:#(?:\s|$|:)|//|/\*|\* )")
_KEPT_FILES = 2048


class Mentions:
    def __init__(self, graph: Graph, view: View) -> None:
        self._graph, self._view = graph, view
        self._text = lru_cache(_KEPT_FILES)(lambda path: view.text(path) or "")
        self.lines = lru_cache(_KEPT_FILES)(lambda path: self._text(path).split("\n"))
        self._symbols_in = lru_cache(_KEPT_FILES)(view.symbols_in)
        self._explained = lru_cache(_KEPT_FILES)(self._read_explained)
        self._files_with = cache(self._find_files_with)

    def users(self, symbol: Symbol) -> Iterator[Symbol]:
        """The symbols that may mean it, those of its own file first."""
        name = symbol.short_name.rstrip("=?!")
        word = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
        for path in dict.fromkeys([symbol.path, *self._files_with(name)]):
            if name not in self._text(path):
                continue
            for number, line in enumerate(self.lines(path), 1):
                if name in line and not _COMMENT_LINE.match(line):
                    count = len(word.findall(line))
                    if count > self._explained(path).get((number, name), 0):
                        yield self._holder(path, number)

    def is_named_in_a_string(self, symbol: Symbol) -> bool:
        """By its whole way, as in `"shop.auth.Backend"`."""
        dotted = re.compile(rf"""\w[.:]{re.escape(symbol.short_name)}["']""")
        return any(dotted.search(self._text(path)) for path in self._files_with(symbol.short_name))

    def _find_files_with(self, name: str) -> list[str]:
        found = terms(name)
        paths = list(self._view.languages)
        if found:
            files = set(map(search.file_of, search.rows_with_term(self._graph, found[-1], "body")))
            paths = [
                *(path for path, _ in search.files_by_id(self._graph, files).values()),
                *self._view.overlay,
            ]
        return sorted(path for path in paths if path in self._view.languages and not _PROSE.search(path))

    def _read_explained(self, path: str) -> dict[tuple[int, str], int]:
        """How often each line holds each name as a definition or as a resolved reference."""
        sites = {(edge.line, edge.name) for edge in self._view.edges_in(path)}
        counts: dict[tuple[int, str], int] = defaultdict(int)
        for reference in self._view.references(path) if self._view.is_code(path) else ():
            if (reference.line, reference.name) in sites and reference.role != Role.OVERRIDE:
                counts[reference.line, reference.name.rstrip("=?!")] += 1
        for symbol in self._symbols_in(path)[1:]:
            if symbol.kind not in MINOR_KINDS:
                site = symbol.line, symbol.short_name.rstrip("=?!")
                counts[site] += symbol.kind in CALLABLE_KINDS or not counts[site]
        return counts

    def _holder(self, path: str, line: int) -> Symbol:
        return innermost(self._symbols_in(path), line)
