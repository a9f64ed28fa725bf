"""From the text of a filter's file to a filter that is sure to work."""

from __future__ import annotations

import re
from typing import Any

import msgspec

from codeken.core.errors import KenError
from codeken.core.suggest import did_you_mean
from codeken.core.toml_text import toml_table
from codeken.output.definition import Block, Case, Filter
from codeken.output.rules import Rules, compiled

_LISTS = ("commands", "unless", "include", "drop", "keep")


class BrokenFilterError(KenError):
    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"the filter {path} is broken: {reason}")
        self.reason = reason


def parsed_filter(text: str, path: str) -> Filter:
    try:
        table = toml_table(text)
    except ValueError as error:
        hint = "; put a pattern in 'single quotes'" if "\\" in str(error) else ""
        raise BrokenFilterError(path, f"it is not valid TOML: {error}{hint}") from error
    try:
        definition = msgspec.convert(_with_lists(table), Filter, strict=False)
        check(definition)
    except (msgspec.ValidationError, ValueError) as error:
        raise BrokenFilterError(path, _explained(str(error))) from error
    return definition


def check(definition: Filter) -> None:
    """Raises a ValueError for what the types cannot rule out."""
    if not all(command.split() for command in definition.commands):
        raise ValueError("a command is empty")
    if "" in (*definition.drop, *definition.keep, *(block.start for block in definition.blocks)):
        raise ValueError("a pattern is empty, so it would match every line")
    if any(block.until and block.body for block in definition.blocks):
        raise ValueError("a block has both `until` and `body`")
    for pattern in definition.patterns:
        try:
            compiled(pattern)
        except ValueError as error:
            raise ValueError(f"'{pattern:.80}' is not an RE2 pattern ({error})") from None
    Rules([definition], 0, 0)


def _with_lists(table: dict[str, Any]) -> dict[str, Any]:
    """One item passes for a list of it."""
    return table | {key: [table[key]] for key in _LISTS if isinstance(table.get(key), str)}


def _explained(message: str) -> str:
    if unknown := re.match(r"Object contains unknown field `([^`]*)`(?: - at `\$\.(\w+))?", message):
        key, table = unknown.groups()
        known = {"blocks": Block, "cases": Case}.get(table, Filter).__struct_fields__
        if table and key in Filter.__struct_fields__:
            return f"`{key}` stands inside [[{table}]]; move it above the first table"
        return f"it has the unknown key `{key}`; {did_you_mean(key, known, 'use ' + ', '.join(known))}"
    if missing := re.match(r"Object missing required field (`\w+`)(?: - at `\$\.(.*)`)?", message):
        return f"{missing[2] or 'it'} needs {missing[1]}"
    return message.replace("`$.", "`")
