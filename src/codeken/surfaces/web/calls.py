"""`/api/OPERATION`: a request's arguments in, the operation's result out."""

from __future__ import annotations

from http import HTTPStatus
from typing import Any

import anyio
import msgspec
from starlette.requests import Request
from starlette.responses import Response

from codeken.core.config import Config
from codeken.core.errors import KenError, NotFoundError
from codeken.core.suggest import did_you_mean
from codeken.operations import Operation, Surface
from codeken.operations._output import failure_text, json_text, negative_answer, text_lines
from codeken.operations._page import plain_text
from codeken.operations._table import all_operations, find_operation
from codeken.surfaces.web.guard import TOKEN
from codeken.surfaces.web.site import Site

LARGEST_BODY = 1024 * 1024
STATUS_HEADER = "Ken-Status"
"""A request with it gets 200, and the real status in that header: a browser logs any other as an error."""
_CALLS_AT_ONCE = 4


class RefusalError(KenError):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


def needs_post(operation: Operation) -> bool:
    """A GET changes nothing, and `index` can rebuild the graph."""
    return operation.writes or operation.name == "index"


class Calls:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._threads = anyio.CapacityLimiter(_CALLS_AT_ONCE)

    async def answer(self, request: Request) -> Response:
        as_text = request.headers.get("Accept", "").startswith("text/plain")
        try:
            operation = _operation(request)
            given = _query_of(request) | (await _body_of(request) if request.method == "POST" else {})
            finish = _as_text if as_text else _as_json
            body = await anyio.to_thread.run_sync(
                self._site.run, operation, given, finish, limiter=self._threads
            )
        except NotFoundError as error:
            return _reply(request, HTTPStatus.NOT_FOUND, json_text(negative_answer(error)))
        except Exception as error:
            return _reply(request, _status_of(error), json_text({"error": failure_text(error)}))
        return _reply(request, HTTPStatus.OK, body, "text/plain" if as_text else "application/json")


def _operation(request: Request) -> Operation:
    name = request.path_params["operation"].replace("/", "_")
    operation = find_operation(name, Surface.WEB)
    if operation is None:
        offered = [one.name for one in all_operations(Surface.WEB)]
        hint = did_you_mean(name, offered, "/api/openapi.json lists those that are", cutoff=0.8)
        raise RefusalError(HTTPStatus.NOT_FOUND, f'no operation "{name:.60}" is offered here; {hint}')
    if needs_post(operation) and request.method != "POST":
        raise RefusalError(HTTPStatus.METHOD_NOT_ALLOWED, f"{name} changes something; send it as a POST")
    return operation


def _query_of(request: Request) -> dict[str, object]:
    """A name that is repeated gives a list."""
    lists = {name: request.query_params.getlist(name) for name in request.query_params if name != TOKEN}
    return {name: values if len(values) > 1 else values[0] for name, values in lists.items()}


async def _body_of(request: Request) -> dict[str, object]:
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > LARGEST_BODY:
            raise RefusalError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "the request is over 1 MB; shorten it")
    try:
        given = msgspec.json.decode(body or b"{}", type=dict[str, object])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise KenError(f"the body is not a JSON object ({error}); send the arguments by name") from error
    return {name: value for name, value in given.items() if value is not None}


def _as_json(operation: Operation, result: Any, arguments: dict[str, Any]) -> str:
    return json_text(result)


def _as_text(operation: Operation, result: Any, arguments: dict[str, Any]) -> str:
    budget = arguments.get("budget") or Config().limits.answer_tokens
    return plain_text(text_lines(operation, result, arguments, budget))


def _status_of(error: Exception) -> HTTPStatus:
    if isinstance(error, RefusalError):
        return error.status
    return HTTPStatus.BAD_REQUEST if isinstance(error, KenError) else HTTPStatus.INTERNAL_SERVER_ERROR


def _reply(request: Request, status: HTTPStatus, body: str, kind: str = "application/json") -> Response:
    headers = {"Allow": "POST"} if status is HTTPStatus.METHOD_NOT_ALLOWED else {}
    if STATUS_HEADER in request.headers:
        status, headers = HTTPStatus.OK, {STATUS_HEADER: str(status.value)}
    return Response(body.encode(errors="replace"), status, headers, kind)
