"""`untested`: no test reaches a public function that is new, or that has lost its last test."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from codeken.change import impact
from codeken.change.dead.implicit import Implicit
from codeken.change.dead.mentions import Mentions
from codeken.change.evidence import Evidence
from codeken.change.findings import INFO, Finding
from codeken.change.reachability import Reachability
from codeken.change.testing.suite import Suite
from codeken.core.symbols import CALLABLE_KINDS, FILE_KIND, Symbol
from codeken.core.testfiles import is_beside_the_product
from codeken.index.repository import Repository
from codeken.index.views import View
from codeken.languages import registry

RULE = "untested"


def findings(evidence: Evidence) -> Iterator[Finding]:
    if evidence.is_off(RULE):
        return
    before, after = (_Tests(evidence.repository, view) for view in (evidence.before, evidence.after))
    new = evidence.new_symbols
    for symbol in [*new.values(), *evidence.less_used]:
        if after.are_wanted_for(symbol) and not after.reach(symbol):
            if symbol.id in new:
                yield Finding(RULE, INFO, symbol.path, symbol.line, f"no test reaches {symbol.name}")
            elif before.reach(symbol):
                yield Finding(RULE, INFO, symbol.path, symbol.line, f"no test reaches {symbol.name} any more")


class _Tests:
    def __init__(self, repository: Repository, view: View) -> None:
        self._view, self._suite = view, Suite(view, repository.config)
        self._mentions = Mentions(repository.graph, view)
        self._implicit = Implicit(view, self._mentions)
        self.reach = Reachability(self._users, self._suite.holds).reaches
        self._exist_for = cache(self._exist_in_family)

    def are_wanted_for(self, symbol: Symbol) -> bool:
        """A private function is tested through a public one, and code without any tests is left alone."""
        if symbol.kind not in CALLABLE_KINDS or not symbol.exported or symbol.end_line == symbol.line:
            return False
        if symbol.name.startswith("__") or self._suite.holds(symbol) or is_beside_the_product(symbol.path):
            return False
        language = self._view.languages[symbol.path]
        return registry.entries()[language].depth == registry.DEEP and self._exist_for(language)

    def _exist_in_family(self, language: str) -> bool:
        family = registry.relatives(language)
        return any(self._view.languages[path] in family for path in self._suite.test_code)

    def _users(self, symbol: Symbol) -> Iterator[Symbol]:
        view = self._view
        edges = impact.edges_into(view, [symbol])
        is_loaded_whole = symbol.kind == FILE_KIND
        users = {
            edge.source
            for edge, relation in edges
            if relation != impact.OVERRIDES and (relation != impact.IMPORTS or is_loaded_whole)
        }
        users.update(guess.source for guess in view.guesses_named(symbol.short_name))
        users.update(one.id for one in view.symbols_named(symbol.short_name) if one.ref == symbol.ref)
        yield from view.symbols(users).values()
        if is_loaded_whole:
            return
        owner = view.symbols([symbol.parent]).get(symbol.parent)
        if owner and owner.kind != FILE_KIND and self._runs_with(symbol, owner):
            yield owner
        yield from self._mentions.users(symbol)

    def _runs_with(self, symbol: Symbol, owner: Symbol) -> bool:
        return owner.kind in CALLABLE_KINDS or self._implicit.runs_with_its_owner(symbol, owner)
