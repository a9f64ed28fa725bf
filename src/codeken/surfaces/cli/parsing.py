"""From the words of a command line to an operation and its arguments."""

from __future__ import annotations

import argparse
import re
from functools import partial
from typing import Any, NoReturn

from codeken.core.errors import KenError
from codeken.core.suggest import did_you_mean
from codeken.operations import Operation
from codeken.operations._parameters import Parameter
from codeken.operations._widening import SCOPE_FLAGS
from codeken.surfaces.cli.commands import (
    COMMON_FLAGS,
    all_commands,
    command_names,
    commands_named,
    common_flags_of,
    subcommand_named,
)

# What other tools call a command. The nearest spelling would mislead.
_ELSEWHERE = {"search": "find or grep", "install": "init", "version": "--version", "serve": "mcp or ui"}
_MOST_SUGGESTED = 3


class _Parser(argparse.ArgumentParser):
    def __init__(self, command: str) -> None:
        # It formats no help. Without a width, it would import `shutil` to ask for the terminal's.
        formatter = partial(argparse.HelpFormatter, width=80)
        super().__init__(f"ken {command}", formatter_class=formatter, add_help=False, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        problem = re.sub(r"^argument ([^\s/]+)\S*: expected one argument", r"\1 needs a value", message)
        raise KenError(f"{problem}; see `{self.prog} --help`")


def split_command(words: list[str]) -> tuple[Operation | None, list[str]]:
    """The command, if there is one, and the other words. Common flags may stand before it."""
    position = _skip_common_flags(words, 0)
    if position >= len(words) or words[position] in ("-h", "--help"):
        return None, words
    name = words[position]
    words = words[:position] + words[position + 1 :]
    if name.startswith("-"):
        known = [*(flag.label for flag in COMMON_FLAGS), "--help", "--version"]
        raise KenError(f"unknown flag {name}; {did_you_mean(name, known, 'put it after the command')}")
    commands = commands_named(name)
    if not commands:
        raise KenError(f'unknown command "{name}"; {_meant_by(name)}')

    position = _skip_common_flags(words, position)
    word = words[position] if position < len(words) else ""
    if subcommand := subcommand_named(commands, name, word):
        return subcommand, words[:position] + words[position + 1 :]
    subcommands = [key.partition("_")[2] for key in commands if key != name]
    takes_words = name in commands and any(item.positional for item in commands[name].parameters.values())
    if subcommands and not takes_words and word and not word.startswith("-"):
        bare = f"bare `ken {name}`, or " if name in commands else ""
        others = f"one of {', '.join(subcommands)}" if subcommands[1:] else f"`ken {name} {subcommands[0]}`"
        hint = did_you_mean(word, subcommands, f"use {bare}{others}", cutoff=0.7)
        raise KenError(f'unknown command "{name} {word}"; {hint}')
    if operation := commands.get(name) or commands.get(f"{name}_list"):
        return operation, words
    raise KenError(f"{name} needs a subcommand; use one of {', '.join(subcommands)}")


def _meant_by(word: str) -> str:
    if word in _ELSEWHERE:
        return f"did you mean {_ELSEWHERE[word]}?"
    whole = [one.command for one in all_commands() if one.command.endswith(f" {word}")]
    if 0 < len(whole) <= _MOST_SUGGESTED:
        return f"did you mean {' or '.join(whole)}?"
    return did_you_mean(word, command_names(), "`ken --help` lists the commands", cutoff=0.7)


def family_named(words: list[str]) -> str | None:
    """The word that several commands start with, if it is given alone and is no command itself."""
    position = _skip_common_flags(words, 0)
    name, *rest = [word for word in words[position:] if word not in ("-h", "--help")] or [""]
    commands = commands_named(name)
    return name if commands and name not in commands and _skip_common_flags(rest, 0) >= len(rest) else None


def _skip_common_flags(words: list[str], position: int) -> int:
    flags = {flag.label: flag for flag in (*COMMON_FLAGS, *SCOPE_FLAGS)}
    while position < len(words) and (flag := flags.get(words[position].partition("=")[0])):
        position += 1 if flag.kind is bool or "=" in words[position] else 2
    return position


def before_separator(words: list[str]) -> list[str]:
    """The words that may be flags. After `--`, every word is a value."""
    return words[: words.index("--")] if "--" in words else words


def parse_arguments(operation: Operation, words: list[str]) -> dict[str, Any]:
    """The text given for each parameter and common flag, by name. Checking it is the operation's job."""
    own = operation.parameters.values()
    flags = [*(item for item in own if not item.positional), *common_flags_of(operation)]
    parser = _Parser(operation.command)
    for flag in flags:
        _add_flag(parser, flag)
    head = before_separator(words)
    # argparse reads the flags alone, because it cannot mix them freely with positionals and `--`.
    namespace, values = parser.parse_known_args(head)
    for word in values:
        if re.fullmatch(r"--?[A-Za-z][\w-]*(=.*)?", word):
            name = word.partition("=")[0]
            otherwise = f"see `{parser.prog} --help`, or put `--` before a value that starts with a dash"
            known = [flag.label for flag in flags if not flag.declared.superseded_by]
            hint = did_you_mean(name, known, otherwise, cutoff=0.7)
            raise KenError(f"{operation.command} has no flag {name}; {hint}")
    return vars(namespace) | _positionals(operation, values + words[len(head) + 1 :])


def _add_flag(parser: argparse.ArgumentParser, flag: Parameter) -> None:
    if flag.kind is bool:
        parser.add_argument(*flag.flags, dest=flag.name, action="store_const", const=not flag.default)
    else:
        parser.add_argument(*flag.flags, dest=flag.name, action="append" if flag.many else "store")


def _positionals(operation: Operation, values: list[str]) -> dict[str, object]:
    given: dict[str, object] = {}
    positionals = [item for item in operation.parameters.values() if item.positional]
    for item in positionals:
        if not values:
            break
        if item.many:
            given[item.name], values = values, []
        elif item.declared.is_prose and item is positionals[-1]:
            given[item.name], values = " ".join(values), []
        else:
            given[item.name], *values = values
    if values:
        raise KenError(
            f'{operation.command} does not expect "{values[0]}"; '
            f"quote a value that has spaces, or see `ken {operation.command} --help`"
        )
    return given
