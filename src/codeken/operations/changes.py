from __future__ import annotations

from typing import Annotated

import msgspec
from msgspec.structs import asdict

from codeken.core.errors import KenError
from codeken.core.symbols import SymbolData
from codeken.index.feed import net_changes, oldest_epoch
from codeken.navigate.wording import located
from codeken.operations import Group, Limit, Page, Param, Session, Surface, counted, operation


class SymbolChange(SymbolData, frozen=True):
    change: str
    """added, removed, re-signed or edited."""
    epoch: int


class Changes(msgspec.Struct, frozen=True):
    changes: list[SymbolChange]
    total: int
    since: int
    """The epoch after which they happened."""
    epoch: int
    complete: bool
    """False if the feed does not go back as far as was asked."""


def write_changes(result: Changes, page: Page) -> None:
    if not result.complete:
        page.note(
            f"the feed starts after epoch {result.since}: earlier changes expired, or predate a rebuild"
        )
    page.items((f"{change.change} {located(change)}" for change in result.changes), "changes")
    page.left_out(result.total - len(result.changes), "changes")
    count = counted(result.total, "change") if result.total else "no changes"
    page.line(f"{count} since epoch {result.since}; now at epoch {result.epoch}")


@operation(group=Group.INDEX, example="ken changes --epoch 1", text=write_changes)
def changes(
    session: Session,
    *,
    epoch: Annotated[int | None, Param("List those after this epoch", minimum=0)] = None,
    limit: Limit | None = None,
) -> Changes:
    """List the symbols that were added, removed, re-signed or edited.

    By default those of the latest epoch; over MCP, those since the last call.
    """
    graph = session.repository.graph
    now, oldest = graph.epoch, oldest_epoch(graph)
    if epoch is not None and epoch > now:
        raise KenError(
            f"the graph is only at epoch {now}, perhaps after a new build; give one from 0 to {now}"
        )
    if epoch is None and session.surface is Surface.MCP:
        epoch = session.state.get("changes", session.first_epoch)
    asked = max(now - 1, oldest) if epoch is None else epoch
    session.state["changes"] = now
    since = asked if oldest <= asked <= now else oldest
    found = [
        SymbolChange(**asdict(SymbolData.of(s)), change=how, epoch=when)
        for when, (how, s) in net_changes(graph, since)
    ]
    return Changes(found[:limit], len(found), since, now, complete=since == asked)
