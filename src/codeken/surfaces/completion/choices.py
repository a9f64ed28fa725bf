"""What the last word of a command line may go on as."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from codeken.core.errors import KenError
from codeken.operations import Operation, Session, Surface
from codeken.operations._parameters import Parameter
from codeken.surfaces.cli.commands import (
    COMMON_FLAGS,
    command_names,
    commands_named,
    common_flags_of,
    subcommand_named,
)

if TYPE_CHECKING:
    from codeken.store.graph import Graph

# What help calls the values that lie on disk.
_ON_DISK = ("DIR", "FILE", "FOLDER", "PATH", "URI")


class Choice(NamedTuple):
    value: str
    meaning: str = ""


def print_choices(words: list[str]) -> None:
    """A line for each, with a tab before its meaning."""
    *before, last = words or [""]
    # Bash splits `--kind=cl` into three words.
    before, last = [word for word in before if word != "="], "" if last == "=" else last
    # The other shells do not, and replace the whole word.
    flag, equals, value = last.partition("=")
    start = flag + equals if equals and flag.startswith("--") else ""
    before, last = ([*before, flag], value) if start else (before, last)
    typed = re.sub(r"""^["']|\\(.?)""", r"\1", last)
    with suppress(KenError, OSError):
        for value, meaning in dict(choices(before, typed)).items():
            if value.startswith(typed) and value.isprintable():
                print(f"{start}{value}\t{meaning}")


def choices(before: list[str], typed: str) -> Iterator[Choice]:
    operands, pending = _read(before, _by_label(list(COMMON_FLAGS)))
    if operands[:1] == ["help"]:
        operands = operands[1:]
    if not operands:
        yield from _values(pending, typed, before) if pending else _first_words(typed)
        return
    name, *rest = operands
    commands = commands_named(name)
    subcommand = subcommand_named(commands, name, rest[0]) if rest else None
    if not rest:
        yield from (
            Choice(key.partition("_")[2], one.summary) for key, one in commands.items() if key != name
        )
    if operation := subcommand or commands.get(name):
        yield from _arguments(operation, before, typed)


def _first_words(typed: str) -> Iterator[Choice]:
    if typed.startswith("-"):
        yield from _flags(list(COMMON_FLAGS))
        yield Choice("--version", "Print the version")
    for name in sorted(name for name in command_names() if name.startswith(typed)):
        commands = commands_named(name)
        subcommands = ", ".join(key.partition("_")[2] for key in commands)
        yield Choice(name, commands[name].summary if name in commands else subcommands)


def _arguments(operation: Operation, before: list[str], typed: str) -> Iterator[Choice]:
    own = list(operation.parameters.values())
    flags = [*(item for item in own if not item.positional), *common_flags_of(operation)]
    operands, pending = _read(before, _by_label(flags))
    positionals = [item for item in own if item.positional]
    position = len([word for word in operands if word != "help"]) - len(operation.command.split())
    if "--" in before:
        yield from _entries(typed)
    elif pending:
        yield from _values(pending, typed, before)
    elif typed.startswith("-"):
        yield from _flags(flags)
    elif position < len(positionals) or (positionals and positionals[-1].many):
        yield from _values(positionals[min(position, len(positionals) - 1)], typed, before)


def _by_label(flags: list[Parameter]) -> dict[str, Parameter]:
    return {label: flag for flag in flags for label in flag.flags}


def _read(words: list[str], flags: dict[str, Parameter]) -> tuple[list[str], Parameter | None]:
    """The words that are neither flags nor their values, and the flag whose value comes next."""
    operands: list[str] = []
    pending = None
    for word in words:
        if pending is None and not word.startswith("-"):
            operands.append(word)
        flag = None if pending else flags.get(word)
        pending = flag if flag and flag.kind is not bool else None
    return operands, pending


def _flags(flags: list[Parameter]) -> Iterator[Choice]:
    yield from (Choice(flag.label, flag.declared.help) for flag in flags if not flag.declared.superseded_by)
    yield Choice("--help", "Explain the command")


def _values(parameter: Parameter, typed: str, before: list[str]) -> Iterator[Choice]:
    yield from (Choice(str(choice)) for choice in (*parameter.choices, *parameter.declared.usual))
    called = parameter.declared.metavar or parameter.name.upper()
    if parameter.declared.is_path or called in _ON_DISK:
        yield from _entries(typed)
    if called == "REF" and typed and ("/" not in typed or "#" in typed):
        yield from map(Choice, _symbols(typed, before))


def _entries(typed: str) -> Iterator[Choice]:
    folder, slash, start = typed.rpartition("/")
    with suppress(OSError), os.scandir(os.path.expanduser(folder + slash) or ".") as entries:
        for entry in sorted(entries, key=lambda entry: entry.name):
            if start.startswith(".") or not entry.name.startswith("."):
                yield Choice(folder + slash + entry.name + ("/" if entry.is_dir() else ""))


def _symbols(typed: str, before: list[str]) -> list[str]:
    """From the graph as it is: a key press starts no index."""
    from codeken.ask.completion import name_completions

    root = Path(before[before.index("--root") + 1]).expanduser() if "--root" in before[:-1] else None
    with closing(Session(root, Surface.CLI)) as session:
        repository = session.repository
        if not repository.is_built():
            return []
        completions = _in_file if "#" in typed else name_completions
        return repository.answer(lambda: completions(repository.graph, typed), refresh=False)


def _in_file(graph: Graph, typed: str) -> list[str]:
    """For `path#name`."""
    from codeken.navigate.refs import files_named

    path = typed.rpartition("#")[0]
    symbols = [symbol for file in files_named(graph, path) for symbol in graph.symbols_in(file.path)[1:]]
    return [f"{path}#{symbol.name}" for symbol in symbols]
