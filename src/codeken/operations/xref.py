from __future__ import annotations

from itertools import groupby

import msgspec

from codeken.core.symbols import SymbolData
from codeken.navigate.refs import resolve
from codeken.navigate.sources import Sources
from codeken.navigate.wording import located
from codeken.operations import Group, Page, Ref, Session, operation


class Link(msgspec.Struct, frozen=True):
    line: int
    name: str
    """As it is written on that line."""
    target: str
    """The handle of one of `targets`."""


class CrossReferences(msgspec.Struct, frozen=True):
    symbol: SymbolData
    language: str
    first_line: int
    source: str
    links: list[Link]
    """Each name that is defined or used in the source."""
    targets: list[SymbolData]
    owners: list[SymbolData]
    """What holds the symbol, from its file inwards."""


def write_cross_references(result: CrossReferences, page: Page) -> None:
    targets = {target.handle: target for target in result.targets}
    entries = []
    for line, links in groupby(result.links, key=lambda link: link.line):
        for link in links:
            target = targets[link.target]
            if (target.path, target.line) != (result.symbol.path, line):
                entries.append(f":{line} {link.name}  {target.handle} {target.path}:{target.line}")
    page.heading(located(result.symbol))
    page.items(entries, "names")
    if not entries:
        page.line("it names nothing else in the repository")


@operation(group=Group.NAVIGATE, example="ken xref Cart.total", text=write_cross_references)
def xref(session: Session, ref: Ref) -> CrossReferences:
    """Say where each name in a symbol or a file is defined.

    With --json, its source comes too.
    """
    graph = session.repository.graph
    text, symbol = Sources(session.repository).holding(resolve(graph, ref))
    first = text.start_with_comment(symbol)
    lines = range(first, symbol.end_line + 1)
    edges = [edge for edge in graph.edges_in(symbol.path) if edge.line in lines and edge.name]
    defined = [one for one in text.symbols[1:] if one.line in lines]
    targets = graph.symbols(edge.target for edge in edges) | {one.id: one for one in defined}
    # Where a name has several links, the first counts: a definition before what it overrides.
    sites = [(one.line, one.short_name, one.id) for one in defined]
    sites += [(edge.line, edge.name, edge.target) for edge in edges if edge.target in targets]
    by_id, owners = {one.id: one for one in text.symbols}, [symbol]
    while owner := by_id.get(owners[0].parent):
        owners.insert(0, owner)
    record = graph.file(symbol.path)
    return CrossReferences(
        SymbolData.of(symbol),
        record.language if record else "",
        first,
        text.between(first, symbol.end_line),
        [
            Link(line, name, targets[target].handle)
            for line, name, target in sorted(dict.fromkeys(sites), key=lambda site: site[0])
        ],
        sorted(map(SymbolData.of, targets.values()), key=lambda one: (one.path, one.line, one.handle)),
        [SymbolData.of(owner) for owner in owners[:-1]],
    )
