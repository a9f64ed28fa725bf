"""Running a command line: parse it, run the operation, print."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from codeken.core.errors import KenError, NotFoundError
from codeken.core.text import decode
from codeken.operations import Operation, Session, Surface
from codeken.operations._output import json_text, negative_answer, text_lines
from codeken.surfaces.cli.commands import BUDGET
from codeken.surfaces.cli.parsing import before_separator, parse_arguments, split_command
from codeken.surfaces.cli.terminal import ProgressBar, print_lines


def run(words: list[str]) -> int:
    if words[:1] == ["help"]:
        words = [*words[1:], "--help"]
    operation, words = split_command(words)
    flags = before_separator(words)
    if operation is None or "--help" in flags or "-h" in flags:
        from codeken.surfaces.cli.help import command_help, overview

        print_lines(command_help(operation) if operation else overview())
        return 0
    with closing(_Command(operation, parse_arguments(operation, words))) as command:
        return command.run()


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


class _Command:
    def __init__(self, operation: Operation, given: dict[str, Any]) -> None:
        self._operation = operation
        self._given = {name: value for name, value in given.items() if name in operation.parameters}
        self._as_json = bool(given["json"])
        self._budget = None if given["budget"] is None else BUDGET.checked(given["budget"], BUDGET.label)
        self._progress = ProgressBar()
        self._has_streamed = False
        self._session = Session(
            None if given["root"] is None else Path(given["root"]).expanduser(),
            Surface.CLI,
            refresh=given["refresh"] is not False,
            progress=self._progress.update if sys.stderr.isatty() else None,
        )

    def run(self) -> int:
        self._read_standard_input()
        try:
            if self._operation.is_endless:
                with _until_stopped():
                    self._session.run(self._operation, self._given, self._print_stream)
                return 0
            if self._operation.streams:
                self._session.run(self._operation, self._given, self._print_stream)
                return 0
            result, arguments = self._session.run(self._operation, self._given, lambda *both: both)
        except NotFoundError as error:
            if self._as_json:
                self._progress.close()
                print(json_text(negative_answer(error)))
            raise
        budget = None if self._as_json else self._session.budget(self._budget or arguments.get("budget"))
        self._print(result, arguments, budget)
        return self._operation.exit_code(result)

    def close(self) -> None:
        self._progress.close()
        self._session.close()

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
            self._print(record, arguments, None)
            if self._operation.is_endless:
                sys.stdout.flush()

    def _print(self, result: object, arguments: dict[str, Any], budget: int | None) -> None:
        self._progress.close()
        if self._as_json or self._operation.text is None:
            sys.stdout.write(json_text(result) + "\n")
        else:
            print_lines(text_lines(self._operation, result, arguments, budget, self._here()))

    def _here(self) -> str:
        """The current folder, from the root. Empty if it lies outside."""
        root = self._session.root_if_any
        with suppress(ValueError, OSError):
            return Path.cwd().relative_to(root).as_posix() if root else ""
        return ""
