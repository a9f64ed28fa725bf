"""What an operation declares."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from copy import copy
from enum import Enum, Flag, auto
from functools import cached_property
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from codeken.core.errors import KenError
from codeken.core.suggest import did_you_mean
from codeken.operations._page import Page
from codeken.operations._parameters import Parameter, parameters_of


class Group(Enum):
    """The tasks by which help is grouped, in its order."""

    NAVIGATE = "Find your way"
    CONTEXT = "Gather code for a task"
    CHANGE = "Change code safely"
    PICTURES = "See it in pictures"
    HISTORY = "Learn from history"
    KNOWLEDGE = "Keep documents, notes and memory"
    OUTPUT = "Quieten commands"
    QUIZ = "Understand a change before it is pushed"
    GITHUB = "Work with GitHub"
    ACCOUNTS = "See what agents spend and leak"
    WORKSPACES = "Work across repositories"
    INDEX = "Look after the graph"
    SETUP = "Set up"


class Surface(Flag):
    CLI = auto()
    PYTHON = auto()
    MCP = auto()
    WEB = auto()

    PERSON = CLI | PYTHON
    """The surfaces that give an agent no power that it lacks already."""
    SERVED = MCP | WEB
    """Those that answer a client, which gets nothing that spends, erases or shows other projects."""
    ALL = PERSON | SERVED


# Their output is one document, or they spend on one graph.
_OF_ONE_REPOSITORY = ("pack", "benchmark", "embed", "graph", "graph_matrix", "graph_edges", "graph_timeline")
# These open the graph themselves, or need none.
_ALSO_OF_MANY = ("ask", "git_", "github_", "index", "compact", "languages", "lookup_", "memory_", "source_")


class Operation:
    """One thing that a user can ask for. See `operation` for the attributes."""

    def __init__(
        self,
        function: Callable[..., Any],
        *,
        group: Group,
        example: str,
        text: Callable[[Any, Page], None] | None,
        exit_code: Callable[[Any], int] | None,
        writes: bool,
        surfaces: Surface,
        needs_graph: bool,
        streams: bool,
        sends_bodies: bool,
    ) -> None:
        self.function = function
        self.name = function.__name__
        self.group = group
        self.example = example
        self.text = text
        self.exit_code = exit_code or (lambda result: 0)
        self.writes = writes
        self.surfaces = surfaces
        self.needs_graph = needs_graph
        self.streams = streams
        self.sends_bodies = sends_bodies
        summary, _, self.details = inspect.cleandoc(function.__doc__ or "").partition("\n\n")
        self.summary = " ".join(summary.split())

    @property
    def command(self) -> str:
        """The words after `ken`."""
        return self.name.replace("_", " ")

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return {parameter.name: parameter for parameter in parameters_of(self.function)}

    @property
    def documented_parameters(self) -> list[Parameter]:
        return [item for item in self.parameters.values() if not item.declared.superseded_by]

    def on(self, surface: Surface) -> Operation:
        """As a surface offers it."""
        if surface not in Surface.SERVED:
            return self
        offered = copy(self)
        offered.parameters = {
            name: item for name, item in self.parameters.items() if not item.declared.is_withheld
        }
        return offered

    @property
    def can_be_widened(self) -> bool:
        """Whether it can be asked of many repositories at once."""
        if self.name in _OF_ONE_REPOSITORY:
            return False
        is_about_a_repository = self.needs_graph or self.name.startswith(_ALSO_OF_MANY)
        return self.name == "watch" or (is_about_a_repository and not self.writes and not self.streams)

    @property
    def is_endless(self) -> bool:
        """A stream that reads no snapshot reports events as they happen, until it is stopped."""
        return self.streams and not self.needs_graph

    def empty_lists(self) -> dict[str, object]:
        """The lists of its result. A negative answer has them too, so that a reader needs no second shape."""
        result = get_type_hints(self.function).get("return")
        result = get_args(result)[0] if isinstance(result, UnionType) else result
        fields = get_type_hints(result) if isinstance(result, type) else {}
        return {name: [] for name, kind in fields.items() if get_origin(kind) is list}

    def bind(self, given: Mapping[str, object], surface: Surface = Surface.CLI) -> dict[str, Any]:
        """Every parameter's checked value. None stands for a value that was not given."""
        for name in given.keys() - self.parameters.keys():
            hint = did_you_mean(name, self.parameters, f"it takes {', '.join(self.parameters) or 'none'}")
            raise KenError(f'{self.command} has no argument "{name}"; {hint}')
        arguments = {}
        for name, parameter in self.parameters.items():
            value = given.get(name)
            label = parameter.label if surface is Surface.CLI else f"`{name}`"
            if value is not None and parameter.declared.spends and surface in Surface.SERVED:
                raise KenError(f"{label} asks a model, which only the user may do")
            if value is not None and parameter.declared.is_personal and surface in Surface.SERVED:
                raise KenError(f"{label} is not offered to agents; ask the user to run it")
            if value is None and parameter.required:
                raise KenError(f"{self.command} needs {label}; for example: {self.example}")
            arguments[name] = parameter.default if value is None else parameter.checked(value, label)
        return arguments


def operation(
    *,
    group: Group,
    example: str,
    text: Callable[[Any, Page], None] | None = None,
    exit_code: Callable[[Any], int] | None = None,
    writes: bool = False,
    surfaces: Surface | None = None,
    needs_graph: bool = True,
    streams: bool = False,
    sends_bodies: bool = False,
) -> Callable[[Callable[..., Any]], Operation]:
    """Declare a function as an operation.

    example: A whole command line, starting with `ken`.
    text: Writes the result's text form. Without it, the result prints as JSON.
    exit_code: Gives 1 for a result that is a negative answer. Raising NotFoundError does so too.
    writes: It changes something of the user's. The graph is derived, so it does not count.
    surfaces: By default all, except that MCP and the web get no operation that writes or streams.
    needs_graph: It runs on a fresh graph, inside one snapshot. Otherwise nothing is opened for it.
    streams: The function yields records, each printed as it comes and never cut. `text` gets one at a time.
    sends_bodies: It consults `session.ledger`, so surfaces offer `session` and `fresh` with it.
    """
    if surfaces is None:
        surfaces = Surface.PERSON if writes or streams else Surface.ALL
    if streams and surfaces & Surface.SERVED:
        raise TypeError("a stream has no bound, so it cannot be a server's answer")
    return lambda function: Operation(
        function,
        group=group,
        example=example,
        text=text,
        exit_code=exit_code,
        writes=writes,
        surfaces=surfaces,
        needs_graph=needs_graph,
        streams=streams,
        sends_bodies=sends_bodies,
    )
