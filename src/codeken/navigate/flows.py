"""Following calls: the tree below a symbol, and the paths between two."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

import msgspec

from codeken.core.config import Config
from codeken.core.edges import Rule
from codeken.core.facts import Role
from codeken.core.symbols import Symbol, SymbolData
from codeken.core.testfiles import is_test
from codeken.navigate.calls import Calls
from codeken.navigate.hierarchy import below
from codeken.navigate.scope import Scope
from codeken.store.graph import Graph

# Paths longer than the shortest by more than this are detours.
_DETOUR = 2


class Step(msgspec.Struct):
    symbol: SymbolData
    depth: int
    line: int
    """Of the call, in the symbol one step up; 0 at the start."""
    possible: bool = False
    """The call names a member that this one overrides."""
    repeated: bool = False
    """Its calls are listed elsewhere in the tree."""
    hidden: int = 0
    """Its calls that the depth or the limit left out."""
    overrides: int = 0
    """In a tree, the members that may run in its place."""


class _Hop(NamedTuple):
    symbol: Symbol
    line: int
    is_virtual: bool = False
    """An override could take the call."""
    possible: bool = False
    """It is such an override."""


class Flows:
    def __init__(self, graph: Graph, config: Config, scope: Scope) -> None:
        self._graph, self._config, self._scope = graph, config, scope
        self._calls = Calls(graph)
        self._overrides: dict[int, list[Symbol]] = {}

    def tree(self, start: Symbol, depth: int, limit: int) -> list[Step]:
        """Depth first for reading, but filled level by level, so that a limit takes the deepest calls."""
        root = Step(SymbolData.of(start), 0, 0)
        children: dict[int, list[Step]] = {}
        pending, seen, count = deque([(start, root)]), {start.id}, 0
        while pending:
            symbol, step = pending.popleft()
            hops = self._branches(symbol, is_start=step is root)
            kept = hops[: max(limit - count, 0)] if step.depth < depth else []
            step.hidden, count = len(hops) - len(kept), count + len(kept)
            for hop in kept:
                child = Step(SymbolData.of(hop.symbol), step.depth + 1, hop.line)
                child.overrides = len(self._overrides_of(hop.symbol)) if hop.is_virtual else 0
                children.setdefault(id(step), []).append(child)
                if hop.symbol.id in seen:
                    child.repeated = bool(self._branches(hop.symbol))
                else:
                    seen.add(hop.symbol.id)
                    pending.append((hop.symbol, child))
        steps, stack = [], [root]
        while stack:
            steps.append(stack.pop())
            stack += reversed(children.get(id(steps[-1]), []))
        return steps

    def paths(self, start: Symbol, goals: Collection[int], depth: int, limit: int) -> list[list[Step]]:
        """Shortest first. Each symbol on the way is reached by its shortest routes only."""
        arrivals: dict[int, list[tuple[Symbol, _Hop]]] = {start.id: []}
        ends: list[tuple[Symbol, _Hop]] = []
        level, distance = [start], 0
        while level and distance < depth:
            distance += 1
            reached: dict[int, list[tuple[Symbol, _Hop]]] = {}
            for symbol in level:
                for hop in self._with_overrides(self._hops(symbol, is_start=symbol is start)):
                    if hop.symbol.id in goals:
                        ends.append((symbol, hop))
                        depth = min(depth, distance + _DETOUR)
                    elif hop.symbol.id not in arrivals:
                        reached.setdefault(hop.symbol.id, []).append((symbol, hop))
            arrivals |= reached
            level = [ways[0][1].symbol for ways in reached.values()] if len(ends) < limit else []

        def routes(symbol: Symbol, last: _Hop) -> Iterator[list[_Hop]]:
            if symbol is start:
                yield [_Hop(start, 0), last]
            for earlier, hop in arrivals[symbol.id]:
                yield from ([*route, last] for route in routes(earlier, hop))

        found = [route for end in ends for route in islice(routes(*end), limit)]
        found.sort(key=lambda route: (len(route), sum(hop.possible for hop in route)))
        return [
            [
                Step(SymbolData.of(hop.symbol), place, hop.line, hop.possible)
                for place, hop in enumerate(route)
            ]
            for route in found[:limit]
        ]

    def _hops(self, symbol: Symbol, is_start: bool = False) -> list[_Hop]:
        """The first call of each callee."""
        if symbol.kind == "class" and not is_start:
            return []  # Calling a class runs its constructor, which has an edge of its own.
        hops: dict[int, _Hop] = {}
        made = self._calls.made_by(symbol)
        # An inner function that is called is a step of its own. One that is passed on is part of its parent.
        stepped_into = {call.callee.id: call.callee for call in made if call.callee.parent == symbol.id}
        apart = {key for inner in stepped_into.values() for key in self._calls.within(inner)}
        own = [call for call in made if call.edge.source not in apart]
        # Inner functions that only call each other would otherwise be lost.
        for callee, edge in own + [call for call in made if call.callee.id in stepped_into]:
            is_super = edge.rule == Rule.SELF and callee.short_name == symbol.short_name
            is_bound = is_super or edge.role == Role.CONSTRUCT or edge.rule == Rule.STATIC
            if callee.path in self._scope:
                hops.setdefault(callee.id, _Hop(callee, edge.line, not is_bound))
        return list(hops.values())

    def _with_overrides(self, hops: list[_Hop]) -> list[_Hop]:
        direct = {hop.symbol.id: hop for hop in hops}
        for hop in hops:
            for override in self._overrides_of(hop.symbol) if hop.is_virtual else ():
                direct.setdefault(override.id, _Hop(override, hop.line, possible=True))
        return list(direct.values())

    def _overrides_of(self, symbol: Symbol) -> list[Symbol]:
        """Doubles in tests are left out, since no real flow passes through them."""
        if symbol.kind not in ("method", "property", "field"):
            return []
        if symbol.id not in self._overrides:
            self._overrides[symbol.id] = [
                override
                for override in below(self._graph, symbol, Role.OVERRIDE)
                if override.path in self._scope
                and is_test(override.path, self._config) <= is_test(symbol.path, self._config)
            ]
        return self._overrides[symbol.id]

    def _branches(self, symbol: Symbol, is_start: bool = False) -> list[_Hop]:
        """A class's own constructor says all that the class would, so only it is kept."""
        hops = self._hops(symbol, is_start)
        constructed = {(hop.symbol.parent, hop.line) for hop in hops if not hop.is_virtual}
        return [
            hop
            for hop in hops
            if (hop.symbol.kind != "class" or (hop.symbol.id, hop.line) not in constructed)
        ]
