"""Conditions, and what they show about the types of locals."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.languages.python.annotations import type_of
from codeken.languages.python.names import place_of
from codeken.languages.python.walk import NODES, PythonWalk
from codeken.languages.toolkit.walk import Outcomes, children, first_child


def test(walk: PythonWalk, node: Node | None) -> Outcomes:
    kind = node.type if node else ""
    if node is None:
        return Outcomes(UNKNOWN, {}, {})
    if kind == "parenthesized_expression":
        return test(walk, first_child(node))
    if kind == "not_operator":
        return test(walk, node.child_by_field_name("argument")).negated()
    if kind == "boolean_operator":
        left = test(walk, node.child_by_field_name("left"))
        operator = node.child_by_field_name("operator")
        combine = walk.both if operator and operator.type == "and" else walk.one_of
        return combine(left, lambda: test(walk, node.child_by_field_name("right")))
    if kind == "call":
        return _test_call(walk, node)
    if kind == "comparison_operator" and node.child_count == 3:
        return _test_comparison(walk, node)
    return Outcomes(walk.visit(node), {}, {})


def _test_call(walk: PythonWalk, node: Node) -> Outcomes:
    function = walk.text(node.child_by_field_name("function"))
    arguments = children(node.child_by_field_name("arguments"))
    if function in ("isinstance", "issubclass") and len(arguments) == 2:
        value = walk.visit(arguments[0])
        # Here a subscript picks a class from a table, and is no generic type.
        is_picked = arguments[1].type == "subscript"
        tested = walk.facts.instance(walk.visit(arguments[1])) if is_picked else type_of(walk, arguments[1])
        if function == "issubclass":
            tested = walk.facts.add(e.ClassOf(tested))
        return walk.type_test(place_of(walk, arguments[0]), value, tested)
    call = walk.visit(node)
    # Only a name of this shape is worth asking whether it is a type guard.
    if arguments and function.rpartition(".")[2].lstrip("_").startswith(("is", "has_")):
        return walk.guard_test(place_of(walk, arguments[0]), call)
    return Outcomes(call, {}, {})


def _test_comparison(walk: PythonWalk, node: Node) -> Outcomes:
    """`type(x) is C` shows what `x` is. Its failure shows nothing, since `x` may be of a subclass."""
    left, operator, right = node.children
    if left.type == "call" and operator.type in ("is", "==", "is not", "!="):
        arguments = children(left.child_by_field_name("arguments"))
        if walk.text(left.child_by_field_name("function")) == "type" and len(arguments) == 1:
            value, tested = walk.visit(arguments[0]), walk.facts.instance(walk.visit(right))
            outcomes = Outcomes(
                UNKNOWN, walk.type_test(place_of(walk, arguments[0]), value, tested).if_true, {}
            )
            return outcomes if operator.type in ("is", "==") else outcomes.negated()
    walk.visit(left)
    walk.visit(right)
    return Outcomes(UNKNOWN, {}, {})


@NODES.on("boolean_operator")
def _boolean(walk: PythonWalk, node: Node) -> Expr:
    return test(walk, node).value


@NODES.on("conditional_expression")
def _conditional(walk: PythonWalk, node: Node) -> Expr:
    parts = children(node)
    if len(parts) != 3:
        walk.visit_children(node)
        return UNKNOWN
    outcomes = test(walk, parts[1])
    then = walk.assuming(outcomes.if_true, lambda: walk.visit(parts[0]))
    otherwise = walk.assuming(outcomes.if_false, lambda: walk.visit(parts[2]))
    return walk.facts.either((then, otherwise))


@NODES.on("assert_statement")
def _assert(walk: PythonWalk, node: Node) -> None:
    condition, *message = children(node) or [node]
    if condition is not node:
        known = test(walk, condition).if_true
        for part in message:
            walk.visit(part)
        walk.flow.update(known)
