"""Running operations off the thread that reads the keys, and hearing of changes to the files."""

from __future__ import annotations

import asyncio
import io
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing, suppress
from pathlib import Path
from queue import Empty, LifoQueue
from typing import Any, NamedTuple

import msgspec

from codeken.core.errors import KenError
from codeken.core.places import project_around
from codeken.operations import Session, Surface
from codeken.operations._output import failure_text, json_text, text_lines
from codeken.operations._page import Line
from codeken.operations._table import find_operation

NO_REPOSITORY = (
    "This folder is in no repository.\n\n"
    "Start ken in a project, or name one: ken --root DIR\n\n"
    "Gain, cost, filters, studio, discover, secrets, egress, prompt and doctor work here too."
)


class Answer(NamedTuple):
    """Both forms have passed the redactor."""

    data: Any
    lines: list[Line]

    @property
    def headline(self) -> str:
        return self.lines[0].text if self.lines else ""

    @property
    def notes(self) -> str:
        return "\n".join(line.text for line in self.lines if line.role == "note")


class _Remarks(io.StringIO):
    """Keeps a session's warnings off the screen, until the application asks for them."""

    def __init__(self, warnings: list[str]) -> None:
        super().__init__()
        self._warnings = warnings

    def write(self, text: str) -> int:
        warning = text.removeprefix("ken: warning: ").strip()
        if warning and warning not in self._warnings:
            self._warnings.append(warning)
        return len(text)


class Backend:
    """Its threads only set attributes, which the application reads on a timer."""

    def __init__(self, given_root: Path | None) -> None:
        self.given_root = given_root
        self.warnings: list[str] = []
        self.progress = ""
        self.epoch: int | None = None
        self.first_epoch: int | None = None
        self.is_watching = False
        self._has_tried_to_index = False
        self._idle: LifoQueue[Session] = LifoQueue()
        self.root = self._new_session().root_if_any
        self.is_in_a_project = bool(given_root or (self.root and project_around(str(self.root))))
        """A folder of downloads could be a root too, but is not indexed unasked."""

    @property
    def is_indexing(self) -> bool:
        return self.is_watching and not self._has_tried_to_index

    async def ask(self, name: str, /, **given: object) -> Answer:
        """A caller that is cancelled stops waiting, and the operation ends unheard."""
        operation = await _in_a_thread(lambda: find_operation(name, Surface.CLI))
        if operation.needs_graph:
            await self.graph_is_ready()

        def answer(result: object, arguments: dict[str, Any]) -> Answer:
            redacted = msgspec.json.decode(json_text(result), type=type(result))
            return Answer(redacted, text_lines(operation, result, arguments, None))

        def run() -> Any:
            session = self._idle_session()
            try:
                return session.run(operation, given, answer)
            finally:
                if operation.name in ("index", "init"):
                    self.progress = ""
                self._idle.put(session)

        answered: Answer = await _in_a_thread(run)
        return answered

    def watch(self) -> None:
        """Build the graph at a low priority, and keep it up to date. It does nothing if that is under way."""
        if self.is_in_a_project and not self.is_watching:
            self.is_watching, self._has_tried_to_index = True, False
            threading.Thread(target=self._follow_changes, daemon=True).start()

    def _follow_changes(self) -> None:
        from codeken.operations.watch import watched

        try:
            with closing(self._new_session()) as session:
                for update in watched(session, poll=False, sync_sources=False):
                    self.first_epoch = self.first_epoch or update.epoch
                    self.progress, self.epoch, self._has_tried_to_index = "", update.epoch, True
        except Exception as error:
            self.warnings.append(f"changes are no longer followed: {failure_text(error)}")
        finally:
            self.progress, self.is_watching = "", False

    async def graph_is_ready(self) -> None:
        if not self.is_in_a_project:
            way_out = "\n\nTo index this folder as it is, press i on the status tab." if self.root else ""
            raise KenError(NO_REPOSITORY + way_out)
        while self.is_indexing:
            await asyncio.sleep(0.02)

    def _idle_session(self) -> Session:
        """A session serves one call at a time, so a slow call must not hold the only one."""
        with suppress(Empty):
            return self._idle.get_nowait()
        return self._new_session()

    def _new_session(self) -> Session:
        return Session(
            self.given_root, Surface.CLI, progress=self._note_progress, remarks=_Remarks(self.warnings)
        )

    def _note_progress(self, stage: str, done: int, total: int) -> None:
        self.progress = f"{stage} {done:,} of {total:,}" if stage and done < total else ""


async def _in_a_thread(work: Callable[[], Any]) -> Any:
    """Unlike `asyncio.to_thread`, whose threads the loop waits for as it closes."""
    future: Future[Any] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)
