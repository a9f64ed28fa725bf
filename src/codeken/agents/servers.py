"""The MCP servers in an agent's settings. They are in the files where `ken init` puts its own."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from codeken.agents.adapters import AGENTS, adapter
from codeken.agents.adapters._fields import object_of, text_of, texts_of
from codeken.agents.setup import files
from codeken.agents.setup.json_pieces import JsonServer
from codeken.agents.setup.pieces import SERVER_COMMAND, Place, UneditableError
from codeken.agents.setup.toml_pieces import TomlServer
from codeken.core import jsonc
from codeken.core.toml_text import toml_table

_TOML_SECTION = "mcp_servers"
_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}|\{env:(\w+)\}")


class Server(NamedTuple):
    name: str
    place: Place
    file: Path
    text: str
    """That of the file, as it was when the server was read from it."""
    command: tuple[str, ...]
    """Empty for a remote server."""
    environment: dict[str, str]

    @property
    def is_ken(self) -> bool:
        return self.command == SERVER_COMMAND


def servers(agent: str, root: Path | None, warn: Callable[[str], None]) -> list[Server]:
    """Those that are switched on. A repository's takes the place of the user's of the same name."""
    found: dict[str, Server] = {}
    for place in (Place(None), *([Place(root)] if root else [])):
        for piece in adapter(agent).wiring(place).pieces:
            try:
                if isinstance(piece, JsonServer | TomlServer):
                    found |= {server.name: server for server in _listed(place, piece, root)}
            except (UneditableError, ValueError, RecursionError) as error:
                file = place.shown(piece.path)
                warn(f"the servers of {file} are left out, since it cannot be read ({error})")
    return list(found.values())


def server_files(root: Path) -> list[Path]:
    """The repository's files that name a program to start, other than ken."""
    every = (server for agent in AGENTS for server in servers(agent, root, lambda problem: None))
    return sorted({one.file for one in every if one.place.root and one.command and not one.is_ken})


def _listed(place: Place, piece: JsonServer | TomlServer, root: Path | None) -> Iterator[Server]:
    text = files.clean_text(place, piece.path)
    if isinstance(piece, TomlServer):
        entries = object_of(toml_table(text), _TOML_SECTION)
    else:
        settings = jsonc.loads(text)
        settings = settings if isinstance(settings, dict) else {}
        # Claude Code keeps the user's own servers for one project there too.
        for_project = object_of(object_of(settings, "projects"), str(root)) if place.is_user else {}
        entries = object_of(settings, piece.section) | object_of(for_project, piece.section)
    for name, entry in entries.items():
        if isinstance(entry, dict) and entry.get("enabled") is not False and not entry.get("disabled"):
            yield Server(name, place, piece.path, text, *_launch(entry, root))


def _launch(entry: dict[str, Any], root: Path | None) -> tuple[tuple[str, ...], dict[str, str]]:
    def value(found: re.Match[str]) -> str:
        name = found[1] or found[3]
        return str(root or "") if name == "workspaceFolder" else os.environ.get(name, found[2] or "")

    program = texts_of(entry, "command") or tuple(filter(None, [text_of(entry, "command")]))
    words = (*program, *texts_of(entry, "args")) if program else ()
    variables = object_of(entry, "env") or object_of(entry, "environment")
    environment = {name: _VARIABLE.sub(value, str(text)) for name, text in variables.items()}
    return tuple(_VARIABLE.sub(value, word) for word in words), environment
