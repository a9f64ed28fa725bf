"""SvelteKit: pages, form actions and endpoints."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codeken.languages.frameworks.files import SCRIPT_ENDS, Folder, ancestors, url_of
from codeken.languages.frameworks.flavors import homes_of
from codeken.languages.frameworks.records import ANY, Place, Route
from codeken.languages.frameworks.tracing import values as v

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer

_ROOT = "src/routes/"
_PAGE_ENDS = (".svelte", ".md", ".svx")


def routes_of(tracer: Tracer) -> Iterator[Route]:
    for home in homes_of(tracer.sources, "sveltekit", r"/\+(?:page|server)"):
        folder = Folder(tracer, home, "sveltekit")
        hooks = folder.find(["src/hooks.server"])
        yield from (replace(route, middleware=hooks) for route in _routes(tracer, folder))


def _routes(tracer: Tracer, folder: Folder) -> Iterator[Route]:
    pages: dict[str, Route] = {}
    for folders, name, path in folder.under(_ROOT, (*SCRIPT_ENDS, *_PAGE_ENDS)):
        url = url_of(folders)
        if name == "+server":
            fallback = folder.export(path, "fallback")
            handlers = folder.verbs(path) | ({ANY: fallback} if fallback else {})
            yield from (folder.route(method, url, handler) for method, handler in handlers.items())
        elif name.startswith("+page") and path.endswith(_PAGE_ENDS):
            layouts = _layouts(folder, folders, name)
            pages[url] = replace(folder.route("GET", url, Place(path, 1)), layouts=layouts)
        elif name in ("+page", "+page.server"):
            if load := folder.export(path, "load"):
                pages.setdefault(url, folder.route("GET", url, load))
            actions = tracer.force(v.Member(tracer.module(path), "actions"))
            for action, value in actions.items() if isinstance(actions, dict) else ():
                route = folder.route("POST", url, tracer.handler(value) or Place(path, 1))
                yield route if action == "default" else replace(route, path=f"{url}?/{action}")
    yield from pages.values()


def _layouts(folder: Folder, folders: list[str], name: str) -> tuple[str, ...]:
    """`+page@shop` keeps only the layouts down to the folder `shop`."""
    _, resets, last = name.partition("@")
    kept = folders[: folders.index(last) + 1 if last in folders else 0] if resets else folders
    return folder.find((f"{above}+layout" for above in ancestors(_ROOT, kept)), (".svelte",))
