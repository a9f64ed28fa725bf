"""The usual tab: a table, and beside it the detail of the chosen row."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from itertools import cycle
from typing import Any, ClassVar, NamedTuple

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from codeken.surfaces.dashboard.backend import Backend
from codeken.surfaces.dashboard.detail import Detail
from codeken.surfaces.dashboard.drawing import plain, stacked
from codeken.surfaces.dashboard.pane import Pane
from codeken.surfaces.dashboard.rows import Column, Row, Rows

# A table is filled on the thread that reads the keys.
MOST_ROWS = 300

_PERIODS = {"30d": "last 30 days", "7d": "last 7 days", "1d": "last day", "1y": "last year", None: "all time"}


class Listing(NamedTuple):
    summary: str
    rows: Sequence[Row]
    when_empty: str
    notes: str = ""
    """They hold for every row, and stand below its detail."""


class ListingPane(Pane):
    columns: Sequence[Column]

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self.table = Rows()
        self.wanted_key: str | None = None
        """The row for the cursor, after the next load."""
        self._notes = ""

    @abstractmethod
    async def fetch(self) -> Listing: ...

    async def describe(self, item: Any) -> RenderableType:
        """The detail of a row. A tab with a `show_detail` of its own needs none."""
        return ""

    def open(self, item: Any) -> None:
        """For Enter, or a click on the chosen row."""

    def body(self) -> ComposeResult:
        yield self.table
        yield Detail()

    async def load(self) -> None:
        listing = await self.fetch()
        rows, summary, self._notes = listing.rows[:MOST_ROWS], listing.summary, listing.notes
        if len(listing.rows) > MOST_ROWS:
            summary += f" · the first {MOST_ROWS} of {len(listing.rows):,} rows"
        self.table.fill(self.columns, rows, self.wanted_key)
        self.wanted_key = None
        if rows:
            self.show_body(summary)
            self.on_data_table_row_highlighted()
        else:
            self.show_message(f"{listing.when_empty}\n\n{listing.notes}".strip(), summary)

    def show_detail(self, row: Row) -> None:
        self.query_one(Detail).load(partial(self._described, row.item), row.key)

    async def _described(self, item: Any) -> RenderableType:
        return stacked(await self.describe(item), plain(f"\n{self._notes}", "dim") if self._notes else None)

    def on_data_table_row_highlighted(self) -> None:
        if row := self.table.chosen:
            self.show_detail(row)

    def on_data_table_row_selected(self) -> None:
        if row := self.table.chosen:
            self.open(row.item)


class AccountPane(ListingPane):
    """A report on what agents did in a period, in this project or in all."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "next_period", "period"),
        Binding("a", "toggle_projects", "all projects"),
    ]
    loading_text = "Reading what agents did…"
    since: str | None = "30d"
    all_projects = False

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self.all_projects = self.all_projects or not backend.is_in_a_project

    @property
    def scope(self) -> str:
        return f"{_PERIODS[self.since]}, {'all projects' if self.all_projects else 'this project'}"

    def action_next_period(self) -> None:
        # Where the operation has a period of its own by default, it cannot be asked for all time.
        periods = [period for period in _PERIODS if period or type(self).since is None]
        self.since = periods[(periods.index(self.since) + 1) % len(periods)]
        self.reload()

    def action_toggle_projects(self) -> None:
        self.all_projects = not self.all_projects or self.backend.root is None
        self.reload()


class GroupedPane(AccountPane):
    """An account that can be grouped in several ways."""

    DEFAULT_CLASSES = "beside"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("b", "regroup", "group by")]
    reload_seconds = 30
    groupings: ClassVar[tuple[str, ...]]

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._next_groupings = cycle(self.groupings)
        self.by = next(self._next_groupings)

    def columns_with(self, *numbers: str) -> tuple[Column, ...]:
        """The group's name, those numbers, and a bar."""
        name = Column(self.by, "path" if self.by == "project" else "text")
        columns = [Column(title, "number") for title in numbers]
        return name, *columns, Column("")

    def action_regroup(self) -> None:
        self.by = next(self._next_groupings)
        self.reload()
