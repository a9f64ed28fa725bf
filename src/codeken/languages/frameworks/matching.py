"""Which routes a request reaches."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from codeken.languages.frameworks.records import ANY, Gap, Request, Route, nearness
from codeken.languages.frameworks.shapes import REST, fit, is_fixed
from codeken.languages.frameworks.sketch.markup import NAMED
from codeken.languages.frameworks.sketch.terms import HOLE

Segments = tuple[str, ...]

_ORIGIN = re.compile(r"(?:[a-z\0]++:)?//([^/?#]*+)")
_THIS_MACHINE = re.compile(r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|testserver)(?::[\d\0]*+)?\0?")
# As in `/items/{id}`, `/items/:id` and a template's tag.
_PLACEHOLDER = re.compile(r"\{[^{}/]*+\}|(?<=/):\w++|\$tag\$")
_IGNORES_CASE = ("aspnet", "express")
# A path deeper than this is no route's.
_MAX_SEGMENTS = 40


class Match(NamedTuple):
    route: Route
    is_sure: bool
    """No part of the base, the method or the route had to be assumed."""


class _Target(NamedTuple):
    segments: Segments
    has_unknown_base: bool


def _segments(path: str) -> Segments:
    return tuple(filter(None, path.split("/")))[:_MAX_SEGMENTS]


class Table:
    def __init__(self, routes: Sequence[Route], bases: Sequence[str]) -> None:
        """`bases` are paths that a proxy or a client adds, or origins that mean this repository."""
        self._routes, self._bases = routes, [base.rstrip("/") for base in bases]
        # A URL must hold the last fixed segment of a shape, so that finds the few to compare it with.
        self._by_segment: dict[str, list[tuple[Route, Segments]]] = defaultdict(list)
        for route in routes:
            for shape in map(_segments, route.shapes):
                shape = _segments("/".join(shape).lower()) if route.framework in _IGNORES_CASE else shape
                key = next(filter(is_fixed, reversed(shape)), "").lower()
                self._by_segment[key].append((route, shape if route.mounted else (REST, *shape)))

    def matches(self, request: Request, any_method: bool = False) -> list[Match]:
        """The routes that fit best. Among equals, those of the nearest package."""
        method = ANY if any_method else request.method
        if request.url.startswith(NAMED):
            named = [route for route in self._routes if route.name == request.url.removeprefix(NAMED)]
            return [Match(route, route.mounted) for route in named if _allows(route, method)]
        for target in self.targets(request):
            found = list(self._fits(target, method))
            ranks = [(*rank, nearness(route.site.path, request.site.path)) for route, rank in found]
            best = [route for (route, _), rank in zip(found, ranks, strict=True) if rank == max(ranks)]
            # With an unknown base, only the end of a path is compared, so that must leave no choice.
            if best and (max(ranks)[0] or len({route.path for route in best}) == 1):
                is_sure = not target.has_unknown_base and method != ANY
                return [Match(route, is_sure and _is_whole(route)) for route in dict.fromkeys(best)]
        return []

    def _fits(self, target: _Target, method: str) -> Iterator[tuple[Route, tuple[bool, int, bool, bool]]]:
        url, lower = target.segments, tuple(segment.lower() for segment in target.segments)
        for key in dict.fromkeys(("", *lower)):
            for route, shape in self._by_segment.get(key, ()):
                if not _allows(route, method):
                    continue
                given = lower if route.framework in _IGNORES_CASE else url
                score, is_whole = fit(given, shape), _is_whole(route)
                if score is None and target.has_unknown_base and url and shape[-len(url) :][:1] == given[:1]:
                    score, is_whole = fit(given, shape[-len(url) :]), False
                is_open = any(REST in segment for segment in shape)
                # A route that takes every URL says nothing about one.
                if score or (score == 0 and is_whole and not is_open and not target.has_unknown_base):
                    yield route, (is_whole, score or 0, not is_open, route.method != ANY or method == ANY)

    def targets(self, request: Request) -> list[_Target]:
        """The paths that it may ask for, likeliest first. None if it goes to another host."""
        url = _PLACEHOLDER.sub(HOLE, re.split("[?#]", request.url, maxsplit=1)[0])
        for base in self._bases:
            if "://" in base and f"{url}/".startswith(f"{base}/"):
                url = _ORIGIN.sub("", url, count=1) or "/"
                break
        if origin := _ORIGIN.match(url):
            is_unknown = HOLE in origin[1] and not origin[1].strip(f"{HOLE}:")
            if not is_unknown and not _THIS_MACHINE.fullmatch(origin[1]):
                return []
            url = HOLE * is_unknown + (url[origin.end() :] or "/")
        if not url.strip(HOLE) or url.startswith("."):
            return []
        # A relative URL depends on the page that sends it.
        is_open, path = not url.startswith("/"), "/" + url.lstrip(f"{HOLE}/")
        paths = [path]
        if path.endswith(HOLE) and not path.rstrip(HOLE).endswith("/"):  # That may be a query.
            paths.append(path.rstrip(HOLE))
        bases = [_ORIGIN.sub("", base, count=1) for base in self._bases]
        stripped = [one[len(base) :] for base in bases for one in paths if f"{one}/".startswith(f"{base}/")]
        added = [base + one for base in bases for one in paths]
        return [_Target(_segments(one), is_open) for one in dict.fromkeys([*paths, *stripped, *added])]

    def may_reach(self, request: Request) -> list[Route]:
        """The routes that would fit, were the unknown parts of the URL the right text."""
        urls = [target.segments for target in self.targets(request) if HOLE in "".join(target.segments)]
        shaped = [pair for pairs in self._by_segment.values() for pair in pairs] if urls else []
        return [
            route
            for route, shape in shaped
            if _allows(route, request.method) and any(fit(url, shape, loosely=True) for url in urls)
        ]

    def gaps_over(self, request: Request, gaps: Iterable[Gap]) -> list[Gap]:
        urls = [target.segments for target in self.targets(request)]
        return [
            gap
            for gap in gaps
            if request.url.startswith(NAMED)
            or any(fit(url, (*_loose(gap.prefix), REST), loosely=True) is not None for url in urls)
        ]


def _loose(prefix: str) -> Segments:
    return tuple(segment if re.fullmatch(r"[\w.-]+", segment) else REST for segment in _segments(prefix))


def _allows(route: Route, method: str) -> bool:
    if method == ANY:
        return route.method != "WS"
    return route.method in (ANY, method) or (method, route.method) == ("HEAD", "GET")


def _is_whole(route: Route) -> bool:
    return route.mounted and HOLE not in route.path
