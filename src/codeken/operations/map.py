from __future__ import annotations

from codeken.navigate.maps import Map, map_of
from codeken.navigate.scope import Scope
from codeken.operations import Budget, Group, Page, PathGlob, Session, operation


def write_map(result: Map, page: Page) -> None:
    page.items(result.text.removesuffix("\n").split("\n"))


@operation(group=Group.NAVIGATE, example="ken map --budget 800", text=write_map)
def map(session: Session, *, path: PathGlob | None = None, budget: Budget = 1500) -> Map:
    """Get your bearings: folders, entry points, and the symbols that most code leans on.

    Files are listed by their most central symbol. Tests neither appear nor count, unless --path holds nothing
    else.
    """
    return map_of(session.repository, Scope(session.repository.graph, path), budget)
