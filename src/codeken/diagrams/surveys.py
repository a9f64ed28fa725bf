"""Diagrams of the calls or the classes of a whole folder."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from codeken.core.facts import Role
from codeken.core.symbols import Symbol
from codeken.diagrams.model import Diagram, Edge, id_of, symbol_node
from codeken.diagrams.request import Request
from codeken.store.graph import Graph
from codeken.store.topology import pairs_in

_MEMBERS_SHOWN = 5


def chief_calls(graph: Graph, paths: Collection[str], request: Request, title: str) -> Diagram:
    pairs = pairs_in(graph, paths, [Role.CALL])
    symbols = graph.symbols(end for pair in pairs for end in pair)
    inside = {key for key, symbol in symbols.items() if symbol.path in paths and symbol.parent}
    pairs = {pair: count for pair, count in pairs.items() if inside.issuperset(pair)}
    return _best_connected(title, symbols, pairs, "calls", request.limit)


def class_families(graph: Graph, paths: Collection[str], request: Request, title: str) -> Diagram:
    """The classes of these files, with their bases wherever those lie."""
    pairs = pairs_in(graph, paths, [Role.INHERIT])
    symbols = graph.symbols(end for pair in pairs for end in pair)
    diagram = _best_connected(title, symbols, pairs, "inherits", request.limit)
    loners = [
        symbol
        for path in sorted(paths)
        for symbol in graph.symbols_in(path)
        if symbol.kind in ("class", "interface") and symbol.id not in symbols
    ]
    room = request.limit - len(diagram.nodes)
    diagram.nodes += map(symbol_node, loners[:room])
    diagram.left_out += len(loners[room:])
    add_members(graph, diagram)
    return diagram


def add_members(graph: Graph, diagram: Diagram) -> None:
    """Each class names its first few public methods."""
    for node in diagram.nodes:
        symbols = graph.symbols_in(node.path) if node.line else []
        owners = {symbol.id for symbol in symbols if symbol.handle == node.id}
        methods = [one.short_name for one in symbols if one.parent in owners and one.kind == "method"]
        names = [f"{name}()" for name in dict.fromkeys(methods) if not name.startswith(("_", "#"))]
        rest = len(names) - _MEMBERS_SHOWN
        node.members = [*names[:_MEMBERS_SHOWN], f"{rest:,} more"] if rest > 1 else names


def _best_connected(
    title: str, symbols: dict[int, Symbol], pairs: dict[tuple[int, int], int], kind: str, limit: int
) -> Diagram:
    neighbours = defaultdict(list)
    for source, target in pairs:
        if source != target and source in symbols and target in symbols:
            neighbours[source].append(target)
            neighbours[target].append(source)
    chosen = _grown(neighbours, [key for key in symbols if key in neighbours], limit)
    edges = [
        Edge(id_of(symbols[source]), id_of(symbols[target]), kind, count)
        for (source, target), count in pairs.items()
        if source != target and source in chosen and target in chosen
    ]
    nodes = [symbol_node(symbol) for key, symbol in symbols.items() if key in chosen]
    return Diagram(title, nodes, edges, len(neighbours) - len(chosen))


def _grown(neighbours: dict[int, list[int]], ordered: Sequence[int], limit: int) -> set[int]:
    """From the busiest node, always on to the busiest that touches those chosen, so that few stand alone."""
    busiest = iter(sorted(ordered, key=lambda key: -len(neighbours[key])))
    chosen: set[int] = set()
    frontier: Counter[int] = Counter()
    while len(chosen) < min(limit, len(ordered)):
        key = frontier.most_common(1)[0][0] if frontier else next(one for one in busiest if one not in chosen)
        chosen.add(key)
        del frontier[key]
        for other in neighbours[key]:
            if other not in chosen:
                frontier[other] = len(neighbours[other])
    return chosen
