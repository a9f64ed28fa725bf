"""Classes, interfaces, enums and records, with their members."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import (
    CALL_MARK,
    ClassDef,
    Form,
    FunctionDef,
    Parameter,
    Passing,
    Signature,
    VariableDef,
)
from codeken.core.symbols import Symbol
from codeken.languages.java import CONSTRUCTOR, SCOPE
from codeken.languages.java.walk import NODES, PRIMITIVE, JavaWalk
from codeken.languages.toolkit.scopes import Kind
from codeken.languages.toolkit.walk import children, first_child

_KINDS = {
    "class_declaration": "class",
    "record_declaration": "class",
    "enum_declaration": "enum",
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
}
_CONSTRUCTORS = ("constructor_declaration", "compact_constructor_declaration")
_METHODS = ("method_declaration", "annotation_type_element_declaration", *_CONSTRUCTORS)
_OF_EVERY_OBJECT = frozenset({"equals", "hashCode", "toString"})
# Lombok writes members for a class with one of these.
_WRITES_MEMBERS = ("@Data", "@Value", "@Getter", "@Setter", "Builder", "ArgsConstructor", "@With")


def _modifiers(node: Node) -> Node | None:
    first = node.child(0)
    return first if first is not None and first.type == "modifiers" else None


def _words(node: Node) -> set[str]:
    modifiers = _modifiers(node)
    return {word.type for word in modifiers.children} if modifiers else set()


def _head(walk: JavaWalk, node: Node, body: Node | None) -> str:
    modifiers = _modifiers(node)
    if modifiers is None:
        return walk.head(node, body)
    words = [word.type for word in modifiers.children if not word.is_named]
    return " ".join([*words, walk.head(node.children[1], body, node)])


def _type_parameters(walk: JavaWalk, node: Node) -> tuple[Expr, ...]:
    written = children(node.child_by_field_name("type_parameters"))
    names = [
        walk.text(next(p for p in [*children(one), one] if "annotation" not in p.type)) for one in written
    ]
    definitions, values = walk.declare_type_parameters(names)
    for definition, parameter in zip(definitions, written, strict=True):
        if (bound := parameter.children[-1]).type == "type_bound":
            definition.bound = walk.all_of([walk.type_of(part) for part in children(bound)])
    return values


@NODES.on(*_KINDS)
def _type_declaration(walk: JavaWalk, node: Node, in_interface: bool = False) -> None:
    token, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if token is None:
        return
    name, kind, words, outer = walk.text(token), _KINDS[node.type], _words(node), walk.scope
    exported = bool(words & {"public", "protected"}) or in_interface
    symbol = walk.new_symbol(kind, token, node, _head(walk, node, body), exported)
    key = walk.facts.new_key(outer.key_for(name))
    form = Form.INTERFACE if kind == "interface" else Form.PRIMITIVE if name[0] == PRIMITIVE else Form.CLASS
    definition = ClassDef(symbol.id, form, abstract="abstract" in words or kind == "enum")
    definition.altered = any(mark in walk.text(_modifiers(node)) for mark in _WRITES_MEMBERS)
    named = walk.facts.define(key, definition)
    if outer.kind is not Kind.CLASS:
        walk.bind(name, named, is_definition=True)
    if outer is walk.module:
        walk.facts.share(f"{SCOPE}{walk.package}.{name}", key)

    with walk.inside(Kind.BLOCK, key, symbol):
        walk.visit(_modifiers(node))
        definition.type_parameters = _type_parameters(walk, node)
        for clause in node.named_children:
            if clause.type in ("superclass", "super_interfaces", "extends_interfaces"):
                listed = first_child(clause)
                bases = children(listed) if listed is not None and listed.type == "type_list" else [listed]
                definition.bases += tuple([walk.base_type(base) for base in bases])
        if kind == "enum":
            definition.bases += (walk.facts.builtin("Enum", walk.facts.instance(named)),)
        Members(walk, key, definition, symbol).define(body, node.child_by_field_name("parameters"))


def define_anonymous_class(walk: JavaWalk, base: Expr, body: Node) -> None:
    key, definition = walk.unnamed_key("class"), ClassDef(0, Form.CLASS, (base,))
    walk.facts.define(key, definition)
    Members(walk, key, definition, walk.scope.symbol).define(body)


class Members:
    def __init__(self, walk: JavaWalk, key: str, definition: ClassDef, symbol: Symbol) -> None:
        self._walk, self._key, self._definition, self._symbol = walk, key, definition, symbol
        self._is_interface = definition.form == Form.INTERFACE
        self._abstract: list[tuple[str, Signature]] = []
        self._concrete: set[str] = set()

    def define(self, body: Node | None, components: Node | None = None) -> None:
        walk = self._walk
        with walk.inside(Kind.CLASS, self._key, self._symbol) as scope:
            scope.owner, scope.receiver = self._key, walk.facts.add(e.SelfOf(self._key))
            scope.searched = (scope.receiver,)
            taken = [self._component(component) for component in children(components)]
            self._define_all(body, tuple(taken))
        constructor = walk.facts.definitions.get(f"{self._key}.{CONSTRUCTOR}")
        written = constructor.signatures if type(constructor) is FunctionDef else ()
        is_implied = not written or (components and all(len(one.parameters) != len(taken) for one in written))
        if is_implied and not self._is_interface:
            walk.add_overload(f"{self._key}.{CONSTRUCTOR}", Signature(0, tuple(taken)))
        self._definition.required = tuple(
            {name: None for name, _ in self._abstract if name not in self._concrete}
        )
        if self._is_interface and len(self._abstract) == 1:  # A lambda can stand for it.
            walk.add_overload(f"{self._key}.{CALL_MARK}", self._abstract[0][1])

    def _define_all(self, body: Node | None, components: tuple[Parameter, ...]) -> None:
        for member in body.named_children if body else ():
            if member.type in _METHODS:
                self._method(member, components)
            elif member.type in ("field_declaration", "constant_declaration"):
                self._fields(member)
            elif member.type == "enum_constant":
                self._constant(member)
            elif member.type in ("enum_body_declarations", "ERROR"):
                self._define_all(member, components)
            elif member.type in _KINDS:
                _type_declaration(self._walk, member, self._is_interface)
            else:
                self._walk.visit(member)

    def _is_exported(self, words: set[str]) -> bool:
        return "private" not in words if self._is_interface else bool(words & {"public", "protected"})

    def _component(self, node: Node) -> Parameter:
        walk = self._walk
        parameter, token, value = _parameter(walk, node)
        symbol = walk.new_symbol("field", token, node, walk.text(node), exported=True)
        walk.facts.definitions[f"{self._key}.{parameter.name}"] = VariableDef(symbol.id, value, declared=True)
        walk.add_overload(f"{self._key}.{parameter.name}{CALL_MARK}", Signature(symbol.id, (), value))
        return parameter

    def _fields(self, node: Node) -> None:
        walk, words = self._walk, _words(node)
        kind = "constant" if self._is_interface or {"static", "final"} <= words else "field"
        for declarator in node.children_by_field_name("declarator"):
            token = declarator.child_by_field_name("name") or declarator
            symbol = walk.new_symbol(kind, token, node, _head(walk, node, None), self._is_exported(words))
            with walk.inside(Kind.BLOCK, symbol=symbol):
                walk.visit(_modifiers(node))
                value = walk.with_dimensions(walk.type_in(node), declarator)
                walk.visit_expecting(declarator.child_by_field_name("value"), value)
            walk.facts.definitions[f"{self._key}.{walk.text(token)}"] = VariableDef(
                symbol.id, value, declared=True
            )

    def _constant(self, node: Node) -> None:
        walk, token = self._walk, node.child_by_field_name("name") or node
        body = node.child_by_field_name("body")
        symbol = walk.new_symbol("constant", token, node, walk.head(token, body, node), exported=True)
        instance = walk.facts.instance(walk.facts.defined(self._key))
        walk.facts.definitions[f"{self._key}.{walk.text(token)}"] = VariableDef(
            symbol.id, instance, declared=True
        )
        with walk.inside(Kind.BLOCK, symbol=symbol):
            walk.visit_field(node, "arguments")
            if body is not None:
                define_anonymous_class(walk, instance, body)

    def _method(self, node: Node, components: tuple[Parameter, ...]) -> None:
        walk, token, body = self._walk, node.child_by_field_name("name"), node.child_by_field_name("body")
        if token is None:
            return
        words, is_constructor = _words(node), node.type in _CONSTRUCTORS
        name = CONSTRUCTOR if is_constructor else walk.text(token) + CALL_MARK
        symbol = walk.new_symbol("method", token, node, _head(walk, node, body), self._is_exported(words))
        with walk.inside(Kind.FUNCTION, walk.unnamed_key(walk.text(token)), symbol) as scope:
            walk.visit(_modifiers(node))
            signature = Signature(symbol.id, components, type_parameters=_type_parameters(walk, node))
            if node.type != "compact_constructor_declaration":
                signature.parameters = bind_parameters(walk, node.child_by_field_name("parameters"))
            signature.returns = scope.results.expected = walk.type_in(node)
            signature.declared = walk.text_in(node, "type")
            for part in node.named_children:
                if part.type == "throws":
                    walk.type_of(part)
            walk.visit(body)
        walk.add_overload(f"{self._key}.{name}", signature)
        if body is None and "native" not in words and walk.text(token) not in _OF_EVERY_OBJECT:
            self._abstract.append((name, signature))
        else:
            self._concrete.add(name)
        if self._definition.bases and not is_constructor and not words & {"static", "private"}:
            walk.refer_to_overridden(self._key, name, token, symbol)


def _parameter(walk: JavaWalk, node: Node) -> tuple[Parameter, Node, Expr]:
    """With its name's token, and its value inside the method."""
    walk.visit(_modifiers(node))
    if node.type == "spread_parameter":
        *_, written, declarator = [node, *children(node)]
        token, value = declarator.child_by_field_name("name") or declarator, walk.type_of(written)
        parameter = Parameter(walk.text(token), Passing.OTHER_POSITIONS, False, value, walk.text(written))
        return parameter, token, walk.facts.builtin("Array", value)
    token, value = node.child_by_field_name("name") or node, walk.with_dimensions(walk.type_in(node), node)
    return (
        Parameter(walk.text(token), Passing.POSITION, False, value, walk.text_in(node, "type")),
        token,
        value,
    )


def bind_parameters(walk: JavaWalk, node: Node | None) -> tuple[Parameter, ...]:
    parameters = []
    for written in children(node):
        if written.type != "receiver_parameter":
            parameter, _, value = _parameter(walk, written)
            walk.bind(parameter.name, value or UNKNOWN)
            parameters.append(parameter)
    return tuple(parameters)
