"""Reading lines and answering them, until the input ends."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Iterator

from msgspec.structs import replace

from codeken.ask.misses import forms
from codeken.core.errors import KenError
from codeken.operations import Operation, Session, Surface
from codeken.operations._output import failure_text, json_text
from codeken.operations._page import plain_text
from codeken.operations.ask import ask
from codeken.surfaces.chat.turns import Turn
from codeken.surfaces.cli.commands import BUDGET
from codeken.surfaces.cli.help import command_help
from codeken.surfaces.cli.parsing import parse_arguments, split_command

OWN_COMMANDS = {
    "/help": "what can be asked; /help COMMAND explains a command",
    "/history": "the lines of this chat",
    "/clear": 'forget what "it" and "the second one" stand for',
    "/quit": "leave; so does Ctrl-D",
}
_GOODBYES = ("/quit", "/exit", "/q", "quit", "exit", "bye")
_FOLLOW_UPS = "and its tests?   the second one   what about X?   only in src/   remember that ..."
_ECHO_WIDTH = 200


def converse(session: Session, budget: int | None) -> Iterator[Turn]:
    is_typed = sys.stdin.isatty() and sys.stdout.isatty()
    if is_typed:
        from codeken.surfaces.chat.prompt import typed_lines

        yield Turn(
            message=f"Ask about {session.root.name} in plain English. Tab completes; /help; Ctrl-D leaves."
        )
    chat = _Chat(session, budget)
    for line in map(str.strip, typed_lines(session, [*OWN_COMMANDS]) if is_typed else _piped_lines(session)):
        if line.lower() in _GOODBYES:
            return
        if line:
            yield replace(chat.answer(line, is_typed), input="" if is_typed else line[:_ECHO_WIDTH])


def _piped_lines(session: Session) -> Iterator[str]:
    """What is past the limit is dropped unread. The start of that line is refused for its length."""
    limit = session.config.limits.task_bytes
    while line := sys.stdin.buffer.readline(limit):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(limit)
        yield line.decode(errors="replace")


class _Chat:
    def __init__(self, session: Session, budget: int | None) -> None:
        self._session = session
        self._budget = budget
        self._lines: list[str] = []

    def answer(self, line: str, is_typed: bool) -> Turn:
        """However a line fails, the chat goes on."""
        self._lines.append(line)
        try:
            if line.lower() in ("help", "?", "/?", "/"):
                return Turn(message=_help())
            if line.startswith("/"):
                return self._slash(line[1:])
            return self._run(ask, {"question": line, "budget": self._budget}, self._budget)
        except KeyboardInterrupt:
            if not is_typed:
                raise
            return Turn(error="stopped")
        except Exception as error:
            if os.environ.get("KEN_DEBUG") and not isinstance(error, KenError):
                raise
            return Turn(error=failure_text(error))

    def _slash(self, line: str) -> Turn:
        try:
            name, *words = shlex.split(line) or ["help"]
        except ValueError:
            raise KenError("a quote is not closed; close it, or put a backslash before it") from None
        if name == "history":
            return Turn(
                message="\n".join(f"{n:3}  {one[:_ECHO_WIDTH]}" for n, one in enumerate(self._lines, 1))
            )
        if name == "clear":
            self._session.state.pop(ask.name, None)
            return Turn(message="The next question starts afresh.")
        wants_help = name == "help" or "--help" in words
        operation, words = split_command(words if name == "help" else [name, *words])
        if operation is None:
            return Turn(message=_help())
        if wants_help:
            return Turn(message=plain_text(command_help(operation)).rstrip())
        return self._command(operation, words)

    def _command(self, operation: Operation, words: list[str]) -> Turn:
        if operation.streams or operation.surfaces == Surface.CLI:
            raise KenError(f"`ken {operation.command}` does not run inside a chat; run it in a shell")
        given = parse_arguments(operation, words)
        if given["root"] is not None:
            raise KenError("a chat keeps to one repository; start another with `ken chat --root DIR`")
        budget = self._budget if given["budget"] is None else BUDGET.checked(given["budget"], BUDGET.label)
        turn = self._run(operation, {k: v for k, v in given.items() if k in operation.parameters}, budget)
        return Turn(message=json_text(turn.result)) if given["json"] or operation.text is None else turn

    def _run(self, operation: Operation, given: dict[str, object], budget: int | None) -> Turn:
        result, arguments = self._session.run(operation, given, lambda *both: both)
        tokens = self._session.budget(budget or arguments.get("budget"))
        return Turn(operation=operation.name, arguments=arguments, result=result, budget=tokens)


def _help() -> str:
    commands = {**OWN_COMMANDS, "/COMMAND": "any command of ken, as in /callers Cart.total --limit 5"}
    return "\n".join(
        [
            "Ask, with X a symbol, a file or a folder:",
            *(f"  {form}" for form, _ in forms()),
            "Follow up:",
            f"  {_FOLLOW_UPS}",
            "Or:",
            *(f"  {command:9} {meaning}" for command, meaning in commands.items()),
        ]
    )
