"""FastAPI."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeken.languages.frameworks.records import VERBS
from codeken.languages.frameworks.routers import Endpoint, Mount, Router, Use, methods_among
from codeken.languages.frameworks.shapes import shapes_of, with_braces
from codeken.languages.frameworks.tracing.values import Arguments, Model, Value

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer

_ROUTES = ("api_route", "route", "add_api_route", "add_route")
_SOCKETS = ("websocket", "websocket_route", "add_api_websocket_route", "add_websocket_route")
_NO_ROUTES = ("add_middleware", "middleware", "on_event", "exception_handler", "add_exception_handler")
_OWN_PAGES = {
    "openapi_url": "/openapi.json",
    "docs_url": "/docs",
    "swagger_ui_oauth2_redirect_url": "/docs/oauth2-redirect",
    "redoc_url": "/redoc",
}


class FastApiRouter(Router):
    framework = "fastapi"

    def __init__(self, tracer: Tracer, arguments: Arguments, is_app: bool = False) -> None:
        super().__init__(tracer, arguments, is_app)
        self.prefix = tracer.optional_text(arguments.get(None, "prefix")) or ""

    def member(self, name: str) -> Value:
        return self if name == "router" else super().member(name)

    def shapes(self, path: str) -> tuple[str, ...]:
        return shapes_of(with_braces(path, lambda inner: inner.endswith(":path")))

    def entries(self) -> Iterator[Endpoint | Mount]:
        yield from super().entries()
        given = self.arguments.keywords
        pages = {key: self.tracer.optional_text(given.get(key, path)) for key, path in _OWN_PAGES.items()}
        if not pages["docs_url"]:
            del pages["swagger_ui_oauth2_redirect_url"]
        if self.is_app and pages["openapi_url"]:
            yield from (Endpoint(["GET"], path, None, self.arguments.site) for path in pages.values() if path)

    def read(self, use: Use) -> Iterator[Endpoint | Mount]:
        tracer, method, arguments = self.tracer, use.method, use.arguments
        if method == "include_router":
            prefix = tracer.optional_text(arguments.get(None, "prefix"))
            yield Mount(prefix, arguments.get(0, "router"), arguments.site)
        elif method == "mount":
            yield Mount(
                tracer.text(arguments.get(0, "path")).rstrip("/"), arguments.get(1, "app"), arguments.site
            )
        elif method in (*VERBS, "trace", *_ROUTES, *_SOCKETS):
            listed = tracer.texts(arguments.get(None, "methods")) if method in _ROUTES else [method]
            methods = ["WS"] if method in _SOCKETS else methods_among(listed, "GET")
            handler = tracer.handler(use.decorated or arguments.get(1, "endpoint", "route"))
            yield Endpoint(methods, tracer.text(arguments.get(0, "path")), handler, arguments.site)
        elif method not in _NO_ROUTES:
            self.unread(use)


MODELS: dict[tuple[str, str], Model] = {
    ("fastapi", "FastAPI"): lambda tracer, arguments: FastApiRouter(tracer, arguments, is_app=True),
    ("fastapi", "APIRouter"): FastApiRouter,
}
