"""Who gets in. Another site can reach loopback under a name of its own, or send a form there."""

from __future__ import annotations

import re
import secrets
from http import HTTPStatus

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

TOKEN = "token"

# Any port, since a tunnel may end at another.
_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d{1,5})?")
_HEADERS = {
    # The libraries that draw charts and graphs write style elements.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; "
        "img-src 'self' data: blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, inner: ASGIApp, token: str) -> None:
        self._inner, self._token = inner, token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        await (self._refusal(Request(scope)) or self._inner)(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        host = ",".join(request.headers.getlist("Host"))
        if not _OWN_HOST.fullmatch(host):
            return _error(HTTPStatus.FORBIDDEN, "that host name is refused; use 127.0.0.1")
        if any(origin != f"http://{host}" for origin in request.headers.getlist("Origin")):
            return _error(HTTPStatus.FORBIDDEN, "only the server's own pages may call it")
        if request.scope["path"].startswith("/api") and not self._has_token(request):
            refusal = _error(HTTPStatus.UNAUTHORIZED, "use the token in the address that `ken ui` printed")
            refusal.headers["WWW-Authenticate"] = "Bearer"
            return refusal
        return None

    def _has_token(self, request: Request) -> bool:
        scheme, _, credentials = request.headers.get("Authorization", "").partition(" ")
        given = credentials if scheme.lower() == "bearer" else request.query_params.get(TOKEN, "")
        return secrets.compare_digest(given.strip().encode(errors="replace"), self._token)


def _error(status: HTTPStatus, message: str) -> Response:
    return JSONResponse({"error": message}, status)
