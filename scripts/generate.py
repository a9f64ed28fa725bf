"""Write the files that follow from the table of operations. With --check, only say which are outdated."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from codeken.operations import Group, Operation, Surface
from codeken.operations._parameters import Parameter
from codeken.operations._table import all_operations
from codeken.operations._widening import SCOPE_FLAGS
from codeken.surfaces.cli.commands import COMMON_FLAGS, all_commands
from codeken.surfaces.cli.help import explanation, spelling, usage
from codeken.surfaces.mcp.tools import MAIN_TOOLS, MORE, instructions, offered, tool_list

PROJECT = Path(__file__).resolve().parent.parent
ORIGIN = "Written by `make docs` from the table of operations. Edit the operation, not this file."

CONVENTIONS = """\
| Exit code | Meaning |
|---|---|
| 0 | Done. An empty list about something that exists is 0 too |
| 1 | A negative answer: no such symbol, or `check` found an error. `--json` still prints its object |
| 2 | Misuse or failure, with one sentence and a next step on standard error |

Paths in answers are relative to the root, with `/`, and lines start at 1. Piped text is plain. A terminal
adds colour, aligned tables and a progress bar; `NO_COLOR=1` turns the colour off. A text answer that is over
its budget says what it left out. Put `--` before a value that starts with a dash.

`rm` and `remove` stand for each other. A first word alone, such as `ken note`, means its `list`.

The *Name* of an argument is how [Python](python-api.md) and [MCP](mcp.md) spell it."""

TOOL_CONVENTIONS = """\
Arguments in bold are required. Each tool also takes [the common ones](mcp.md#tools), and `all` in a
[workspace](workspaces.md). `sources` is listed only where a repository has [some](sources.md)."""


def command_reference() -> str:
    commands = all_commands()
    groups = {group: [command for command in commands if command.group is group] for group in Group}
    index = [
        [
            group.value,
            ", ".join(f"[{item.command}](#ken-{item.command.replace(' ', '-')})" for item in members),
        ]
        for group, members in groups.items()
        if members
    ]
    parts = [f"<!-- {ORIGIN} -->", "# Commands", _table(["Task", "Commands"], index)]
    flags = [[f"`{spelling(flag)}`", explanation(flag)] for flag in (*COMMON_FLAGS, *SCOPE_FLAGS)]
    parts += ["## Every command", _table(["Flag", "Meaning"], flags), CONVENTIONS]
    for group, members in groups.items():
        if members:
            parts += [f"## {group.value}", *map(_command_section, members)]
    others = [row for command in commands for row in _other_spellings(command)]
    parts += ["## Other spellings", "Help does not list these.", _table(["This", "Is the same as"], others)]
    return "\n\n".join(parts) + "\n"


def _other_spellings(command: Operation) -> Iterator[list[str]]:
    for item in command.parameters.values():
        if usual := item.declared.superseded_by or item.declared.flag:
            yield [f"`ken {command.command} {item.flag_of_name}`", f"`{usual}`"]


def _command_section(command: Operation) -> str:
    parts = [
        f"### ken {command.command}",
        command.summary,
        command.details,
        f"```text\n{usage(command)}\n```",
    ]
    if command.documented_parameters:
        parts.append(_parameter_table(command.documented_parameters))
    parts.append(" ".join([f"Example: `{command.example}`.", *_other_surfaces(command)]))
    return "\n\n".join(filter(None, parts))


def _other_surfaces(command: Operation) -> list[str]:
    sentences = []
    if Surface.PYTHON in command.surfaces:
        required = ", ".join(item.name for item in command.parameters.values() if item.required)
        sentences.append(f"Python: `ken.{command.name}({required})`.")
    if Surface.MCP in command.surfaces:
        sentences.append(
            f"MCP: `{command.name}`" + ("." if command.name in MAIN_TOOLS else ", through `more`.")
        )
    return sentences


def tool_reference() -> str:
    main = [_tool_section(tool) for tool in tool_list("default", has_workspace=True, has_sources=True)]
    others = [
        [
            f"[`{name}`](commands.md#ken-{operation.command.replace(' ', '-')})",
            ", ".join(
                f"**{item.name}**" if item.required else item.name for item in operation.parameters.values()
            ),
            operation.summary,
        ]
        for name, operation in offered().items()
        if name not in MAIN_TOOLS
    ]
    told = f"[The server](mcp.md) tells each agent this:\n\n> {instructions('default')}"
    parts = [f"<!-- {ORIGIN} -->", "# MCP tools", told, TOOL_CONVENTIONS, *main, "## Through more"]
    return "\n\n".join([*parts, _table(["Operation", "Arguments", "Does"], others)]) + "\n"


def _tool_section(tool: dict[str, Any]) -> str:
    schema = tool["inputSchema"]
    rows = [
        [
            f"**{name}**" if name in schema.get("required", ()) else name,
            " or ".join(f"`{choice}`" for choice in argument.get("enum", ())) or argument["type"],
            argument.get("description", ""),
        ]
        for name, argument in schema["properties"].items()
        if "description" in argument or tool["name"] == MORE
    ]
    return "\n\n".join(
        [f"## {tool['name']}", tool["description"], _table(["Argument", "Type", "Meaning"], rows)]
    )


def _parameter_table(parameters: list[Parameter]) -> str:
    rows = [[f"`{spelling(item)}`", f"`{item.name}`", explanation(item)] for item in parameters]
    return _table(["Argument", "Name", "Meaning"], rows)


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in [header, *rows]]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def method_stubs() -> str:
    methods = "\n".join(map(_method_stub, all_operations(Surface.PYTHON)))
    imports = ["from collections.abc import Generator, Sequence", "from os import PathLike"]
    return "\n".join(
        [f"# {ORIGIN}", *imports, "from typing import Any, Literal", "", "class Methods:", methods]
    )


def _method_stub(operation: Operation) -> str:
    positional = [_typed(item) for item in operation.parameters.values() if item.positional]
    named = [_typed(item) for item in operation.parameters.values() if not item.positional]
    named += [_typed(flag._replace(required=False)) for flag in SCOPE_FLAGS if operation.can_be_widened]
    parameters = ["self", *positional, *(["*", *named] if named else [])]
    result = "dict[str, Any]"
    if operation.streams:
        result = f"Generator[{result}, None, None]" if operation.is_endless else f"list[{result}]"
    listed = "".join(f"        {item},\n" for item in parameters)
    return f'    def {operation.name}(\n{listed}    ) -> {result}:\n        """{operation.summary}"""\n'


def _typed(item: Parameter) -> str:
    kind = f"Literal{json.dumps(item.choices)}" if item.choices else item.kind.__name__
    if item.declared.is_path:
        kind += " | PathLike[str]"
    if item.many:
        kind += f" | Sequence[{kind}]"
    if item.required:
        return f"{item.name}: {kind}"
    if item.default is None:
        kind += " | None"
    default = json.dumps(item.default) if isinstance(item.default, str) else repr(item.default)
    return f"{item.name}: {kind} = {default}"


def main(arguments: list[str]) -> int:
    files = {
        "docs/commands.md": command_reference(),
        "docs/tools.md": tool_reference(),
        "src/codeken/surfaces/_methods.pyi": method_stubs(),
    }
    outdated = [name for name, text in files.items() if _text_of(PROJECT / name) != text]
    if arguments == ["--check"]:
        for name in outdated:
            print(f"{name} is outdated; run `make docs`")
        return 1 if outdated else 0
    for name in outdated:
        (PROJECT / name).write_text(files[name], encoding="utf-8", newline="\n")
        print(f"wrote {name}")
    return 0


def _text_of(file: Path) -> str | None:
    return file.read_text(encoding="utf-8") if file.exists() else None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
