from __future__ import annotations

from typing import TYPE_CHECKING

from rich.console import RenderableType

from codeken.core.wording import counted
from codeken.operations._accounts import from_home, share
from codeken.surfaces.dashboard.drawing import bar, bars, cell, plain, stacked, tokens
from codeken.surfaces.dashboard.listing import MOST_ROWS, GroupedPane, Listing
from codeken.surfaces.dashboard.rows import Row

if TYPE_CHECKING:
    from codeken.audit.gain import Gained
    from codeken.operations.gain import Gain


class GainPane(GroupedPane):
    about = "The tokens that outlines, the ledger and filters removed, less what was fetched again."
    groupings = ("command", "source", "project")

    async def fetch(self) -> Listing:
        answer = await self.backend.ask(
            "gain", since=self.since, all_projects=self.all_projects, limit=MOST_ROWS
        )
        gain: Gain = answer.data
        groups = {"command": gain.commands, "source": gain.sources, "project": gain.projects}[self.by]
        most = max((group.net for group in groups), default=0)
        self.columns = self.columns_with("runs", "removed", "share")
        rows = [
            Row(
                one.name,
                (
                    from_home(one.name),
                    f"{one.runs:,}",
                    tokens(one.net),
                    share(one.net, one.before),
                    bar(one.net, most),
                ),
                one,
            )
            for one in groups
        ]
        summary = f"{answer.headline} · {self.scope}" if rows else self.scope
        empty = "No outline, ledger or filter was at work.\n\nWire an agent on the status tab."
        return Listing(summary, rows, empty, answer.notes)

    async def describe(self, group: Gained) -> RenderableType:
        return stacked(
            cell(from_home(group.name), "bold"),
            bars([("before", group.before), ("after", group.after), ("fetched again", group.refetched)]),
            plain(f"{group.idle_runs:,} of {counted(group.runs, 'run')} removed nothing"),
        )
