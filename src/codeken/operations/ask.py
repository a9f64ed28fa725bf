from __future__ import annotations

import shlex
from collections.abc import Collection
from itertools import groupby
from typing import Annotated

import msgspec

from codeken.ask.plan import Plan, Value
from codeken.ask.running import Part, Run, Runner
from codeken.ask.things import LISTINGS
from codeken.core.errors import NotFoundError
from codeken.core.redact import redact
from codeken.navigate.sources import Sources
from codeken.operations import Budget, Group, Operation, Page, Param, Session, Surface, operation
from codeken.operations._output import text_lines
from codeken.operations._page import Line
from codeken.operations._table import find_operation
from codeken.operations._vocabulary import SMALLEST_BUDGET

_COMMANDS_SHOWN = 5
_THINGS_SHOWN = 100
# The room for the line that shows a command.
_COMMAND_TOKENS = 60


class Answer(msgspec.Struct, frozen=True):
    question: str
    plan: Plan
    parts: list[Part]
    """One for each step that ran, in order."""


class Link(msgspec.Struct, frozen=True):
    url: str
    is_served: bool

    @property
    def is_revealed(self) -> bool:
        """The address is useless with its token masked. The question in it has passed the redactor."""
        return True


class Table:
    """The operations that one surface offers."""

    def __init__(self, session: Session, budget: int | None, surface: Surface | None = None) -> None:
        self._session, self._surface = session, surface or session.surface
        self._budget = budget

    def parameters(self, operation: str) -> Collection[str] | None:
        found = find_operation(operation, self._surface)
        if found is None or (found.writes and self._surface not in Surface.PERSON):
            return None
        return found.parameters.keys()

    def run(self, operation: str, arguments: dict[str, Value]) -> Run:
        parameters = self.parameters(operation)
        assert parameters is not None, "a plan holds only operations that are offered"
        found = _operation(operation)
        if self._budget and "budget" in parameters and "budget" not in arguments:
            arguments = {**arguments, "budget": max(self._budget - _COMMAND_TOKENS, SMALLEST_BUDGET)}
        command = command_line(found, arguments)
        try:
            result, checked = self._session.run(found, arguments, lambda *both: both)
        except NotFoundError as error:
            return Run(command, operation, arguments, error.data, str(error), is_negative=True)
        return Run(command, operation, checked, result, is_negative=bool(found.exit_code(result)))


def command_line(operation: Operation, arguments: dict[str, Value]) -> str:
    flags, values = [], []
    for parameter in operation.parameters.values():
        value = arguments.get(parameter.name)
        if value is None:
            continue
        texts = value if isinstance(value, list) else [str(value)]
        if parameter.positional:
            values += texts
        elif value is True:
            flags.append(parameter.label)
        else:
            flags += (
                [f"{parameter.label}={texts[0]}"] if texts[0].startswith("-") else [parameter.label, *texts]
            )
    words = [*flags, "--", *values] if any(value.startswith("-") for value in values) else [*values, *flags]
    return " ".join(["ken", operation.command, *map(_quoted, words)])


def _quoted(word: str) -> str:
    """A shell takes `#` for a comment only at the start of a word."""
    plain = word[:1] + word[1:].replace("#", "_")
    return word if shlex.quote(plain) == plain else shlex.quote(word)


def _operation(name: str) -> Operation:
    found = find_operation(name, Surface.ALL)
    assert found is not None
    return found


def write_answer(result: Answer | Link, page: Page) -> None:
    if isinstance(result, Link):
        page.document(result.url)
        if not result.is_served:
            page.remark("it opens once `ken ui` runs here")
        return
    for part in result.parts:
        (_write_results if part.form == "results" else _write_list)(part, page)
        for note in part.notes:
            page.note(note)
    for note in result.plan.notes:
        page.note(note)


def _write_results(part: Part, page: Page) -> None:
    for run in part.runs:
        page.note(f"$ {run.command}")
        lines = [] if run.error else text_lines(_operation(run.operation), run.result, run.arguments, None)
        is_repeated = any(line.text == part.summary for line in lines[:1])
        if part.summary and len(part.runs) == 1 and not is_repeated:
            page.heading(part.summary)
        if run.error:
            page.line(run.error)
        else:
            # Whoever asks for the last commit knows that there were others.
            is_of_one = run.operation == "git_log" and run.arguments["limit"] == 1
            copy_lines(lines[:1] if is_of_one else lines, page)
    if part.summary and len(part.runs) > 1:
        page.heading(f"in all: {part.summary}")


def copy_lines(lines: list[Line], page: Page) -> None:
    """Put another operation's text on a page, where its lists can still be cut and coloured."""
    for (role, path), same in groupby(lines, key=lambda line: (line.role, line.path)):
        if role == "code":
            page.code("".join(f"{line.text}\n" for line in same), path)
        elif role == "row":
            page.table((line.cells for line in same), "lines")
        elif role == "plain":
            page.items(line.text for line in same)
        else:
            for line in same:
                (page.heading if role == "heading" else page.note)(line.text)


def _write_list(part: Part, page: Page) -> None:
    shown = part.runs[: _COMMANDS_SHOWN if len(part.runs) > _COMMANDS_SHOWN + 1 else None]
    for run in shown:
        page.note(f"$ {run.command}")
    page.left_out(len(part.runs) - len(shown), "commands", "--json lists them")
    if part.form == "step":
        page.line(part.summary)
        return
    page.heading(part.summary)
    page.items(thing.text for thing in part.things[:_THINGS_SHOWN])
    page.left_out(len(part.things) - _THINGS_SHOWN, "lines", "--json lists them")


def _exit_code(answer: Answer | Link) -> int:
    runs = answer.parts[-1].runs if isinstance(answer, Answer) else []
    return int(bool(runs) and all(run.is_negative for run in runs))


@operation(
    group=Group.NAVIGATE,
    example="ken ask 'which tests cover the callers of Cart.total?'",
    text=write_answer,
    exit_code=_exit_code,
    needs_graph=False,
)
def ask(
    session: Session,
    question: Annotated[str, Param("A question about the code, in English", is_prose=True)],
    *,
    budget: Budget | None = None,
    link: Annotated[bool, Param("Print the address of the answer in `ken ui`", is_personal=True)] = False,
) -> Answer | Link:
    """Answer a question in plain English with the other commands, and show which ones ran.

    It uses no model. A question with a word that it cannot account for is not answered: the exit code is 1,
    and it lists the nearest forms that it can read.
    """
    from codeken.ask.conversation import Conversation
    from codeken.ask.names import Names

    conversation: Conversation = session.state.setdefault("ask", Conversation())
    table = Table(session, budget, Surface.WEB if link else None)
    repository = session.repository

    def read() -> tuple[Plan, Names]:
        names = Names(repository.graph, session.config, session.root, Sources(repository))
        return conversation.plan(question, names, table), names

    plan, names = repository.answer(read, session.refresh, session.progress)
    # The graph is fresh now, and a plan may run dozens of operations.
    refreshes, session.refresh = session.refresh, False
    try:
        parts = Runner(table, names).run(plan)
    finally:
        session.refresh = refreshes
    conversation.heard(question, parts)
    answer = Answer(question, plan, parts)
    return _link_to(answer, session) if link else answer


def _link_to(answer: Answer, session: Session) -> Link:
    from codeken.core.ui_address import Address, served_at, token_of

    last = answer.parts[-1]
    is_a_list = all(run.operation in LISTINGS for run in last.runs)
    is_plain_no = last.form == "results" and bool(last.summary)
    if is_a_list and not last.things and not is_plain_no:
        raise NotFoundError("that page would be empty; ask without --link to see what ran")
    served = served_at(session.root)
    address = served or Address(token_of(session.root))
    return Link(address.url("search", ask=redact(answer.question)), is_served=served is not None)
