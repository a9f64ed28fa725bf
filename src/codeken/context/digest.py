"""A page to paste at the start of a conversation: a short map, and the files that a task needs."""

from __future__ import annotations

import json
from collections.abc import Sequence
from itertools import accumulate

import msgspec

from codeken.change.testing import tests_for_symbols
from codeken.context.excerpts import excerpt, own_lines
from codeken.context.locate import Located
from codeken.context.locate.units import FUNCTION_KINDS
from codeken.context.sheet import source_piece
from codeken.context.siblings import sibling_of
from codeken.core.errors import KenError
from codeken.core.facts import Role
from codeken.core.redact import redact
from codeken.core.symbols import FILE_KIND, Symbol, SymbolData
from codeken.core.testfiles import is_test
from codeken.core.tokens import estimate
from codeken.index.repository import Repository
from codeken.navigate.maps import map_of
from codeken.navigate.scope import Scope
from codeken.navigate.sources import Sources, all_lines
from codeken.navigate.wording import first_sentence, listed, some_of
from codeken.store.topology import use_counts

_MOST_FILES = 5
# The chance that the chosen files should add up to, before a gap may end the list.
_ENOUGH = 0.6
_SITES, _SITES_OF_A_GIVEN_FILE, _CALLERS, _TESTS = 4, 8, 5, 3
_LEAST_SITE = 0.1
_EXCERPT_TOKENS = 300
_MAP_SHARE = 0.12
_SMALLEST_MAP, _LARGEST_MAP = 40, 400


class Chosen(msgspec.Struct, frozen=True):
    path: str
    score: float | None
    """None for a file that the user chose."""
    sites: list[SymbolData]
    callers: list[str]
    tests: list[str]
    sibling: str | None


class Digest(msgspec.Struct, frozen=True):
    text: str
    tokens: int
    files: list[Chosen]


def before_the_gap(scores: Sequence[float]) -> int:
    """How many of some falling scores stand before their widest gap, once they add up to enough."""
    sums = list(accumulate(scores[:_MOST_FILES]))
    counts = [count for count, total in enumerate(sums, 1) if total >= _ENOUGH] or [len(sums)]
    return max(counts, key=lambda count: scores[count - 1] / max([*scores[count:], 0.01]))


class Digester:
    def __init__(
        self, repository: Repository, located: Located | None, full: bool, with_map: bool = True
    ) -> None:
        self._repository, self._graph = repository, repository.graph
        self._located, self._full, self._with_map = located, full, with_map
        self._sources = Sources(repository)

    def digest(self, scores: dict[str, float | None], budget: int) -> Digest:
        """Every file gets its heading and its facts before any gets source."""
        paths = list(scores)
        while paths and estimate(_first_line(paths, scores) + "".join(map(self._heading, paths))) > budget:
            paths.pop()
        if not paths:
            needed = estimate(_first_line(list(scores)[:1], scores) + self._heading(next(iter(scores))))
            raise KenError(f"a budget of {budget:,} tokens holds no file; give --budget {needed} or more")
        sites = {path: self._sites(path) for path in paths}
        files, facts = zip(*(self._described(path, scores[path], sites[path]) for path in paths), strict=True)
        room = budget - estimate(_first_line(paths, scores) + "".join(map(self._heading, paths)))

        def taken(text: str) -> str:
            nonlocal room
            if estimate(text) > room:
                return ""
            room -= estimate(text)
            return text

        told = {path: "".join(map(taken, lines)) for path, lines in zip(paths, facts, strict=True)}
        summary = taken(self._map(min(int(budget * _MAP_SHARE), _LARGEST_MAP, room)))
        ranked = sorted(
            ((place, symbol) for own in sites.values() for place, symbol in enumerate(own)),
            key=lambda pair: pair[0],
        )
        code = {s.id: taken(self._source(s)) for place, s in ranked if self._full or not place}
        pages = [
            self._heading(path) + told[path] + "".join(code.get(s.id, "") for s in sites[path])
            for path in paths
        ]
        text = _first_line(paths, scores) + summary + "".join(pages)
        return Digest(text, estimate(text), list(files))

    def _map(self, room: int) -> str:
        if room < _SMALLEST_MAP or not self._with_map:
            return ""
        found = map_of(self._repository, Scope(self._graph), room)
        return found.text.rpartition("... ")[0] + "... `ken map` has more\n" if found.more else found.text

    def _heading(self, path: str) -> str:
        file = self._graph.symbols_in(path)[0]
        about = first_sentence(file.doc)
        return redact(f"\n## {path}  {file.end_line:,} lines{'  ' + about if about else ''}\n")

    def _sites(self, path: str) -> list[Symbol]:
        matches = [m for m in (self._located.matches if self._located else ()) if m.symbol.path == path]
        inner = [match for match in matches if match.symbol.kind != FILE_KIND]
        if inner:
            return [match.symbol for match in inner[:_SITES] if match.score >= _LEAST_SITE * inner[0].score]
        # Without a task to go by, what is used most is what matters.
        file, *symbols = self._graph.symbols_in(path)
        symbols = [symbol for symbol in symbols if symbol.kind in FUNCTION_KINDS or symbol.parent == file.id]
        uses = use_counts(self._graph, (symbol.id for symbol in symbols))
        symbols.sort(key=lambda s: (s.kind not in (*FUNCTION_KINDS, "class"), not s.exported, -uses[s.id]))
        return symbols[:_SITES_OF_A_GIVEN_FILE] or [file]

    def _described(self, path: str, score: float | None, sites: list[Symbol]) -> tuple[Chosen, list[str]]:
        callers = self._callers(sites)
        tests = [test.path for test in tests_for_symbols(self._repository, sites) if test.path != path][
            :_TESTS
        ]
        sibling = sibling_of(self._repository, sites[0])
        lines = [f"site {listed(symbol)}" for symbol in sites if symbol.kind != FILE_KIND]
        lines += [f"callers: {some_of(callers, _CALLERS)}"] if callers else []
        lines += [f"tests: {', '.join(tests)}"] if tests else []
        lines += [f"sibling: {sibling.ref} (also has {', '.join(sibling.shared)})"] if sibling else []
        data = [SymbolData.of(symbol) for symbol in sites]
        chosen = Chosen(path, score and round(score, 3), data, callers, tests, sibling and sibling.ref)
        return chosen, [redact(f"{line}\n") for line in lines]

    def _callers(self, sites: list[Symbol]) -> list[str]:
        """Those of the best site first, and none from tests."""
        places = {symbol.id: place for place, symbol in enumerate(sites)}
        edges = [
            edge
            for edge in self._graph.edges_to(places)
            if edge.role != Role.IMPORT
            # A class beside the best site would bring every signature that names it.
            and (edge.role != Role.TYPE or not places[edge.target])
            and edge.source not in places
            and not is_test(edge.path, self._repository.config)
        ]
        first = {
            edge.source: edge for edge in sorted(edges, key=lambda edge: places[edge.target], reverse=True)
        }
        symbols = self._graph.symbols(first)
        ordered = sorted(first.values(), key=lambda edge: (places[edge.target], edge.path, edge.line))
        return [
            f"{edge.path}:{edge.line}"
            + ("" if symbols[edge.source].kind == FILE_KIND else f" {symbols[edge.source].name}")
            for edge in ordered
        ]

    def _source(self, site: Symbol) -> str:
        text = self._sources.text(site.path)
        symbol = text.current(site) if text and text.lines else None
        if text is None or symbol is None:
            return ""
        lines = all_lines(symbol) if symbol.kind in FUNCTION_KINDS else own_lines(text, symbol)
        if not (self._full and symbol.kind in FUNCTION_KINDS):
            lines = excerpt(
                text, symbol, lines, self._located.term_weights if self._located else {}, _EXCERPT_TOKENS
            )
        return source_piece(text, symbol, lines).text if lines else ""


def _first_line(paths: list[str], scores: dict[str, float | None]) -> str:
    chances = [score for path in paths if (score := scores[path]) is not None]
    said: dict[str, object] = {"files": paths, "confidence": round(sum(chances), 2) if chances else None}
    if len(paths) < len(scores):
        said["left_out"] = len(scores) - len(paths)
    # JSON may spell any character as an escape, so that no path ends the comment.
    return (
        redact(f"<!-- ken-digest {json.dumps(said, ensure_ascii=False)}".replace(">", "\\u003e")) + " -->\n"
    )
