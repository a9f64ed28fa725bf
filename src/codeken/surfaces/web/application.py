"""The server's routes."""

from __future__ import annotations

from collections.abc import AsyncIterator
from pathlib import Path

import msgspec
from sse_starlette import EventSourceResponse
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from codeken.surfaces.web.calls import Calls
from codeken.surfaces.web.guard import Guard
from codeken.surfaces.web.openapi import description
from codeken.surfaces.web.site import Site

_STATIC = Path(__file__).with_name("static")


def application(site: Site, token: str) -> ASGIApp:
    async def server(request: Request) -> Response:
        return Response(msgspec.json.encode(site.pulse.state()), media_type="application/json")

    async def epochs() -> AsyncIterator[dict[str, str]]:
        async for state in site.pulse.states():
            yield {"event": "epoch", "data": msgspec.json.encode(state).decode()}

    async def events(request: Request) -> Response:
        return EventSourceResponse(epochs())

    def openapi(request: Request) -> Response:
        return JSONResponse(description())

    async def page(request: Request) -> Response:
        """Every screen is the same page, which holds nothing of the repository."""
        return FileResponse(_STATIC / "index.html")

    routes = [
        Route("/api/server", server),
        Route("/api/events", events),
        Route("/api/openapi.json", openapi),
        Route("/api/{operation:path}", Calls(site).answer, methods=["GET", "POST"]),
        Route("/openapi.json", openapi),
        Mount("/static", StaticFiles(directory=_STATIC)),
        Route("/", page),
        Route("/{screen}", page),
    ]
    return Guard(Starlette(routes=routes), token)
