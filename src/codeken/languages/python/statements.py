"""Statements that steer the flow: branches, loops, `try`, `with` and `match`."""

from __future__ import annotations

import re
from functools import partial

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import Role
from codeken.languages.python.annotations import type_of
from codeken.languages.python.assignments import Assignment, assign
from codeken.languages.python.conditions import test
from codeken.languages.python.names import place_of, read_member, read_name
from codeken.languages.python.walk import NODES, PythonWalk
from codeken.languages.toolkit.scopes import Flow, Kind, join
from codeken.languages.toolkit.walk import Outcomes, children, first_child, has_token

# Code that catches one of these has planned for the very failures that `check` reports.
_EXPECTS_FAILURE = re.compile(r"\b(?:Import|ModuleNotFound|Attribute|Name|Type)Error\b")
_ASKS_FIRST = re.compile(r"\bhasattr\(")
_UNDECIDED = Outcomes(UNKNOWN, {}, {})


def _visit_tolerantly(walk: PythonWalk, node: Node | None, tolerant: bool) -> None:
    outer = walk.tolerant
    walk.tolerant |= tolerant
    walk.visit(node)
    walk.tolerant = outer


@NODES.on("expression_statement")
def _expression_statement(walk: PythonWalk, node: Node) -> None:
    if node.child_count == 1:
        walk.visit(node.child(0))
    else:
        walk.visit_children(node)


@NODES.on("return_statement")
def _return(walk: PythonWalk, node: Node) -> None:
    operand = first_child(node)
    value = NOTHING if operand is None else walk.visit(operand)
    results = walk.scope.results
    results.returns.append(value)
    if results.expected:
        walk.contexts.expect(value, results.expected)
    walk.reachable = False


@NODES.on("raise_statement")
def _raise(walk: PythonWalk, node: Node) -> None:
    walk.visit_children(node)
    walk.reachable = False


@NODES.on("break_statement", "continue_statement")
def _jump(walk: PythonWalk, node: Node) -> None:
    walk.jump()


@NODES.on("delete_statement")
def _delete(walk: PythonWalk, node: Node) -> None:
    """What it deletes was often set from outside, as by a test."""
    for target in children(node):
        _visit_tolerantly(walk, target, tolerant=True)


@NODES.on("as_pattern")
def _stray_as(walk: PythonWalk, node: Node) -> Expr:
    """The grammar reads `with a if b else c as d` as if `as` belonged to `c`."""
    value = walk.visit(first_child(node))
    assign(walk, node.child_by_field_name("alias"), UNKNOWN, Assignment(node))
    return value


@NODES.on("global_statement")
def _global(walk: PythonWalk, node: Node) -> None:
    walk.globals.update((walk.scope, walk.text(name)) for name in children(node))


@NODES.on("nonlocal_statement")
def _nonlocal(walk: PythonWalk, node: Node) -> None:
    for name in map(walk.text, children(node)):
        if (local := walk.scope.find(name)) and walk.scope.kind is Kind.FUNCTION:
            walk.scope.names[name] = local


@NODES.on("if_statement")
def _if(walk: PythonWalk, node: Node) -> None:
    ends: list[Flow | None] = []
    reachable = walk.reachable
    for clause in [node, *node.children_by_field_name("alternative")]:
        condition = clause.child_by_field_name("condition")
        if condition is None:
            ends.append(walk.branch(walk.flow, partial(walk.visit_field, clause, "body")))
            break
        outcomes = test(walk, condition)
        before, body = walk.flow, clause.child_by_field_name("consequence")
        asks_first = _ASKS_FIRST.search(walk.text(condition)) is not None
        ends.append(
            walk.branch(before | outcomes.if_true, partial(_visit_tolerantly, walk, body, asks_first))
        )
        walk.flow = before | outcomes.if_false
    else:
        ends.append(walk.flow)
    # Each test's two outcomes meet before those of the test above it.
    walk.meet(reversed(ends))
    walk.reachable &= reachable


@NODES.on("while_statement")
def _while(walk: PythonWalk, node: Node) -> None:
    walk.loop(test(walk, node.child_by_field_name("condition")), partial(walk.visit_field, node, "body"))
    _loop_else(walk, node)


@NODES.on("for_statement")
def _for(walk: PythonWalk, node: Node) -> None:
    item = walk.iterate(walk.visit_field(node, "right"), node.children[0].type == "async")

    def body() -> None:
        target = node.child_by_field_name("left")
        assign(walk, target, item, Assignment(target or node))
        walk.visit_field(node, "body")

    walk.loop(_UNDECIDED, body)
    _loop_else(walk, node)


def _loop_else(walk: PythonWalk, node: Node) -> None:
    if otherwise := node.child_by_field_name("alternative"):
        walk.choose(_UNDECIDED, partial(walk.visit, otherwise), lambda: None)


@NODES.on("try_statement")
def _try(walk: PythonWalk, node: Node) -> None:
    clauses = children(node)
    handlers = [clause for clause in clauses if clause.type in ("except_clause", "except_group_clause")]
    caught = [walk.text(handler.child_by_field_name("value")) for handler in handlers]
    body = node.child_by_field_name("body")
    tolerant = any(_EXPECTS_FAILURE.search(names) for names in caught)
    if any(names.partition(" ")[0] in ("", "Exception", "BaseException") for names in caught):
        tolerant |= any(statement.type.startswith("import") for statement in children(body))

    before = dict(walk.flow)
    _visit_tolerantly(walk, body, tolerant)
    interrupted = join(walk.facts, [before, walk.flow])
    for clause in clauses:
        if clause.type == "else_clause":
            walk.visit(clause)
    ends = [walk.flow if walk.reachable else None]
    ends += [walk.branch(dict(interrupted), partial(_except, walk, handler)) for handler in handlers]
    walk.meet(ends)
    if clauses[-1:] and clauses[-1].type == "finally_clause":
        reachable = walk.reachable
        walk.visit(clauses[-1])
        walk.reachable &= reachable


def _except(walk: PythonWalk, handler: Node) -> None:
    for part in children(handler):
        if part.type == "as_pattern":
            assign(
                walk, part.child_by_field_name("alias"), type_of(walk, first_child(part)), Assignment(part)
            )
        elif part.type == "block":
            # A fallback for a missing import is itself for some other environment.
            is_fallback = "Import" in walk.text(handler.child_by_field_name("value"))
            _visit_tolerantly(walk, part, is_fallback)
        else:
            type_of(walk, part)


@NODES.on("with_statement")
def _with(walk: PythonWalk, node: Node) -> None:
    facts = walk.facts
    is_async = node.children[0].type == "async"
    clause = first_child(node)
    for item in children(clause):
        manager = item.child_by_field_name("value")
        if manager is not None and manager.type == "parenthesized_expression":
            manager = first_child(manager)
        if manager is None or manager.type != "as_pattern":
            walk.visit(manager)
            continue
        value = walk.visit(first_child(manager))
        entered = UNKNOWN
        if value not in walk.untyped:
            entered = facts.call(facts.member(value, "__aenter__" if is_async else "__enter__"))
        entered = walk.awaited(entered) if is_async else entered
        assign(walk, manager.child_by_field_name("alias"), entered, Assignment(manager))
    reachable = walk.reachable
    expects_failure = _EXPECTS_FAILURE.search(walk.text(clause)) is not None
    _visit_tolerantly(walk, node.child_by_field_name("body"), expects_failure)
    if re.search("[rR]aises|suppress", walk.text(clause)):
        walk.reachable = reachable


@NODES.on("match_statement")
def _match(walk: PythonWalk, node: Node) -> None:
    subjects = node.children_by_field_name("subject")
    values = [walk.visit(subject) for subject in subjects]
    subject, place = (values[0], place_of(walk, subjects[0])) if len(values) == 1 else (UNKNOWN, None)

    def case(clause: Node) -> None:
        for part in children(clause):
            if part.type == "case_pattern":
                tested = _pattern(walk, part, subject)
                walk.flow.update(walk.type_test(place, subject, tested).if_true)
            elif part.type == "if_clause":
                known = test(walk, first_child(part)).if_true
                walk.flow.update(known)
            else:
                walk.visit(part)

    before = walk.flow
    clauses = children(node.child_by_field_name("body"))
    walk.meet([before, *[walk.branch(dict(before), partial(case, clause)) for clause in clauses]])


def _pattern(walk: PythonWalk, node: Node, subject: Expr) -> Expr:
    """Bind a pattern's names. Gives the type that it tests for, if any."""
    facts = walk.facts
    kind, parts = node.type, children(node)
    if kind in ("case_pattern", "union_pattern"):
        return facts.either([_pattern(walk, part, subject) for part in parts] or [UNKNOWN])
    if kind == "as_pattern" and len(parts) == 2:
        tested = _pattern(walk, parts[0], subject)
        assign(
            walk, parts[1], facts.add(e.Narrowed(subject, tested)) if tested else subject, Assignment(node)
        )
        return tested
    if kind == "class_pattern":
        tested = facts.instance(_dotted(walk, parts[0], Role.TYPE))
        for part in parts[1:]:
            _pattern(walk, part, tested if has_token(part, "keyword_pattern") else UNKNOWN)
        return tested
    if kind == "keyword_pattern":
        member = read_member(walk, subject, parts[0], Role.READ)
        for part in parts[1:]:
            _pattern(walk, part, member)
    elif kind in ("dotted_name", "splat_pattern") and len(parts) == 1:
        assign(walk, parts[0], subject if kind == "dotted_name" else UNKNOWN, Assignment(node))
    elif kind == "dotted_name":
        _dotted(walk, node, Role.READ)
    elif kind.endswith("_pattern"):
        for part in parts:
            _pattern(walk, part, UNKNOWN if kind == "dict_pattern" else walk.iterate(subject))
    return UNKNOWN


def _dotted(walk: PythonWalk, node: Node, role: Role) -> Expr:
    first, *rest = children(node)
    value = read_name(walk, first, Role.READ if rest else role)
    for name in rest:
        value = read_member(walk, value, name, role if name is rest[-1] else Role.READ)
    return value
