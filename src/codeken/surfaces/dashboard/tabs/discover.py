from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from rich.console import RenderableType

from codeken.surfaces.dashboard.drawing import bar, bars, cell, plain, stacked, tokens
from codeken.surfaces.dashboard.listing import MOST_ROWS, AccountPane, Listing
from codeken.surfaces.dashboard.pane import OpenTab
from codeken.surfaces.dashboard.rows import Column, Row

if TYPE_CHECKING:
    from codeken.audit.discover import Output
    from codeken.operations.discover import Discovered


class _Command(NamedTuple):
    output: Output
    has_filter: bool


class DiscoverPane(AccountPane):
    about = (
        "What today's filters would remove from agents' past commands. Enter opens a filter, or starts one."
    )
    columns = (
        Column("command", "text"),
        Column("filter"),
        Column("runs", "number"),
        Column("tokens", "number"),
        Column("removable", "number"),
        Column(""),
    )

    async def fetch(self) -> Listing:
        answer = await self.backend.ask(
            "discover", since=self.since, all_projects=self.all_projects, limit=MOST_ROWS
        )
        found: Discovered = answer.data
        commands = [_Command(one, True) for one in found.filters]
        commands += [_Command(one, False) for one in found.unfiltered]
        commands.sort(key=lambda command: -command.output.tokens)
        rows = [_row(command, commands[0].output.tokens) for command in commands]
        summary = f"{answer.headline} · {self.scope}" if found.totals.runs else self.scope
        return Listing(
            summary, rows, "No agent ran a command that a filter could shorten.\n\ns and a look further."
        )

    async def describe(self, command: _Command) -> RenderableType:
        output = command.output
        advice = "Enter shows its filter." if command.has_filter else "It has no filter. Enter starts one."
        return stacked(
            cell(output.name, "bold"),
            bars([("printed", output.tokens), ("left after filtering", output.tokens - output.removable)]),
            plain(advice),
        )

    def open(self, command: _Command) -> None:
        self.post_message(OpenTab("filters" if command.has_filter else "studio", command.output.name))


def _row(command: _Command, most: int) -> Row:
    output = command.output
    has_filter = cell("yes", "green") if command.has_filter else cell("none", "yellow")
    amounts = f"{output.runs:,}", tokens(output.tokens), tokens(output.removable)
    return Row(
        f"{command.has_filter} {output.name}",
        (output.name, has_filter, *amounts, bar(output.tokens, most)),
        command,
    )
