"""Nuxt: pages, and the routes of its server."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codeken.languages.frameworks.files import SCRIPT_ENDS, Folder, ancestors, url_of
from codeken.languages.frameworks.flavors import homes_of
from codeken.languages.frameworks.records import ANY, VERBS, Place, Route
from codeken.languages.frameworks.shapes import PARAMETER, shapes_of

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer

_LAYOUT = re.compile(r"""\blayout: *+(?:["']([\w-]++)["']|(false))""")
_MIDDLEWARE = re.compile(r"""\bmiddleware: *+(\[[^\[\]]*+\]|["'][\w-]++["'])""")


def routes_of(tracer: Tracer) -> Iterator[Route]:
    for home in homes_of(tracer.sources, "nuxt", r"(?:^|/)(?:server|pages)/"):
        folder = Folder(tracer, home, "nuxt")
        for root in ("", "app/", "src/"):
            yield from _pages(tracer, folder, root)
            yield from _server_routes(folder, f"{root}server/")


def _pages(tracer: Tracer, folder: Folder, root: str) -> Iterator[Route]:
    everywhere = [
        path for _, name, path in folder.under(f"{root}middleware/", SCRIPT_ENDS) if ".global" in name
    ]
    for folders, name, path in folder.under(f"{root}pages/", (".vue",)):
        # A page beside a folder of its name wraps that folder's pages, and leaves its own URL to the index.
        if folder.find(["/".join([f"{root}pages", *folders, name, "index"])], (".vue",)):
            continue
        text = tracer.sources.text(path)
        chosen, named = _LAYOUT.search(text), _MIDDLEWARE.search(text)
        stems = [] if chosen and chosen[2] else [f"{root}layouts/{chosen[1] if chosen else 'default'}"]
        stems += [above.rstrip("/") for above in ancestors(f"{root}pages/", folders)[1:]]
        own = folder.find(
            f"{root}middleware/{one}" for one in re.findall(r"[\w-]+", named[1] if named else "")
        )
        route = folder.route("GET", url_of([*folders, "" if name == "index" else name]), Place(path, 1))
        if "/_" in route.path:  # Nuxt 2 writes a parameter as `_id`.
            route = replace(route, shapes=shapes_of(re.sub(r"(?<=/)_\w++", PARAMETER, route.path)))
        yield replace(route, layouts=folder.find(stems, (".vue",)), middleware=(*everywhere, *own))


def _server_routes(folder: Folder, root: str) -> Iterator[Route]:
    middleware = tuple(path for _, _, path in folder.under(f"{root}middleware/", SCRIPT_ENDS))
    for source, prefix in ("api/", "api"), ("routes/", ""):
        for folders, name, path in folder.under(root + source, SCRIPT_ENDS):
            stem, _, verb = name.rpartition(".")
            method, name = (verb.upper(), stem) if verb in VERBS and stem else (ANY, name)
            url = url_of([prefix, *folders, "" if name == "index" else name])
            yield replace(folder.route(method, url, folder.default(path)), middleware=middleware)
