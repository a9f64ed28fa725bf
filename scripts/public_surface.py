"""The record of all that programs may rely on. Run it to add what is new; it never takes anything out.

Each line of the record is a subject and its items. An item that is gone is a break, and so is a new item of a
subject that ends in "needs".
"""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn, get_args, get_type_hints

import msgspec

import codeken
import codeken.plugin
from codeken.change.findings import RULES
from codeken.core.config.settings import rules
from codeken.operations import Operation, Surface
from codeken.operations._table import all_operations
from codeken.surfaces.cli.commands import all_commands, common_flags_of
from codeken.surfaces.mcp.tools import tool_list
from codeken.surfaces.web.openapi import description, result_types

PROJECT = Path(__file__).resolve().parent.parent
RECORD = PROJECT / "tests/compatibility/public_surface.txt"
NEEDS = " needs"

Record = dict[str, set[str]]
Entries = Iterator[tuple[str, set[str]]]


def present() -> Record:
    named = {"settings": set(rules()), "rules of check": set(RULES)}
    return dict([*_commands(), *_results(), *_tools(), *_routes(), *_python(), *named.items()])


def _commands() -> Entries:
    for command in all_commands():
        parameters = [*command.parameters.values(), *common_flags_of(command)]
        operands = [item for item in parameters if item.positional]
        labels = {item.name: item.label for item in parameters}
        labels |= {item.name: f"<{place}>" for place, item in enumerate(operands, 1)}
        items = {
            *labels.values(),
            *(flag for item in parameters if not item.positional for flag in item.flags),
        }
        items |= {f"{labels[item.name]}={choice}" for item in parameters for choice in item.choices}
        yield f"ken {command.command}", items
        yield f"ken {command.command}{NEEDS}", {labels[item.name] for item in parameters if item.required}


def _results() -> Entries:
    for command in all_commands():
        keys: set[str] = set()
        for result in _types_of(command):
            (schema,), definitions = msgspec.json.schema_components([result], ref_template="{name}")
            keys.update(_keys(schema, definitions, "", ()))
        yield f"json of {command.command}", keys


def _types_of(command: Operation) -> tuple[Any, ...]:
    if command.streams:
        return get_args(get_type_hints(command.function)["return"])[:1]
    return tuple(kind for kind in result_types(command) if kind is not NoReturn)


def _keys(
    schema: dict[str, Any], definitions: dict[str, Any], path: str, within: tuple[str, ...]
) -> Iterator[str]:
    """Each as `symbols[].line:integer`. A type that holds itself is followed once."""
    if (name := schema.get("$ref")) and name not in within:
        yield from _keys(definitions[name], definitions, path, (*within, name))
    for option in schema.get("anyOf", ()):
        yield from _keys(option, definitions, path, within)
    for key, inner in schema.get("properties", {}).items():
        yield from _keys(inner, definitions, f"{path}.{key}" if path else key, within)
    for key, mark in (("items", "[]"), ("additionalProperties", ".*")):
        if isinstance(schema.get(key), dict):
            yield from _keys(schema[key], definitions, path + mark, within)
    kind = "string" if "enum" in schema else schema.get("type")
    if path and kind != "null" and not {"$ref", "anyOf", "properties", "items"} & schema.keys():
        yield f"{path}:{kind or 'any'}"


def _tools() -> Entries:
    yield "default tools", {tool["name"] for tool in tool_list("default")}
    for profile in ("full", "default"):
        for tool in tool_list(profile, has_workspace=True, has_sources=True):
            yield f"{profile} tool {tool['name']}", set(tool["inputSchema"].get("properties", ()))


def _routes() -> Entries:
    for path, methods in description()["paths"].items():
        body = methods.get("post", {}).get("requestBody")
        arguments = body["content"]["application/json"]["schema"]["properties"] if body else ()
        yield f"route {path}", {*map(str.upper, methods), *arguments}


def _python() -> Entries:
    for operation in all_operations(Surface.PYTHON):
        yield f"python Ken.{operation.name}", _parameters(getattr(codeken.Ken, operation.name))
    for module in (codeken, codeken.plugin):
        yield f"python {module.__name__}", set(module.__all__)
        for name in module.__all__:
            value = getattr(module, name)
            if inspect.isfunction(value):
                yield f"python {name}", _parameters(value)
            elif inspect.isclass(value) and module is codeken.plugin:
                yield f"python {name}", _members(value)


def _parameters(function: Any) -> set[str]:
    parameters = [item for item in inspect.signature(function).parameters.values() if item.name != "self"]
    placed = [item.name for item in parameters if item.kind is not item.KEYWORD_ONLY]
    return {item.name for item in parameters} | {f"{place}={name}" for place, name in enumerate(placed, 1)}


def _members(kind: type) -> set[str]:
    """Those that the manual names. The others serve ken's own languages."""
    documented = set(re.findall(r"\w+", (PROJECT / "docs/plugins.md").read_text(encoding="utf-8")))
    own = [base for base in kind.__mro__ if base.__module__.startswith("codeken")]
    return {name for base in own for name in (*vars(base), *inspect.get_annotations(base))} & documented


def read(text: str) -> Record:
    lines = (line.partition(":") for line in text.splitlines())
    return {subject: set(items.split()) for subject, _, items in lines}


def written(record: Record) -> str:
    return "".join(
        " ".join([f"{subject}:", *sorted(items)]) + "\n" for subject, items in sorted(record.items())
    )


def breaks(recorded: Record, now: Record) -> list[str]:
    found = []
    for subject, items in recorded.items():
        if subject not in now:
            found.append(f"{subject} is gone")
        elif subject.endswith(NEEDS):
            found += [f"{subject} {item} now" for item in sorted(now[subject] - items)]
        else:
            found += [f"{subject} has lost {item}" for item in sorted(items - now[subject])]
    return found


def main() -> None:
    now = present()
    if found := breaks(read(RECORD.read_text(encoding="utf-8")) if RECORD.exists() else {}, now):
        sys.exit("\n".join([*found, "programs that were written against a release would break"]))
    RECORD.write_text(written(now), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
