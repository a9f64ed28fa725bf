from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from codeken.core.wording import counted
from codeken.surfaces.dashboard.comparison import Comparison
from codeken.surfaces.dashboard.drawing import verdict
from codeken.surfaces.dashboard.listing import Listing, ListingPane
from codeken.surfaces.dashboard.pane import OpenTab
from codeken.surfaces.dashboard.rows import Column, Row

if TYPE_CHECKING:
    from codeken.operations._filter_results import Entry


class FiltersPane(ListingPane):
    about = (
        "Each filter's cases, raw beside filtered. A line with - is cut or changed. Enter opens the studio."
    )
    BINDINGS: ClassVar[list[BindingType]] = [Binding("c", "next_case", "next case")]
    columns = (
        Column("filter", "text"),
        Column("origin"),
        Column("state"),
        Column("cases", "number"),
        Column("commands", "text"),
    )

    def body(self) -> ComposeResult:
        yield self.table
        yield Comparison(self.backend)

    def on_show(self) -> None:
        # The studio may have written one.
        self.reload()

    def turn_to(self, name: str) -> None:
        self.wanted_key = name

    async def fetch(self) -> Listing:
        filters: list[Entry] = (await self.backend.ask("filter_list")).data.filters
        rows = [
            Row(
                one.name if one.state == "active" else one.path,
                (
                    one.name,
                    one.origin,
                    verdict(one.state),
                    str(one.cases),
                    one.problem or ", ".join(one.commands),
                ),
                one,
            )
            for one in filters
        ]
        states = ", ".join(
            f"{count:,} {state}" for state, count in Counter(one.state for one in filters).items()
        )
        return Listing(
            f"{counted(len(rows), 'filter')}: {states}", rows, "There is no filter. The studio makes one."
        )

    def show_detail(self, row: Row) -> None:
        self.query_one(Comparison).load(row.item.path)

    def open(self, entry: Entry) -> None:
        self.post_message(OpenTab("studio", entry.name))

    def action_next_case(self) -> None:
        self.query_one(Comparison).next_case()
