from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from rich.console import RenderableType
from textual import work
from textual.binding import Binding, BindingType

from codeken.core.wording import counted
from codeken.surfaces.dashboard.dialogs import Dialog
from codeken.surfaces.dashboard.drawing import bar, bars, cell, facts, plain, stacked, tokens
from codeken.surfaces.dashboard.listing import Listing, ListingPane
from codeken.surfaces.dashboard.rows import Column, Row

if TYPE_CHECKING:
    from codeken.audit.prompt import Part, Weight


class PromptPane(ListingPane):
    about = "What each agent loads into every conversation: instructions, skills and MCP tools."
    DEFAULT_CLASSES = "beside"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("w", "weigh_servers", "weigh servers", tooltip="start the MCP servers, to list their tools")
    ]
    columns = (
        Column("agent"),
        Column("kind"),
        Column("name", "path"),
        Column("tokens", "number"),
        Column(""),
    )
    _may_start_servers = False
    _servers: Sequence[Part] = ()

    async def fetch(self) -> Listing:
        # Consent is for one load.
        start, self._may_start_servers = self._may_start_servers, False
        answer = await self.backend.ask("audit_prompt", start=start)
        weights: list[Weight] = answer.data.agents
        parts = [(weight, part) for weight in weights for part in weight.parts]
        self._servers = [part for _, part in parts if part.kind == "server"]
        most = max((part.tokens or 0 for _, part in parts), default=0)
        rows = [_row(weight, part, most) for weight, part in parts]
        totals = ", ".join(f"{weight.agent} {tokens(weight.tokens)}" for weight in weights)
        unweighed = sum(part.tokens is None for part in self._servers)
        summary = f"tokens in every conversation: {totals}" if weights else ""
        summary += f" · {counted(unweighed, 'server')} not weighed" if unweighed else ""
        return Listing(summary, rows, "No agent loads instructions, skills or MCP tools here.", answer.notes)

    async def describe(self, item: tuple[Weight, Part]) -> RenderableType:
        weight, part = item
        on_demand = f"{tokens(part.on_demand)} more" if part.on_demand else ""
        return stacked(
            cell(part.name, "bold"),
            facts(
                [
                    ("always", "" if part.tokens is None else f"{tokens(part.tokens)} tokens"),
                    ("set in", part.file),
                    ("not weighed", part.problem),
                    ("on demand", on_demand),
                ]
            ),
            bars(sorted(part.tools.items(), key=lambda tool: -tool[1])),
            *(plain(f"advice: {advice}", "yellow") for advice in weight.advice),
        )

    @work(exclusive=True, group="servers")
    async def action_weigh_servers(self) -> None:
        if not self._servers:
            self.tell("No agent has an MCP server here.")
            return
        plan = stacked(
            plain("ken starts each local one, lists its tools and ends it."),
            plain("A repository's own are started only after `ken trust`.\n"),
            facts(dict.fromkeys((part.name, part.file) for part in self._servers)),
        )
        if await self.app.push_screen_wait(Dialog("Start these MCP servers?", plan, "Start")):
            self._may_start_servers = True
            self.reload()


def _row(weight: Weight, part: Part, most: int) -> Row:
    amount = "?" if part.tokens is None else tokens(part.tokens)
    cells = weight.agent, cell(part.kind, "dim"), part.name, amount, bar(part.tokens or 0, most)
    return Row(f"{weight.agent} {part.kind} {part.name}", cells, (weight, part))
