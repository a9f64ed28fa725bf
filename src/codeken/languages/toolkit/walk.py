"""A walk over one syntax tree, in the order in which its code runs.

Visiting a node records its references and gives its value. A function's body waits until the code around
it has been walked, so it sees the names that are bound further down.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct
from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import Reference, Role
from codeken.languages.toolkit.builder import Builder, Span
from codeken.languages.toolkit.contexts import Contexts
from codeken.languages.toolkit.scopes import Flow, Kind, Local, Scope, join
from codeken.languages.toolkit.syntax import Syntax

W = TypeVar("W", bound="Walk")
Handler = Callable[[W, Node], Expr | None]
H = TypeVar("H", bound=Handler[Any])


class Handlers(dict[str, Handler[W]], Generic[W]):
    """What to do with each type of node."""

    def on(self, *node_types: str) -> Callable[[H], H]:
        def register(handler: H) -> H:
            self.update(dict.fromkeys(node_types, handler))
            return handler

        return register


class Outcomes(Struct, gc=False):
    """A condition's value, and what becomes known when it is true and when it is false."""

    value: Expr
    if_true: Flow
    if_false: Flow

    def negated(self) -> Outcomes:
        return Outcomes(UNKNOWN, self.if_false, self.if_true)


def children(node: Node | None) -> list[Node]:
    """The named children, without comments and errors."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def first_child(node: Node | None) -> Node | None:
    child = node.named_child(0) if node and node.named_child_count else None
    return next(iter(children(node)), None) if child and child.is_extra else child


def has_token(node: Node, token: str) -> bool:
    return any(child.type == token for child in node.children)


class Walk:
    handlers: ClassVar[Handlers[Any]]

    def __init__(self, path: str, original: bytes, syntax: Syntax) -> None:
        self.facts = Builder(path, original, syntax.error_line)
        self._handlers = dict(self.handlers)
        self.source = syntax.source
        self.module = self.scope = Scope(None, Kind.MODULE, "", self.facts.file)
        self.flow: Flow = {}
        self.reachable = True
        self.tolerant = False
        """The code being walked expects to fail."""
        self.jumps: list[Flow] = []
        """What was known at each `break` and `continue` of the innermost loop."""
        self.untyped: set[Expr] = {UNKNOWN}
        """Values whose members nobody can know, so that reading one is not worth recording."""
        self.contexts = Contexts(self.facts)
        self.tracks_paths = False
        """Whether `flow` may hold a path."""
        self.is_embedded = False
        self._first_line = 1
        self._waiting: deque[tuple[Callable[[], None], Scope, Flow, bool]] = deque()

    def visit(self, node: Node | None) -> Expr:
        if node is None:
            return UNKNOWN
        handler = self._handlers.get(node.type)
        if handler is None:
            self.visit_children(node)
            return UNKNOWN
        return handler(self, node) or UNKNOWN

    def visit_children(self, node: Node) -> None:
        handlers = self._handlers
        for child in node.named_children:
            handler = handlers.get(child.type)
            if handler is None:
                self.visit_children(child)
            else:
                handler(self, child)

    def visit_field(self, node: Node, field: str) -> Expr:
        return self.visit(node.child_by_field_name(field))

    def text(self, node: Node | None) -> str:
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace") if node else ""

    def text_between(self, start: int, end: int) -> str:
        return self.source[start:end].decode(errors="replace").strip()

    def line(self, node: Node) -> int:
        return node.start_point.row + self._first_line

    def span(self, name: Node, whole: Node, first: Node | None = None) -> Span:
        """`first` is a node before `whole` that belongs to it, such as a decorator."""
        first = first or whole
        (row, column), line = whole.end_point, self.line(name)
        end_line = max(row + self._first_line - (column == 0), line)
        return Span(first.start_byte, whole.end_byte, self.line(first), end_line, line)

    @contextmanager
    def embedded(self, source: bytes, line: int) -> Iterator[None]:
        """Walk code that a string or a comment holds, parsed by itself. It defines no symbols."""
        outer = self.source, self._first_line, self.is_embedded
        self.source, self._first_line, self.is_embedded = source, line, True
        yield
        self.source, self._first_line, self.is_embedded = outer

    def refer(self, expr: Expr, role: Role, name: str, node: Node) -> None:
        line = node.start_point.row + self._first_line
        self.facts.references.append(Reference(expr, role, name, line, self.scope.symbol.id, self.tolerant))

    def forgive_lines(self, marker: re.Pattern[bytes], below: int = 0) -> None:
        """A comment can say that its line, or one `below` it, is known to upset a type checker."""
        lines, line, counted = set(), 1, 0
        for found in marker.finditer(self.source):
            line, counted = line + self.source.count(b"\n", counted, found.start()), found.start()
            lines.add(line + below)
        for reference in self.facts.references if lines else ():
            reference.tolerant |= reference.line in lines

    def value_of(self, local: Local) -> Expr:
        value = self.flow.get(local)
        if value is not None:
            return value
        if local.declared or not local.values:
            return local.declared
        return local.values[0] if len(local.values) == 1 else self.facts.either(local.values)

    def without_tests(self, value: Expr) -> Expr:
        """What a value was before any test narrowed it."""
        node = self.facts.nodes[value]
        while type(node) is e.Narrowed or type(node) is e.Guarded:
            value = node.value
            node = self.facts.nodes[value]
        return value

    def give(self, name: str, local: Local, value: Expr) -> None:
        """Assign to a local."""
        local.values.append(value)
        if local.declared:
            value = self.facts.add(e.Assigned(local.declared, value)) if value > e.NOTHING else local.declared
        self.flow[local] = value
        if self.tracks_paths:
            self._forget_paths_from(name)

    def know_path(self, path: str, value: Expr) -> None:
        if self.tracks_paths:
            self._forget_paths_from(path)
        self.tracks_paths = True
        self.flow[path] = value

    def _forget_paths_from(self, start: str) -> None:
        start += "."
        for place in [place for place in self.flow if type(place) is str and place.startswith(start)]:
            del self.flow[place]

    def argument(self, function_key: str, name: str) -> Expr:
        """The value of a parameter that has no type."""
        expr = self.facts.add(e.Argument(f"{function_key}({name}"))
        self.untyped.add(expr)
        return expr

    def branch(self, start: Flow, walk_it: Callable[[], object]) -> Flow | None:
        """Walk one way through the code. Gives what is known at its end, or None if it never gets there."""
        self.flow, self.reachable = start, True
        walk_it()
        return self.flow if self.reachable else None

    def meet(self, ends: Iterable[Flow | None]) -> None:
        """Go on from where several ways end."""
        flows = [end for end in ends if end is not None]
        self.reachable = bool(flows)
        if flows:
            self.flow = join(self.facts, flows)

    def choose(self, outcomes: Outcomes, then: Callable[[], object], otherwise: Callable[[], object]) -> None:
        before, reachable = self.flow, self.reachable
        ends = (
            self.branch(before | outcomes.if_true, then),
            self.branch(before | outcomes.if_false, otherwise),
        )
        self.meet(ends)
        self.reachable &= reachable

    def loop(self, outcomes: Outcomes, body: Callable[[], object]) -> None:
        before, outer_jumps, self.jumps = self.flow, self.jumps, []
        end = self.branch(before | outcomes.if_true, body)
        self.meet([before | outcomes.if_false, end, *self.jumps])
        self.jumps = outer_jumps

    def jump(self) -> None:
        self.jumps.append(dict(self.flow))
        self.reachable = False

    def assuming(self, known: Flow, walk_it: Callable[[], Any]) -> Any:
        """Walk part of an expression that runs only where a test came out one way."""
        if not known:
            return walk_it()
        before = self.flow
        self.flow = before | known
        result = walk_it()
        self.flow = {place: value for place, value in self.flow.items() if known.get(place) != value}
        self.flow.update(
            {place: before[place] for place in known if place in before and place not in self.flow}
        )
        return result

    def both(self, left: Outcomes, right: Callable[[], Outcomes]) -> Outcomes:
        """The outcomes of `left and right`."""
        second: Outcomes = self.assuming(left.if_true, right)
        if_false = join(self.facts, [left.if_false, second.if_false])
        return Outcomes(second.value, left.if_true | second.if_true, if_false)

    def one_of(self, left: Outcomes, right: Callable[[], Outcomes]) -> Outcomes:
        """The outcomes of `left or right`."""
        second: Outcomes = self.assuming(left.if_false, right)
        if_true = join(self.facts, [left.if_true, second.if_true])
        return Outcomes(
            self.facts.either((left.value, second.value)), if_true, left.if_false | second.if_false
        )

    def type_test(self, place: Local | str | None, value: Expr, tested: Expr) -> Outcomes:
        if place is None or not tested:
            return Outcomes(UNKNOWN, {}, {})
        self.tracks_paths |= type(place) is str
        narrowed = [self.facts.add(e.Narrowed(value, tested, holds)) for holds in (True, False)]
        return Outcomes(UNKNOWN, {place: narrowed[0]}, {place: narrowed[1]})

    def guard_test(self, place: Local | str | None, call: Expr) -> Outcomes:
        """The outcomes of a call that may be a type guard for its first argument."""
        node = self.facts.nodes[call]
        if place is None or type(node) is not e.Call or not node.arguments:
            return Outcomes(call, {}, {})
        self.tracks_paths |= type(place) is str
        guarded = [self.facts.add(e.Guarded(node.arguments[0], call, 0, holds)) for holds in (True, False)]
        return Outcomes(call, {place: guarded[0]}, {place: guarded[1]})

    def later(self, scope: Scope, walk_body: Callable[[], None]) -> None:
        """Walk a function's body once the code around it is done."""
        inherits = self.scope.is_local
        if self.is_embedded:
            walk_body = partial(self._walk_embedded, self.source, self._first_line, walk_body)
        self._waiting.append((walk_body, scope, dict(self.flow) if inherits else {}, self.tolerant))

    def _walk_embedded(self, source: bytes, line: int, walk_body: Callable[[], None]) -> None:
        with self.embedded(source, line):
            walk_body()

    def walk_waiting_bodies(self) -> None:
        while self._waiting:
            walk_body, self.scope, outer, self.tolerant = self._waiting.popleft()
            # What a test showed of a local still holds in a closure, unless the local is reassigned.
            self.flow = {
                place: v for place, v in outer.items() if type(place) is Local and len(place.values) < 2
            }
            self.reachable, self.tracks_paths, self.jumps = True, False, []
            walk_body()
