"""A walk for statically typed languages: a local keeps one type, and classes and namespaces are scopes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import (
    Binding,
    FileFacts,
    FunctionDef,
    Parameter,
    Passing,
    Role,
    Signature,
    TypeParameterDef,
)
from codeken.core.symbols import Symbol
from codeken.languages.toolkit.builder import one_line
from codeken.languages.toolkit.comments import doc_before
from codeken.languages.toolkit.scopes import Kind, Local, Scope
from codeken.languages.toolkit.walk import Handlers, Walk

ITEM = "__item__"
"""The prelude's member for what a loop over a value gives."""
_SHORT_SIGNATURE = 120
_LONGEST_HEAD = 2000
_MOST_BRANCHES = 4


class TypedWalk(Walk):
    types: ClassVar[Handlers[Any]]
    imports_methods = False
    """A bare call may be of a method of some other class."""

    def type_of(self, node: Node | None) -> Expr:
        """A value of the type that a node names."""
        if node is None:
            return UNKNOWN
        handler = self.types.get(node.type)
        if handler is not None:
            return handler(self, node) or UNKNOWN
        for child in node.named_children:
            self.type_of(child)
        return UNKNOWN

    def type_in(self, node: Node, field: str = "type") -> Expr:
        return self.type_of(node.child_by_field_name(field))

    def text_in(self, node: Node, field: str) -> str:
        return self.text(node.child_by_field_name(field))

    def finish(self) -> FileFacts:
        self.walk_waiting_bodies()
        return self.facts.finish()

    @contextmanager
    def inside(self, kind: Kind = Kind.BLOCK, key: str = "", symbol: Symbol | None = None) -> Iterator[Scope]:
        outer = self.scope
        self.scope = Scope(outer, kind, key or outer.key, symbol or outer.symbol)
        yield self.scope
        self.scope = outer

    def visit_block(self, node: Node) -> None:
        outer = self.scope
        self.scope = Scope(outer, Kind.BLOCK, outer.key, outer.symbol)
        self.visit_children(node)
        self.scope = outer

    def bind(self, name: str, value: Expr, is_definition: bool = False) -> None:
        self.scope.names[name] = Local(value, is_definition)

    def lookup(
        self, name: str, mark: str = "", as_type: bool = False, is_called: bool = False
    ) -> tuple[Expr, bool]:
        """A name's value, and whether it may name a definition. `mark` follows the name of a member."""
        owners: list[Expr] = []
        scope: Scope | None = self.scope
        local = None
        while scope is not None:
            local = scope.names.get(name + mark)
            if local is not None and (local.is_definition or not as_type):
                break
            owners += scope.searched
            scope, local = scope.parent, None
        if local is not None and scope is not None and (scope.is_local or not owners):
            return local.declared, local.is_definition
        options = [self.facts.add(e.Member(owner, name + mark)) for owner in owners]
        options.append(self.facts.add(e.Global(name + mark)) if local is None else local.declared)
        # A method that no scope has is best told of as missing from the class.
        return self.facts.first_of(
            options, 0 if (mark or is_called) and not self.imports_methods else -1
        ), True

    def read_name(self, token: Node, role: Role = Role.READ, as_type: bool = False) -> Expr:
        name = self.text(token)
        value, is_definition = self.lookup(name, as_type=as_type)
        if is_definition and not self._is_type_parameter(value):
            self.refer(value, role, name, token)
        return value

    def key_of(self, value: Expr) -> str:
        """The key of a definition of this file; empty for any other value."""
        node = self.facts.nodes[value]
        return node.key if type(node) is e.Defined else ""

    def _is_type_parameter(self, value: Expr) -> bool:
        return type(self.facts.definitions.get(self.key_of(value))) is TypeParameterDef

    def read_member(self, owner: Expr, token: Node | None, role: Role = Role.READ, mark: str = "") -> Expr:
        if not owner or token is None:
            return UNKNOWN
        name = self.text(token)
        member = self.facts.add(e.Member(owner, name + mark))
        self.refer(member, role, name, token)
        return member

    def mark_as(self, role: Role, target: Node | None) -> Expr:
        """Visit an expression, and give the reference to its last name another role."""
        count = len(self.facts.references)
        value = self.visit(target)
        last = self.facts.references[-1] if len(self.facts.references) > count else None
        if last is not None and last.expr == value and last.role == Role.READ:
            last.role = role
        return value

    def base_type(self, node: Node | None) -> Expr:
        """A type that the current class inherits from."""
        count = len(self.facts.references)
        base = self.type_of(node)
        instance = self.facts.nodes[base]
        for reference in self.facts.references[count:] if type(instance) is e.InstanceOf else ():
            if type(instance) is e.InstanceOf and reference.expr == instance.type:
                reference.role = Role.INHERIT
                break
        return base

    def record_call(self, call: e.Call, token: Node | None) -> Expr:
        """`token` is the callee's name, where that may be a definition."""
        expr = self.facts.add(call)
        if token is not None:
            self.refer(expr, Role.CALL, self.text(token), token)
        callee = self.facts.nodes[call.callee]
        if not call.callee or (type(callee) is e.Member and not callee.owner):
            return UNKNOWN
        self.contexts.pass_arguments(expr, call.arguments)
        return expr

    def visit_expecting(self, node: Node | None, expected: Expr) -> Expr:
        value = self.visit(node)
        self.contexts.expect(value, expected)
        return value

    def hand_back(self, node: Node | None) -> None:
        results = self.scope.results
        results.returns.append(self.visit_expecting(node, results.expected) if node else e.NOTHING)

    def new_symbol(
        self,
        kind: str,
        token: Node,
        whole: Node,
        signature: str,
        exported: bool,
        name: str = "",
    ) -> Symbol:
        if self.is_embedded:
            return self.scope.symbol
        if kind in ("field", "constant", "variable", "type"):
            signature = one_line(signature, _SHORT_SIGNATURE)
        parent, doc = self.scope.symbol, doc_before(self.source, whole.start_byte)
        exported = exported and (parent is self.facts.file or parent.exported)
        return self.facts.symbol(
            kind, name or self.text(token), parent, self.span(token, whole), signature, doc, exported
        )

    def head(self, first: Node, body: Node | None, whole: Node | None = None) -> str:
        """A definition's text from its first word up to its body."""
        end = body.start_byte if body else (whole or first).end_byte
        return self.text_between(first.start_byte, min(end, first.start_byte + _LONGEST_HEAD)).rstrip(";, ")

    def unnamed_key(self, what: str) -> str:
        return self.facts.new_key(f"{self.scope.key}<{what}")

    def declare_type_parameters(
        self, names: Iterable[str]
    ) -> tuple[list[TypeParameterDef], tuple[Expr, ...]]:
        """Bind them all before any bound is read, since each may mention any other."""
        definitions, values = [], []
        for name in names:
            definitions.append(TypeParameterDef(0))
            named = self.facts.define(self.unnamed_key(name), definitions[-1])
            self.bind(name, named, is_definition=True)
            values.append(self.facts.instance(named))
        return definitions, tuple(values)

    def any_of(self, values: Sequence[Expr]) -> Expr:
        """The value of branches that must all have one type: the first of which anything is known."""
        known = [value for value in dict.fromkeys(values) if value > e.NOTHING][:_MOST_BRANCHES]
        chosen = known.pop() if known else UNKNOWN if UNKNOWN in values else e.NOTHING
        for value in reversed(known):
            chosen = self.facts.add(e.FirstKnown(value, chosen))
        return chosen

    def all_of(self, parts: Sequence[Expr]) -> Expr:
        return self.facts.add(e.AllOf(tuple(parts))) if len(parts) > 1 else parts[0] if parts else UNKNOWN

    def add_overload(self, key: str, signature: Signature, binding: Binding = Binding.NONE) -> FunctionDef:
        function = self.facts.definitions.get(key)
        if type(function) is FunctionDef:
            function.symbol, function.signatures = 0, (*function.signatures, signature)
        else:
            function = self.facts.definitions[key] = FunctionDef(signature.symbol, (signature,), binding)
        return function

    def refer_to_overridden(self, class_key: str, member: str, token: Node, symbol: Symbol) -> None:
        self.refer(
            self.facts.member(self.facts.add(e.SelfOf(class_key)), member),
            Role.OVERRIDE,
            self.text(token),
            token,
        )
        self.facts.references[-1].source = symbol.id

    def function_type(self, takes: Sequence[Expr], gives: Expr) -> Expr:
        parameters = tuple(
            [Parameter(str(n), Passing.POSITION, True, value) for n, value in enumerate(takes)]
        )
        return self.facts.define(
            self.unnamed_key("function"), FunctionDef(0, (Signature(0, parameters, gives),))
        )

    def closure(
        self,
        declared: Sequence[Expr],
        bind: Callable[[int, Expr], None],
        walk_body: Callable[[], Expr | None],
    ) -> Expr:
        """An unnamed function. A parameter without a declared type gets the one that its context passes."""
        facts = self.facts
        function = self.function_type(declared, UNKNOWN)
        named = facts.nodes[function]
        assert type(named) is e.Defined
        definition = facts.definitions[named.key]
        assert type(definition) is FunctionDef
        self.contexts.wants(function)
        scope = Scope(self.scope, Kind.FUNCTION, named.key, self.scope.symbol)

        def walk_later() -> None:
            expected = self.contexts.of(function)
            for position, value in enumerate(declared):
                bind(position, value or (expected and facts.add(e.ParameterOf(expected, position))))
            last = walk_body()
            definition.signatures[0].returns = facts.either(
                [*scope.results.returns, *([last] if last else [])]
            )

        self.later(scope, walk_later)
        return function
