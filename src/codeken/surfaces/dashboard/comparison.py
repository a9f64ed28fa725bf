"""A filter's case: its raw output beside what is left of it."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.containers import Horizontal

from codeken.core.wording import counted
from codeken.operations._output import failure_text
from codeken.surfaces.dashboard.backend import Backend
from codeken.surfaces.dashboard.detail import SETTLE_SECONDS, Detail
from codeken.surfaces.dashboard.drawing import cell, plain

if TYPE_CHECKING:
    from codeken.operations._filter_results import Sample

_MOST_LINES = 1000


class Comparison(Horizontal):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._raw, self._filtered = Detail(), Detail()
        self._cases: list[Sample] = []
        self._number = 0

    def compose(self) -> ComposeResult:
        yield self._raw
        yield self._filtered

    @work(exclusive=True)
    async def load(self, name: str) -> None:
        await asyncio.sleep(SETTLE_SECONDS)
        try:
            self.show((await self._backend.ask("filter_show", name=name)).data.cases)
        except Exception as error:
            self.show([])
            self._raw.put(plain(failure_text(error), "red"))

    def show(self, cases: list[Sample], number: int = 0) -> None:
        self._cases = cases
        if not cases:
            self._raw.border_title, self._filtered.border_title = "raw", "filtered"
            self._raw.put(plain("No case is recorded.", "dim"))
            self._filtered.put(plain(""))
            return
        self._number = number % len(cases)
        case = cases[self._number]
        raw, shown = _lines(case.raw), _lines(case.shown)
        which = f"case {self._number + 1}/{len(cases)}, exit {case.exit_code}"
        self._raw.border_title = cell(f"raw: {counted(len(raw), 'line')}, {which}")
        self._filtered.border_title = cell(f"filtered: {counted(len(shown), 'line')}")
        kept = set(shown)
        self._raw.put(_joined([plain(f"  {x}") if x in kept else plain(f"- {x}", "dim") for x in raw]))
        self._filtered.put(_joined(list(map(plain, shown))))

    def next_case(self) -> None:
        self.show(self._cases, self._number + 1)


def _lines(text: str) -> list[str]:
    visible = text.replace("\r\n", "\n").replace("\r", "^M").replace("\x1b", "^[")
    return visible.removesuffix("\n").split("\n") if text else []


def _joined(lines: list[Text]) -> Text:
    more = len(lines) - _MOST_LINES
    ending = [plain(f"... {more:,} more lines", "dim")] if more > 0 else []
    return Text("\n").join([*lines[:_MOST_LINES], *ending])
