"""Calls, `new`, decorators and JSX elements."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import Role
from codeken.languages.toolkit.walk import children, first_child
from codeken.languages.typescript.assignments import class_key, inherit, prototype_key
from codeken.languages.typescript.imports import import_module
from codeken.languages.typescript.names import read_owner
from codeken.languages.typescript.objects import define_entries
from codeken.languages.typescript.types import type_arguments
from codeken.languages.typescript.walk import NODES, ScriptWalk

_INHERITS = ("inherits", "util.inherits")


@NODES.on("call_expression", "new_expression")
def _call(walk: ScriptWalk, node: Node) -> Expr:
    constructs = node.type == "new_expression"
    function = node.child_by_field_name("constructor" if constructs else "function")
    written = node.child_by_field_name("arguments")
    if function is None:
        return UNKNOWN
    is_awaited = function.type == "await_expression"  # The grammar reads `await f<T>()` as `(await f)<T>()`.
    function = first_child(function) or function if is_awaited else function
    is_tagged = written is not None and written.type == "template_string"
    given = [] if is_tagged else children(written)
    if given and (special := _special_call(walk, function, given)) is not None:
        return special

    callee, name = _callee(walk, function)
    arguments, spreads = [], is_tagged
    for argument in given:
        value = walk.visit(argument)
        spreads |= argument.type == "spread_element"
        if not spreads:
            arguments.append(value)
    if is_tagged:
        walk.visit(written)
    call = e.Call(callee, tuple(arguments), (), spreads, False, type_arguments(walk, node), constructs)
    result = _record(walk, call, name)
    return walk.awaited(result) if is_awaited else result


def _callee(walk: ScriptWalk, node: Node) -> tuple[Expr, Node | None]:
    """What is called, and the token that names it, if it may be something of the repository's."""
    while node.type == "non_null_expression":
        node = node.children[0]
    if node.type in ("member_expression", "nested_identifier"):
        owner = read_owner(walk, node.child_by_field_name("object"))
        name = node.child_by_field_name("property")
        if walk.text(name) == "constructor":
            return owner and walk.facts.add(e.ClassOf(owner)), None
        return walk.facts.add(e.Member(UNKNOWN if owner in walk.untyped else owner, walk.text(name))), name
    if node.type == "identifier":
        value = walk.lookup(walk.text(node))[0]
        return (UNKNOWN, None) if value in walk.untyped else (walk.without_tests(value), node)
    return walk.visit(node), node if node.type == "super" else None


def _record(walk: ScriptWalk, call: e.Call, name: Node | None) -> Expr:
    expr = walk.facts.add(call)
    if name is not None:
        walk.refer(expr, Role.CALL, walk.text(name), name)
    callee = walk.facts.nodes[call.callee]
    if call.callee in walk.untyped or (type(callee) is e.Member and not callee.owner):
        return UNKNOWN
    walk.contexts.pass_arguments(expr, call.arguments)
    return expr


def _special_call(walk: ScriptWalk, function: Node, given: list[Node]) -> Expr | None:
    """Imports, and the calls that stand for `extends` and for a class's body in older code."""
    if function.end_byte - function.start_byte > len("Object.setPrototypeOf"):
        return None
    name = walk.text(function)
    if name in ("require", "import") and walk.string_of(given[0]):
        module = import_module(walk, given[0])
        return module if name == "require" else walk.facts.builtin("Promise", module)
    if len(given) != 2:
        return None
    if name in _INHERITS and (key := class_key(walk, given[0])):
        inherit(walk, key, walk.facts.instance(walk.visit(given[1])))
    elif name == "Object.setPrototypeOf" and (key := prototype_key(walk, given[0])):
        inherit(walk, key, walk.visit(given[1]))
    elif name == "Object.assign" and given[1].type == "object" and (key := prototype_key(walk, given[0])):
        define_entries(walk, given[1], key, walk.symbols[key])
    else:
        return None
    return UNKNOWN


@NODES.on("decorator")
def _decorator(walk: ScriptWalk, node: Node) -> None:
    function = first_child(node)
    if function is None or function.type == "call_expression":
        walk.visit(function)
    else:
        callee, name = _callee(walk, function)
        _record(walk, e.Call(callee, spreads_positions=True), name)


@NODES.on("jsx_opening_element", "jsx_self_closing_element")
def _element(walk: ScriptWalk, node: Node) -> None:
    """A component's tag is a call of it. A tag in lower case is the platform's."""
    tag, properties = node.child_by_field_name("name"), UNKNOWN
    if tag is not None and (tag.type == "member_expression" or not walk.text(tag)[:1].islower()):
        callee, name = _callee(walk, tag)
        _record(walk, e.Call(callee, spreads_positions=True), name)
        properties = callee and walk.facts.add(e.ParameterOf(callee, 0))
    for attribute in node.children_by_field_name("attribute"):
        parts = children(attribute) if attribute.type == "jsx_attribute" else [attribute, attribute]
        value = walk.visit(parts[-1]) if len(parts) > 1 else UNKNOWN
        if value in walk.contexts:
            walk.contexts.expect(value, walk.facts.member(properties, walk.text(parts[0])))
