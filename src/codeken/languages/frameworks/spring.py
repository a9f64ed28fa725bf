"""Spring's annotated controllers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeken.languages.frameworks.records import Route
from codeken.languages.frameworks.routers import methods_among
from codeken.languages.frameworks.shapes import PARAMETER, REST, shapes_of, with_braces
from codeken.languages.frameworks.tracing import values as v
from codeken.languages.frameworks.tracing.values import Arguments

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer

_MAPPINGS = ("RequestMapping", "GetMapping", "PostMapping", "PutMapping", "PatchMapping", "DeleteMapping")


def routes_of(tracer: Tracer, controller: v.Class) -> Iterator[Route]:
    """A mapping may stand on a base or an interface, and its handler is the nearest method of that name."""
    if controller.term.abstract or not any(
        n.endswith("Controller") for n, _ in tracer.decorations(controller)
    ):
        return
    lineage = [base for base in tracer.lineage(controller) if isinstance(base, v.Class)]
    outer = next(filter(None, (_mapping(tracer, base) for base in lineage)), None)
    mapped: set[str] = set()
    for base in lineage:
        found = [(one, inner) for one in base.methods if (inner := _mapping(tracer, one))]
        for function, inner in found:
            if function.term.name in mapped:
                continue
            override = (
                tracer.handler(v.Member(controller, function.term.name)) if base != controller else None
            )
            verbs = _verbs(tracer, *inner) or (_verbs(tracer, *outer) if outer else [])
            for prefix in _paths(tracer, outer[1]) if outer else [""]:
                for path in _paths(tracer, inner[1]):
                    whole = "/" + "/".join(filter(None, (prefix.strip("/"), path.lstrip("/"))))
                    for method in methods_among(verbs):
                        handler = override or function.place
                        yield Route(method, whole, "spring", _shapes(whole), inner[1].site, handler)
        mapped.update(function.term.name for function, _ in found)


def _mapping(tracer: Tracer, annotated: v.Function | v.Class) -> tuple[str, Arguments] | None:
    return next((found for found in tracer.decorations(annotated) if found[0] in _MAPPINGS), None)


def _paths(tracer: Tracer, arguments: Arguments) -> list[str]:
    return tracer.texts(arguments.get(0, "value", "path")) or [""]


def _verbs(tracer: Tracer, annotation: str, arguments: Arguments) -> list[str]:
    if annotation != "RequestMapping":
        return [annotation.removesuffix("Mapping")]
    return [name for one in tracer.items(arguments.get(None, "method")) if (name := tracer.name_of(one))]


def _shapes(path: str) -> tuple[str, ...]:
    marked = with_braces(path.replace("${", "{*"), lambda inner: inner.startswith("*"))
    return shapes_of(marked.replace("**", REST).replace("*", PARAMETER))
