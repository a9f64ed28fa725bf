"""What a changed condition does, and in which cases changed code runs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from codeken.languages.control import conditions, statements
from codeken.languages.control.conditions import Formula, Guard, Joined, Test
from codeken.languages.control.tokens import text_of
from codeken.quiz.policy import BEHAVIOUR, FAILURES
from codeken.quiz.proofs.drafts import Candidate, Draft
from codeken.quiz.proofs.edits import Edit
from codeken.quiz.proofs.logic import Case, cases_of, narrowed, variables_of
from codeken.quiz.proofs.quoting import line_of, quoted, way_to
from codeken.quiz.proofs.reach import Reach

_MOST_PATH_VARIABLES = 3
_MOST_STATEMENTS = 12
_FILLED_TEXT = re.compile(r"""(["'`])\w(?:(?!\1).)*\1""")


def changed_conditions(edit: Edit, reach: Reach) -> Iterator[Draft]:
    for old, new in dict.fromkeys(_rewritten_branchings(edit)):
        before, after = conditions.formula_of_branch(old), conditions.formula_of_branch(new)
        action = _first_action(new)
        if not action or not _are_comparable(before, after):
            continue
        # A test may only have moved to an `if` around this one, or to an exit before it.
        names = set(variables_of(before, after))
        was, now = _with_related_guards(old, names), _with_related_guards(new, names)
        if not _are_steady(was) or not _are_steady(now):
            continue
        opening = (
            f"`{edit.symbol.name}` has a new condition for the branch that starts with {quoted(action[0])}."
        )
        cases = cases_of([_all_of(was), _all_of(now)])
        if not cases and len(was) == len(now) == 1 and (short := narrowed(before, after)):
            cases = cases_of(short[:2])
            opening += f" Suppose that its other parts are all {'true' if short[2] == 'and' else 'false'}."
        prompts = (
            f"{opening} In which case is that branch now taken, though it was skipped before?",
            f"{opening} In which case is that branch now skipped, though it was taken before?",
        )
        way = way_to(new, now[1:], reach.view.text(edit.symbol.path) or "")
        for draft in _differences(edit, cases, old, new, prompts):
            yield draft._replace(way=way)


def changed_comparisons(edit: Edit, reach: Reach) -> Iterator[Draft]:
    """Those outside an `if`: one that is returned or stored, or that keeps a loop going."""
    written, erased = ({token.line for token in tokens} for tokens in (edit.written, edit.erased))
    near = ((was, now) for was, now in edit.kept if was.line in erased or now.line in written)
    pairs = (tuple(conditions.comparing_around(token.node) for token in pair) for pair in near)
    for old, new in dict.fromkeys(pairs):
        if old is None or new is None or _use_of(old) != _use_of(new):
            continue
        before, after = (_without_its_value(conditions.formula_of(one)) for one in (old, new))
        # `given or default` chooses a value, and tests nothing.
        if _are_comparable(before, after) and any(test.operator for test in conditions.tests_in(after)):
            opening = f"`{edit.symbol.name}` has a new test on line {line_of(new)}."
            prompts = (
                f"{opening} In which case does it now hold, though it failed before?",
                f"{opening} In which case does it now fail, though it held before?",
            )
            yield from _differences(edit, cases_of([before, after]), old, new, prompts)


def _without_its_value(formula: Formula) -> Formula:
    """In `wanted && "text"`, the text is what the test yields, and no part of it."""
    if isinstance(formula, Joined) and formula.joint == "and":
        last = formula.parts[-1]
        if isinstance(last, Test) and not last.operator and _FILLED_TEXT.fullmatch(last.left):
            return Joined("and", formula.parts[:-1])
    return formula


def _are_comparable(before: Formula, after: Formula) -> bool:
    """Where one test gave way to another, they may well mean the same."""
    was, now = set(variables_of(before)), set(variables_of(after))
    return before != after and (was <= now or now <= was)


def _use_of(expression: Node) -> list[str]:
    """The words of its statement that come before it, up to the first two."""
    statement = statements.statement_around(expression) or expression.parent or expression
    start = (statement.text or b"")[: expression.start_byte - statement.start_byte]
    return re.findall(r"\w+", start.decode(errors="replace"))[:2]


def _with_related_guards(branching: Node, names: set[str]) -> list[Guard]:
    """Its own condition, and those on the way that test the same things."""
    own = Guard(conditions.formula_of_branch(branching), branching, is_passed=False)
    around = conditions.guards_of(branching)
    return [own, *(guard for guard in around if not names.isdisjoint(variables_of(guard.formula)))]


def _all_of(guards: list[Guard]) -> Formula:
    return Joined("and", tuple(guard.formula for guard in reversed(guards)))


def _rewritten_branchings(edit: Edit) -> Iterator[tuple[Node, Node]]:
    """Each `if` that stayed with its first statement, as it was and as it is."""
    # Where an `if` came or went, two that merely start alike may be different ones.
    has_new_shape = any(token.text in ("if", "elif") for token in (*edit.written, *edit.erased))
    for was, now in edit.kept:
        old, new = conditions.branching_opened_by(was.node), conditions.branching_opened_by(now.node)
        if old and new and _start(old, has_new_shape) == _start(new, has_new_shape):
            yield old, new


def _first_action(branching: Node) -> list[Node]:
    return list(filter(_is_telling, statements.statements_of(conditions.branch_of(branching))))[:1]


def _is_telling(statement: Node) -> bool:
    return statement.type != "block" and not statement.type.startswith(("import", "pass", "empty"))


def _start(branching: Node, is_whole: bool) -> list[str]:
    first = statements.statements_of(conditions.branch_of(branching))[:1]
    words = [word for statement in first for word in re.findall(r"\w+", text_of(statement))]
    return words if is_whole else words[:2]


def _differences(
    edit: Edit, cases: list[Case], old: Node, new: Node, prompts: tuple[str, str]
) -> Iterator[Draft]:
    words = {True: "holds", False: "fails"}
    was, now = (text_of(conditions.condition_of(node) or node) for node in (old, new))
    lesson = f"The condition was `{was}`, and is now `{now}`. Work out both for each case."

    def told(case: Case) -> Candidate:
        before, after = case.outcomes
        return Candidate(
            str(case), f"In that case the old condition {words[before]}, and the new one {words[after]}."
        )

    for outcomes, prompt in zip(((False, True), (True, False)), prompts, strict=True):
        if rights := [told(case) for case in cases if case.outcomes == outcomes]:
            wrongs = [told(case) for case in cases if case.outcomes != outcomes]
            yield Draft(
                "condition", BEHAVIOUR, 1, prompt, edit.symbol.path, line_of(new), lesson, rights, wrongs
            )


def guarded_lines(edit: Edit, reach: Reach) -> Iterator[Draft]:
    """For the changed statement that tells the most: a raise or a return, and under a new condition."""
    source = reach.view.text(edit.symbol.path) or ""
    changed = dict.fromkeys(filter(None, (statements.statement_around(token.node) for token in edit.written)))
    plain = [one for one in changed if conditions.condition_of(one) is None and _is_telling(one)]
    # Under a new `if`, an old statement has changed too.
    plain += [
        first for one in changed if conditions.condition_of(one) is not None for first in _first_action(one)
    ]
    options = [drafts for one in plain[:_MOST_STATEMENTS] if (drafts := list(_paths_to(edit, one, source)))]
    yield from max(options, key=lambda drafts: drafts[0].weight, default=[])


def _paths_to(edit: Edit, statement: Node, source: str) -> Iterator[Draft]:
    guards = _usable_guards(statement)
    if not guards or conditions.condition_of(statement) is not None:
        return
    is_new = edit.novelty.is_new_condition(guards[0].node)
    if not is_new and not _is_the_point(edit, statement, guards):
        return
    cases = cases_of([_all_of(guards)])
    error = statements.raised_class(statement)
    action = (
        f"raise `{error}` on line {line_of(statement)}"
        if error
        else f"reach {quoted(statement)} on line {line_of(statement)}"
    )
    places = " and ".join(dict.fromkeys(str(line_of(guard.node)) for guard in reversed(guards)))
    lesson = (
        f"Whether it gets there is decided on line {places}. Follow each case through, "
        "and mind any early exit."
    )
    if is_new:
        weight = 0.7 + 0.1 * bool(error) + 0.05 * statements.ends_its_block(statement)
        weight += 0.05 * edit.novelty.is_new_step(statement)
    else:
        weight = 0.5
    reaching = [
        Candidate(str(case), "In that case every condition on the way lets it through.")
        for case in cases
        if case.outcomes[0]
    ]
    stopped = [Candidate(str(case), _stopped_by(case, guards)) for case in cases if not case.outcomes[0]]
    for prompt, rights, wrongs in (
        (f"After this change, in which case can `{edit.symbol.name}` {action}?", reaching, stopped),
        (
            f"After this change, which case rules out that `{edit.symbol.name}` will {action}?",
            stopped,
            reaching,
        ),
    ):
        if rights and len(wrongs) > 1:
            aspect = FAILURES if error else BEHAVIOUR
            place, way = (edit.symbol.path, line_of(statement)), way_to(statement, guards, source)
            yield Draft("path", aspect, weight, prompt, *place, lesson, rights, wrongs, way)


def _is_the_point(edit: Edit, statement: Node, guards: list[Guard]) -> bool:
    """Under an old condition: a new step, whose cases rest on more than old exits from elsewhere."""
    nearest, *others = guards
    if all(guard.is_passed and not edit.novelty.is_new_condition(guard.node) for guard in guards):
        return False
    is_padded = any(
        guard.is_passed
        and set(variables_of(guard.formula)).isdisjoint(variables_of(nearest.formula))
        and not edit.novelty.is_new_condition(guard.node)
        for guard in others
    )
    return edit.novelty.is_new_step(statement) and not is_padded


def _usable_guards(statement: Node) -> list[Guard]:
    """The nearest, and any that tests the same things. Empty if one of those may change in between."""
    every = list(conditions.guards_of(statement))
    chosen: list[Guard] = []
    for guard in every:
        if len(variables_of(guard.formula, *(one.formula for one in chosen))) > _MOST_PATH_VARIABLES:
            break
        chosen.append(guard)
        if len(variables_of(*(one.formula for one in chosen))) > 1:
            break
    names = set(variables_of(*(guard.formula for guard in chosen)))
    chosen += [guard for guard in every[len(chosen) :] if not names.isdisjoint(variables_of(guard.formula))]
    return chosen if _are_steady(chosen) else []


def _are_steady(guards: list[Guard]) -> bool:
    """False if something that two of them test may change in between."""
    for place, guard in enumerate(guards):
        function = statements.function_around(guard.node)
        for earlier in guards[place + 1 :]:
            shared = set(variables_of(guard.formula)) & set(variables_of(earlier.formula))
            start = (conditions.condition_of(earlier.node) or earlier.node).end_byte
            words = {word for name in shared for word in re.findall(r"[A-Za-z_][\w.]*", name)}
            if function is None or any(
                statements.is_assigned(function, word, start, guard.node.start_byte) for word in words
            ):
                return False
    return True


def _stopped_by(case: Case, guards: list[Guard]) -> str:
    places = " or ".join(dict.fromkeys(str(line_of(guard.node)) for guard in reversed(guards)))
    return f"In that case the condition on line {places} sends it another way."
