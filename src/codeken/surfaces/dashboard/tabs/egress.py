from __future__ import annotations

from typing import TYPE_CHECKING

from rich.console import RenderableType

from codeken.operations._accounts import from_home, local
from codeken.surfaces.dashboard.drawing import facts, verdict
from codeken.surfaces.dashboard.listing import MOST_ROWS, AccountPane, Listing
from codeken.surfaces.dashboard.rows import Column, Row

if TYPE_CHECKING:
    from codeken.operations._audit_leaks import Host


class EgressPane(AccountPane):
    about = "The hosts that agents' calls named. None of them is contacted."
    DEFAULT_CLASSES = "beside"
    since = None
    all_projects = True
    columns = (Column("verdict"), Column("host", "path"), Column("calls", "number"), Column("last seen"))

    async def fetch(self) -> Listing:
        answer = await self.backend.ask(
            "audit_egress", since=self.since, this_project=not self.all_projects, limit=MOST_ROWS
        )
        hosts: list[Host] = answer.data.hosts
        rows = [
            Row(one.host, (verdict(one.verdict), one.host, f"{one.calls:,}", local(one.last)), one)
            for one in hosts
        ]
        return Listing(
            f"{answer.headline} · {self.scope}", rows, "No agent's call names a host.", answer.notes
        )

    async def describe(self, host: Host) -> RenderableType:
        return facts(
            [
                ("host", f"{host.host} ({host.reach})"),
                ("agents", ", ".join(host.agents)),
                ("tools", ", ".join(host.tools)),
                ("projects", ", ".join(map(from_home, host.repositories))),
                ("time", f"{local(host.first)} to {local(host.last)}"),
            ]
        )
