"""Express."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeken.languages.frameworks.records import ANY, VERBS
from codeken.languages.frameworks.routers import Endpoint, Mount, Router, Use
from codeken.languages.frameworks.shapes import OPTIONAL, PARAMETER, REST, shapes_of
from codeken.languages.frameworks.tracing import values as v
from codeken.languages.frameworks.tracing.values import UNKNOWN, Arguments, Model, Value

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer

METHODS = (*VERBS, "all")
_TOKEN = re.compile(r"(\{/)?(?:(\*\w*+)|:\w++(?:\(([^()]*+)\))?([?*+]?))(?(1)\})")


class ExpressRouter(Router):
    framework = "express"

    def call(self, method: str, arguments: Arguments) -> Value:
        if method == "route":
            return _Route(self, arguments.get(0))
        if method == "get" and len(arguments.positional) < 2:  # It reads a setting.
            return UNKNOWN
        super().call(method, arguments)
        return self

    def join(self, prefix: str, path: str) -> str:
        return prefix if prefix and path in ("", "/") else prefix.rstrip("/") + path

    def shapes(self, path: str) -> tuple[str, ...]:
        def mark(found: re.Match[str]) -> str:
            is_rest = found[2] or found[4] in ("*", "+") or "*" in (found[3] or "")
            optional = OPTIONAL if found[1] or found[4] == "?" else ""
            return ("/" if found[1] else "") + (REST if is_rest else PARAMETER + optional)

        return shapes_of(_TOKEN.sub(mark, path).replace("{", "").replace("}", ""))

    def read(self, use: Use) -> Iterator[Endpoint | Mount]:
        tracer, given, site = self.tracer, use.arguments.positional, use.arguments.site
        if use.method == "use" and given:
            yield from self._mounts(use)
        elif use.method in METHODS and len(given) > 1:
            last = next(reversed(tracer.items(given[-1])), None)
            for path in tracer.texts(given[0]):
                method = ANY if use.method == "all" else use.method.upper()
                yield Endpoint([method], path, tracer.handler(last), site)
        elif use.method not in ("set", "enable", "disable", "engine", "listen", "param", "on"):
            self.unread(use)

    def _mounts(self, use: Use) -> Iterator[Mount]:
        tracer, given = self.tracer, use.arguments.positional
        first = tracer.force(next(iter(tracer.items(given[0])), None))
        is_unknown = first is UNKNOWN or (isinstance(first, v.External) and first.package == "process")
        is_path = isinstance(first, str) or (is_unknown and len(given) > 1 and not tracer.handler(given[0]))
        children = [tracer.force(item) for argument in given[is_path:] for item in tracer.items(argument)]
        routers = [child for child in children if isinstance(child, Router)]
        # Beside a router, the others are middleware. So is a package's function that applies to every path.
        last = [one for one in children[-1:] if one is UNKNOWN or (is_path and isinstance(one, v.External))]
        for prefix in tracer.texts(given[0]) if is_path else [""]:
            yield from (Mount(prefix, child, use.arguments.site) for child in routers or last)
        if not routers and not last:
            self.unread(use)


class Presumed(ExpressRouter):
    """A parameter named `app` or `router`, of a function that no known call leads into."""

    def entries(self) -> Iterator[Endpoint | Mount]:
        has_express = any(isinstance(one, ExpressRouter) and one.is_app for one in self.tracer.routers)
        return super().entries() if has_express else iter(())


class _Route(v.Modelled):
    """What `router.route(path)` gives."""

    def __init__(self, router: ExpressRouter, path: Value) -> None:
        self._router, self._path = router, path

    def call(self, method: str, arguments: Arguments) -> Value:
        self._router.call(method, arguments._replace(positional=[self._path, *arguments.positional]))
        return self


def _app(tracer: Tracer, arguments: Arguments) -> Value:
    return ExpressRouter(tracer, arguments, is_app=True)


MODELS: dict[tuple[str, str], Model] = {
    **{("express", name): _app for name in ("express", "Express", "Application")},
    **{("express", name): ExpressRouter for name in ("Router", "IRouter")},
    ("express-promise-router", "express-promise-router"): ExpressRouter,
}
