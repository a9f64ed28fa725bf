"""Types, each read as a value of that type. Computed types are approximated by what they are made from."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import TYPE_MARK, FunctionDef, Role, TypeParameterDef
from codeken.languages.toolkit.scopes import Kind, Scope
from codeken.languages.toolkit.walk import children, first_child
from codeken.languages.typescript.jsdoc import IMPORT_MARK, marked_module
from codeken.languages.typescript.names import item_at, position_in, read_member
from codeken.languages.typescript.signatures import read_header
from codeken.languages.typescript.walk import NODES, NUMBERED, TYPES, ScriptWalk

_EMPTY = frozenset({"void", "never", "null", "undefined"})


@TYPES.on("type_annotation", "opting_type_annotation", "omitting_type_annotation", "adding_type_annotation")
@TYPES.on("parenthesized_type", "readonly_type", "optional_type", "flow_maybe_type")
@TYPES.on("constraint", "default_type")
def _inner(walk: ScriptWalk, node: Node) -> Expr:
    return walk.type_of(first_child(node))


@TYPES.on("predefined_type", "literal_type")
def _primitive(walk: ScriptWalk, node: Node) -> Expr:
    text = walk.text(node)
    if text in _EMPTY:
        return NOTHING
    if text == "string" or text[:1] in "\"'":
        return walk.text_value
    return UNKNOWN if text in ("any", "unknown", "object") else walk.number_value


@TYPES.on("template_literal_type", "index_type_query")
def _text(walk: ScriptWalk, node: Node) -> Expr:
    for part in node.named_children:
        walk.type_of(part)
    return walk.text_value


@TYPES.on("type_identifier", "nested_type_identifier", "generic_type", "member_expression", "identifier")
def named_type(walk: ScriptWalk, node: Node, role: Role = Role.TYPE) -> Expr:
    facts = walk.facts
    name = node.child_by_field_name("name") or node if node.type == "generic_type" else node
    named = _type_name(walk, name, role)
    arguments = type_arguments(walk, node)
    if arguments and type(facts.nodes[named]) is e.Global:
        text = walk.text(name)
        if text == "ReturnType":
            return arguments[0] and facts.add(e.Call(arguments[0], spreads_positions=True))
        if text in ("InstanceType", "Awaited"):
            return walk.awaited(arguments[0]) if text == "Awaited" else facts.instance(arguments[0])
    return facts.instance(named, *arguments)


def type_arguments(walk: ScriptWalk, node: Node) -> tuple[Expr, ...]:
    written = node.child_by_field_name("type_arguments")
    return tuple([walk.type_of(argument) for argument in children(written)]) if written else ()


def _type_name(walk: ScriptWalk, node: Node, role: Role) -> Expr:
    if node.type in ("nested_type_identifier", "nested_identifier", "member_expression"):
        owner, *_, name = node.named_children
        return read_member(walk, _type_name(walk, owner, Role.READ), name, role)
    if node.type not in ("type_identifier", "identifier"):
        return _module_of(walk, node)
    text = walk.text(node)
    if walk.is_embedded and text.startswith(IMPORT_MARK):
        return marked_module(walk, text)
    named = walk.lookup_type(text)
    if type(walk.facts.definitions.get(walk.key_of(named) + TYPE_MARK)) is not TypeParameterDef:
        walk.refer(named, role, text, node)
    return named


def _module_of(walk: ScriptWalk, call: Node) -> Expr:
    """The module of `import("name")`, which in a type is no promise."""
    specifier = walk.string_of(first_child(call.child_by_field_name("arguments")))
    if not specifier:
        return UNKNOWN
    module = walk.facts.add(e.Imported(specifier))
    walk.refer(module, Role.IMPORT, specifier, call)
    return module


@TYPES.on("type_query")
def _typeof(walk: ScriptWalk, node: Node) -> Expr:
    operand = first_child(node)
    if operand is not None and ("import(" in (text := walk.text(operand)) or IMPORT_MARK in text):
        return _type_name(walk, operand, Role.READ)
    return walk.visit(operand)


@TYPES.on("this_type")
def _this(walk: ScriptWalk, node: Node) -> Expr:
    return walk.facts.add(e.SelfOf(walk.scope.owner)) if walk.scope.owner else UNKNOWN


@TYPES.on("union_type")
def _union(walk: ScriptWalk, node: Node) -> Expr:
    if any(part.type == "|" and walk.text(part) == "&" for part in node.children):  # It was respelt for JSX.
        return _intersection(walk, node)
    return walk.facts.either([walk.type_of(option) for option in children(node)])


@TYPES.on("intersection_type")
def _intersection(walk: ScriptWalk, node: Node) -> Expr:
    parts = [walk.type_of(part) for part in children(node)]
    return parts[0] if len(parts) == 1 else walk.facts.add(e.AllOf(tuple(parts)))


@TYPES.on("array_type")
def _array(walk: ScriptWalk, node: Node) -> Expr:
    return walk.facts.builtin("Array", walk.type_of(first_child(node)))


@TYPES.on("tuple_type")
def _tuple(walk: ScriptWalk, node: Node) -> Expr:
    items = []
    for item in children(node):
        if item.type == "rest_type":
            items.append(walk.item_of(walk.type_of(first_child(item))))
        else:
            items.append(walk.type_of(item.child_by_field_name("type") if "parameter" in item.type else item))
    return walk.facts.add(e.TupleOf(tuple(items)))


@TYPES.on("lookup_type")
def _lookup(walk: ScriptWalk, node: Node) -> Expr:
    owner, index = walk.type_of(first_child(node)), node.named_children[-1]
    if name := walk.string_of(first_child(index)):
        return owner and walk.facts.add(e.Projected(owner, name))
    walk.type_of(index)
    return item_at(walk, owner, position_in(walk, index), NUMBERED)


@TYPES.on("conditional_type")
def _conditional(walk: ScriptWalk, node: Node) -> Expr:
    outer = walk.scope
    walk.scope = Scope(outer, Kind.BLOCK, outer.key, outer.symbol)
    parts = [
        walk.type_of(node.child_by_field_name(f)) for f in ("left", "right", "consequence", "alternative")
    ]
    walk.scope = outer
    return walk.facts.either(parts[2:])


@TYPES.on("infer_type")
def _infer(walk: ScriptWalk, node: Node) -> None:
    name, *bound = children(node)
    declare_unknown_type(walk, name, walk.type_of(bound[0]) if bound else UNKNOWN)


def declare_unknown_type(walk: ScriptWalk, name: Node | None, bound: Expr) -> None:
    if walk.scope.kind is Kind.BLOCK or walk.scope.kind is Kind.FUNCTION:
        walk.facts.definitions[walk.declare(walk.text(name)) + TYPE_MARK] = TypeParameterDef(0, bound)


@TYPES.on("function_type", "constructor_type")
def _function_type(walk: ScriptWalk, node: Node) -> Expr:
    outer, named_type, key = walk.scope, walk.named_type, walk.unnamed_key("function")
    walk.scope, walk.named_type = Scope(outer, Kind.FUNCTION, key, outer.symbol), None
    signature = read_header(walk, node).signature
    walk.scope, walk.named_type = outer, named_type
    return walk.facts.define(key, FunctionDef(0, (signature,)))


@NODES.on("as_expression", "satisfies_expression", "type_assertion")
def _assertion(walk: ScriptWalk, node: Node) -> Expr:
    parts = children(node)
    if len(parts) < 2:
        return walk.visit(parts[0]) if parts else UNKNOWN
    operand, written = (parts[1], first_child(parts[0])) if node.type == "type_assertion" else parts[:2]
    value = walk.visit(operand)
    if walk.text(written) == "const":
        return value
    asserted = walk.type_of(written)
    walk.contexts.expect(value, asserted)
    return value if node.type == "satisfies_expression" else asserted


@NODES.on("type_annotation", "type_arguments")
def _stray_type(walk: ScriptWalk, node: Node) -> None:
    for part in node.named_children:
        walk.type_of(part)
