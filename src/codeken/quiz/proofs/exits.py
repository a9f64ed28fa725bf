"""What a new early exit cuts off, and what a new `try` does with an error."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product

from tree_sitter import Node

from codeken.languages.control import conditions, statements
from codeken.quiz.policy import BEHAVIOUR, FAILURES
from codeken.quiz.proofs.drafts import Candidate, Draft
from codeken.quiz.proofs.edits import Edit
from codeken.quiz.proofs.logic import cases_of
from codeken.quiz.proofs.quoting import line_of, quoted, way_to
from codeken.quiz.proofs.reach import Reach

_MOST_STEPS = 8


def early_exits(edit: Edit, reach: Reach) -> Iterator[Draft]:
    """For an `if` with two cases only, which are too few to choose among."""
    for branching in _new_statements(edit, "if"):
        if conditions.condition_of(branching) is None or branching.child_by_field_name("alternative"):
            continue
        if not edit.novelty.is_new_condition(branching):
            continue
        inside = statements.statements_of(conditions.branch_of(branching))
        cases = cases_of([conditions.formula_of_branch(branching)])
        if len(cases) != 2 or not inside or not statements.leaves_its_function(inside[-1]):
            continue
        following, line = statements.statements_after(branching), line_of(branching)
        for case in sorted(cases, key=lambda case: not case.outcomes[0]):
            if case.outcomes[0]:
                taken, others = inside[-1:], following
                why = f"The condition on line {line} holds, so it leaves at line {line_of(inside[-1])}."
            else:
                taken, others = following[:1], inside
                why = f"The condition on line {line} fails, so its branch is skipped."
            # The same step may stand on both sides.
            shared = set(map(quoted, _steps(inside if case.outcomes[0] else following)))
            rights = [Candidate(quoted(one), why) for one in taken if statements.is_one_step(one)]
            wrongs = [Candidate(text, why) for text in map(quoted, _steps(others)) if text not in shared]
            prompt = (
                f"After this change, `{edit.symbol.name}` comes to line {line}, and {case}. "
                "Which of these does it go on to?"
            )
            lesson = f"Work out the condition on line {line}. What follows an exit does not run."
            path = edit.symbol.path
            way = way_to(branching, [], reach.view.text(path) or "")
            if rights:
                yield Draft(
                    "exit", BEHAVIOUR, 0.65, prompt, path, line, lesson, rights, wrongs[:_MOST_STEPS], way
                )


def handled_errors(edit: Edit, reach: Reach) -> Iterator[Draft]:
    for attempt in _new_statements(edit, "try") if edit.former else ():
        body, handling = attempt.child_by_field_name("body"), statements.handling_of(attempt)
        steps = statements.statements_of(body) if body else []
        failing = next((one for one in steps if statements.is_one_step(one) and "(" in quoted(one)), None)
        if handling is None or failing is None:
            continue
        later = [(one, False) for one in steps[steps.index(failing) + 1 :][:1]]
        fates = [*((one, True) for one in handling.first_steps), *later]
        for step, runs in fates:
            if statements.is_one_step(step) and [quoted(one) for one, _ in fates].count(quoted(step)) == 1:
                yield _after_an_error(edit, failing, step, runs, handling.escapes)


def _after_an_error(edit: Edit, failing: Node, step: Node, runs: bool, escapes: bool) -> Draft:
    place = "lies where an error leads" if runs else "comes later in the `try`, which the error cuts short"
    fate = "nothing stops the error for good" if escapes else "the handler does not raise it again"
    why = f"Line {line_of(step)} {place}, and {fate}."
    options = {
        (does_run, does_escape): Candidate(
            f"{quoted(step)} {'is reached' if does_run else 'is skipped'}, "
            f"and the error is {'passed on' if does_escape else 'swallowed'}",
            why,
        )
        for does_run, does_escape in product((True, False), repeat=2)
    }
    right = options.pop((runs, escapes))
    line = line_of(failing)
    prompt = f"In `{edit.symbol.name}`, {quoted(failing)} on line {line} raises an error. What happens now?"
    lesson = "An error ends the `try`. A handler stops it unless it raises again; `finally` runs either way."
    return Draft(
        "handling", FAILURES, 0.8, prompt, edit.symbol.path, line, lesson, [right], list(options.values())
    )


def _new_statements(edit: Edit, keyword: str) -> Iterator[Node]:
    """Those that run at most once, and whose errors nothing around them can stop."""
    for token in edit.written:
        statement = token.node.parent if token.text == keyword else None
        if statement and statement == statements.statement_around(token.node):
            is_in_a_loop = any(map(statements.is_loop, statements.ancestors(statement)))
            if not is_in_a_loop and statements.fate_of_error(statement, "") == "escapes":
                yield statement


def _steps(block: Iterable[Node]) -> Iterator[Node]:
    for statement in block:
        for node in statements.descendants(statement):
            if statements.statement_around(node) == node and statements.is_one_step(node):
                yield node
