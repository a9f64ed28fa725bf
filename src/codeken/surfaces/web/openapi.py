"""The OpenAPI description of `/api`, from the table of operations. The front end takes its types from it."""

from __future__ import annotations

from functools import cache
from types import UnionType
from typing import Any, get_args, get_type_hints

import msgspec

from codeken import __version__
from codeken.operations import Operation, Surface
from codeken.operations._table import all_operations
from codeken.operations._widening import SCOPE_FLAGS
from codeken.surfaces.web.calls import needs_post
from codeken.surfaces.web.guard import TOKEN
from codeken.surfaces.web.pulse import ServerState
from codeken.surfaces.web.site import REFRESH, REPOSITORY

Schema = dict[str, Any]

_SUMMARY = (
    "Each operation of `ken`, with the arguments of the Python API and the result of `--json`. "
    "With `all` or `repo`, the result is that of several repositories: each entry has its `repo`. "
    "`Accept: text/plain` gives the text form."
)
_COMMON: dict[str, Schema] = {
    REPOSITORY: {"type": "string", "description": "The repository that answers, on a server of several"},
    REFRESH: {
        "type": "boolean",
        "description": "False answers from the graph and GitHub's cache as they are",
    },
}
_FAILURES = {
    "400": "Misuse or failure",
    "401": "The token is missing or wrong",
    "403": "Another host name or origin",
    "404": "A negative answer, such as an unknown ref",
}


class Failure(msgspec.Struct):
    error: str


@cache
def description() -> Schema:
    operations = all_operations(Surface.WEB)
    results = {operation.name: result_types(operation) for operation in operations}
    types = list(dict.fromkeys([Failure, ServerState, *(one for own in results.values() for one in own)]))
    references, components = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    schemas = dict(zip(types, references, strict=True))
    failures = {status: _content(meaning, schemas[Failure]) for status, meaning in _FAILURES.items()}
    paths = {}
    for operation in operations:
        first, *others = (schemas[one] for one in results[operation.name])
        result = _content("The result", {"anyOf": [first, *others]} if others else first)
        paths[f"/api/{operation.name}"] = _methods(operation, {"200": result, **failures})
    state = _content("The repositories that are served", schemas[ServerState])
    stream = _content("An `epoch` event with the state, whenever it changes", {}, "text/event-stream")
    for name, response in (("server", state), ("events", stream)):
        paths[f"/api/{name}"] = {"get": {"operationId": name, "responses": {"200": response}}}
    keys = {
        "header": {"type": "http", "scheme": "bearer"},
        "query": {"type": "apiKey", "in": "query", "name": TOKEN},
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "codeken", "version": __version__, "description": _SUMMARY},
        "security": [{name: []} for name in keys],
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": keys},
    }


def result_types(operation: Operation) -> tuple[Any, ...]:
    """msgspec describes no union of untagged structs."""
    result = get_type_hints(operation.function)["return"]
    return get_args(result) if isinstance(result, UnionType) else (result,)


def _methods(operation: Operation, responses: Schema) -> Schema:
    scope = [flag for flag in SCOPE_FLAGS if operation.can_be_widened and flag.name in ("all", "repo")]
    arguments = {item.name: item.schema() for item in (*scope, *operation.parameters.values())} | _COMMON
    required = [name for name, item in operation.parameters.items() if item.required]
    shared = {
        "summary": operation.summary,
        "description": operation.details,
        "tags": [operation.group.value],
        "responses": responses,
    }
    body = {"type": "object", "properties": arguments, "required": required, "additionalProperties": False}
    post = {"operationId": operation.name, "requestBody": _content("The arguments", body), **shared}
    query = [
        {"name": name, "in": "query", "required": name in required, "schema": schema}
        for name, schema in arguments.items()
    ]
    get = {"operationId": f"get_{operation.name}", "parameters": query, **shared}
    return {"post": post} if needs_post(operation) else {"get": get, "post": post}


def _content(meaning: str, schema: Schema, kind: str = "application/json") -> Schema:
    return {"description": meaning, "content": {kind: {"schema": schema}}}
