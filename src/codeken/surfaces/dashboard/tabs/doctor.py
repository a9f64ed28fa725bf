from __future__ import annotations

from typing import TYPE_CHECKING

from rich.console import RenderableType

from codeken.surfaces.dashboard.drawing import facts, verdict
from codeken.surfaces.dashboard.listing import Listing, ListingPane
from codeken.surfaces.dashboard.rows import Column, Row

if TYPE_CHECKING:
    from codeken.operations.doctor import Checked

_FIRST = {"fault": 0, "warning": 1}


class DoctorPane(ListingPane):
    about = "The installation and each agent's wiring, with a remedy for each fault."
    loading_text = "Running the hook and the MCP server as an agent would…"
    columns = (Column("status"), Column("check"), Column("outcome", "text"))

    async def fetch(self) -> Listing:
        answer = await self.backend.ask("doctor")
        checks: list[Checked] = sorted(
            answer.data.checks, key=lambda one: _FIRST.get(one.status, len(_FIRST))
        )
        rows = [
            Row(f"{one.name} {one.message}", (verdict(one.status), one.name, one.message), one)
            for one in checks
        ]
        return Listing(answer.lines[-1].text, rows, "There was nothing to check.")

    async def describe(self, check: Checked) -> RenderableType:
        return facts([(check.name, check.message), ("remedy", check.remedy or "")])
