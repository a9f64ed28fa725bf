"""The pane that tells more of what the cursor is on."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable

from rich.console import RenderableType
from textual import work
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from codeken.operations._output import failure_text
from codeken.surfaces.dashboard.drawing import plain

# A key that is held down must not ask about each row that it passes.
SETTLE_SECONDS = 0.05


class Detail(VerticalScroll):
    _subject: object = None

    def compose(self) -> ComposeResult:
        yield Static(markup=False)

    def put(self, content: RenderableType, subject: object = None) -> None:
        """News of the same subject keeps the reader's place."""
        self.query_one(Static).update(content)
        if subject is None or subject != self._subject:
            self.scroll_home(animate=False)
        self._subject = subject

    @work(exclusive=True)
    async def load(self, describe: Callable[[], Awaitable[RenderableType]], subject: object) -> None:
        await asyncio.sleep(SETTLE_SECONDS)
        try:
            self.put(await describe(), subject)
        except Exception as error:
            self.put(plain(failure_text(error), "red"))
