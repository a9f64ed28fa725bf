"""Functions, methods and lambdas, with what well-known decorators make of them."""

from __future__ import annotations

import re
from inspect import cleandoc
from typing import NamedTuple

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import ANY_MEMBER, Binding, FunctionDef, Passing, Signature, VariableDef
from codeken.core.symbols import Symbol
from codeken.languages.python.annotations import declare_type_parameters, guarded_type, type_of
from codeken.languages.python.assignments import refer_to_overridden
from codeken.languages.python.calls import decorate_with
from codeken.languages.python.fixtures import define_fixture, given_otherwise, request_fixture
from codeken.languages.python.names import string_of, without_comments
from codeken.languages.python.parameters import Written, bind_parameter, read_parameters
from codeken.languages.python.walk import NODES, PythonWalk
from codeken.languages.toolkit.builder import one_line
from codeken.languages.toolkit.scopes import Kind, Scope
from codeken.languages.toolkit.walk import first_child

_ACCESSORS = frozenset({"setter", "deleter", "getter"})
_MANAGERS = frozenset({"contextmanager", "asynccontextmanager"})
# These leave a function's parameters as they are.
TRANSPARENT = frozenset(
    {"staticmethod", "classmethod", "abstractmethod", "overload", "override", "final", "deprecated"}
    | {"cache", "lru_cache", "no_type_check", "total_ordering", "runtime_checkable", "unique", "dataclass"}
    | _MANAGERS
)
_CLASS_METHODS = ("__init_subclass__", "__class_getitem__")
_UNCONDITIONAL_MARK = re.compile(r"(?:pytest\.)?mark\.(?:skip|xfail(?:$|\(\s*(?:\)|(?!condition)\w+=(?!=))))")


class Decorated(NamedTuple):
    whole: Node
    """The definition with its decorators."""
    decorators: list[Node]


def docstring(walk: PythonWalk, body: Node | None) -> str:
    first = first_child(body)
    if first is None or first.type != "expression_statement":
        return ""
    text = string_of(walk, first.named_child(0)) or ""
    return cleandoc(text) if "\n" in text else text.strip()


def new_symbol(walk: PythonWalk, kind: str, node: Node, whole: Node) -> Symbol:
    """The symbol of a `def` or a `class`."""
    name_node, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
    name, parent = walk.text(name_node), walk.scope.symbol
    header = walk.text_between(node.start_byte, body.start_byte if body else node.end_byte)
    signature = without_comments(header).removesuffix(":")
    span, exported = walk.span(name_node, whole), walk.is_exported(name, parent)
    return walk.facts.symbol(kind, name, parent, span, signature, docstring(walk, body), exported)


def apply_decorators(walk: PythonWalk, decorators: list[Node]) -> tuple[Expr, ...]:
    """Record their references, and give those that may replace what they decorate, innermost first."""
    replacing = []
    for decorator in reversed(decorators):
        name = walk.last_name(decorator)
        if name in _ACCESSORS:
            continue
        value = decorate_with(walk, decorator) if decorator.type != "call" else walk.visit(decorator)
        if name not in TRANSPARENT and not _is_property(name):
            replacing.append(value)
    return tuple(replacing)


def inner_scope(outer: Scope, header: Scope, kind: Kind) -> Scope:
    """The scope of a body. It sees the header's type parameters, but no name of an enclosing class."""
    visible = outer
    while visible.kind is Kind.CLASS and visible.parent:
        visible = visible.parent
    if header.names:
        visible = Scope(visible, Kind.BLOCK, header.key, header.symbol)
        visible.names = header.names
    scope = Scope(visible, kind, header.key, header.symbol)
    scope.owner, scope.receiver = outer.owner, outer.receiver
    return scope


def _is_property(decorator: str) -> bool:
    return decorator.lower().endswith("property") or decorator == "reify"


@NODES.on("function_definition")
def _function(walk: PythonWalk, node: Node) -> None:
    Function(walk, node, Decorated(node, [])).define()


class Function:
    """One `def`. Its header is read at once, and its body after the code around it."""

    def __init__(self, walk: PythonWalk, node: Node, decorated: Decorated) -> None:
        self._walk, self._node, self._decorators = walk, node, decorated.decorators
        self._outer = walk.scope
        self._class = walk.enclosing_class()
        self._name = walk.text(node.child_by_field_name("name"))
        self._traits = {walk.last_name(decorator): decorator for decorator in self._decorators}
        self._is_async = walk.source.startswith(b"async", node.start_byte)
        self._is_accessor = not _ACCESSORS.isdisjoint(self._traits)
        self._binding = self._find_binding()
        is_property = self._binding == Binding.GETTER or (self._class and self._is_accessor)
        kind = "property" if is_property else "method" if self._class else "function"
        self._symbol = new_symbol(walk, kind, node, decorated.whole)
        self._fixture_name = ""
        self._fixture: VariableDef | None = None

    def _find_binding(self) -> Binding:
        if self._class is None or "staticmethod" in self._traits or self._name == "__new__":
            return Binding.NONE
        if any(map(_is_property, self._traits)):
            return Binding.GETTER
        return (
            Binding.CLASS
            if "classmethod" in self._traits or self._name in _CLASS_METHODS
            else Binding.INSTANCE
        )

    def define(self) -> None:
        walk, node = self._walk, self._node
        earlier = walk.current_definition(self._name)
        overloaded = earlier if type(earlier) is FunctionDef and not earlier.symbol else None
        is_own_binding = overloaded is None and not (self._is_accessor and earlier)
        key = (
            walk.new_key(self._name)
            if is_own_binding
            else walk.facts.new_key(self._outer.key_for(f"<{self._name}"))
        )

        walk.scope = header = Scope(self._outer, Kind.BLOCK, key, self._symbol)
        decorators = apply_decorators(walk, self._decorators)
        type_parameters = declare_type_parameters(walk, node.child_by_field_name("type_parameters"))
        written = read_parameters(walk, node.child_by_field_name("parameters"), key)
        signature = Signature(self._symbol.id, tuple([one.parameter for one in written]))
        signature.type_parameters = type_parameters
        declared = self._read_return_type(signature)
        walk.scope = self._outer

        is_overload = "overload" in self._traits
        if overloaded is not None and is_overload:
            overloaded.signatures += (signature,)
        elif overloaded is not None:
            overloaded.symbol, overloaded.decorators = self._symbol.id, decorators
            overloaded.implementation = signature
        elif is_own_binding:
            symbol = 0 if is_overload else self._symbol.id
            walk.define(self._name, key, FunctionDef(symbol, (signature,), self._binding, decorators))
        self._note_special_roles(declared)
        scope = inner_scope(self._outer, header, Kind.FUNCTION)
        walk.later(scope, lambda: self._walk_body(written, signature, declared))

    def _read_return_type(self, signature: Signature) -> Expr | None:
        walk = self._walk
        annotation = self._node.child_by_field_name("return_type")
        if annotation is None:
            return None
        signature.declared = one_line(walk.text(annotation))
        if guard := guarded_type(walk, annotation):
            signature.guards, signature.guard = 0, type_of(walk, guard)
            return UNKNOWN
        return type_of(walk, annotation)

    def _note_special_roles(self, declared: Expr | None) -> None:
        walk, name = self._walk, self._name
        if "fixture" in self._traits:
            self._fixture_name, self._fixture = define_fixture(walk, self._symbol, self._traits["fixture"])
        if name in ("__getattr__", "__getattribute__"):
            if self._class:
                catch_all = VariableDef(0, declared or UNKNOWN, declared=True)
                walk.facts.definitions[self._outer.key_for(ANY_MEMBER)] = catch_all
            walk.facts.interface.open |= self._outer is walk.module
        if self._class is None or self._is_accessor or "overload" in self._traits:
            return
        if any(trait.startswith("abstract") for trait in self._traits):
            self._class.required.append(name)
        if self._class.inherits:
            refer_to_overridden(
                walk, name, self._node.child_by_field_name("name") or self._node, self._symbol
            )

    def _walk_body(self, written: list[Written], signature: Signature, declared: Expr | None) -> None:
        walk = self._walk
        for one, value in zip(written, self._parameter_values(written), strict=True):
            bind_parameter(walk, one, value)
        results = walk.scope.results
        results.expected = declared or UNKNOWN
        walk.tolerant |= self._is_known_to_fail()
        walk.visit_field(self._node, "body")

        facts = walk.facts
        if declared is not None:
            result = declared
        elif results.yields:
            result = facts.builtin(
                "AsyncGenerator" if self._is_async else "Generator", facts.either(results.yields)
            )
        else:
            # A body that returns nothing is often a placeholder for those of subclasses.
            result = facts.either(results.returns) if results.returns else UNKNOWN
        yielded = walk.iterate(result, self._is_async) if results.yields else UNKNOWN
        if self._fixture is not None:
            self._fixture.value = yielded if results.yields else result
        if not _MANAGERS.isdisjoint(self._traits):
            result = facts.builtin("ContextManager", walk.iterate(result, self._is_async))
        elif self._is_async and not results.yields and "AsyncIter" not in signature.declared:
            result = facts.builtin("Awaitable", result)
        signature.returns = result

    def _is_known_to_fail(self) -> bool:
        """A test that is marked, under no condition, to fail or to be skipped."""
        marks = [self._traits[name] for name in ("xfail", "skip") if name in self._traits]
        return any(_UNCONDITIONAL_MARK.match(self._walk.text(mark)) for mark in marks)

    def _parameter_values(self, written: list[Written]) -> list[Expr]:
        walk = self._walk
        values = [one.parameter.value for one in written]
        has_receiver = self._class is not None and "staticmethod" not in self._traits
        has_receiver = has_receiver and bool(written) and written[0].parameter.passing <= Passing.EITHER
        if has_receiver:
            receiver = walk.facts.add(e.SelfOf(self._outer.key))
            if self._binding == Binding.CLASS or self._name == "__new__" or "classproperty" in self._traits:
                receiver = walk.facts.add(e.ClassOf(receiver))
            walk.scope.receiver = values[0] = receiver
        is_test = self._name.startswith("test") and not self._outer.is_local
        if len(written) > has_receiver and (self._fixture is not None or is_test):
            self._request_fixtures(written[has_receiver:], values)
        return values

    def _request_fixtures(self, written: list[Written], values: list[Expr]) -> None:
        walk = self._walk
        taken = given_otherwise(walk, self._decorators)
        for position, one in enumerate(written, start=len(values) - len(written)):
            parameter, name = one.parameter, one.name
            if (
                not parameter.optional
                and parameter.passing <= Passing.KEYWORD
                and parameter.name not in taken
            ):
                fixture = request_fixture(walk, name, self._outer, self._fixture_name)
                values[position] = parameter.value if parameter.declared else fixture


@NODES.on("lambda")
def _lambda(walk: PythonWalk, node: Node) -> Expr:
    facts, outer = walk.facts, walk.scope
    key = facts.new_key(f"{outer.key}<lambda")
    written = read_parameters(walk, node.child_by_field_name("parameters"), key)
    signature = Signature(0, tuple([one.parameter for one in written]))
    function = facts.define(key, FunctionDef(0, (signature,)))
    walk.contexts.wants(function)

    def walk_body() -> None:
        expected = walk.contexts.of(function)
        for position, one in enumerate(written):
            passed = facts.add(e.ParameterOf(expected, position)) if expected else one.parameter.value
            bind_parameter(walk, one, passed)
        signature.returns = walk.visit_field(node, "body")

    walk.later(inner_scope(outer, Scope(outer, Kind.BLOCK, key, outer.symbol), Kind.FUNCTION), walk_body)
    return function
