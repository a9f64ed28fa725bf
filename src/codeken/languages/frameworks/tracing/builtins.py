"""The functions and methods of the languages themselves that carry a URL or a list along."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from codeken.languages.frameworks.sketch.terms import HOLE
from codeken.languages.frameworks.tracing import values as v
from codeken.languages.frameworks.tracing.values import UNKNOWN, Arguments, Model, Value

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer

_BRACES = re.compile(r"\{(\w*+)[^{}]*+\}")
_PERCENT = re.compile(r"%(?:\((\w++)\))?[\d.]*+[sdif]")
_MAX_TURNS = 500


def call_method(tracer: Tracer, owner: Value, name: str, arguments: Arguments) -> Value:
    if isinstance(owner, str):
        return _string_method(tracer, owner, name, arguments)
    if isinstance(owner, list):
        return _list_method(tracer, owner, name, arguments)
    if isinstance(owner, dict):
        return _table_method(tracer, owner, name, arguments)
    return owner if name == "bind" else UNKNOWN


def _string_method(tracer: Tracer, text: str, name: str, arguments: Arguments) -> Value:
    first = arguments.get(0)
    match name:
        case "format" | "formatted":
            return _filled(text, _BRACES if name == "format" else _PERCENT, arguments)
        case "%":
            return _filled(text, _PERCENT, arguments._replace(positional=tracer.items(first)))
        case "concat":
            return v.Joined([text, *arguments.positional])
        case "join" if isinstance(tracer.force(first), list):
            return _separated(tracer.items(first), text)
        case "strip" | "lstrip" | "rstrip" | "removeprefix" | "removesuffix":
            return getattr(text, name)(tracer.text(first) if first else " ")
        case "lower" | "toLowerCase":
            return text.lower()
        case "upper" | "toUpperCase":
            return text.upper()
        case "replace" | "Replace" if isinstance(old := tracer.force(first), str) and old:
            return _separated(list(text.split(old)), arguments.get(1))
        case "toString" | "ToString" | "trim" | "replace":
            return text
    return UNKNOWN


def _separated(items: list[Value], separator: Value) -> Value:
    return v.Joined(["", *[part for item in items for part in (separator, item)][1:]])


def _filled(template: str, placeholder: re.Pattern[str], arguments: Arguments) -> Value:
    parts: list[Value] = []
    for place, piece in enumerate(placeholder.split(template)):
        if place % 2 == 0:
            parts.append(piece)
        elif piece and not (piece.isdecimal() and len(piece) < 4):
            parts.append(arguments.get(None, piece))
        else:
            parts.append(arguments.get(int(piece) if piece else place // 2))
    return v.Joined(parts)


def _list_method(tracer: Tracer, items: list[Value], name: str, arguments: Arguments) -> Value:
    from codeken.languages.frameworks.tracing.calls import apply

    match name:
        case "append" | "push" | "unshift":
            items += arguments.positional
        case "insert":
            items += arguments.positional[1:]
        case "extend":
            items += map(v.Unpacked, arguments.positional)
        case "concat":
            return [*items, *map(v.Unpacked, arguments.positional)]
        case "join":
            return _separated(tracer.items(items), arguments.get(0))
        case "filter" | "copy" | "sort":
            return list(items)
        case "forEach" | "map" if 0 < len(listed := tracer.items(items)) <= _MAX_TURNS:
            callback = tracer.force(arguments.get(0))
            return [apply(tracer, callback, Arguments([item], {}, arguments.site)) for item in listed]
    return UNKNOWN


def _table_method(tracer: Tracer, table: Value, name: str, arguments: Arguments) -> Value:
    table = table.exports if isinstance(table, v.Module) else table
    if not isinstance(table, dict):
        return UNKNOWN
    match name:
        case "items" | "entries":
            return [[key if key != v.OPEN else UNKNOWN, value] for key, value in table.items()]
        case "keys":
            return [key if key != v.OPEN else UNKNOWN for key in table]
        case "values":
            return list(table.values())
        case "get" if isinstance(key := tracer.peek(arguments.get(0)), str):
            return table.get(key, arguments.get(1) or UNKNOWN)
    return UNKNOWN


def first_argument(tracer: Tracer, arguments: Arguments) -> Value:
    return arguments.get(0) or UNKNOWN


def _default(tracer: Tracer, arguments: Arguments) -> Value:
    """A variable of the environment is taken to have its default."""
    default = arguments.get(1, "default")
    return UNKNOWN if default is None else default


def _of_table(name: str) -> Model:
    return lambda tracer, arguments: _table_method(tracer, tracer.force(arguments.get(0)), name, arguments)


def _format(placeholder: re.Pattern[str]) -> Model:
    def model(tracer: Tracer, arguments: Arguments) -> Value:
        rest = arguments._replace(positional=arguments.positional[1:])
        return _filled(tracer.text(arguments.get(0)), placeholder, rest)

    return model


def resolved(base: str, url: str) -> str:
    """As a browser resolves a link."""
    if "://" in url or not base:
        return url
    if url.startswith("/"):
        origin = "/".join(base.split("/")[:3]) if "://" in base else HOLE * base.startswith(HOLE)
        return origin + url
    return f"{base.rstrip('/')}/{url}"


def _url(tracer: Tracer, arguments: Arguments) -> Value:
    return resolved(tracer.optional_text(arguments.get(1)) or "", tracer.text(arguments.get(0)))


def _url_after_base(tracer: Tracer, arguments: Arguments) -> Value:
    base, url = tracer.text(arguments.get(0)), tracer.peek(arguments.get(1))
    return base if url is None or isinstance(url, v.External) else resolved(base, tracer.text(url))


FUNCTIONS: dict[tuple[str, str], Model] = {
    **{(name, name): first_argument for name in ("str", "list", "tuple", "sorted", "encodeURI", "URI")},
    ("Object", "freeze"): first_argument,
    ("URI", "create"): first_argument,
    ("os", "getenv"): _default,
    ("os", "get"): _default,
    **{("Object", name): _of_table(name) for name in ("entries", "keys", "values")},
    ("String", "format"): _format(_PERCENT),
    ("String", "Format"): _format(_BRACES),
    ("URL", "URL"): _url,
    ("Uri", "Uri"): _url_after_base,
    ("urllib", "urljoin"): _url_after_base,
    ("importlib", "import_module"): lambda tracer, arguments: v.Imported(
        arguments.site.path, tracer.text(arguments.get(0))
    ),
    ("@angular/core", "inject"): lambda tracer, arguments: v.Declared(arguments.get(0), arguments.site),
}
