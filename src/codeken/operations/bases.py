from __future__ import annotations

import msgspec
from msgspec.structs import asdict

from codeken.core.facts import Role
from codeken.core.symbols import Symbol, SymbolData
from codeken.navigate.hierarchy import above
from codeken.navigate.refs import resolve
from codeken.navigate.wording import located, some_of
from codeken.operations import Group, Page, Ref, Session, operation
from codeken.store.graph import Graph

_NAMES_SHOWN = 40


class Base(SymbolData, frozen=True):
    direct: bool


class Bases(msgspec.Struct, frozen=True):
    symbol: SymbolData
    bases: list[Base]
    overriding: list[str]
    """Its members that override one of a base."""


def write_bases(result: Bases, page: Page) -> None:
    page.heading(located(result.symbol))
    page.items((located(base) + ("" if base.direct else "  (indirect)") for base in result.bases), "bases")
    if not result.bases:
        page.line("no base in the repository")
    if result.overriding:
        page.note(f"it overrides: {some_of(result.overriding, _NAMES_SHOWN)}")


@operation(group=Group.NAVIGATE, example="ken bases Cart", text=write_bases)
def bases(session: Session, ref: Ref) -> Bases:
    """List what a class inherits from, or what a member overrides, nearest first.

    A base from outside the repository is seen only in the signature.
    """
    graph = session.repository.graph
    symbol = resolve(graph, ref)
    direct = _targets(graph, symbol, Role.INHERIT) | _targets(graph, symbol, Role.OVERRIDE)
    found = [*above(graph, symbol, Role.INHERIT), *above(graph, symbol, Role.OVERRIDE)]
    members = [member for member in graph.symbols_in(symbol.path) if member.parent == symbol.id]
    return Bases(
        SymbolData.of(symbol),
        [Base(**asdict(SymbolData.of(base)), direct=base.id in direct) for base in found],
        [member.short_name for member in members if _targets(graph, member, Role.OVERRIDE)],
    )


def _targets(graph: Graph, symbol: Symbol, role: Role) -> set[int]:
    return {edge.target for edge in graph.edges_from(symbol) if edge.role == role}
