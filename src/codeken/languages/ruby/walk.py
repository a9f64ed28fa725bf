"""The state of a walk over a Ruby file: what `self` is, where `def` puts a method, and constants."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import ANY_MEMBER, CALL_MARK, STATIC, ClassDef, Role
from codeken.core.symbols import Symbol
from codeken.languages.ruby import CONSTANTS
from codeken.languages.toolkit.dynamic import DynamicWalk
from codeken.languages.toolkit.scopes import Kind, Local
from codeken.languages.toolkit.syntax import Syntax
from codeken.languages.toolkit.walk import Handlers, children

NODES: Handlers[RubyWalk] = Handlers()
CONSTANT_NODES = ("constant", "scope_resolution")
_FARTHEST_COMMENT = 6000
_DIRECTIVES = (b"#!", b"# frozen_string_literal", b"# rubocop:", b"# typed:", b"# encoding:")


def method_key(name: str) -> str:
    """The method `[]` must not be taken for the member that answers to any name."""
    return name + CALL_MARK if name == ANY_MEMBER else name


@dataclass
class Opening:
    """One `class` or `module` body."""

    key: str
    qualified: str
    """Its name from the top level, with dots."""
    definition: ClassDef
    symbol: Symbol
    instance: Expr
    itself: Expr
    """The class as a value."""


@dataclass
class Context:
    nesting: tuple[Opening, ...] = ()
    """The bodies around the code, innermost last."""
    receiver: Expr = UNKNOWN
    opening: Opening | None = None
    """The class that `def` adds to."""
    is_singleton: bool = False
    """`def` adds to the class itself, rather than to its instances."""
    visibility: str = "public"
    method: str = ""
    in_body: bool = False
    """The code stands in the body of `opening`, outside its methods."""
    is_conditional: bool = False
    is_foreign: bool = False
    """The code is in a block that may be run with another `self`."""

    def key_of(self, name: str, is_singleton: bool) -> str:
        name = method_key(name)
        return f"{self.opening.key}{STATIC if is_singleton else '.'}{name}" if self.opening else name


class RubyWalk(DynamicWalk):
    handlers = NODES

    def __init__(self, path: str, original: bytes, syntax: Syntax) -> None:
        super().__init__(path, original, syntax)
        self.context = Context()
        self.members: dict[int, Symbol] = {}
        """The symbols so far by id, since a later line can make one private."""

    @contextmanager
    def within(self, context: Context) -> Iterator[None]:
        outer, self.context = self.context, context
        yield
        self.context = outer

    def local(self, name: str) -> Local | None:
        """A block sees the variables around it. A method or a class does not."""
        scope = self.scope
        while name not in scope.names and scope.kind is Kind.BLOCK and scope.parent:
            scope = scope.parent
        return scope.names.get(name)

    def assign_local(self, name: str, value: Expr) -> None:
        if local := self.local(name):
            self.give(name, local, value)
        else:
            self.set_local(name, value)

    def visit_all(self, nodes: list[Node]) -> Expr:
        """Statements, which have the value of the last."""
        value = NOTHING
        for node in nodes:
            given = self.visit(node)
            if not node.is_extra and node.type != "empty_statement":
                value = given
        return value

    def shared_constant(self, qualified: str) -> Expr:
        scope, _, name = qualified.rpartition(".")
        return self.facts.member(self.facts.add(e.Imported(CONSTANTS + scope)), name)

    def core(self, name: str) -> Expr:
        """An instance of a built-in class, which the repository may have reopened."""
        facts = self.facts
        return facts.instance(facts.first_of([self.shared_constant(name), facts.add(e.Builtin(name))]))

    def constant_path(self, node: Node | None) -> list[str] | None:
        """`A::B` as its names, with an empty one first for `::A`. None if it starts with another value."""
        names = []
        while node is not None and node.type == "scope_resolution":
            names.append(self.text_in(node, "name"))
            node = node.child_by_field_name("scope")
        return [self.text(node), *reversed(names)] if node is None or node.type == "constant" else None

    def constant(self, node: Node, role: Role | None = Role.READ, but: str = "") -> Expr:
        """Looked up in the bodies around it, their ancestors and the top level. `but` is left out."""
        facts, nesting = self.facts, self.context.nesting
        path, scope = self.constant_path(node), node.child_by_field_name("scope")
        token = node.child_by_field_name("name") or node
        name, owner = self.text(token), self.visit(scope)
        if path is None:
            named = facts.member(owner, name)
        else:
            starts = [f"{one.qualified}." for one in reversed(nesting)] if path[0] else []
            places = [start + ".".join(path).lstrip(".") for start in (*starts, "")]
            options = [self.shared_constant(place) for place in places if place != but] or [UNKNOWN]
            fallback = options[-1]
            holder = owner if scope else nesting[-1].itself if starts else UNKNOWN
            if holder:
                # A base is looked up among the ancestors last, since these may depend on it.
                is_last = scope is not None or role == Role.INHERIT
                options.insert(len(options) - (not is_last), facts.member(holder, name))
            named = facts.first_of(options, options.index(fallback))
        if named and role is not None:
            self.refer(named, role, name, token)
        return named

    def literal_name(self, node: Node | None) -> str:
        """The text of a symbol, or of a string without interpolation."""
        if node is not None and node.type in ("simple_symbol", "hash_key_symbol"):
            return self.text(node).removeprefix(":")
        parts = children(node) if node and node.type in ("string", "delimited_symbol", "bare_symbol") else []
        return self.text(parts[0]) if len(parts) == 1 and parts[0].type == "string_content" else ""

    def define_symbol(
        self, kind: str, name: str, token: Node, whole: Node, signature: str, exported: bool
    ) -> Symbol:
        opening = self.context.opening
        parent = opening.symbol if opening else self.facts.file
        span, doc = self.span(token, whole), self._comment_above(whole)
        # `self.call` and `call` often stand side by side, and the id of one must not depend on the other.
        sort = f"singleton {kind}" if self.context.is_singleton else kind
        symbol = self.facts.symbol(sort, name, parent, span, signature, doc, exported, self.scope.symbol)
        symbol.kind = kind
        self.members[symbol.id] = symbol
        return symbol

    def _comment_above(self, node: Node) -> str:
        end = node.start_byte - node.start_point.column
        lines = []
        for line in reversed(self.source[max(end - _FARTHEST_COMMENT, 0) : end].splitlines()):
            if not (line := line.strip()).startswith(b"#"):
                break
            if not line.startswith(_DIRECTIVES):
                lines.append(line.lstrip(b"#").strip().decode(errors="replace"))
        return "\n".join(reversed(lines)).strip()
