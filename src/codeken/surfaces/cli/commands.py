"""The commands and common flags of the command line."""

from __future__ import annotations

from typing import Annotated

from codeken.operations import Budget, Operation, Param, Surface
from codeken.operations._parameters import Parameter, parameter
from codeken.operations._table import all_operations, module_names, operations_in
from codeken.operations._vocabulary import Conversation, Fresh
from codeken.operations._widening import SCOPE_FLAGS
from codeken.surfaces.chat.command import chat
from codeken.surfaces.dashboard.command import dashboard
from codeken.surfaces.hook.command import hook
from codeken.surfaces.mcp.command import mcp
from codeken.surfaces.web.command import ui
from codeken.surfaces.wrapping.command import mcp_proxy, run

# Commands that start another surface. They are declared like operations, but stand above the table.
_SERVERS = {command.name: command for command in (chat, dashboard, hook, mcp, mcp_proxy, run, ui)}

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
    own = {name: command for name, command in _servers(first_word).items() if name == first_word}
    return own | operations_in(first_word, Surface.CLI)


def all_commands() -> list[Operation]:
    return [*all_operations(Surface.CLI), *_servers("quiz").values()]


def _servers(first_word: str) -> dict[str, Operation]:
    """`ken quiz` is loaded only when it is meant, as the operations are."""
    if first_word != "quiz":
        return _SERVERS
    from codeken.surfaces.quiz.command import quiz

    return {**_SERVERS, quiz.name: quiz}


def common_flags_of(operation: Operation) -> list[Parameter]:
    flags = (*COMMON_FLAGS, *LEDGER_FLAGS) if operation.sends_bodies else COMMON_FLAGS
    return [flag for flag in (*flags, *SCOPE_FLAGS) if flag.name not in operation.parameters]
