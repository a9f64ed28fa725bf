"""Types, functions, methods, constants and variables."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import (
    CALL_MARK,
    AliasDef,
    Binding,
    ClassDef,
    Form,
    Parameter,
    Passing,
    Role,
    VariableDef,
)
from codeken.core.symbols import Symbol
from codeken.languages.go import GO
from codeken.languages.go.walk import KEY, NODES, TYPES, GoWalk
from codeken.languages.toolkit.scopes import Kind
from codeken.languages.toolkit.typed import ITEM
from codeken.languages.toolkit.walk import children, first_child

_KINDS = {"struct_type": "class", "interface_type": "interface"}


def _new_symbol(
    walk: GoWalk, kind: str, token: Node, whole: Node, body: Node | None, name: str = ""
) -> Symbol:
    return walk.new_symbol(kind, token, whole, walk.head(whole, body), walk.text(token)[:1].isupper(), name)


def _declare(walk: GoWalk, name: str) -> str:
    """The key for a new definition, which its package shares unless it is a function's own."""
    key = walk.facts.new_key(walk.scope.key_for(name))
    if walk.scope is not walk.module:
        walk.bind(name, walk.facts.defined(key), is_definition=True)
    elif name not in ("_", "init"):
        walk.facts.share(f"{walk.shared_scope}.{name}", key)
    return key


def _specs(node: Node) -> list[tuple[Node, Node]]:
    """Each part of a declaration, with the text that belongs to it."""
    specs = [
        inner
        for spec in children(node)
        for inner in (children(spec) if spec.type.endswith("_list") else [spec])
    ]
    is_grouped = len(specs) != 1 or specs[0].start_point.row != node.start_point.row
    return [(spec, spec if is_grouped else node) for spec in specs]


@NODES.on("type_declaration")
def _types(walk: GoWalk, node: Node) -> None:
    for spec, whole in _specs(node):
        token, written = spec.child_by_field_name("name"), spec.child_by_field_name("type")
        if token is None or written is None:
            continue
        kind, is_shared = _KINDS.get(written.type, "type"), walk.scope is walk.module
        symbol = _new_symbol(walk, kind, token, whole, None if kind == "type" else written.children[1])
        key = _declare(walk, walk.text(token))
        with walk.inside(Kind.BLOCK, key, symbol):
            parameters = walk.type_parameters(spec)
            if spec.type == "type_alias":
                walk.facts.definitions[key] = AliasDef(symbol.id, walk.type_of(written), parameters)
                continue
            definition = ClassDef(symbol.id, Form.INTERFACE if kind == "interface" else Form.CLASS)
            definition.type_parameters = parameters
            definition.parts = f"{walk.shared_scope}.{walk.text(token)}+" if is_shared else ""
            walk.facts.definitions[key] = definition
            if kind == "type":
                _define_by_underlying_type(walk, key, definition, written)
            else:
                _define_members(walk, key, definition, written)


def _define_by_underlying_type(walk: GoWalk, key: str, definition: ClassDef, written: Node) -> None:
    underlying = walk.type_of(written)
    members = {KEY: walk.facts.member(underlying, KEY), ITEM: walk.facts.member(underlying, ITEM)}
    for name, value in ({CALL_MARK: underlying} if written.type == "function_type" else members).items():
        walk.facts.definitions[f"{key}.{name}"] = VariableDef(0, value, declared=True)
    if written.type in ("type_identifier", "qualified_type", "generic_type"):
        definition.bases, definition.abstract = (underlying,), True  # For its fields.


@TYPES.on(*_KINDS)
def _unnamed_type(walk: GoWalk, node: Node) -> Expr:
    key, definition = walk.unnamed_key("type"), ClassDef(0, Form.OBJECT)
    _define_members(walk, key, definition, node)
    return walk.facts.define(key, definition) if first_child(first_child(node)) else UNKNOWN


def _define_members(walk: GoWalk, key: str, definition: ClassDef, written: Node) -> None:
    facts = walk.facts
    # A struct has what it embeds, so it never lacks a member of an interface that it embeds.
    definition.abstract = True
    for member in children(first_child(written) if written.type == "struct_type" else written):
        names = member.children_by_field_name("name")
        if member.type == "method_elem":
            name = walk.text(names[0])
            symbol = _new_symbol(walk, "method", names[0], member, None)
            with walk.inside(Kind.FUNCTION, symbol=symbol):
                walk.add_overload(f"{key}.{name}", walk.signature(member, symbol.id))
            definition.required += (name,)
            facts.share(f"{GO.interface_scope}.{name}", key)
        elif names:
            for token in names:
                _define_field(walk, key, token, member, is_named=definition.form != Form.OBJECT)
        elif embedded := member.child_by_field_name("type") or (
            member.named_child_count == 1 and first_child(member)
        ):
            base = walk.base_type(embedded)
            definition.bases += (base,)
            name = walk.text(embedded).partition("[")[0].rpartition(".")[2]
            facts.definitions[f"{key}.{name}"] = VariableDef(0, base, declared=True)


def _define_field(walk: GoWalk, key: str, token: Node, member: Node, is_named: bool) -> None:
    symbol = (
        _new_symbol(walk, "field", token, member, member.child_by_field_name("tag")) if is_named else None
    )
    with walk.inside(symbol=symbol):
        field = VariableDef(symbol.id if symbol else 0, walk.type_in(member), declared=True)
    walk.facts.definitions[f"{key}.{walk.text(token)}"] = field


@NODES.on("function_declaration")
def _function(walk: GoWalk, node: Node) -> None:
    token, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
    symbol, key = _new_symbol(walk, "function", token, node, body), _declare(walk, walk.text(token))
    with walk.inside(Kind.FUNCTION, key, symbol):
        walk.add_overload(key, walk.signature(node, symbol.id))
        walk.visit(body)


@NODES.on("method_declaration")
def _method(walk: GoWalk, node: Node) -> None:
    facts, receiver = walk.facts, first_child(node.child_by_field_name("receiver"))
    token, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if receiver is None or token is None:
        return
    owner, _, variables = walk.text_in(receiver, "type").strip("(*) ").partition("[")
    name = walk.text(token)
    symbol = _new_symbol(walk, "method", token, node, body, f"{owner}.{name}")
    # Each method of a generic type names the type's parameters anew, so it is a part by itself.
    part = facts.new_key(f"{owner}<methods") + "+" if variables else f"{owner}+"
    with walk.inside(Kind.FUNCTION, facts.new_key(f"{owner}<{name}"), symbol):
        parameters = walk.declare_type_parameters(
            filter(None, map(str.strip, variables.rstrip("]").split(",")))
        )[1]
        instance = walk.type_in(receiver)
        facts.definitions.setdefault(
            part, ClassDef(0, Form.PART, type_parameters=parameters, part_of=instance)
        )
        facts.share(f"{walk.shared_scope}.{owner}+", part)
        walk.bind(walk.text_in(receiver, "name"), instance)
        signature = walk.signature(
            node, symbol.id, (Parameter("receiver", Passing.POSITION, False, instance),)
        )
        walk.add_overload(f"{part}.{name}", signature, Binding.INSTANCE)
        walk.visit(body)
    walk.refer_to_overridden(part, name, token, symbol)


def values_for(walk: GoWalk, count: int, listed: Node | None) -> list[Expr]:
    """The values that a list of expressions gives to so many names."""
    values = [
        walk.visit(item)
        for item in (children(listed) if listed and listed.type == "expression_list" else [listed])
    ]
    if len(values) == count:
        return values
    # `value, ok := m[key]` has the one value first.
    return [
        values[0] and walk.facts.add(e.Item(values[0], n, UNKNOWN if n else values[0])) for n in range(count)
    ]


@NODES.on("var_declaration", "const_declaration")
def _variables(walk: GoWalk, node: Node) -> None:
    kind, repeated = "constant" if node.type == "const_declaration" else "variable", UNKNOWN
    for spec, whole in _specs(node):
        tokens = [token for token in spec.children_by_field_name("name") if token.is_named]
        is_shared = walk.scope is walk.module
        symbols = [
            _new_symbol(walk, kind, t, whole, None) if is_shared and walk.text(t) != "_" else None
            for t in tokens
        ]
        with walk.inside(symbol=symbols[0] if symbols else None):
            declared, written = walk.type_in(spec), spec.child_by_field_name("value")
            values = values_for(walk, len(tokens), written)
        # A constant without a value repeats the one above it.
        declared = repeated = repeated if kind == "constant" and written is None else declared
        for token, symbol, value in zip(tokens, symbols, values, strict=True):
            if symbol is not None:
                walk.facts.definitions[_declare(walk, walk.text(token))] = VariableDef(
                    symbol.id, declared or value
                )
            elif walk.text(token) != "_":
                walk.bind(walk.text(token), declared or value)
            elif declared and value:
                _assert_that_it_implements(walk, value, declared, token)


def _assert_that_it_implements(walk: GoWalk, value: Expr, interface: Expr, token: Node) -> None:
    """`var _ Shape = (*Square)(nil)` makes the compiler check."""
    key = walk.unnamed_key("assertion")
    walk.facts.definitions[key] = ClassDef(0, Form.PART, interfaces=(interface,), part_of=value)
    walk.refer(walk.facts.add(e.SelfOf(key)), Role.INHERIT, walk.text(token), token)
