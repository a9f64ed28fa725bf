"""The prompt on a terminal: editing, history and completion."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from codeken.ask.completion import name_completions, question_openings
from codeken.core.config import user_config_path
from codeken.core.errors import KenError
from codeken.core.redact import redact
from codeken.operations import Session, Surface
from codeken.operations._table import all_operations


def typed_lines(session: Session, own_commands: list[str]) -> Iterator[str]:
    # Ctrl-C only drops the line, so SIGTERM needs a way out of its own, which also restores the terminal.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    prompt = PromptSession[str](
        "ken> ",
        history=_history(),
        completer=_Completer(session, own_commands),
        complete_while_typing=False,
        auto_suggest=AutoSuggestFromHistory(),
    )
    while True:
        try:
            yield prompt.prompt()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


class _RedactedHistory(FileHistory):
    def store_string(self, string: str) -> None:
        with suppress(OSError):
            super().store_string(redact(string))


def _history() -> History:
    path = user_config_path().with_name("chat_history")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_APPEND | os.O_RDWR, 0o600))
    except OSError:
        return InMemoryHistory()
    return _RedactedHistory(path)


class _Completer(Completer):
    def __init__(self, session: Session, own_commands: list[str]) -> None:
        self._session = session
        self._own_commands = own_commands

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        line = document.text_before_cursor
        whole = self._commands() if line.startswith("/") else question_openings()
        longer = [text for text in whole if text.lower().startswith(line.lower()) and len(text) > len(line)]
        yield from (Completion(text, -len(line)) for text in longer)
        if word := line.rpartition(" ")[2].lstrip("`'\""):
            yield from (Completion(name, -len(word)) for name in self._names(word))

    def _commands(self) -> list[str]:
        offered = [found for found in all_operations(Surface.CLI) if not found.streams]
        return [*self._own_commands, *sorted(f"/{found.command} " for found in offered)]

    def _names(self, start: str) -> list[str]:
        try:
            repository = self._session.repository
            return repository.answer(lambda: name_completions(repository.graph, start), self._session.refresh)
        except KenError:
            return []  # The question itself will meet the same trouble, and say so.
