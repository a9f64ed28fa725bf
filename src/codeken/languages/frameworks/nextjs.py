"""Next.js: the app router and the pages router."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codeken.languages.frameworks.files import SCRIPT_ENDS, Folder, ancestors, url_of
from codeken.languages.frameworks.flavors import homes_of
from codeken.languages.frameworks.records import ANY, Gap, Place, Route
from codeken.languages.frameworks.shapes import PARAMETER, REST, fit, shapes_of
from codeken.languages.frameworks.tracing import values as v

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer

_PAGE_ENDS = (*SCRIPT_ENDS, ".md", ".mdx")
_NOT_PAGES = ("_app", "_document", "_error", "_middleware")
_ALL_BUT = re.compile(r"/\(\(\?!([^()]*+)\)\.\*\)")


def routes_of(tracer: Tracer) -> Iterator[Route]:
    for home in homes_of(tracer.sources, "nextjs", r"(?:^|/)(?:app|pages)/"):
        folder = Folder(tracer, home, "nextjs")
        # The folders in `src` count only where the package has none of its own.
        root = (
            "" if any(folder.under("app/", _PAGE_ENDS)) or any(folder.under("pages/", _PAGE_ENDS)) else "src/"
        )
        base = _base_path(tracer, folder)
        middleware = {
            path: _matchers(tracer, path) for path in folder.find([f"{root}middleware", f"{root}proxy"])
        }
        for route in (*_app_routes(folder, f"{root}app/"), *_page_routes(folder, f"{root}pages/")):
            applied = [
                path for path, matchers in middleware.items() if any(_matches(m, route) for m in matchers)
            ]
            based = folder.route(route.method, (base + route.path).rstrip("/") or "/", route.site)
            yield replace(based, layouts=route.layouts, middleware=tuple(applied))


def _app_routes(folder: Folder, root: str) -> Iterator[Route]:
    for folders, name, path in folder.under(root, _PAGE_ENDS):
        # Private folders are not routed, and a slot or an interception shows within another route.
        if name not in ("page", "route") or any(part.startswith(("_", "@", "(.")) for part in folders):
            continue
        url = url_of(folders).replace("%5F", "_")
        if name == "route":
            yield from (folder.route(method, url, handler) for method, handler in folder.verbs(path).items())
        else:
            layouts = folder.find(f"{above}layout" for above in ancestors(root, folders))
            yield replace(folder.route("GET", url, folder.default(path)), layouts=layouts)


def _page_routes(folder: Folder, root: str) -> Iterator[Route]:
    for folders, name, path in folder.under(root, _PAGE_ENDS):
        url = "/" + "/".join([*folders, name] if name != "index" else folders)
        if folders[:1] == ["api"]:
            yield folder.route(ANY, url, folder.default(path))
        elif name not in _NOT_PAGES:
            yield replace(
                folder.route("GET", url, folder.default(path)), layouts=folder.find([f"{root}_app"])
            )


def _base_path(tracer: Tracer, folder: Folder) -> str:
    for path in folder.find(["next.config"]):
        text = tracer.sources.text(path)
        if "rewrites" in text or "redirects" in text:
            tracer.gaps.append(Gap("", "nextjs", Place(path, 1), f"{text.count('source')} rules", False))
        if found := re.search(
            r"""^[ \t]*+(?:[^/\n]{0,80}\{ ?)?basePath: *+["'](/[\w/-]++)["']""", text, re.MULTILINE
        ):
            return found[1]
    return ""


def _matchers(tracer: Tracer, path: str) -> list[str]:
    listed = tracer.items(v.Member(v.Member(tracer.module(path), "config"), "matcher"))
    found = [tracer.force(item) for item in listed]
    found = [tracer.force(item.get("source")) if isinstance(item, dict) else item for item in found]
    return [item if isinstance(item, str) else "/:path*" for item in found]


def _matches(matcher: str, route: Route) -> bool:
    """A matcher that is too intricate to read is taken to apply."""
    if excluded := _ALL_BUT.fullmatch(matcher):
        return not route.path[1:].startswith(tuple(excluded[1].split("|")))
    marked = re.sub(r":\w++", PARAMETER, re.sub(r":\w++[*+?]|\(\.\*\)", REST, matcher))
    segments = tuple(filter(None, route.path.split("/")))
    return "(" in marked or fit(segments, tuple(filter(None, shapes_of(marked)[0].split("/")))) is not None
