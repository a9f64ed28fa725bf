"""One parsed command: run its operation, and print the result."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from codeken.core.errors import KenError, NotFoundError
from codeken.core.git import checked_root, find_root
from codeken.core.text import decode
from codeken.operations import Operation, Session, Surface
from codeken.operations._output import failure_text, json_text, negative_answer, text_lines
from codeken.operations._page import plain_text
from codeken.operations._recording import Recording, recorded
from codeken.operations._widening import SCOPE_FLAGS, widened
from codeken.surfaces.cli.commands import BUDGET
from codeken.surfaces.cli.parsing import parse_arguments, split_command
from codeken.surfaces.cli.terminal import ProgressBar, harmless, print_lines


def warm_command(words: list[str], folder: Path, root: Path) -> tuple[Operation, dict[str, Any]] | None:
    """A command that a resident may run for another process: one that any agent may, and that only reads."""
    if not {"--help", "-h", "--version", "-"}.isdisjoint(words):
        return None
    operation, words = split_command(words)
    if operation is None:
        return None
    if Surface.MCP not in operation.surfaces or operation.writes or not operation.needs_graph:
        return None
    given = parse_arguments(operation, words)
    if any(item.declared.is_withheld and given.get(name) for name, item in operation.parameters.items()):
        return None
    asked = checked_root(folder / Path(given["root"]).expanduser()) if given["root"] else find_root(folder)
    return (operation, given) if asked == root else None


def failure_line(error: Exception) -> str:
    return f"ken: {harmless(failure_text(error))}\n"


@contextmanager
def _until_stopped() -> Iterator[None]:
    """Ctrl-C and SIGTERM are how an endless command is meant to end, so neither is a failure."""
    import signal

    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


class Command:
    def __init__(
        self,
        operation: Operation,
        given: dict[str, Any],
        session: Session,
        output: TextIO,
        remarks: TextIO,
        progress: ProgressBar | None = None,
    ) -> None:
        self._operation, self._session = operation, session
        self._output, self._remarks = output, remarks
        self._progress = progress or ProgressBar()
        self._given = {name: value for name, value in given.items() if name in operation.parameters}
        self._scope = {flag.name: given.get(flag.name) for flag in SCOPE_FLAGS}
        self._as_json = bool(given["json"])
        self._budget = None if given["budget"] is None else BUDGET.checked(given["budget"], BUDGET.label)
        self._conversation = given.get("session") if operation.sends_bodies else None
        self._resends = bool(given.get("fresh"))
        self._has_streamed = False
        self._recording = Recording("")
        self.on_record: Callable[[], None] = lambda: None
        session.refresh = given["refresh"] is not False

    def run(self, surface: str = "cli") -> int:
        asked = self._session, self._operation, self._given, self._conversation or ""
        with recorded(surface, *asked) as self._recording:
            exit_code = self._run()
            self._recording.concluded(exit_code)
        return exit_code

    def _run(self) -> int:
        self._read_standard_input()
        self._operation, self._given = widened(self._session, self._operation, self._scope | self._given)
        try:
            if self._operation.is_endless:
                with _until_stopped():
                    self._session.run(self._operation, self._given, self._print_stream)
                return 0
            if self._operation.streams:
                self._session.run(self._operation, self._given, self._print_stream)
                return 0
            return self._run_once()
        except NotFoundError as error:
            if self._as_json:
                self._progress.close()
                self._output.write(json_text(negative_answer(error)) + "\n")
            raise

    def _run_once(self) -> int:
        with self._session.conversing(self._conversation, self._resends) as ledger:
            result, arguments = self._session.run(self._operation, self._given, lambda *both: both)
            budget = None if self._as_json else self._session.budget(self._budget or arguments.get("budget"))
            ledger.sent(self._print(result, arguments, budget))
            self._recording.ledger, self._recording.budget = ledger, budget
        return self._operation.exit_code(result)

    def _read_standard_input(self) -> None:
        for name, value in self._given.items():
            if value == "-" and self._operation.parameters[name].declared.is_prose:
                limit = self._session.config.limits.task_bytes
                data = sys.stdin.buffer.read(limit + 1)
                if len(data) > limit:
                    raise KenError(
                        f"the input is over {limit:,} bytes; shorten it, or raise limits.task_bytes"
                    )
                self._given[name] = decode(data)
                if self._given[name] is None:
                    raise KenError("the input is not text; describe the task in words")

    def _print_stream(self, records: Iterable[object], arguments: dict[str, Any]) -> None:
        if self._has_streamed:
            raise KenError("the graph was damaged, so this output is incomplete; it is mended, so run again")
        for record in records:
            self._has_streamed = True
            self.on_record()
            self._print(record, arguments, None)
            if self._operation.is_endless:
                self._output.flush()

    def _print(self, result: object, arguments: dict[str, Any], budget: int | None) -> str | None:
        """Gives the text, or None for JSON."""
        self._progress.close()
        if self._as_json or self._operation.text is None:
            self._output.write(self._recording.printed(json_text(result) + "\n"))
            return None
        lines = text_lines(self._operation, result, arguments, budget, self._here())
        print_lines(lines, self._output, self._remarks)
        return self._recording.printed(plain_text(lines))

    def _here(self) -> str:
        """The current folder, from the root. Empty if it lies outside."""
        root = self._session.root_if_any
        with suppress(ValueError, OSError):
            return self._session.folder.relative_to(root).as_posix() if root else ""
        return ""
