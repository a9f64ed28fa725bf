"""Calls, `new`, decorators and JSX elements."""

from __future__ import annotations

import re

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import Role
from codeken.languages.toolkit.walk import children, first_child
from codeken.languages.typescript.assignments import class_key, export_entries, inherit, prototype_key
from codeken.languages.typescript.conditions import test
from codeken.languages.typescript.functions import This, define_function
from codeken.languages.typescript.imports import import_module
from codeken.languages.typescript.jsdoc import type_in_text
from codeken.languages.typescript.names import is_exports, place_of, read_owner
from codeken.languages.typescript.objects import define_entries
from codeken.languages.typescript.types import type_arguments
from codeken.languages.typescript.walk import NODES, ScriptWalk, unwrapped

# Only such a name is taken to assert, since following every call's arguments would cost too much.
_ASSERTS = re.compile(r"_?(?:assert|invariant)")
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
    asserts = bool(given) and name is not None and _ASSERTS.match(walk.text(name)) is not None
    condition = test(walk, given[0]) if asserts else None
    values = [condition.value] if condition else []
    values += [walk.visit(argument) for argument in given[len(values) :]]
    if is_tagged:
        walk.visit(written)
    counted = 0 if is_tagged else _certain_arguments(walk, written)
    spreads = is_tagged or counted < len(values)
    types = type_arguments(walk, node) or _hidden_type_arguments(walk, function, written)
    result = _record(
        walk, e.Call(callee, tuple(values[:counted]), (), spreads, False, types, constructs), name
    )
    if condition is not None:
        walk.flow |= condition.if_true | walk.guard_test(place_of(walk, given[0]), result).if_true
    return walk.awaited(result) if is_awaited else result


def _certain_arguments(walk: ScriptWalk, written: Node | None) -> int:
    """How many come before a spread, or before one that a comment says is wrong on purpose."""
    count = 0
    for part in written.named_children if written else ():
        if part.type == "spread_element" or (part.type == "comment" and "@ts-" in walk.text(part)):
            break
        count += not part.is_extra
    return count


def _hidden_type_arguments(walk: ScriptWalk, function: Node, arguments: Node | None) -> tuple[Expr, ...]:
    """Those that were kept from the parser, which cannot read them there."""
    if arguments is None or not walk.source.startswith(b"<", function.end_byte, arguments.start_byte):
        return ()
    written = walk.text_between(function.end_byte + 1, arguments.start_byte - 1)
    types = walk.facts.nodes[type_in_text(walk, f"[{written}]", function.end_point.row + 1)]
    return types.items if type(types) is e.TupleOf else ()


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
    if given[0].type == "this" and (bound := _bound_function(walk, function)):
        for argument in given[1:]:
            walk.visit(argument)
        return bound if len(given) == 1 else UNKNOWN
    if function.end_byte - function.start_byte > len("Object.setPrototypeOf"):
        return None
    name = walk.text(function)
    if name in ("require", "import") and walk.string_of(given[0]):
        # A bundle hands its modules a `require` of its own, which does not look at files.
        tolerant = walk.tolerant
        walk.tolerant |= walk.scope.find(name) is not walk.module.names.get(name)
        module = import_module(walk, given[0])
        walk.tolerant = tolerant
        return module if name == "require" else walk.facts.builtin("Promise", module)
    if len(given) != 2:
        return None
    if name in _INHERITS and (key := class_key(walk, given[0])):
        inherit(walk, key, walk.facts.instance(walk.visit(given[1])))
    elif name == "Object.setPrototypeOf" and (key := prototype_key(walk, given[0])):
        inherit(walk, key, walk.visit(given[1]))
    elif name == "Object.assign" and given[1].type == "object" and (key := prototype_key(walk, given[0])):
        define_entries(walk, given[1], key, walk.symbols[key])
    elif name == "Object.assign" and given[1].type == "object" and is_exports(walk, given[0]):
        export_entries(walk, given[1])
    else:
        return None
    return UNKNOWN


def _bound_function(walk: ScriptWalk, callee: Node) -> Expr:
    """The function of `function () {}.bind(this)`, in which `this` is what it is outside."""
    function = unwrapped(callee.child_by_field_name("object"))
    if function is None or function.type != "function_expression":
        return UNKNOWN
    if walk.text(callee.child_by_field_name("property")) != "bind":
        return UNKNOWN
    return define_function(walk, function, None, This(walk.scope.owner, walk.scope.receiver)).value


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
