"""What every tab has: a line that sums it up, and its loading, empty and error states."""

from __future__ import annotations

import asyncio
import time
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.message import Message
from textual.widgets import Static

from codeken.operations._output import failure_text
from codeken.surfaces.cli.terminal import harmless
from codeken.surfaces.dashboard.backend import NO_REPOSITORY, Backend
from codeken.surfaces.dashboard.drawing import plain


class OpenTab(Message):
    def __init__(self, tab: str, subject: str) -> None:
        super().__init__()
        self.tab, self.subject = tab, subject


class Pane(Vertical, can_focus=True):
    """It takes the focus itself while it has only a message to show, so that its keys still work."""

    about: ClassVar[str]
    loading_text: ClassVar[str] = "Loading…"
    follows_files: ClassVar[bool] = False
    reload_seconds: ClassVar[float | None] = None
    """For what changes without an edit, such as transcripts."""

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self.backend = backend
        self.is_reloading = False
        self._loaded_at: float | None = None
        self._loaded_epoch: int | None = None

    def controls(self) -> ComposeResult:
        """Widgets that stay in every state."""
        yield from ()

    @abstractmethod
    def body(self) -> ComposeResult: ...

    @abstractmethod
    async def load(self) -> None:
        """Ask, and end in `show_body` or `show_message`."""

    def turn_to(self, subject: str) -> None:
        """Show what another tab has pointed at."""

    def compose(self) -> ComposeResult:
        yield from self.controls()
        yield Static(classes="summary", markup=False)
        yield Static(classes="message", markup=False)
        with Container(classes="body"):
            yield from self.body()

    def on_mount(self) -> None:
        self.show_message(self.loading_text)

    def greet(self) -> None:
        """For when the user asks for this very tab. One that is only stepped to must not trap the keys."""
        self.enter()

    def enter(self) -> None:
        """Take the keys, outside any text box."""
        if self.has_class("has-body"):
            self.query(".body Rows, .body Tree").first().focus()
        else:
            self.focus()

    def reload_if_due(self) -> None:
        if self._loaded_at is None:
            self.reload()
        elif not self.is_reloading:
            is_behind = self.follows_files and self._loaded_epoch != self.backend.epoch
            if is_behind or (
                self.reload_seconds and time.monotonic() - self._loaded_at > self.reload_seconds
            ):
                self.reload()

    def reload(self, delay: float = 0) -> None:
        """What is shown stays until the new answer is there."""
        self.is_reloading, self._loaded_at = True, time.monotonic()
        self._reload(delay)

    @work(exclusive=True, group="reload")
    async def _reload(self, delay: float) -> None:
        await asyncio.sleep(delay)
        while self.follows_files and self.backend.is_indexing:
            self.show_message(f"Indexing… {self.backend.progress}\n\nThe tabs about agents work meanwhile.")
            await asyncio.sleep(0.1)
        self._loaded_epoch = self.backend.epoch
        try:
            await self.load()
        except Exception as error:
            text = failure_text(error)
            if text.startswith(NO_REPOSITORY):
                self.show_message(text)
            else:
                self.show_message(f"{text}\n\nr tries again.", style="red")
        self.is_reloading, self._loaded_at = False, time.monotonic()

    def show_message(self, text: str, summary: str = "", style: str = "") -> None:
        if self.query_one(".body").has_focus_within:
            self.screen.set_focus(self)
        self.query_one(".message", Static).update(plain(text, style))
        self.sum_up(summary)
        self.remove_class("has-body")

    def show_body(self, summary: str) -> None:
        self.sum_up(summary)
        self.add_class("has-body")
        if self.screen.focused is self:
            self.enter()

    def sum_up(self, summary: str) -> None:
        line = self.query_one(".summary", Static)
        line.update(plain(summary))
        line.display = bool(summary)

    def tell(self, text: str) -> None:
        self.notify(harmless(text), markup=False)

    @contextmanager
    def failures_told(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.notify(harmless(failure_text(error)), severity="error", timeout=10, markup=False)
