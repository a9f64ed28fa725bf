"""The routes of a view, and the `requests` edges that lead to their handlers.

They are worked out when asked for, from the marked files and the few that those lead to. A survey is cached
with the blob of each file that it read, so an edit to any other file costs nothing. Following the
requests of tests takes longest, so that is left until a question concerns a handler.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property
from hashlib import sha1
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from codeken.core.edges import Edge, Rule
from codeken.core.facts import Role
from codeken.core.symbols import Symbol
from codeken.core.testfiles import is_test
from codeken.index import reading
from codeken.languages.frameworks.marks import REQUESTS
from codeken.languages.frameworks.records import Place, Request, Route, Survey

if TYPE_CHECKING:
    from codeken.index.repository import Repository
    from codeken.index.views import View
    from codeken.index.web_files import WebFiles
    from codeken.languages.frameworks.matching import Table

# Enough for the work tree, the git index and a base.
_KEPT_SURVEYS = 3


class _Cached(msgspec.Struct):
    read: dict[str, str]
    """The blob of each file that it depends on."""
    survey: Survey
    matches: list[tuple[int, int, bool]]
    """The places of a request and of a route in the survey, and whether the match is sure."""


class Link(NamedTuple):
    request: Request
    route: Route
    is_sure: bool


class Web:
    def __init__(self, repository: Repository, view: View) -> None:
        self._repository, self._view = repository, view
        self._symbols_in = cache(view.symbols_in)

    @property
    def has_clients(self) -> bool:
        return any(marks & REQUESTS for marks in self._view.marks.values())

    @property
    def survey(self) -> Survey:
        return self._cached.survey

    @cached_property
    def product(self) -> Survey:
        """The same without the requests of tests."""
        return self._cached_survey(with_tests=False).survey if self._has_test_clients else self.survey

    @cached_property
    def _has_test_clients(self) -> bool:
        config = self._repository.config
        return any(marks & REQUESTS and is_test(path, config) for path, marks in self._view.marks.items())

    @cached_property
    def _handlers(self) -> set[Place]:
        return (
            {route.handler for route in self.product.routes if route.handler} if self.has_clients else set()
        )

    @cached_property
    def _handler_ids(self) -> set[int]:
        return {self.symbol_at(handler).id for handler in self._handlers}

    @cached_property
    def _handler_paths(self) -> set[str]:
        return {handler.path for handler in self._handlers}

    @cached_property
    def table(self) -> Table:
        return self._table_of(self.survey)

    @cached_property
    def product_table(self) -> Table:
        return self._table_of(self.product)

    @cached_property
    def links(self) -> list[Link]:
        if not self.has_clients:
            return []
        survey = self.survey
        return [
            Link(survey.requests[sent], survey.routes[to], sure) for sent, to, sure in self._cached.matches
        ]

    @cached_property
    def edges(self) -> list[Edge]:
        """By path and line. A handler without a symbol of its own is the one around it, or its file."""
        edges = []
        for request, route, is_sure in self.links:
            if route.handler is not None:
                source, target = self.symbol_at(request.site), self.symbol_at(route.handler)
                rule = Rule.ROUTE if is_sure else Rule.ROUTE_ASSUMED
                site = request.site
                edges.append(
                    Edge(source.id, target.id, site.path, site.line, label_of(route), Role.REQUEST, rule)
                )
        return list(dict.fromkeys(edges))

    def edges_to(self, targets: Iterable[int]) -> list[Edge]:
        handlers = [target for target in dict.fromkeys(targets) if target in self._handler_ids]
        return [edge for target in handlers for edge in self._edges_by_target.get(target, ())]

    @cached_property
    def _edges_by_target(self) -> dict[int, list[Edge]]:
        edges = defaultdict(list)
        for edge in self.edges:
            edges[edge.target].append(edge)
        return edges

    def edges_through(self, path: str, line: int) -> list[Edge]:
        """Those to the unnamed handlers whose text holds a line."""
        if path not in self._handler_paths:
            return []
        routes = [route for route in self._unnamed_handlers.get(path, ()) if _holds(route.handler, line)]
        wanted = {(self.symbol_at(route.handler).id, label_of(route)) for route in routes if route.handler}
        return [edge for edge in self.edges if (edge.target, edge.name) in wanted] if wanted else []

    @cached_property
    def _unnamed_handlers(self) -> dict[str, list[Route]]:
        routes = defaultdict(list)
        for _, route, _ in self.links:
            if route.handler and self.symbol_at(route.handler).short_name != route.handler.name:
                routes[route.handler.path].append(route)
        return routes

    def symbol_at(self, place: Place) -> Symbol:
        """The one defined there, or else the innermost one around it."""
        file, *symbols = self._symbols_in(place.path)
        around = [symbol for symbol in symbols if symbol.first_line <= place.line <= symbol.end_line]
        named = [symbol for symbol in around if symbol.short_name == place.name]
        return (named or around or [file])[-1]

    def files(self) -> WebFiles:
        from codeken.index.web_files import WebFiles

        return WebFiles(self._repository, self._view)

    def _table_of(self, survey: Survey) -> Table:
        from codeken.languages.frameworks.matching import Table

        return Table(survey.routes, self._repository.config.base_paths)

    @cached_property
    def _cached(self) -> _Cached:
        return self._cached_survey(with_tests=True)

    def _cached_survey(self, with_tests: bool) -> _Cached:
        repository, blobs = self._repository, self._view.blobs
        config, store = repository.config, repository.cache
        layout = msgspec.msgpack.encode(
            (self._view.languages.digest, dict(self._view.marks), config.tests, config.base_paths)
        )
        key = (
            f"{repository.fingerprint} survey {with_tests} {sha1(layout, usedforsecurity=False).hexdigest()}"
        )
        earlier: list[_Cached] = []
        with suppress(KeyError, msgspec.DecodeError):
            earlier = msgspec.msgpack.decode(store.read([key])[key], type=list[_Cached])
        for cached in earlier:
            if all(blobs[path] == blob for path, blob in cached.read.items()):
                return cached
        files = self.files()
        cached = self._surveyed(files, with_tests)
        if files.is_faithful:
            store.write(
                {**files.new_sketches, key: msgspec.msgpack.encode([cached, *earlier][:_KEPT_SURVEYS])}
            )
        return cached

    def _surveyed(self, files: WebFiles, with_tests: bool) -> _Cached:
        from codeken.languages.frameworks.survey import survey

        reading.make_room_for_recursion(self._repository.rules)
        found = survey(files, cache(lambda path: is_test(path, self._repository.config)), with_tests)
        table, places = self._table_of(found), {route: place for place, route in enumerate(found.routes)}
        matches = [
            (place, places[route], is_sure)
            for place, request in enumerate(found.requests)
            for route, is_sure in table.matches(request)
        ]
        return _Cached(files.read, found, matches)


def _holds(handler: Place | None, line: int) -> bool:
    return handler is not None and handler.line <= line <= handler.end_line


def shown(path: str) -> str:
    """With `...` for each part that the source does not show."""
    return path.replace("\0", "...")


def label_of(route: Route) -> str:
    return f"{route.method} {shown(route.path)}"
