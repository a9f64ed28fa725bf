"""Statements and conditions: which code runs, and what a test shows of a variable."""

from __future__ import annotations

from functools import partial

from tree_sitter import Node

from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.languages.php.code import PROPERTY_READS, assign
from codeken.languages.php.docblocks import Docblock
from codeken.languages.php.walk import NAMES, NODES, PhpWalk, last_name
from codeken.languages.toolkit.dynamic import UNDECIDED
from codeken.languages.toolkit.scopes import Local
from codeken.languages.toolkit.walk import Outcomes, children, first_child

_OF_BROKEN_CODE = frozenset({"Error", "TypeError", "ArgumentCountError"})


def condition(walk: PhpWalk, node: Node | None) -> Outcomes:
    while node is not None and node.type == "parenthesized_expression":
        node = first_child(node)
    if node is None:
        return UNDECIDED
    if node.type == "unary_op_expression" and walk.text(node.child(0)) == "!":
        return condition(walk, first_child(node)).negated()
    if node.type != "binary_expression":
        return Outcomes(walk.visit(node), {}, {})
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    operator = walk.text_in(node, "operator").lower()
    if operator in ("&&", "and", "||", "or"):
        combine = walk.both if operator in ("&&", "and") else walk.one_of
        reachable = walk.reachable
        outcomes = combine(condition(walk, left), partial(condition, walk, right))
        walk.reachable = reachable
        return outcomes
    value = walk.visit(left)
    if operator == "instanceof" and right is not None and right.type in NAMES:
        return walk.type_test(_place(walk, left), value, walk.type_of(right))
    reachable, other = walk.reachable, walk.visit(right)
    walk.reachable = reachable
    return Outcomes(walk.facts.either((value, other)) if operator == "??" else UNKNOWN, {}, {})


def _place(walk: PhpWalk, node: Node | None) -> Local | str | None:
    if node is not None and node.type == "variable_name" and walk.variable(node) is None:
        walk.set_local(walk.text(node), walk.visit(node))
    return walk.variable(node) or (walk.text(node) if node and node.type in PROPERTY_READS else None)


@NODES.on("binary_expression")
def _binary(walk: PhpWalk, node: Node) -> Expr:
    return condition(walk, node).value


@NODES.on("conditional_expression")
def _ternary(walk: PhpWalk, node: Node) -> Expr:
    outcomes, body = condition(walk, node.child_by_field_name("condition")), node.child_by_field_name("body")
    return walk.value_of_choice(
        outcomes,
        lambda: walk.visit(body) if body else outcomes.value,
        partial(walk.visit_field, node, "alternative"),
    )


def _arms(walk: PhpWalk, arms: list[tuple[Node | None, Node | None]]) -> Expr:
    """Tests with their bodies, of which the first that passes runs. An arm without a test always does."""
    ends, reachable = [], walk.reachable
    values: list[Expr] = []
    for test, body in arms:
        outcomes = condition(walk, test)
        before = walk.flow
        ends.append(walk.branch(before | outcomes.if_true, partial(walk.visit_to_end, body, values)))
        walk.flow = before | outcomes.if_false
    walk.meet([*ends, walk.flow if not arms or arms[-1][0] else None])
    walk.reachable &= reachable
    return walk.facts.either(values)


@NODES.on("if_statement")
def _if(walk: PhpWalk, node: Node) -> None:
    clauses = [node, *node.children_by_field_name("alternative")]
    _arms(walk, [(one.child_by_field_name("condition"), one.child_by_field_name("body")) for one in clauses])


@NODES.on("match_expression")
def _match(walk: PhpWalk, node: Node) -> Expr:
    walk.visit_field(node, "condition")
    arms = []
    for arm in children(node.child_by_field_name("body")):
        tests = arm.child_by_field_name("conditional_expressions")
        only = first_child(tests) if len(children(tests)) == 1 else tests
        arms.append((only, arm.child_by_field_name("return_expression")))
    return _arms(walk, arms)


@NODES.on("switch_statement")
def _switch(walk: PhpWalk, node: Node) -> None:
    walk.visit_field(node, "condition")
    outer, walk.jumps = walk.jumps, []
    before, ends = walk.flow, []
    for case in children(node.child_by_field_name("body")):
        walk.flow, test = dict(before), case.child_by_field_name("value")
        known = condition(walk, test).if_true
        statements = [part for part in children(case) if part != test]
        ends.append(walk.branch(walk.flow | known, partial(_visit_all, walk, statements)))
    walk.meet([before, *ends, *walk.jumps])
    walk.jumps = outer


def _visit_all(walk: PhpWalk, statements: list[Node]) -> None:
    for statement in statements:
        walk.visit(statement)


@NODES.on("while_statement")
def _while(walk: PhpWalk, node: Node) -> None:
    walk.loop(condition(walk, node.child_by_field_name("condition")), partial(walk.visit_field, node, "body"))


@NODES.on("for_statement", "do_statement")
def _for(walk: PhpWalk, node: Node) -> None:
    walk.loop(UNDECIDED, partial(walk.visit_children, node))


@NODES.on("foreach_statement")
def _foreach(walk: PhpWalk, node: Node) -> None:
    parts = children(node)
    if len(parts) < 2:
        return
    _apply_var_tags(walk, node)
    item = walk.item_of(walk.visit(parts[0]))
    *keys, target = (children(parts[1]) if parts[1].type == "pair" else None) or [parts[1]]

    def body() -> None:
        for key in keys:
            assign(walk, key, UNKNOWN)
        assign(walk, target, item)
        _apply_var_tags(walk, node)
        _visit_all(walk, parts[2:])

    walk.loop(UNDECIDED, body)


def _apply_var_tags(walk: PhpWalk, statement: Node, assigned: str = "") -> None:
    """`/** @var Cart $cart */` before a statement. Without a name it is about what the statement assigns."""
    for name, typed in Docblock(walk, statement).by_variable("var").items():
        if name or assigned:
            walk.set_local(name or assigned, typed.value)


@NODES.on("expression_statement")
def _statement(walk: PhpWalk, node: Node) -> None:
    inner = first_child(node)
    if inner is None:
        return
    left = inner.child_by_field_name("left") if inner.type == "assignment_expression" else None
    assigned = walk.text(left) if left is not None and left.type == "variable_name" else ""
    _apply_var_tags(walk, node)
    if walk.text_in(inner, "function") in ("assert", "\\assert"):
        arguments = children(inner.child_by_field_name("arguments"))
        shown = condition(walk, first_child(arguments[0]) if arguments else None).if_true
        walk.flow.update(shown)
        _visit_all(walk, arguments[1:])
    else:
        walk.visit(inner)
    if assigned:
        _apply_var_tags(walk, node, assigned)
    if walk.text_in(inner, "name") == "expectException":
        expected = walk.text_in(inner, "arguments").strip("()").removesuffix("::class")
        walk.tolerant |= last_name(expected) in _OF_BROKEN_CODE


@NODES.on("try_statement")
def _try(walk: PhpWalk, node: Node) -> None:
    catches = [part for part in children(node) if part.type == "catch_clause"]
    caught = {
        last_name(walk.text(one)) for part in catches for one in children(part.child_by_field_name("type"))
    }
    before = walk.flow
    with walk.tolerating(bool(caught & _OF_BROKEN_CODE)):
        ends = [walk.branch(dict(before), partial(walk.visit_field, node, "body"))]
    ends += [walk.branch(dict(before), partial(_catch, walk, catch)) for catch in catches]
    walk.meet(ends)
    _visit_all(walk, [part for part in children(node) if part.type == "finally_clause"])


def _catch(walk: PhpWalk, node: Node) -> None:
    assign(walk, node.child_by_field_name("name"), walk.type_in(node))
    walk.visit_field(node, "body")


@NODES.on("return_statement")
def _return(walk: PhpWalk, node: Node) -> None:
    _apply_var_tags(walk, node)
    walk.hand_back(first_child(node))
    walk.reachable = False


@NODES.on("throw_expression", "exit_statement")
def _throw(walk: PhpWalk, node: Node) -> Expr:
    walk.visit_children(node)
    walk.reachable = False
    return NOTHING


@NODES.on("break_statement", "continue_statement")
def _jump(walk: PhpWalk, node: Node) -> None:
    walk.jump()
