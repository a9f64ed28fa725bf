"""At the start of a conversation: how to use ken, the map, open errors and the user's memory."""

from __future__ import annotations

import time
from contextlib import suppress

from codeken.agents.hooks import log, owed
from codeken.agents.hooks.edits import new_findings
from codeken.agents.hooks.turn import Turn
from codeken.change.findings import ERROR
from codeken.context.asides import memory_aside
from codeken.knowledge.memory import Memories
from codeken.navigate.maps import map_of
from codeken.navigate.scope import Scope
from codeken.store.state import StateError, activity, user_state
from codeken.store.state.locations import project_of

# A subagent may have no MCP tools, so each is named as a command too.
USAGE = """\
ken keeps a live graph of this repository. Use its MCP tools, or `ken COMMAND` in the shell, before grep or \
whole-file reads:
- `context "TASK"` gives the code for a task, in one call. Start there.
- `find NAME` locates a symbol, `outline PATH` lists a file, and `show NAME` prints one symbol's source.
- `impact NAME` says what a change would reach, and `check` names the calls that your edits broke."""

_MEMORY_TOKENS = 400
_SMALLEST_MAP = 40


def greeting(turn: Turn) -> list[str]:
    """The parts that need no graph."""
    root = turn.repository.root
    memories = Memories(root).all(warn=lambda cause: log.record(str(root), cause))
    return [USAGE, _advice(str(root)), memory_aside(memories, _MEMORY_TOKENS).text]


def _advice(root: str) -> str:
    """That of `ken improve --apply`."""
    with suppress(StateError), user_state().reading() as connection:
        return activity.advice(connection, project_of(root), time.time())
    return ""


def bearings(turn: Turn) -> list[str]:
    """The errors come first, since a client that cuts the text cuts its end."""
    repository, tokens = turn.repository, turn.settings.map_tokens
    chart = map_of(repository, Scope(repository.graph), max(tokens, _SMALLEST_MAP)).text if tokens else ""
    errors = new_findings(turn, ERROR, "## errors in the uncommitted changes", owed.base_of_check(turn))
    return [errors, chart and f"## map\n{chart}"]
