"""Which code surely runs a symbol, and which surely does not."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from codeken.change.imports import Imports
from codeken.change.testing.suite import Suite
from codeken.core.edges import Edge
from codeken.core.facts import Role
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.core.testfiles import is_beside_the_product, is_inline_test, is_test
from codeken.languages.registry import relatives
from codeken.navigate.uses import is_call
from codeken.quiz.evidence import Change
from codeken.quiz.proofs.edits import RUNS_CODE, TYPE_KINDS

_SURE = 0.99
_DEPTH, _WIDEST_LEVEL = 3, 40
# What may run more symbols than this is not followed to the end, so nothing is claimed of it.
_MOST_FOLLOWED = 120
_MOST_NEAR_FILES, _MOST_RANKED = 4, 150
_OWN_OBJECT_AS_AN_ARGUMENT = re.compile(r"[(,=]\s*(?:self|\$?this)\s*[,)]")
_CALLED_BY_A_BLOCK = (
    (re.compile(r"^\s*with\b", re.M), ("__enter__", "__exit__")),
    (re.compile(r"^\s*async with\b", re.M), ("__aenter__", "__aexit__")),
    (re.compile(r"^\s*using\b", re.M), ("Dispose",)),
    (re.compile(r"\btry\s*\("), ("close",)),
)


class Way(NamedTuple):
    symbols: tuple[Symbol, ...]
    """From a user down to what it uses."""
    edge: Edge
    """The first step."""

    def __str__(self) -> str:
        return " -> ".join(f"`{symbol.name}`" for symbol in self.symbols)


class Reach:
    def __init__(self, change: Change) -> None:
        self.change, self.view, self.before = change, change.difference.after, change.difference.before
        self._file = cache(lambda path: {symbol.id: symbol for symbol in self.view.symbols_in(path)})
        self._edges = cache(lambda path: _by_source(self.view.edges_in(path)))
        self._lines = cache(lambda path: (self.view.text(path) or "").split("\n"))
        self._guesses = cache(self.view.guesses_in)
        self._references = cache(self.view.references)
        self._may_run = cache(self._read_may_run)
        self.ways_to = cache(self._read_ways_to)

    def is_test(self, symbol: Symbol) -> bool:
        return is_test(symbol.path, self.change.repository.config) or is_inline_test(symbol.name)

    def is_of_the_product(self, symbol: Symbol) -> bool:
        return not self.is_test(symbol) and not is_beside_the_product(symbol.path)

    def is_unchanged(self, symbol: Symbol) -> bool:
        return symbol.id not in self._changed and symbol.path not in self._changed_unseen

    def outermost(self, symbol: Symbol) -> Symbol:
        """The function that a local one is a part of."""
        found, symbols = symbol, self._file(symbol.path)
        while (symbol := symbols.get(symbol.parent) or symbol).kind != FILE_KIND and symbol.id in symbols:
            found = symbol if symbol.kind in RUNS_CODE else found
        return found

    def fame(self, symbols: Iterable[Symbol]) -> Counter[int]:
        return Counter(edge.target for edge in self.view.edges_to(symbol.id for symbol in symbols))

    def never_reaches(self, symbol: Symbol, target_id: int, but_for: Iterable[Edge] = ()) -> bool:
        """Through no edge, override, special method or call of an unknown receiver."""
        target = self.view.symbols([target_id])[target_id]
        allowed = {edge.source for edge in but_for}
        seen, pending = {symbol.id}, [symbol]
        while pending and len(seen) <= _MOST_FOLLOWED:
            current = pending.pop()
            if current.id == target_id or (
                current.id not in allowed and self._names(current, target.short_name)
            ):
                return False
            if target.kind not in TYPE_KINDS and self._hands_itself_on(current):
                return False
            for other in self._may_run(current.path, current.id, target.kind in TYPE_KINDS):
                if other.id not in seen and not (other.id == target_id and current.id in allowed):
                    seen.add(other.id)
                    pending.append(other)
        return not pending

    @cached_property
    def suite(self) -> Suite:
        return Suite(self.view, self.change.repository.config)

    def never_loads(self, path: str, other: str) -> bool:
        """Whether a file and its imports leave another out. Where a fixture may load it, that is unknown."""
        imports = self._imports
        if not imports.are_files(path) or self.view.languages.named("conftest.py"):
            return False
        seen, pending = {path}, [path]
        while pending and other not in seen and len(seen) <= _MOST_FOLLOWED:
            new = {one.target for one in imports.of(pending.pop())} - seen
            seen |= new
            pending += new
        return not pending and other not in seen

    @cached_property
    def _imports(self) -> Imports:
        return Imports(self.view)

    def near(self, changed: Symbol, users: list[Symbol], kinds: frozenset[str]) -> Iterator[Symbol]:
        """Unchanged symbols that could be taken for its users. The likely mistakes take turns."""
        own = list(dict.fromkeys(symbol.path for symbol in (*users, changed)))[:_MOST_NEAR_FILES]
        edges = self.view.edges_in(changed.path)
        used = self.view.symbols(
            edge.target for edge in edges if changed.first_line <= edge.line <= changed.end_line
        )
        importers = Counter(
            edge.path for edge in self.view.edges_to(self._file(changed.path)) if edge.path not in own
        )
        mistakes = (
            used.values(),
            self._most_used(own),
            self._most_used(path for path, _ in importers.most_common(_MOST_NEAR_FILES)),
            (
                one
                for one in self._most_used(sorted({one.path for one in used.values()}.difference(own)))
                if one.exported
            ),
        )
        listed = [self._listed(symbols, kinds) for symbols in mistakes]
        in_turns = filter(None, chain.from_iterable(zip_longest(*listed)))
        yield from {symbol.id: symbol for symbol in in_turns}.values()

    def _most_used(self, paths: Iterable[str]) -> list[Symbol]:
        symbols = [symbol for path in islice(paths, _MOST_NEAR_FILES) for symbol in self._file(path).values()]
        named = [symbol for symbol in symbols if symbol.kind in RUNS_CODE | TYPE_KINDS][:_MOST_RANKED]
        fame = self.fame(named)
        return sorted(named, key=lambda symbol: -fame[symbol.id])

    def _listed(self, symbols: Iterable[Symbol], kinds: frozenset[str]) -> Iterator[Symbol]:
        for symbol in symbols:
            is_listed = symbol.kind in kinds and self.is_unchanged(symbol) and self.is_of_the_product(symbol)
            if is_listed and self.outermost(symbol).id == symbol.id:
                yield symbol

    @cached_property
    def _changed(self) -> set[int]:
        """With the function or type around each, since its text holds theirs."""
        changed = [symbol for _, symbol in self.change.difference.changes if symbol.kind != FILE_KIND]
        types = [self._file(one.path).get(one.parent) for one in changed]
        around = [one for one in types if one and one.kind in TYPE_KINDS]
        return {one.id for one in (*changed, *map(self.outermost, changed), *around)}

    @cached_property
    def _changed_unseen(self) -> set[str]:
        return {file.path for file in self.change.files} - self.change.difference.touched

    def _read_ways_to(self, target_id: int) -> list[Way]:
        """The shortest sure way from each user, the nearest users first."""
        target = self.view.symbols([target_id])[target_id]
        level: dict[int, tuple[Symbol, ...]] = {target.id: (target,)}
        seen = set(level)
        ways: list[Way] = []
        for _ in range(_DEPTH):
            edges = [edge for edge in self.view.edges_to(level) if _is_sure_use(edge, level[edge.target][0])]
            sources = self.view.symbols(edge.source for edge in edges)
            found = {}
            for edge in edges:
                user = self._user(sources[edge.source]) if edge.source in sources else None
                if user and user.id not in seen:
                    seen.add(user.id)
                    found[user.id] = Way((user, *level[edge.target]), edge)
            ways += found.values()
            going_on = ((key, way.symbols) for key, way in found.items() if not self.is_test(way.symbols[0]))
            level = dict(islice((pair for pair in going_on if pair[1][0].kind != FILE_KIND), _WIDEST_LEVEL))
        return ways

    def _user(self, source: Symbol) -> Symbol:
        owner = self._file(source.path).get(source.parent)
        return owner if owner and owner.kind in TYPE_KINDS else self.outermost(source)

    def _hands_itself_on(self, symbol: Symbol) -> bool:
        """Code outside the repository may then call any of its object's methods."""
        if symbol.kind not in ("method", "property"):
            return False
        body = "\n".join(self._lines(symbol.path)[symbol.line - 1 : symbol.end_line]).partition(")")[2]
        return _OWN_OBJECT_AS_AN_ARGUMENT.search(body) is not None

    def _names(self, symbol: Symbol, name: str) -> bool:
        return any(one.source == symbol.id and one.name == name for one in self._references(symbol.path))

    def _read_may_run(self, path: str, symbol_id: int, with_types: bool) -> list[Symbol]:
        symbols = self._file(path)
        members = [one for one in symbols.values() if one.parent == symbol_id]
        if symbols[symbol_id].kind == "class" and not with_types:
            # Its other members run only where they are named.
            members = [one for one in members if one.kind not in RUNS_CODE or _is_special(one)]
        ignored = (Role.OVERRIDE,) if with_types else (Role.OVERRIDE, Role.TYPE)
        edges = [edge for edge in self._edges(path).get(symbol_id, ()) if edge.role not in ignored]
        into = self.view.edges_to([symbol_id]) if symbols[symbol_id].kind in ("method", "property") else []
        overriders = [edge.source for edge in into if edge.role == Role.OVERRIDE]
        named = self.view.symbols([*(edge.target for edge in edges), *overriders]).values()
        family = relatives(self.view.languages[path])
        names = {guess.name for guess in self._guesses(path) if guess.source == symbol_id}
        guessed = [
            one
            for name in names | self._called_unsaid(symbols[symbol_id])
            for one in self.view.symbols_named(name)
            if one.kind in RUNS_CODE and self.view.languages[one.path] in family and not self.is_test(one)
        ]
        if with_types and symbols[symbol_id].kind in TYPE_KINDS:
            guessed += self._types_spelt_in(symbols[symbol_id])
        return [one for one in (*members, *named, *guessed) if one.kind != FILE_KIND]

    def _called_unsaid(self, symbol: Symbol) -> set[str]:
        """What its blocks call on an object whose class may be unknown."""
        if symbol.kind not in RUNS_CODE:
            return set()
        body = "\n".join(self._lines(symbol.path)[symbol.line - 1 : symbol.end_line])
        return {name for opening, names in _CALLED_BY_A_BLOCK if opening.search(body) for name in names}

    def _types_spelt_in(self, symbol: Symbol) -> list[Symbol]:
        """Not every mention is an edge: the bound of a type variable is none."""
        text = " ".join(self._lines(symbol.path)[symbol.line - 1 : symbol.end_line])
        words = sorted(set(re.findall(r"\b_*[A-Z]\w+", text)))
        return [one for word in words for one in self.view.symbols_named(word) if one.kind in TYPE_KINDS]


def _is_sure_use(edge: Edge, target: Symbol) -> bool:
    if target.kind in RUNS_CODE:
        return edge.confidence >= _SURE and is_call(edge, target)
    return edge.confidence >= _SURE and edge.role in (Role.READ, Role.CALL, Role.TYPE, Role.INHERIT)


def _is_special(member: Symbol) -> bool:
    return member.short_name.startswith(("__", "[")) or member.short_name in ("constructor", "toString")


def _by_source(edges: list[Edge]) -> dict[int, list[Edge]]:
    grouped = defaultdict(list)
    for edge in edges:
        grouped[edge.source].append(edge)
    return grouped
