"""What `--help` prints."""

from __future__ import annotations

from codeken.operations import Group, Operation, Page
from codeken.operations._page import Line
from codeken.operations._parameters import Parameter
from codeken.operations._widening import SCOPE_FLAGS
from codeken.surfaces.cli.commands import (
    BUDGET,
    COMMON_FLAGS,
    REFRESH,
    all_commands,
    commands_named,
    common_flags_of,
)
from codeken.surfaces.wrapping import FLAGS

_PROGRAM = "CMD"
# It stands near the end, since the list before it is longer than a screen.
_START = (
    "To start: `ken init` wires in your agents, `ken map` shows the code, `ken ask QUESTION` picks a command."
)


def overview() -> list[Line]:
    page = Page()
    page.line("ken answers questions about a repository's code, from a graph that is never stale.")
    page.line("\nusage: ken COMMAND [ARGUMENTS]")
    commands = all_commands()
    width = max(len(command.command) for command in commands)
    for group in Group:
        members = [command for command in commands if command.group is group]
        if members:
            page.heading(f"\n{group.value}")
        _write_commands(page, members, width)
    _write_parameters(page, "Every command takes", list(COMMON_FLAGS))
    _write_parameters(page, "Those that read a repository take", list(SCOPE_FLAGS))
    page.line("\nExit codes: 0 done, 1 a negative answer, 2 misuse or failure.")
    page.line(_START)
    page.line("`ken COMMAND --help` explains one command; `ken --version` prints the version.")
    return page.fitted(None)


def family_help(first_word: str) -> list[Line]:
    page = Page()
    page.line(f"usage: ken {first_word} COMMAND [ARGUMENTS]\n")
    commands = list(commands_named(first_word).values())
    _write_commands(page, commands, max(len(command.command) for command in commands))
    page.line(f"\n`ken {first_word} COMMAND --help` explains one command.")
    return page.fitted(None)


def _write_commands(page: Page, commands: list[Operation], width: int) -> None:
    for command in commands:
        page.line(f"  {command.command:{width}}  {command.summary}")
        page.note(f"  {'':{width}}    {command.example}")


def command_help(operation: Operation) -> list[Line]:
    page = Page()
    page.line(f"usage: {usage(operation)}\n\n{operation.summary}")
    if operation.details:
        page.line(f"\n{operation.details}")
    _write_parameters(page, "Arguments", operation.documented_parameters)
    common = [flag for flag in common_flags_of(operation) if _has_effect(flag, operation)]
    _write_parameters(page, "Common flags", common)
    page.heading("\nExample")
    page.line(f"  {operation.example}")
    siblings = commands_named(operation.name.partition("_")[0]).values()
    if others := [f"ken {other.command}" for other in siblings if other is not operation]:
        page.line(f"\nSee also: {', '.join(others)}")
    return page.fitted(None)


def _has_effect(flag: Parameter, operation: Operation) -> bool:
    if flag in SCOPE_FLAGS:
        return operation.can_be_widened
    # A wrapped program's output comes from no graph, and keeps every failure.
    return operation.name not in FLAGS or flag not in (REFRESH, BUDGET)


def usage(operation: Operation) -> str:
    words = ["ken", operation.command]
    # A flag after another program's name would be that program's.
    for item in sorted(operation.documented_parameters, key=lambda item: item.label == _PROGRAM):
        written = f"-- {spelling(item)}" if item.label == _PROGRAM else spelling(item)
        words.append(written if item.required else f"[{written}]")
    return " ".join(words)


def spelling(item: Parameter) -> str:
    if item.positional:
        return item.label + ("..." if item.many else "")
    names = "|".join(filter(None, [item.declared.short, item.label]))
    if item.kind is bool:
        return names
    return f"{names} {item.declared.metavar or (item.name.upper() if item.kind is str else 'N')}"


def explanation(item: Parameter) -> str:
    remarks = []
    if item.choices:
        remarks.append(", ".join(map(str, item.choices)))
    elif item.declared.minimum is not None and item.declared.maximum is not None:
        remarks.append(f"{item.declared.minimum} to {item.declared.maximum}")
    if item.many and not item.positional:
        remarks.append("may be repeated")
    if item.declared.is_prose:
        remarks.append("- reads standard input")
    if item.has_telling_default and item.kind is not bool:
        remarks.append(f"default {item.default}")
    return item.declared.help + (f" ({'; '.join(remarks)})" if remarks else "")


def _write_parameters(page: Page, title: str, parameters: list[Parameter]) -> None:
    if parameters:
        page.heading(f"\n{title}")
        width = max(len(spelling(item)) for item in parameters)
        page.items(f"  {spelling(item):{width}}  {explanation(item)}" for item in parameters)
