"""ASP.NET Core: minimal APIs, and controllers that are routed by attributes or by convention."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeken.languages.frameworks.records import ANY, VERBS, Place, Route, nearness
from codeken.languages.frameworks.routers import Endpoint, Mount, Router, Use, methods_among
from codeken.languages.frameworks.shapes import shapes_of, with_braces
from codeken.languages.frameworks.tracing import values as v
from codeken.languages.frameworks.tracing.calls import apply
from codeken.languages.frameworks.tracing.values import Arguments, Model, Value

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer

_MAPS = {
    "Map": ANY,
    "MapHub": "WS",
    "MapHealthChecks": ANY,
    **{f"Map{verb.title()}": verb.upper() for verb in VERBS},
}
_ATTRIBUTES = {f"Http{verb.title()}": verb.upper() for verb in VERBS}
_DEFAULT_CONVENTION = "{controller=Home}/{action=Index}/{id?}"
_TOKEN = re.compile(r"\[(controller|action|area)\]", re.IGNORECASE)
_PARAMETER = re.compile(r"\{(controller|action|area)\b[^{}=]*+(?:=(\w*+))?\}")


def _shapes(path: str) -> tuple[str, ...]:
    return shapes_of(with_braces(path, lambda inner: inner.startswith("*")))


def _joined(prefix: str, path: str) -> str:
    return "/".join(filter(None, (prefix.rstrip("/"), path.strip("/"))))


class EndpointGroup(Router):
    """An application, or a group of its endpoints."""

    framework = "aspnet"

    def call(self, method: str, arguments: Arguments) -> Value:
        if method == "MapGroup":
            group = EndpointGroup(self.tracer, arguments)
            super().call(method, arguments._replace(positional=[arguments.get(0, "prefix"), group]))
            return group
        if method in ("UseEndpoints", "Configure"):
            apply(self.tracer, self.tracer.force(arguments.get(0)), arguments._replace(positional=[self]))
        else:
            super().call(method, arguments)
        return self

    def join(self, prefix: str, path: str) -> str:
        return _joined(prefix, path)

    def shapes(self, path: str) -> tuple[str, ...]:
        return _shapes(path)

    def read(self, use: Use) -> Iterator[Endpoint | Mount]:
        tracer, arguments = self.tracer, use.arguments
        if not use.method.startswith("Map"):
            return
        path = tracer.text(arguments.get(0, "pattern"))
        if use.method == "MapGroup":
            yield Mount(path, arguments.get(1), arguments.site)
        elif use.method == "MapMethods":
            methods = methods_among(map(tracer.name_of, tracer.items(arguments.get(1, "httpMethods"))))
            yield Endpoint(methods, path, tracer.handler(arguments.get(2, "handler")), arguments.site)
        elif use.method in _MAPS:
            yield Endpoint(
                [_MAPS[use.method]], path, tracer.handler(arguments.get(1, "handler")), arguments.site
            )
        else:
            self.unread(use)


def routes_of(tracer: Tracer, controller: v.Class) -> Iterator[Route]:
    ancestry = tracer.lineage(controller)
    lineage = [base for base in ancestry if isinstance(base, v.Class)]
    attributes = [found for base in lineage for found in _attributes(tracer, base)]
    names = [name for name, _ in attributes] + [tracer.name_of(base) for base in ancestry]
    is_controller = any(name.endswith(("Controller", "ControllerBase")) for name in names)
    if controller.term.abstract or "NonController" in names:
        return
    prefixes = next(filter(None, (_templates(tracer, base, "Route") for base in lineage)), [])
    areas = [tracer.text(arguments.get(0)) for name, arguments in attributes if name == "Area"]
    tokens = {"controller": controller.term.name.removesuffix("Controller"), "area": next(iter(areas), "")}
    hidden: set[str] = set()
    for base in lineage:
        for action in base.methods:
            own = dict(_attributes(tracer, action))
            is_action = "public" in own and own.keys().isdisjoint(("static", "NonAction"))
            is_routed = not own.keys().isdisjoint((*_ATTRIBUTES, "Route"))
            if (
                is_action
                and action.term.name not in hidden
                and (is_routed or (is_controller and "override" not in own))
            ):
                yield from _routes_of_action(tracer, action, prefixes, tokens)
        hidden.update(
            action.term.name
            for action in base.methods
            if any(isinstance(one, v.Called) for one in action.decorators)
        )


def _attributes(tracer: Tracer, decorated: v.Function | v.Class) -> list[tuple[str, Arguments]]:
    return [(name.removesuffix("Attribute"), arguments) for name, arguments in tracer.decorations(decorated)]


def _templates(tracer: Tracer, decorated: v.Function | v.Class, attribute: str) -> list[str]:
    given = [
        arguments.get(0, "template")
        for name, arguments in _attributes(tracer, decorated)
        if name == attribute
    ]
    return [tracer.text(template) for template in given if template is not None]


def _routes_of_action(
    tracer: Tracer, action: v.Function, prefixes: list[str], tokens: dict[str, str]
) -> Iterator[Route]:
    renamed = _templates(tracer, action, "ActionName")
    tokens = tokens | {"action": renamed[0] if renamed else action.term.name.removesuffix("Async")}
    verbs = [(name, given) for name, given in _attributes(tracer, action) if name in _ATTRIBUTES]
    bare = [_ATTRIBUTES[name] for name, given in verbs if given.get(0, "template") is None]
    mapped = [(_ATTRIBUTES[name], path) for name in dict(verbs) for path in _templates(tracer, action, name)]
    routed = _templates(tracer, action, "Route")
    mapped += [(method, path) for path in routed for method in bare or [ANY]]
    if not routed:
        mapped += [(method, "") for method in bare or ([] if mapped else [ANY])]
    for method, template in mapped:
        if template.startswith(("/", "~/")) or (template and not prefixes):
            paths = [template.removeprefix("~")]
        else:
            paths = [_joined(prefix, template) for prefix in prefixes] or _by_convention(
                tracer, action.place, tokens
            )
        for path in paths:
            whole = "/" + _TOKEN.sub(lambda found: tokens[found[1].lower()], path).strip("/")
            yield Route(method, whole, "aspnet", _shapes(whole), action.place, action.place)


def _by_convention(tracer: Tracer, action: Place, tokens: dict[str, str]) -> list[str]:
    """By the patterns of the application that lies nearest."""
    patterns = [
        (nearness(use.arguments.site.path, action.path), pattern)
        for router in tracer.routers
        for use in router.uses
        if (pattern := _convention(tracer, use))
    ]
    nearest = max((shared for shared, _ in patterns), default=0)
    paths = []
    for shared, pattern in patterns:
        names = {name for name, _ in _PARAMETER.findall(pattern)}
        if shared == nearest and names == {name for name, value in tokens.items() if value}:
            paths.append(_PARAMETER.sub(lambda found: tokens[found[1]], pattern))
    return paths


def _convention(tracer: Tracer, use: Use) -> str:
    if use.method == "MapControllerRoute":
        return tracer.text(use.arguments.get(1, "pattern"))
    return _DEFAULT_CONVENTION if use.method == "MapDefaultControllerRoute" else ""


def _app(tracer: Tracer, arguments: Arguments) -> Value:
    app = EndpointGroup(tracer, arguments)
    # Endpoint classes are often found by reflection, and handed the application itself.
    app.is_app = True
    return app


MODELS: dict[tuple[str, str], Model] = {
    **{
        ("WebApplication", name): _app
        for name in ("WebApplication", "Create", "CreateBuilder", "CreateSlimBuilder")
    },
    **{(name, name): _app for name in ("IEndpointRouteBuilder", "IApplicationBuilder")},
    ("RouteGroupBuilder", "RouteGroupBuilder"): EndpointGroup,
}
