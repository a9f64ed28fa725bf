"""Routers: what the frameworks that build routes by calls have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from codeken.languages.frameworks.records import ANY, VERBS, Gap, Place, Route
from codeken.languages.frameworks.sketch.terms import HOLE
from codeken.languages.frameworks.tracing import values as v
from codeken.languages.frameworks.tracing.values import Arguments, Value

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer


class Endpoint(NamedTuple):
    methods: Iterable[str]
    path: str
    handler: Place | None
    site: Place
    name: str = ""
    alias: str = ""
    generated: bool = False


class Mount(NamedTuple):
    prefix: str | None
    child: Value
    site: Place
    namespace: str | None = None


class Use(NamedTuple):
    """One call of a router's method."""

    method: str
    arguments: Arguments
    decorated: Value = None


class Router(v.Modelled, ABC):
    """It only notes its calls. They are read once all code has been followed."""

    framework: str
    prefix = ""
    namespace = ""
    name_separator = "."

    def __init__(self, tracer: Tracer, arguments: Arguments, is_app: bool = False) -> None:
        self.tracer, self.arguments = tracer, arguments
        # A parameter of an application's type is not one more application.
        self.is_app = is_app and v.DECLARED not in arguments.keywords
        self.uses: list[Use] = []
        tracer.routers.append(self)

    def call(self, method: str, arguments: Arguments) -> Value:
        self.uses.append(Use(method, arguments))
        return _Registrar(self, len(self.uses) - 1)

    @abstractmethod
    def read(self, use: Use) -> Iterable[Endpoint | Mount]: ...

    @abstractmethod
    def shapes(self, path: str) -> tuple[str, ...]: ...

    def entries(self) -> Iterator[Endpoint | Mount]:
        for use in list(self.uses):
            yield from self.read(use)

    def join(self, prefix: str, path: str) -> str:
        return prefix + path

    def base(self, outer: str, given: str | None) -> str:
        """Its whole prefix, from that of the router which mounts it and the one given there."""
        return self.join(self.join(outer, given or ""), self.prefix)

    def spelled(self, path: str) -> str:
        return path if path.startswith(("/", "*", HOLE)) else f"/{path}"

    def unread(self, use: Use) -> None:
        """A method that the framework's module does not know may be a plug-in's, and add routes."""
        self.tracer.gaps.append(Gap("", self.framework, use.arguments.site, use.method, is_mount=False))


class _Registrar(v.Modelled):
    """What a router's method gives when it is used as a decorator."""

    def __init__(self, router: Router, place: int) -> None:
        self._router, self._place = router, place

    def call(self, method: str, arguments: Arguments) -> Value:
        uses = self._router.uses
        if not method:
            uses[self._place] = uses[self._place]._replace(decorated=arguments.get(0))
        return arguments.get(0)


def methods_among(texts: Iterable[str], default: str = ANY) -> list[str]:
    return [ANY if HOLE in text else text.upper() for text in texts] or [default]


def verb_methods(tracer: Tracer, view: v.Class) -> dict[str, Place | None]:
    """The handlers of a class that has a method for each verb."""
    found = {verb.upper(): tracer.handler(v.Member(view, verb)) for verb in VERBS}
    return {method: place for method, place in found.items() if place}


def routes_of(tracer: Tracer) -> list[Route]:
    """From each application down, and then from the routers that none of them includes."""
    flattening = _Flattening(tracer)
    for router in tracer.routers:
        with tracer.afresh(router.arguments.site.path):
            flattening.read(router)
    roots = [router for router in tracer.routers if router not in flattening.children]
    for root in sorted(roots, key=lambda router: not router.is_app):
        with tracer.afresh(root.arguments.site.path):
            flattening.add(root, root.base("", None), root.namespace, [root])
    return flattening.routes


class _Flattening:
    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self._entries: dict[Router, list[Endpoint | Mount]] = {}
        self.children: set[Router] = set()
        self.routes: list[Route] = []

    def read(self, router: Router) -> None:
        entries = self._entries[router] = []
        for entry in router.entries():
            if isinstance(entry, Mount):
                entry = entry._replace(child=self._tracer.force(entry.child))
                if isinstance(entry.child, Router) and entry.child is not router:
                    self.children.add(entry.child)
            entries.append(entry)

    def add(self, router: Router, prefix: str, namespace: str, trail: list[Router]) -> None:
        for entry in self._entries.get(router, ()):
            self._tracer.spend()
            if isinstance(entry, Endpoint):
                self._add_endpoint(router, entry, prefix, namespace, trail[0].is_app)
            elif not isinstance(child := entry.child, Router):
                package = child.package if isinstance(child, v.External) else ""
                path = router.spelled(router.join(prefix, entry.prefix or ""))
                self._tracer.gaps.append(Gap(path, router.framework, entry.site, package))
            elif child not in trail:
                inner = child.name_separator.join(
                    filter(None, (namespace, entry.namespace or child.namespace))
                )
                self.add(child, child.base(prefix, entry.prefix), inner, [*trail, child])

    def _add_endpoint(
        self, router: Router, entry: Endpoint, prefix: str, namespace: str, mounted: bool
    ) -> None:
        whole = router.join(prefix, entry.path)
        path, shapes = router.spelled(whole), router.shapes(whole)
        name = entry.name and router.name_separator.join(filter(None, (namespace, entry.name)))
        aliases = [router.join(prefix, entry.alias)] if entry.alias else []
        shapes += tuple(shape for alias in aliases for shape in router.shapes(alias))
        route = Route("", path, router.framework, shapes, entry.site, entry.handler, name, mounted)
        route = replace(route, aliases=tuple(map(router.spelled, aliases)), generated=entry.generated)
        self.routes += [replace(route, method=method) for method in entry.methods]
