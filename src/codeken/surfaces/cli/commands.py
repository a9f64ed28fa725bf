"""The commands and common flags of the command line."""

from __future__ import annotations

from importlib import import_module
from typing import Annotated

from codeken.operations import Budget, Operation, Param, Surface
from codeken.operations._parameters import Parameter, parameter
from codeken.operations._table import all_operations, module_names, operations_in
from codeken.operations._vocabulary import Conversation, Fresh
from codeken.operations._widening import SCOPE_FLAGS

# Commands that start another surface, with the package of each. They are declared like operations, but stand
# above the table. Like those, each is imported only when it is meant.
_SERVERS = {
    "chat": "chat",
    "completion": "completion",
    "dashboard": "dashboard",
    "hook": "hook",
    "mcp": "mcp",
    "mcp-proxy": "wrapping",
    "run": "wrapping",
    "ui": "web",
    "quiz": "quiz",
}
_SAME_VERB = {"rm": "remove", "remove": "rm"}
_LISTING = ("config", "models")

ROOT = parameter(
    "root", Annotated[str, Param("The repository; by default the one around this folder", metavar="DIR")]
)
JSON = parameter("json", Annotated[bool, Param("Print JSON instead of text")], default=False)
REFRESH = parameter(
    "refresh", Annotated[bool, Param("Answer from the graph as it was last indexed")], default=True
)
BUDGET = parameter("budget", Budget)
COMMON_FLAGS = (ROOT, JSON, REFRESH, BUDGET)
LEDGER_FLAGS = (parameter("session", Conversation), parameter("fresh", Fresh, default=False))


def command_names() -> list[str]:
    return list(dict.fromkeys([*module_names(), *_SERVERS]))


def commands_named(first_word: str) -> dict[str, Operation]:
    """A command and its subcommands, by operation name."""
    own = {first_word: _server(first_word)} if first_word in _SERVERS else {}
    return own | operations_in(first_word, Surface.CLI)


def subcommand_named(commands: dict[str, Operation], first_word: str, word: str) -> Operation | None:
    """`rm` and `remove` stand for each other, and `list` for a first word that lists by itself."""
    if word == "list" and first_word in _LISTING:
        return commands[first_word]
    other = _SAME_VERB.get(word, word)
    return commands.get(f"{first_word}_{word}") or commands.get(f"{first_word}_{other}")


def all_commands() -> list[Operation]:
    return [*all_operations(Surface.CLI), *map(_server, _SERVERS)]


def _server(name: str) -> Operation:
    module = import_module(f"codeken.surfaces.{_SERVERS[name]}.command")
    command: Operation = getattr(module, name.replace("-", "_"))
    return command


def common_flags_of(operation: Operation) -> list[Parameter]:
    flags = (*COMMON_FLAGS, *LEDGER_FLAGS) if operation.sends_bodies else COMMON_FLAGS
    return [flag for flag in (*flags, *SCOPE_FLAGS) if flag.name not in operation.parameters]
