"""`ken dashboard`, which bare `ken` also runs."""

from __future__ import annotations

import os
import sys
from typing import Annotated, Literal, NoReturn

from codeken.operations import Group, Param, Session, Surface, operation

TabName = Literal[
    "status", "search", "findings", "gain", "cost", "filters", "studio",
    "discover", "secrets", "egress", "prompt", "graph", "tokenmap", "doctor",
]  # fmt: skip


def has_a_screen() -> bool:
    """Textual reads keys from standard input, and draws on standard error."""
    streams = (sys.stdin, sys.stdout, sys.stderr)
    return os.environ.get("TERM") != "dumb" and all(stream and stream.isatty() for stream in streams)


@operation(group=Group.NAVIGATE, example="ken dashboard findings", surfaces=Surface.CLI, needs_graph=False)
def dashboard(session: Session, tab: Annotated[TabName, Param("The tab to open on")] = "status") -> NoReturn:
    """Keep the graph, its findings and your agents' accounts open in the terminal, as bare `ken` does.

    `?` lists the keys. Without a terminal, it prints this help.
    """
    import signal

    from codeken.surfaces.dashboard.app import Dashboard
    from codeken.surfaces.dashboard.backend import Backend

    if not os.environ.get("NO_COLOR"):
        # By convention an empty one is unset, but Textual obeys it.
        os.environ.pop("NO_COLOR", None)
    app = Dashboard(Backend(session.root if session.given_root else None), tab)
    # Otherwise the terminal would be left in its raw mode.
    signal.signal(signal.SIGTERM, lambda *_: app.exit())
    app.run()
    sys.stdout.flush()
    sys.stderr.flush()
    # Python would wait for the threads of an index under way. A half-built graph is never used.
    os._exit(2 if app.return_code else 0)
