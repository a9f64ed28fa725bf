from __future__ import annotations

from collections import defaultdict
from fnmatch import fnmatchcase
from itertools import takewhile
from shlex import quote
from typing import TYPE_CHECKING, Annotated

import msgspec

from codeken.core.errors import KenError
from codeken.core.symbols import FILE_KIND, SymbolData
from codeken.navigate.scope import Scope
from codeken.navigate.wording import some_of
from codeken.operations import Group, Limit, Page, Param, PathGlob, Session, counted, operation

if TYPE_CHECKING:
    from codeken.index.web import Web
    from codeken.languages.frameworks.records import Request, Route

_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "WS", "ANY")
# With so few routes, each is shown with its layouts and its client calls.
_DETAILED = 10


class ClientCall(msgspec.Struct, frozen=True):
    path: str
    line: int


class Endpoint(msgspec.Struct, frozen=True):
    method: str
    route: str
    """In the framework's spelling, with `...` for a part that the source does not show."""
    aliases: list[str]
    framework: str
    name: str | None
    """What the framework calls it, with its namespace."""
    handler: SymbolData | None
    """None where the handler is not in the repository. For an unnamed one, the symbol around it."""
    path: str
    line: int
    """Where the route is declared."""
    mounted: bool
    layouts: list[str]
    middleware: list[str]
    requests: list[ClientCall]
    generated: bool = False
    """One of the stock routes of Django's admin."""


class Unread(msgspec.Struct, frozen=True):
    """A prefix under which there may be more routes."""

    route: str
    package: str | None
    path: str
    line: int


class Routes(msgspec.Struct, frozen=True):
    routes: list[Endpoint]
    total: int
    """Those past the limit included."""
    unread: list[Unread]


def write_routes(result: Routes, page: Page) -> None:
    is_narrowed = any(page.arguments[name] for name in ("pattern", "method", "path"))
    if not result.total:
        page.line(
            "no route matches; bare `ken routes` lists them"
            if is_narrowed
            else "no routes; `ken flavors` lists the frameworks found"
        )
    folded = [] if page.arguments["pattern"] else [one for one in result.routes if one.generated]
    listed = [one for one in result.routes if not (folded and one.generated)]
    is_detailed = result.total - len(folded) <= _DETAILED
    for mounted in (True, False):
        endpoints = [endpoint for endpoint in listed if endpoint.mounted == mounted]
        if endpoints:
            count = counted(len(endpoints), "route")
            page.heading(count if mounted else f"{count} that no application is seen to mount")
            page.table((_cells(endpoint, is_detailed) for endpoint in endpoints), "routes")
    if folded:
        page.heading(f"{counted(len(folded), 'route')} that Django's admin generates")
        page.line(f"`ken routes {_pattern_for(folded)}` lists them")
    page.left_out(result.total - len(result.routes), "routes")
    if result.unread:
        page.heading("mounted, but not read")
        page.table(
            ((one.route, one.package or "", f"{one.path}:{one.line}") for one in result.unread), "mounts"
        )


def _pattern_for(endpoints: list[Endpoint]) -> str:
    """The folders that their paths share, after any prefix that could not be read."""
    columns = zip(*(endpoint.route.split("/")[:-1] for endpoint in endpoints), strict=False)
    shared = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
    return quote("/".join(shared).rpartition("...")[2] + "/")


def _cells(endpoint: Endpoint, is_detailed: bool) -> tuple[str, ...]:
    handler, place = endpoint.handler, f"{endpoint.path}:{endpoint.line}"
    if handler is None:
        place += " (outside handler)"
    elif handler.kind != FILE_KIND:
        place = f"{handler.path}:{handler.line} {handler.name}"
    elif handler.path != endpoint.path:
        place = handler.path
    notes = [counted(len(endpoint.requests), "client call")] if endpoint.requests else []
    if is_detailed:
        calls = [f"{call.path}:{call.line}" for call in endpoint.requests]
        lists = {"layouts": endpoint.layouts, "middleware": endpoint.middleware, "requested by": calls}
        notes = [f"{label} {some_of(items, _DETAILED)}" for label, items in lists.items() if items]
    return endpoint.method, endpoint.route, place, "; ".join(notes)


@operation(group=Group.NAVIGATE, example="ken routes /api/users --method GET", text=write_routes)
def routes(
    session: Session,
    pattern: Annotated[str, Param("Part of a path or a name, a glob, or a URL", metavar="PATTERN")]
    | None = None,
    *,
    method: Annotated[str, Param("Only routes that take this HTTP method", metavar="METHOD")] | None = None,
    path: PathGlob | None = None,
    limit: Limit | None = None,
) -> Routes:
    """List the HTTP endpoints, each with its full path and its handler.

    A short list also shows layouts, middleware and the client calls that reach each route.
    """
    from codeken.index.web import shown
    from codeken.languages.frameworks.records import ANY, Place, Request

    if method and method.upper() not in _METHODS:
        raise KenError(f'"{method:.40}" is no HTTP method; use one of {", ".join(_METHODS)}')
    web, scope = session.repository.work_tree().web, Scope(session.repository.graph, path)
    found = [route for route in web.survey.routes if route.site.path in scope]
    if pattern:
        served = {match.route for match in web.table.matches(Request(ANY, pattern, Place("", 0)))}
        found = [route for route in found if route in served or _is_named_by(route, pattern)]
    found = [route for route in found if not method or route.method in (method.upper(), ANY)]
    found.sort(key=lambda route: route.generated)  # A limit cuts those first.
    requests = defaultdict(list)
    for link in web.links:
        requests[link.route].append(link.request)
    unread = [
        Unread(shown(gap.prefix), gap.package or None, gap.site.path, gap.site.line)
        for gap in web.survey.gaps
        if gap.is_mount and gap.site.path in scope and (pattern or "") in gap.prefix
    ]
    unread += [Unread("...", None, file, 1) for file in web.survey.abandoned if file and file in scope]
    return Routes([_endpoint(web, route, requests[route]) for route in found[:limit]], len(found), unread)


def _is_named_by(route: Route, pattern: str) -> bool:
    pattern = pattern.lower()
    texts = [route.path.lower(), route.name.lower(), route.handler.name.lower() if route.handler else ""]
    # Brackets are a path's own spelling, not a glob's.
    return any(pattern in text or fnmatchcase(text, pattern.replace("[", "[[]")) for text in texts)


def _endpoint(web: Web, route: Route, requests: list[Request]) -> Endpoint:
    from codeken.index.web import shown

    return Endpoint(
        route.method,
        shown(route.path),
        [shown(alias) for alias in route.aliases],
        route.framework,
        shown(route.name) or None,
        SymbolData.of(web.symbol_at(route.handler)) if route.handler else None,
        route.site.path,
        route.site.line,
        route.mounted,
        list(route.layouts),
        list(route.middleware),
        list(dict.fromkeys(ClientCall(request.site.path, request.site.line) for request in requests)),
        route.generated,
    )
