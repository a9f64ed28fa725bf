from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any

from codeken.operations import Group, Param, Session, operation


@operation(group=Group.INDEX, example="ken export --calls", streams=True)
def export(
    session: Session,
    *,
    calls: Annotated[bool, Param("Only the calls, each with the place of its target")] = False,
) -> Iterator[dict[str, Any]]:
    """Print the whole graph as JSON Lines.

    Equal trees give equal bytes. Each record's `type` is file, symbol, edge, guess or outside.
    """
    from codeken.index.export import call_records, graph_records

    graph = session.repository.graph
    return call_records(graph) if calls else graph_records(graph, session.repository.work_tree().web.edges)
