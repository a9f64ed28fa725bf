"""A first look at a repository, within a budget: its folders, entry points and central symbols."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import msgspec
from msgspec.structs import asdict

from codeken.core.redact import redact
from codeken.core.symbols import Symbol, SymbolData
from codeken.core.testfiles import is_test
from codeken.core.tokens import estimate
from codeken.index.repository import Repository
from codeken.languages.registry import NOT_CODE
from codeken.navigate.centrality import central_symbols
from codeken.navigate.entries import Entry, entry_points
from codeken.navigate.scope import Scope
from codeken.navigate.sources import Sources
from codeken.navigate.wording import NARROW, declaration, some_of

_FOLDERS = 12
_FEW = 500
_ENTRY_SHARE = 0.15
_MOST_SCRIPTS = 3
# Each further symbol of a file counts for this much less, so that one file cannot fill the map.
_CROWDING = 0.8


class EntryPoint(SymbolData, frozen=True):
    reason: str


class Map(msgspec.Struct, frozen=True):
    text: str
    tokens: int
    entries: list[EntryPoint]
    symbols: list[SymbolData]
    """The central ones, best first."""
    more: int
    """Entry points and ranked symbols that did not fit."""


def map_of(repository: Repository, scope: Scope, budget: int) -> Map:
    graph, languages = repository.graph, repository.graph.languages()
    tests = {path for path in languages if is_test(path, repository.config)}
    code = {path for path, language in languages.items() if language not in NOT_CODE}
    inside = {path for path in code if path in scope}
    shown = inside - tests or inside
    entries = entry_points(graph, Sources(repository), shown, languages.keys() - code - tests)
    ranked = _spread([(c.symbol, c.rank) for c in central_symbols(graph, (code - tests) | shown, shown)])
    # Where files use little of each other, the rest of their definitions fill the map.
    if len(ranked) < _FEW:
        known = {symbol.id for symbol in ranked}
        for path in sorted(shown, key=lambda path: (path.count("/"), path))[:_FEW]:
            file, *symbols = graph.symbols_in(path)
            ranked += [s for s in symbols if s.parent == file.id and s.exported and s.id not in known]
    heading = [
        _counts(len(inside - tests), len(inside & tests), sum(p in scope for p in languages) - len(inside))
    ]
    heading += _folders(sorted(shown))
    return _fitted(heading, entries, ranked, budget)


def _spread(ranked: Sequence[tuple[Symbol, float]]) -> list[Symbol]:
    taken: Counter[str] = Counter()
    adjusted = []
    for place, (symbol, rank) in enumerate(ranked):
        adjusted.append((-rank * _CROWDING ** taken[symbol.path], place))
        taken[symbol.path] += 1
    return [ranked[place][0] for _, place in sorted(adjusted)]


def _counts(source: int, tests: int, other: int) -> str:
    return f"files: {source:,} source, {tests:,} test, {other:,} other"


def _folders(paths: Sequence[str]) -> list[str]:
    """The folders of the source with their file counts. One that holds most of it is opened up."""
    groups = {"": list(paths)}
    while True:
        folder, members = max(groups.items(), key=lambda group: len(group[1]))
        deeper = [path for path in members if "/" in path[len(folder) :]]
        if len(members) * 2 < len(paths) or not deeper:
            break
        groups[folder] = [path for path in members if "/" not in path[len(folder) :]]
        for path in deeper:
            groups.setdefault(path[: path.index("/", len(folder)) + 1], []).append(path)
    sizes = sorted((-len(members), folder or "./") for folder, members in groups.items() if members)
    named = [f"{folder} {-size:,}" for size, folder in sizes]
    return [f"source: {some_of(named, _FOLDERS)}"] if named else []


def _fitted(heading: list[str], entries: list[Entry], ranked: list[Symbol], budget: int) -> Map:
    total = len(entries) + len(ranked)
    room = budget - estimate(_footer(total))
    lines = []
    for line in heading:
        if _cost(line) <= room // 2:
            lines.append(line)
            room -= _cost(line)

    kept_entries: list[Entry] = []
    entry_room = min(room, int(budget * _ENTRY_SHARE) + 30) - _cost("entry points")
    for entry in entries:
        is_enough = entry[1] == "script" and sum(why == "script" for _, why in kept_entries) >= _MOST_SCRIPTS
        entry_room -= _cost(_entry_line(*entry))
        if entry_room < 0 or is_enough:
            break
        kept_entries.append(entry)
    if kept_entries:
        lines += ["entry points", *(_entry_line(*entry) for entry in kept_entries)]

    room = budget - estimate(_footer(total)) - sum(map(_cost, lines))
    files: dict[str, list[Symbol]] = {}
    kept = []
    for symbol in ranked:
        room -= _cost(_symbol_line(symbol)) + (0 if symbol.path in files else _cost(symbol.path))
        if room < 0:
            break
        files.setdefault(symbol.path, []).append(symbol)
        kept.append(SymbolData.of(symbol))
    for path, symbols in files.items():
        lines += [path, *map(_symbol_line, sorted(symbols, key=lambda symbol: symbol.line))]

    more = total - len(kept) - len(kept_entries)
    text = "".join(f"{redact(line)}\n" for line in lines) + (_footer(more) if more else "")
    points = [EntryPoint(**asdict(SymbolData.of(symbol)), reason=reason) for symbol, reason in kept_entries]
    return Map(text, estimate(text), points, kept, more)


def _cost(line: str) -> int:
    return estimate(redact(line) + "\n")


def _footer(more: int) -> str:
    return f"... {more:,} more; raise --budget, or narrow with --path\n"


def _entry_line(symbol: Symbol, reason: str) -> str:
    return f"  {symbol.ref}  {reason}"


def _symbol_line(symbol: Symbol) -> str:
    return f"  {symbol.handle} {declaration(symbol, width=NARROW)}"
