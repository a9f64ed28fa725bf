"""Who calls a symbol, and who uses it in any way."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from codeken.core.config import Config
from codeken.core.edges import CALL_ROLES, Edge, Rule
from codeken.core.facts import Role
from codeken.core.symbols import Symbol
from codeken.core.testfiles import is_test
from codeken.navigate.hierarchy import above, below
from codeken.navigate.overloads import forms_of
from codeken.navigate.possible import possible_callers
from codeken.navigate.scope import Scope
from codeken.store.graph import Graph

if TYPE_CHECKING:
    from codeken.index.web import Web

POSSIBLE = "possible"


class Site(NamedTuple):
    """One line on which a symbol is used."""

    user: Symbol
    line: int
    label: str
    confidence: float
    via: Symbol | None = None
    """The base or the subclass that the line names, where it does not name the symbol itself."""


def is_call(edge: Edge, target: Symbol) -> bool:
    """Reading or writing a property runs its code, and so does a request for a handler."""
    return edge.role in (*CALL_ROLES, Role.REQUEST) or (
        target.kind == "property" and edge.role in (Role.READ, Role.WRITE)
    )


class Uses:
    """Each list has source before tests, and is then by path and line."""

    def __init__(
        self, graph: Graph, config: Config, symbol: Symbol, scope: Scope, web: Web | None = None
    ) -> None:
        """With `web`, the requests that reach a handler are among its calls."""
        self._graph, self._config, self._symbol, self._scope = graph, config, symbol, scope
        self._edges = graph.edges_to(form.id for form in forms_of(graph, symbol))
        self._edges += web.edges_to([symbol.id]) if web else []

    def calls(self) -> list[Site]:
        return self._sites(edge for edge in self._edges if is_call(edge, self._symbol))

    def others(self) -> list[Site]:
        """The uses that are neither calls nor imports, such as passing a function on."""
        return self._sites(
            edge for edge in self._edges if not is_call(edge, self._symbol) and edge.role != Role.IMPORT
        )

    def every(self) -> list[Site]:
        """With subclasses and overrides at any depth."""
        role = Role.OVERRIDE if self._symbol.kind in ("method", "property", "field") else Role.INHERIT
        descendants = {symbol.id: symbol for symbol in below(self._graph, self._symbol, role)}
        deeper = [edge for edge in self._graph.edges_to(descendants) if edge.role == role]
        return self._sites([*self._edges, *deeper], descendants)

    def possible(self) -> list[Site]:
        """Calls of a member that this one overrides, and then calls by its name on an unknown receiver."""
        guesses = [
            guess for guess in possible_callers(self._graph, self._symbol) if guess.path in self._scope
        ]
        users = self._graph.symbols(guess.source for guess in guesses)
        by_name = self._sorted(Site(users[guess.source], guess.line, POSSIBLE, 0) for guess in guesses)
        proven = {(edge.path, edge.line) for edge in self._edges}
        return [s for s in self._through_bases() if (s.user.path, s.line) not in proven] + by_name

    def _through_bases(self) -> list[Site]:
        bases = {base.id: base for base in above(self._graph, self._symbol, Role.OVERRIDE)}
        owner = self._graph.symbol(self._symbol.parent)
        if not bases or owner is None:
            return []
        edges = [
            edge
            for edge in self._graph.edges_to(bases)
            if is_call(edge, bases[edge.target]) and edge.role != Role.CONSTRUCT
        ]
        users = self._graph.symbols(edge.source for edge in edges)
        ancestors = above(self._graph, owner, Role.INHERIT)

        def may_dispatch_here(edge: Edge) -> bool:
            user = users[edge.source]
            if edge.rule != Rule.SELF:
                return edge.rule != Rule.STATIC
            # `self` is of this class only in its bases, and `super()` in a namesake never comes back down.
            is_in_base = any(user.ref.startswith(f"{ancestor.ref}.") for ancestor in ancestors)
            return is_in_base and (user.short_name != edge.name or user.id == edge.target)

        return self._sites(filter(may_dispatch_here, edges), bases)

    def _sites(self, edges: Iterable[Edge], named: dict[int, Symbol] | None = None) -> list[Site]:
        kept = [edge for edge in edges if edge.path in self._scope]
        users = self._graph.symbols(edge.source for edge in kept)
        return self._sorted(
            Site(
                users[edge.source],
                edge.line,
                edge.role.label,
                edge.confidence,
                (named or {}).get(edge.target),
            )
            for edge in kept
        )

    def _sorted(self, sites: Iterable[Site]) -> list[Site]:
        distinct = {(site.user.id, site.line, site.label): site for site in sites}
        return sorted(
            distinct.values(),
            key=lambda s: (is_test(s.user.path, self._config), s.user.path, s.line, s.label),
        )
