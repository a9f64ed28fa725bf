"""Statements that steer the flow."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from tree_sitter import Node

from codeken.core.expressions import NOTHING, UNKNOWN, Expr, Narrowed
from codeken.core.facts import Role
from codeken.languages.toolkit.scopes import Flow, Kind, Scope, join
from codeken.languages.toolkit.walk import Outcomes, children, first_child, has_token
from codeken.languages.typescript.assignments import assign
from codeken.languages.typescript.conditions import UNDECIDED, test, test_tag
from codeken.languages.typescript.declarations import bind_local, walk_statements
from codeken.languages.typescript.names import destructure
from codeken.languages.typescript.walk import NODES, ScriptWalk, unwrapped

# Each case adds to what is remembered of the value after the switch.
_MOST_NARROWED_CASES = 32


@contextmanager
def _block(walk: ScriptWalk) -> Iterator[None]:
    outer = walk.scope
    walk.scope = Scope(outer, Kind.BLOCK, outer.key, outer.symbol)
    yield
    walk.scope = outer


@NODES.on("statement_block")
def _statement_block(walk: ScriptWalk, node: Node) -> None:
    with _block(walk):
        walk_statements(walk, node)


@NODES.on("return_statement")
def _return(walk: ScriptWalk, node: Node) -> None:
    operand = first_child(node)
    value = NOTHING if operand is None else walk.visit(operand)
    walk.scope.results.returns.append(value)
    walk.contexts.expect(value, walk.scope.results.expected)
    walk.reachable = False


@NODES.on("throw_statement")
def _throw(walk: ScriptWalk, node: Node) -> None:
    walk.visit_children(node)
    walk.reachable = False


@NODES.on("break_statement", "continue_statement")
def _jump(walk: ScriptWalk, node: Node) -> None:
    walk.jump()


@NODES.on("if_statement")
def _if(walk: ScriptWalk, node: Node) -> None:
    outcomes = test(walk, node.child_by_field_name("condition"))
    walk.choose(
        outcomes,
        partial(walk.visit_field, node, "consequence"),
        partial(walk.visit_field, node, "alternative"),
    )


@NODES.on("while_statement", "do_statement", "for_statement")
def _loop(walk: ScriptWalk, node: Node) -> None:
    def body() -> None:
        walk.visit_field(node, "body")
        walk.visit_field(node, "increment")

    with _block(walk):
        walk.visit_field(node, "initializer")
        walk.loop(test(walk, node.child_by_field_name("condition")), body)


@NODES.on("for_in_statement")
def _for_each(walk: ScriptWalk, node: Node) -> None:
    iterable = walk.visit_field(node, "right")
    item = walk.item_of(iterable) if has_token(node, "of") else walk.text_value

    def bind(name: Node, value: Expr) -> None:
        if node.child_by_field_name("kind") is None:
            assign(walk, name, value, node, None)
        else:
            bind_local(walk, name, value, None, walk.scope)

    def body() -> None:
        destructure(walk, node.child_by_field_name("left"), item, bind)
        walk.visit_field(node, "body")

    with _block(walk):
        walk.loop(UNDECIDED, body)


@NODES.on("switch_statement")
def _switch(walk: ScriptWalk, node: Node) -> None:
    subject = unwrapped(node.child_by_field_name("value"))
    value = walk.visit(subject)
    before, outer_jumps, walk.jumps = walk.flow, walk.jumps, []
    cases = children(node.child_by_field_name("body"))
    falls_through: Flow | None = None
    tag = subject if len(cases) <= _MOST_NARROWED_CASES else None
    tests = [test_tag(walk, tag, value, case.child_by_field_name("value")) for case in cases]
    with _block(walk):
        for case, outcomes in zip(cases, tests, strict=True):
            start = before | (_none_of(walk, tests) if case.type == "switch_default" else outcomes.if_true)
            if falls_through is not None:
                start = join(walk.facts, [start, falls_through])
            falls_through = walk.branch(start, partial(walk_statements, walk, case))
    no_case_matched = None if any(case.type == "switch_default" for case in cases) else before
    walk.meet([no_case_matched, falls_through, *walk.jumps])
    walk.jumps = outer_jumps


def _none_of(walk: ScriptWalk, tests: list[Outcomes]) -> Flow:
    """What is known when every one of these tests of one value has failed."""
    known: Flow = {}
    for outcomes in tests:
        for place, value in outcomes.if_false.items():
            failed = walk.facts.nodes[value]
            if place in known and type(failed) is Narrowed:
                value = walk.facts.add(Narrowed(known[place], failed.type, holds=False))
            known[place] = value
    return known


@NODES.on("try_statement")
def _try(walk: ScriptWalk, node: Node) -> None:
    before, handler = dict(walk.flow), node.child_by_field_name("handler")
    first_reference = len(walk.facts.references)
    ends = [walk.branch(walk.flow, partial(walk.visit_field, node, "body"))]
    if handler is not None:
        _forgive_imports(walk, first_reference)
        ends.append(walk.branch(join(walk.facts, [before, walk.flow]), partial(_catch, walk, handler)))
    walk.meet(ends)
    reachable = walk.reachable
    walk.visit_field(node, "finalizer")
    walk.reachable &= reachable


def _forgive_imports(walk: ScriptWalk, first_reference: int) -> None:
    """A module that is loaded inside `try` is an optional one."""
    for reference in walk.facts.references[first_reference:]:
        reference.tolerant |= reference.role == Role.IMPORT


def _catch(walk: ScriptWalk, clause: Node) -> None:
    def bind(name: Node, value: Expr) -> None:
        bind_local(walk, name, value, None, walk.scope)

    with _block(walk):
        destructure(walk, clause.child_by_field_name("parameter"), UNKNOWN, bind)
        walk.visit_field(clause, "body")
