"""Literals, operators and conditions, with what a condition shows about the types of locals."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.languages.toolkit.walk import Outcomes, children, first_child, has_token
from codeken.languages.typescript.jsdoc import declared_by
from codeken.languages.typescript.names import place_of
from codeken.languages.typescript.walk import NODES, ScriptWalk

# A longer array is a list, whose positions nobody unpacks.
_LONGEST_TUPLE = 6


@NODES.on("comment", "regex", "jsx_text", "jsx_closing_element", "property_identifier", "meta_property")
def _nothing_to_read(walk: ScriptWalk, node: Node) -> None:
    return None


@NODES.on("null", "undefined")
def _nothing(walk: ScriptWalk, node: Node) -> Expr:
    return NOTHING


@NODES.on("number", "true", "false")
def _number(walk: ScriptWalk, node: Node) -> Expr:
    return walk.number_value


@NODES.on("string", "template_string")
def _string(walk: ScriptWalk, node: Node) -> Expr:
    for part in node.named_children if node.type == "template_string" else ():
        if part.type == "template_substitution":
            walk.visit_children(part)
    return walk.text_value


@NODES.on("parenthesized_expression")
def _parenthesized(walk: ScriptWalk, node: Node) -> Expr:
    value = walk.visit(first_child(node))
    cast = declared_by(walk, walk.typed_comment(node))
    walk.contexts.expect(value, cast or UNKNOWN)
    return value if cast is None else cast


@NODES.on("non_null_expression", "spread_element", "jsx_expression", "instantiation_expression")
def _wrapped(walk: ScriptWalk, node: Node) -> Expr:
    return walk.visit(first_child(node))


@NODES.on("sequence_expression")
def _sequence(walk: ScriptWalk, node: Node) -> Expr:
    return [UNKNOWN, *map(walk.visit, children(node))][-1]


@NODES.on("array")
def _array(walk: ScriptWalk, node: Node) -> Expr:
    nodes = children(node)
    items = [
        walk.item_of(walk.visit(item)) if item.type == "spread_element" else walk.visit(item)
        for item in nodes
    ]
    if 1 < len(items) <= _LONGEST_TUPLE and not has_token(node, "spread_element"):
        return walk.facts.add(e.TupleOf(tuple(items)))
    return walk.facts.builtin("Array", walk.facts.either(items) if items else UNKNOWN)


@NODES.on("await_expression")
def _await(walk: ScriptWalk, node: Node) -> Expr:
    return walk.awaited(walk.visit(first_child(node)))


@NODES.on("yield_expression")
def _yield(walk: ScriptWalk, node: Node) -> None:
    value = walk.visit(first_child(node))
    walk.scope.results.yields.append(walk.item_of(value) if has_token(node, "*") else value)


@NODES.on("ternary_expression")
def _ternary(walk: ScriptWalk, node: Node) -> Expr:
    outcomes = test(walk, node.child_by_field_name("condition"))
    then = walk.assuming(outcomes.if_true, lambda: walk.visit_field(node, "consequence"))
    otherwise = walk.assuming(outcomes.if_false, lambda: walk.visit_field(node, "alternative"))
    return walk.facts.either((then, otherwise))


@NODES.on("binary_expression")
def _binary(walk: ScriptWalk, node: Node) -> Expr:
    return test(walk, node).value


def test(walk: ScriptWalk, node: Node | None) -> Outcomes:
    kind = node.type if node else ""
    if node is None:
        return Outcomes(UNKNOWN, {}, {})
    if kind == "parenthesized_expression" and walk.typed_comment(node) is None:
        return test(walk, first_child(node))
    if kind == "unary_expression" and node.children[0].type == "!":
        return test(walk, node.child_by_field_name("argument")).negated()
    if kind == "binary_expression":
        return _test_binary(walk, node)
    value = walk.visit(node)
    if kind == "call_expression" and value:
        return walk.guard_test(place_of(walk, first_child(node.child_by_field_name("arguments"))), value)
    return Outcomes(value, {}, {})


def _test_binary(walk: ScriptWalk, node: Node) -> Outcomes:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    operator = walk.text(node.child_by_field_name("operator"))
    if operator in ("&&", "||"):
        combine = walk.both if operator == "&&" else walk.one_of
        return combine(test(walk, left), lambda: test(walk, right))
    first, second = walk.visit(left), walk.visit(right)
    if operator == "instanceof":
        return walk.type_test(place_of(walk, left), first, walk.facts.instance(second))
    if operator == "??":
        return Outcomes(walk.facts.either((first, second)), {}, {})
    is_text = operator == "+" and walk.text_value in (first, second)
    return Outcomes(walk.text_value if is_text else UNKNOWN, {}, {})
