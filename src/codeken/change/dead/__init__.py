"""Dead code: definitions that nothing reaches from an entry point, a public API or code at the top level.

Every doubt counts as a use, so a finding is very likely right, and some dead code is missed.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from posixpath import dirname
from typing import NamedTuple

from codeken.change.dead.implicit import Implicit
from codeken.change.dead.mentions import Mentions
from codeken.change.dead.public import Publicity
from codeken.change.reachability import Reachability
from codeken.change.testing.suite import Suite
from codeken.core.edges import Edge
from codeken.core.facts import Role
from codeken.core.symbols import CALLABLE_KINDS, FILE_KIND, Symbol
from codeken.index.repository import Repository
from codeken.index.views import View
from codeken.languages import registry
from codeken.languages.registry import NOT_CODE

UNUSED = "unused"
ONLY_DEAD_USERS = "used only by dead code"
ONLY_TESTS = "used only by tests"
ONLY_STORIES = "used only by stories"

_VALUES = ("constant", "variable", "field")
_KINDS = frozenset({*CALLABLE_KINDS, *_VALUES, "property", "class", "interface", "enum", "type"})
_STORY = re.compile(r"\.stor(?:y|ies)\.\w+$")
_UPDATE = re.compile(r"[-+*/|&?]=|\+\+|--|\bdel\b")
_DECLARED_PRIVATE = re.compile(r"\bprivate\b")
_TAKEN_WHOLE = re.compile(r"\bexport \*|\bimport \*|\bimport\(|::\*;|exports *=.*\brequire\(")


class Dead(NamedTuple):
    symbol: Symbol
    reason: str


class Liveness:
    def __init__(self, repository: Repository, view: View, with_public: bool = False) -> None:
        """`with_public` gives a library's public names no credit for being public."""
        self._view, self._with_public = view, with_public
        self._suite = Suite(view, repository.config)
        self._mentions = Mentions(repository.graph, view)
        self._publicity = Publicity(view, repository.config)
        self._implicit = Implicit(view, self._mentions)
        self._symbols_in = cache(lambda path: {symbol.id: symbol for symbol in view.symbols_in(path)})
        self._is_alive = Reachability(self._users, self._is_root).reaches
        self._is_tested = Reachability(self._users, self._suite.holds).reaches
        self._is_shown = Reachability(self._users, _is_in_a_story).reaches

    def dead_among(self, symbols: Iterable[Symbol]) -> Iterator[Dead]:
        """What lies within a dead symbol is not listed beside it."""
        for symbol in symbols:
            reason = self.verdict(symbol)
            owner = self._owner(symbol) if reason else None
            if reason and not (owner and self.verdict(owner)):
                yield Dead(symbol, reason)

    def verdict(self, symbol: Symbol) -> str | None:
        """Why a symbol is dead, or None if it is not."""
        if symbol.kind not in _KINDS or self._is_for_trying(symbol) or self._is_alive(symbol):
            return None
        if self._is_tested(symbol):
            return ONLY_TESTS
        if self._is_shown(symbol):
            return ONLY_STORIES
        others = (user for user in self._users(symbol) if user.short_name != symbol.short_name)
        outside = (user for user in others if not _is_within(user, symbol))
        return ONLY_DEAD_USERS if next(outside, None) else UNUSED

    def _is_for_trying(self, symbol: Symbol) -> bool:
        return self._suite.holds(symbol) or _is_in_a_story(symbol)

    def _is_root(self, symbol: Symbol) -> bool:
        if self._is_for_trying(symbol):
            return False
        entry = registry.entries().get(self._view.languages[symbol.path])
        if (
            symbol.kind == FILE_KIND
            or entry is None
            or entry.depth != registry.DEEP
            or entry.family in NOT_CODE
        ):
            return True
        if self._view.error_line(symbol.path) or self._publicity.is_not_ours(symbol.path):
            return True
        if (symbol.exported or symbol.kind == "declaration") and self._is_offered(symbol):
            return True
        if symbol.kind in ("constant", "variable") and self._has_a_purpose(symbol):
            return True
        return symbol.kind == "macro" or self._implicit.starts_anything(symbol)

    def _is_offered(self, symbol: Symbol) -> bool:
        """Whether code outside the repository may use a public name."""
        publicity = self._publicity
        if publicity.is_entry_file(symbol.path):
            return True
        if self._with_public:
            return False
        listed = self._view.interface(symbol.path).listed or ()
        return publicity.is_library_file(symbol.path) or symbol.name.partition(".")[0] in listed

    def _may_be_handed_out(self, member: Symbol) -> bool:
        """A library's users get objects of its hidden classes too, by a re-export or as results."""
        return member.exported and not self._with_public and self._publicity.is_in_a_library(member.path)

    def _has_a_purpose(self, value: Symbol) -> bool:
        """`app = create_app()` runs even if nothing reads it, and an unimported file is for a tool."""
        if any(edge.role == Role.CALL for edge in self._view.edges_from(value)):
            return True
        others = (
            edge for edge in self._view.edges_to(self._symbols_in(value.path)) if edge.path != value.path
        )
        return value.exported and next(others, None) is None

    def _owner(self, symbol: Symbol) -> Symbol | None:
        owner = self._symbols_in(symbol.path).get(symbol.parent)
        return owner if owner and owner.kind != FILE_KIND else None

    def _users(self, symbol: Symbol) -> Iterator[Symbol]:
        """Lazily, and the cheapest first, since one that is alive settles it."""
        view, owner = self._view, self._owner(symbol)
        if owner and (
            self._is_data(symbol)
            or self._may_be_handed_out(symbol)
            or self._implicit.runs_with_its_owner(symbol, owner)
        ):
            yield owner
        edges = [edge for edge in view.edges_to([symbol.id]) if self._reads(edge, symbol)]
        # An import is no use in a file that goes on to use the name. Elsewhere it passes the name on.
        using = {edge.path for edge in edges if edge.role != Role.IMPORT}
        yield from view.symbols(
            e.source for e in edges if e.role != Role.IMPORT or e.path not in using
        ).values()
        overridden = [edge.target for edge in view.edges_from(symbol) if edge.role == Role.OVERRIDE]
        if overridden:
            yield from [owner] if owner else view.symbols(overridden).values()
        yield from self._counterparts(symbol, owner)
        if symbol.kind not in CALLABLE_KINDS:
            # A class is needed if a member of it is, as one with a `main` shows.
            yield from (one for one in self._symbols_in(symbol.path).values() if one.parent == symbol.id)
        if self._implicit.may_meet_an_outside_interface(symbol) or self._is_passed_on(symbol):
            yield self._view.symbols_in(symbol.path)[0]
        yield from self._mentions.users(symbol)

    def _reads(self, edge: Edge, symbol: Symbol) -> bool:
        if edge.role != Role.WRITE or symbol.kind not in _VALUES:
            return True
        return _UPDATE.search(self._mentions.lines(edge.path)[edge.line - 1]) is not None

    def _counterparts(self, symbol: Symbol, owner: Symbol | None) -> Iterator[Symbol]:
        """A setter goes with its getter, a definition with its declaration, and a member with a base's."""
        siblings = self._symbols_in(symbol.path).values()
        yield from (one for one in siblings if one.name == symbol.name and one is not symbol)
        for other in self._view.symbols_named(symbol.short_name):
            is_inherited = owner and self._implicit.is_related(owner, other.parent)
            is_declaration = other.kind == "declaration" or other.signature.startswith("extern ")
            if other.id != symbol.id and (is_inherited or is_declaration or self._replaces(symbol, other)):
                yield other

    def _replaces(self, symbol: Symbol, other: Symbol) -> bool:
        """Whether it stands in for a namesake on another platform, or under a build tag."""
        is_beside = symbol.name == other.name and dirname(symbol.path) == dirname(other.path)
        return is_beside and self._view.interface(symbol.path).alternative

    def _is_data(self, symbol: Symbol) -> bool:
        """Serialisers and templates read fields without naming them, unless those are private."""
        if symbol.kind not in _VALUES or _DECLARED_PRIVATE.search(symbol.signature):
            return False
        is_compiled = registry.load(self._view.languages[symbol.path]).compiled
        return not symbol.short_name.startswith("#" if is_compiled else ("_", "#"))

    def _is_passed_on(self, symbol: Symbol) -> bool:
        """Whether a module that exports it is taken whole, as by `export *` or a lazy `import()`."""
        if not symbol.exported or self._owner(symbol):
            return False
        file = self._view.symbols_in(symbol.path)[0]
        sites = {(edge.path, edge.line) for edge in self._view.edges_to([file.id])}
        return any(_TAKEN_WHOLE.search(self._mentions.lines(path)[line - 1]) for path, line in sites)


def _is_in_a_story(symbol: Symbol) -> bool:
    return _STORY.search(symbol.path) is not None


def _is_within(inner: Symbol, outer: Symbol) -> bool:
    return inner.path == outer.path and outer.first_line <= inner.line <= outer.end_line
