"""Conditions, and what each shows about the types of locals."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import GUARDS_RECEIVER
from codeken.languages.toolkit.walk import Outcomes, first_child
from codeken.languages.typescript.literals import literal_of
from codeken.languages.typescript.names import place_of
from codeken.languages.typescript.walk import NODES, ScriptWalk

UNDECIDED = Outcomes(UNKNOWN, {}, {})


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
    if node is None:
        return UNDECIDED
    kind = node.type
    if kind == "parenthesized_expression" and walk.typed_comment(node) is None:
        return test(walk, first_child(node))
    if kind == "unary_expression" and node.children[0].type == "!":
        return test(walk, node.child_by_field_name("argument")).negated()
    if kind == "binary_expression":
        return _test_binary(walk, node)
    value = walk.visit(node)
    if kind == "call_expression" and value:
        return _test_call(walk, node, value)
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
    if operator in ("===", "=="):
        return test_tag(walk, left, first, right)
    if operator in ("!==", "!="):
        return test_tag(walk, left, first, right).negated()
    if operator == "in" and walk.typed and (name := walk.string_of(left)):
        return _test_member(walk, right, second, e.Having(name))
    if operator == "??":
        return Outcomes(walk.facts.either((first, second)), {}, {})
    is_text = operator == "+" and walk.text_value in (first, second)
    return Outcomes(walk.text_value if is_text else UNKNOWN, {}, {})


def test_tag(walk: ScriptWalk, member: Node | None, value: Expr, constant: Node | None) -> Outcomes:
    """The outcomes of `owner.tag === constant`, given the value that `owner.tag` was found to have."""
    read = walk.facts.nodes[value]
    if not walk.typed or member is None or member.type != "member_expression" or type(read) is not e.Member:
        return UNDECIDED
    literal = literal_of(walk, constant)
    if not literal:
        return UNDECIDED
    return _test_member(walk, member.child_by_field_name("object"), read.owner, e.Having(read.name, literal))


def _test_member(walk: ScriptWalk, owner: Node | None, value: Expr, having: e.Having) -> Outcomes:
    if value in walk.untyped or value == walk.scope.receiver:
        return UNDECIDED
    return walk.type_test(place_of(walk, owner), value, walk.facts.add(having))


def _test_call(walk: ScriptWalk, node: Node, value: Expr) -> Outcomes:
    """It may be a type guard of its first argument, or without arguments of its receiver."""
    argument = first_child(node.child_by_field_name("arguments"))
    if argument is not None:
        return walk.guard_test(place_of(walk, argument), value)
    call, function = walk.facts.nodes[value], node.child_by_field_name("function")
    method = walk.facts.nodes[call.callee] if type(call) is e.Call else None
    place = place_of(walk, function.child_by_field_name("object")) if function else None
    if place is None or type(method) is not e.Member:
        return Outcomes(value, {}, {})
    walk.tracks_paths |= type(place) is str
    guarded = [
        walk.facts.add(e.Guarded(method.owner, value, GUARDS_RECEIVER, holds)) for holds in (True, False)
    ]
    return Outcomes(value, {place: guarded[0]}, {place: guarded[1]})
