"""Which statements and conditions a change brought, as against those that it moved or spelt anew."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from tree_sitter import Node

from codeken.languages.control import conditions, statements
from codeken.languages.control.conditions import Formula, Test
from codeken.languages.control.messages import without_messages
from codeken.languages.control.tokens import Token


class Novelty:
    def __init__(self, old: Iterable[Token]) -> None:
        nodes = [token.node for token in old]
        self._steps = {_spelling(one) for one in set(map(statements.statement_around, nodes)) if one}
        self._branchings = list(filter(None, map(conditions.branching_opened_by, nodes)))

    def is_new_step(self, statement: Node) -> bool:
        return _spelling(statement) not in self._steps

    def is_new_condition(self, branching: Node) -> bool:
        formula = _asked_by(branching)
        return not any(
            _asked_by(old) == formula or _is_spelt_anew(old, branching) for old in self._branchings
        )


def _asked_by(branching: Node) -> Formula:
    """Whichever way round, since a branch that was turned into an early exit asks the same."""
    formula = conditions.formula_of_branch(branching)
    while not isinstance(formula, Test) and formula.joint == "not":
        formula = formula.parts[0]
    return formula


def _spelling(statement: Node) -> str:
    """What a formatter may change is left out."""
    return without_messages(statement).replace("'", '"').translate(str.maketrans("", "", " ,;"))


def _is_spelt_anew(old: Node, new: Node) -> bool:
    """The same tests lead to the same branch, but an operand went into or out of a local variable."""
    before, after = map(conditions.formula_of_branch, (old, new))
    if _shape(before) != _shape(after) or _branch(old) != _branch(new):
        return False
    pairs = zip(conditions.tests_in(before), conditions.tests_in(after), strict=True)
    return any(
        was.left != now.left and _is_local(was.left, old) != _is_local(now.left, new) for was, now in pairs
    )


def _shape(formula: Formula) -> tuple[Any, ...]:
    if isinstance(formula, Test):
        return formula.operator, formula.right
    return formula.joint, *map(_shape, formula.parts)


def _branch(branching: Node) -> str:
    return _spelling(conditions.branch_of(branching))


def _is_local(operand: str, branching: Node) -> bool:
    function = statements.function_around(branching)
    body = function.child_by_field_name("body") if function else None
    if body is None or not operand.isidentifier():
        return False
    return statements.is_assigned(body, operand, body.start_byte, branching.start_byte)
