"""All the routes and requests of a tree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from itertools import filterfalse

from msgspec.structs import replace

from codeken.languages.frameworks import (
    aspnet,
    clients,
    django,
    django_admin,
    express,
    fastapi,
    flask,
    nextjs,
    nuxt,
    rest_framework,
    routers,
    spring,
    sveltekit,
)
from codeken.languages.frameworks.marks import REQUESTS, extension_of
from codeken.languages.frameworks.records import Route, Survey
from codeken.languages.frameworks.sketch.terms import HOLE
from codeken.languages.frameworks.tracing.tracer import Sources, Tracer

_MODELS = {
    key: model
    for module in (aspnet, clients, django, django_admin, express, fastapi, flask, rest_framework)
    for key, model in module.MODELS.items()
}
_CONTROLLERS = {"java": spring.routes_of, "cs": aspnet.routes_of}


def survey(sources: Sources, is_test: Callable[[str], bool], with_tests: bool) -> Survey:
    """Tests count for their requests, but not for the applications that they build."""
    tracer = Tracer(sources, _MODELS, clients.guess)
    # Settings come before the code that reads them, and extension methods before the program that calls them.
    paths = sorted(sources.marks, key=lambda path: (path.endswith("Program.cs"), "settings" not in path))
    for path in filterfalse(is_test, paths):
        tracer.module(path)
    tracer.follow_waiting()
    routes = _distinct([route for route in _routes(tracer, is_test) if not is_test(route.site.path)])
    gaps = list(dict.fromkeys(tracer.gaps))
    abandoned = sorted(path for path in tracer.abandoned if sources.marks.get(path) != REQUESTS)

    tracer.seeks_routes = False
    for path in filter(is_test, paths):
        if with_tests and sources.marks[path] & REQUESTS:
            tracer.module(path)
    tracer.follow_waiting()
    requests = {sent for sent in tracer.requests if sent.site not in tracer.wrapped and sent.url.strip(HOLE)}
    # A call that was both followed and guessed is known by the first.
    requests -= {replace(sent, url=HOLE + sent.url) for sent in requests}
    in_order = sorted(requests, key=lambda sent: (sent.site.path, sent.site.line, sent.method, sent.url))
    return Survey(routes, in_order, gaps, abandoned)


def _routes(tracer: Tracer, is_test: Callable[[str], bool]) -> list[Route]:
    django.find_urlconfs(tracer, is_test)
    routes = routers.routes_of(tracer)
    for declared in tracer.classes:
        path = declared.place.path
        if routes_of := _CONTROLLERS.get(extension_of(path)):
            with tracer.afresh(path):
                routes += routes_of(tracer, declared)
    for framework in (nextjs, nuxt, sveltekit):
        with tracer.afresh(""):
            routes += framework.routes_of(tracer)
    return routes


def _distinct(routes: list[Route]) -> list[Route]:
    """A declaration may be followed several times. Only its best-known forms are kept."""
    by_site = defaultdict(list)
    for route in routes:
        by_site[route.site].append(route)
    kept: dict[object, Route] = {}
    for group in by_site.values():
        best = min(map(_doubt, group))
        kept |= {(one.path, one.method, one.site, one.handler): one for one in group if _doubt(one) == best}
    return sorted(kept.values(), key=lambda one: (one.path, one.method, one.site.path, one.site.line))


def _doubt(route: Route) -> tuple[bool, bool]:
    return not route.mounted, HOLE in route.path
