from __future__ import annotations

from typing import TYPE_CHECKING

from rich.console import RenderableType

from codeken.operations._accounts import from_home, local
from codeken.surfaces.dashboard.drawing import cell, facts
from codeken.surfaces.dashboard.listing import MOST_ROWS, AccountPane, Listing
from codeken.surfaces.dashboard.rows import Column, Row

if TYPE_CHECKING:
    from codeken.operations._audit_leaks import Secret


class SecretsPane(AccountPane):
    about = "Credentials in agents' transcripts. They are never shown whole here."
    since = None
    all_projects = True
    columns = (
        Column("kind", "text"),
        Column("masked", "text"),
        Column("records", "number"),
        Column("last seen"),
    )

    async def fetch(self) -> Listing:
        answer = await self.backend.ask(
            "audit_secrets", since=self.since, this_project=not self.all_projects, limit=MOST_ROWS
        )
        secrets: list[Secret] = answer.data.secrets
        rows = [
            Row(
                one.fingerprint, (cell(one.rule, "red"), one.secret, f"{one.records:,}", local(one.last)), one
            )
            for one in secrets
        ]
        return Listing(f"{answer.headline} · {self.scope}", rows, "No credential was found.", answer.notes)

    async def describe(self, secret: Secret) -> RenderableType:
        lines = [("fingerprint", secret.fingerprint), ("first seen", local(secret.first))]
        for place in secret.places:
            where = " on ".join(filter(None, (from_home(place.repository), place.branch)))
            lines.append((place.agent, f"{from_home(place.transcript)}:{place.record}\n{where}".strip()))
        return facts([*lines, ("and", f"{secret.more_places:,} more" if secret.more_places else "")])
