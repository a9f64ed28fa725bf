from __future__ import annotations

from typing import TYPE_CHECKING

from rich.console import RenderableType

from codeken.core.wording import counted
from codeken.operations._accounts import from_home, local
from codeken.surfaces.dashboard.drawing import bar, facts
from codeken.surfaces.dashboard.listing import MOST_ROWS, GroupedPane, Listing
from codeken.surfaces.dashboard.rows import Row

if TYPE_CHECKING:
    from codeken.operations.cost import Cost, Spent


class CostPane(GroupedPane):
    about = "The tokens that agents were billed for, and an estimate of their price."
    groupings = ("day", "model", "session", "agent", "project", "week", "month", "block")

    async def fetch(self) -> Listing:
        from codeken.operations.cost import price_text

        answer = await self.backend.ask(
            "cost", by=self.by, since=self.since, all_projects=self.all_projects, limit=MOST_ROWS
        )
        cost: Cost = answer.data
        # Without any price, the bars compare tokens.
        sizes = [_all_tokens(one) if cost.usd is None else one.usd or 0 for one in cost.groups]
        self.columns = self.columns_with("replies", "tokens", "price")
        rows = []
        for one, size in zip(cost.groups, sizes, strict=True):
            price = price_text(one.usd, bool(one.unpriced_replies))
            cells = from_home(one.name), f"{one.replies:,}", f"{_all_tokens(one):,}", price
            rows.append(Row(one.name, (*cells, bar(size, max(sizes))), one))
        scope = self.scope.replace("this project", "all projects") if cost.project is None else self.scope
        total = price_text(cost.usd, bool(cost.unpriced_models))
        summary = (
            f"{total} for {counted(cost.totals.replies, 'reply', 'replies')} · {scope}" if rows else scope
        )
        empty = "No reply of Claude Code, Codex, Gemini CLI or OpenCode was found.\n\ns and a look further."
        return Listing(summary, rows, empty, answer.notes)

    async def describe(self, group: Spent) -> RenderableType:
        return facts(
            [
                (self.by, from_home(group.name)),
                ("tokens", f"{group.input_tokens:,} input, {group.output_tokens:,} output"),
                ("cache", f"{group.cache_read_tokens:,} read, {group.cache_write_tokens:,} written"),
                ("agents", ", ".join(group.agents)),
                ("models", ", ".join(group.models)),
                (
                    "subagents",
                    counted(group.subagent_replies, "reply", "replies") if group.subagent_replies else "",
                ),
                ("time", f"{local(group.first)} to {local(group.last)}"),
            ]
        )


def _all_tokens(group: Spent) -> int:
    return group.input_tokens + group.output_tokens + group.cache_read_tokens + group.cache_write_tokens
