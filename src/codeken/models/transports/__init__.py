"""What carries a request: a server that speaks OpenAI's chat protocol, or an agent's own program."""

from __future__ import annotations

from pathlib import Path
from typing import Protocol

from codeken.core.config.model_routes import Route
from codeken.models.conversation import Request, Response
from codeken.models.transports.claude import Claude
from codeken.models.transports.codex import Codex
from codeken.models.transports.server import Server


class Transport(Protocol):
    def send(self, request: Request) -> Response: ...

    def close(self) -> None: ...


def transport_for(route: Route, timeout: float, work_tree: Path | None) -> Transport:
    if route.runs_a_program:
        return (Claude if route.transport == "claude" else Codex)(route, timeout, work_tree)
    return Server(route, timeout)
