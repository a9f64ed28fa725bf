"""What is to happen to a run's output, once the settings and the filters are read."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from codeken.core.config import Config, load_config
from codeken.core.errors import KenError
from codeken.core.redact import redact
from codeken.output import commands
from codeken.output.catalog import GENERIC, Catalog, Choice
from codeken.output.parsing import BrokenFilterError
from codeken.output.recall import About
from codeken.output.streams import Stream

if TYPE_CHECKING:
    from codeken.output.request import Request


class Plan:
    def __init__(
        self, catalog: Catalog, choice: Choice, about: About, command: str, warning: str = ""
    ) -> None:
        """`command` tells this command from others, for knowing a repeat."""
        self._catalog, self._command = catalog, command
        self.choice, self.about, self.warning = choice, about, warning

    def stream(self, number: int, *, masks: bool = True) -> Stream | None:
        """None for output that passes as it is."""
        if self.choice.bypass:
            return None
        rules, command = self._catalog.rules_for(self.choice), f"{number} {self._command}"
        return Stream(rules, self.about, self._catalog.settings, command, masks=masks)


def plan_for(request: Request, folder: str) -> Plan:
    """Broken settings or a broken filter must not cost the user the command's output."""
    try:
        config = load_config(Path(request.root) if request.root else None)
    except KenError as error:
        return _raw(request, f"{error}; until then, output is not filtered")
    catalog = Catalog(request.root, config)
    try:
        choice = _choice_for(request, catalog, folder)
    except BrokenFilterError as error:
        return _raw(request, f"{error}; the output is not filtered")
    about = About(choice.label((request.words or [GENERIC])[0]), request.root, request.conversation)
    return Plan(catalog, choice, about, "\0".join([folder, request.filter_name, *request.words]))


def _choice_for(request: Request, catalog: Catalog, folder: str) -> Choice:
    if request.is_raw:
        return Choice(bypass="the raw output was asked for")
    if request.filter_name:
        return catalog.choice_named(request.filter_name)
    return catalog.choice_for([commands.unwrapped(request.words)] if request.words else [], folder)


def _raw(request: Request, warning: str) -> Plan:
    about = About("", request.root, request.conversation)
    return Plan(Catalog("", Config()), Choice(bypass=warning), about, "", redact(warning))
