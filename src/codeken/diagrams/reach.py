"""Diagrams that lead one way: to what a change reaches, or to what a start calls."""

from __future__ import annotations

from collections import defaultdict

from codeken.change import impact
from codeken.change.difference import Difference
from codeken.core.changes import ADDED, REMOVED
from codeken.core.errors import NotFoundError
from codeken.core.symbols import FILE_KIND, Symbol, ids_of_handle
from codeken.core.testfiles import is_test
from codeken.core.wording import counted
from codeken.diagrams.model import Change, Diagram, Node, id_of, short_path, symbol_node
from codeken.diagrams.request import Request
from codeken.diagrams.spreading import Neighbour, Side, spread
from codeken.index.repository import Repository
from codeken.languages.frameworks.records import ANY, Place
from codeken.languages.frameworks.records import Request as HttpRequest
from codeken.navigate.entries import entry_points
from codeken.navigate.flows import Flows
from codeken.navigate.refs import resolve_forms
from codeken.navigate.scope import Scope
from codeken.navigate.source_files import source_files
from codeken.navigate.sources import Sources

_IMPACT_DEPTH, _FLOW_DEPTH = 2, 3
_EVERY_CALL = 100_000
_MOST_STARTS = 8
_CHANGES: dict[str, Change] = {ADDED: "added", REMOVED: "removed"}
ROUTE = "route"


def impact_diagram(repository: Repository, request: Request) -> Diagram:
    """Of a ref, or else of the changes since the base."""
    view, depth = repository.work_tree(), request.depth or _IMPACT_DEPTH
    if request.ref:
        symbol, *overloads = resolve_forms(repository.graph, request.ref)
        title, seeds = f"What depends on {symbol.name}", [symbol_node(symbol)]
        members = [*impact.with_members(view, symbol), *overloads]
        reached = impact.reach(view, members, depth, impact.constructions(view, [symbol]))
    else:
        difference = Difference(repository.view(request.base or "HEAD"), view)
        changed = impact.changed_symbols(difference)
        title, seeds = "What the changes reach", [_changed_node(one) for one in changed]
        members = [*(one.symbol for one in changed), *difference.removed.values()]
        more = [*impact.former_edges(difference), *impact.constructions(view, members)]
        reached = impact.reach(view, members, depth, more)

    dependents = defaultdict(list)
    for one in sorted(reached, key=lambda one: is_test(one.symbol.path, repository.config)):
        target = seeds[0].id if request.ref and one.depth == 1 else id_of(one.target)
        is_weak = one.relation == impact.THROUGH_A_BASE
        dependents[target].append(Neighbour(symbol_node(one.symbol), one.relation, is_weak=is_weak))
    # The old name of a renamed symbol is no change of its own, yet its callers count.
    known = {node.id for node in seeds} | {id_of(one.symbol) for one in reached}
    gone = {one.target.id: one.target for one in reached if id_of(one.target) in dependents.keys() - known}
    seeds += map(symbol_node, gone.values())
    seeds.sort(key=lambda seed: -len(dependents[seed.id]))
    diagram = spread(title, seeds, lambda node, _: dependents[node.id], ["in"], depth, request)
    if not seeds:
        diagram.notes.append("nothing has changed")
    return diagram


def _changed_node(changed: impact.Changed) -> Node:
    node = symbol_node(changed.symbol)
    node.change = _CHANGES.get(changed.how, "edited")
    return node


def flow_diagram(repository: Repository, request: Request) -> Diagram:
    """From a symbol or a route, or else from the first entry points and routes that call something."""
    graph = repository.graph
    flows = Flows(graph, repository.config, Scope(graph))
    symbols: dict[str, Symbol] = {}

    def node_of(symbol: Symbol) -> Node:
        symbols[id_of(symbol)] = symbol
        return symbol_node(symbol)

    def step(node: Node, _: Side) -> list[Neighbour]:
        if node.kind == ROUTE:
            return [Neighbour(node_of(handlers[node.id]), "serves")] if node.id in handlers else []
        symbol = symbols[node.id]
        if symbol.kind == "class" and not node.is_seed and symbol not in handlers.values():
            return []  # Its constructor is a step of its own.
        calls = flows.tree(symbol, 1, _EVERY_CALL)[1:]
        callees = [graph.symbols_with_ids_in(ids_of_handle(call.symbol.handle))[0] for call in calls]
        return [Neighbour(node_of(callee), "calls") for callee in callees if callee.id != symbol.id]

    routes, handlers = _routes(repository, request.ref)
    if routes and request.ref:
        seeds = routes
    elif request.ref:
        seeds = [node_of(resolve_forms(graph, request.ref)[0])]
    else:
        seeds = [*map(node_of, _entries(repository)), *routes]
        seeds = [seed for seed in seeds if seed.id in handlers or step(seed, "out")] or seeds
    title = f"The flow from {seeds[0].label if len(seeds) == 1 else request.ref or 'the entry points'}"
    depth = (request.depth or _FLOW_DEPTH) + bool(routes and request.ref)
    diagram = spread(title, seeds[:_MOST_STARTS], step, ["out"], depth, request)
    if outside := sum(node.kind == ROUTE and node.id not in handlers for node in diagram.nodes):
        diagram.notes.append(f"{counted(outside, 'route')} with a handler outside the repository")
    if seeds and not diagram.edges and not diagram.left_out and not outside:
        diagram.notes.append("no proven calls into the repository")
    if len(seeds) > _MOST_STARTS:
        diagram.notes.append(f"{_MOST_STARTS} of {len(seeds):,} starts are drawn; name another to see it")
    return diagram


def _entries(repository: Repository) -> list[Symbol]:
    graph, code = repository.graph, set(source_files(repository))
    others = {path for path in graph.languages().keys() - code if not is_test(path, repository.config)}
    found = entry_points(graph, Sources(repository), code, others)
    return sorted((symbol for symbol, _ in found), key=lambda symbol: symbol.kind == FILE_KIND)


def _routes(repository: Repository, ref: str | None) -> tuple[list[Node], dict[str, Symbol]]:
    """Those that a ref such as `GET /users/7` names, with their handlers. Without a ref, the product's."""
    from codeken.index.web import shown

    method, _, path = (ref or "").strip().rpartition(" ")
    if ref and not (path.startswith("/") or (method.isalpha() and method.isupper())):
        return [], {}
    web, method = repository.work_tree().web, method.upper()
    found = [route for route in (web.survey if ref else web.product).routes if ref or not route.generated]
    if ref:
        served = [match.route for match in web.table.matches(HttpRequest(method or ANY, path, Place("", 0)))]
        spelt = [
            route
            for route in found
            if shown(route.path) == path and route.method in (method or route.method, ANY)
        ]
        found = spelt or served
        if not found:
            raise NotFoundError(f'no route serves "{ref:.200}"; `ken routes` lists them')
    nodes, handlers = [], {}
    for route in found:
        label, site = f"{route.method} {shown(route.path)}", route.site
        identifier, place = f"{label} {site.path}:{site.line}", short_path(site.path)
        nodes.append(Node(identifier, label, ROUTE, label, site.path, site.line, place))
        if route.handler:
            handlers[nodes[-1].id] = web.symbol_at(route.handler)
    return nodes, handlers
