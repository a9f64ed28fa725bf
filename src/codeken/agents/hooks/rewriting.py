"""Before a shell command: `ken run` in front of it, for clients that cannot replace all output afterwards.

A client judges the rewritten line, so `ken run -- X` alone would slip past every rule about X, even those
that ken cannot see, such as one on the client's command line. So X stays in the line, where it never runs:

    true || X && ken run -- X

The client's own rules then deny it, or ask, just as they would have. To add no prompt either, a line is only
rewritten if the user's rules let its other commands run unasked.
"""

from __future__ import annotations

import re
import shlex
import shutil

from codeken.agents.hooks.turn import Turn
from codeken.agents.permissions import permissions_of
from codeken.core.places import is_switched_on
from codeken.core.platforms import IS_POSIX
from codeken.output.catalog import Catalog
from codeken.output.shell_lines import filterable_parts

# One command of plain or quoted words, which means the same behind `ken run`. It may follow a `cd`.
_WORD = r"""(?:[\w./@:=,+%-]|'[^'\n]*+'|"[^"$`\\\n]*+")++"""
_LINE = rf"(?P<cd>cd {_WORD} && )?(?P<command>(?!\w+=){_WORD}(?: +(?!2>){_WORD})*+)(?P<merge> +2>&1)?"
# The shell gives these a meaning of its own, and the others need a terminal or grant power.
_NEVER_WRAPPED = frozenset({"time", "command", "exec", "eval", "builtin", "sudo"})


def rewritten(turn: Turn, folder: str) -> str:
    """Empty if the line is to stay as it is."""
    event = turn.event
    line = re.fullmatch(_LINE, event.tool.text.strip()) if event.tool and IS_POSIX else None
    if line is None or is_switched_on("KEN_RAW") or not _has_a_filter(turn, line[0], folder):
        return ""
    command = line["command"]
    words = shlex.split(command)
    permissions = permissions_of(event, turn.repository.root, folder)
    if words[0] in _NEVER_WRAPPED or permissions is None or permissions.restricts([words[0], "ken", "true"]):
        return ""
    # Codex runs a login shell, which may reset the path.
    ken = shlex.quote(shutil.which("ken") or "ken") if event.agent == "codex" else "ken"
    wrappers = [f"{ken} run -- {command}"]
    if event.is_remembered and event.conversation:
        wrappers.insert(0, f"{ken} run --session {shlex.quote(event.conversation)} -- {command}")
    wrapper = next(filter(permissions.allows, wrappers), None)
    if wrapper is None or not permissions.allows("true"):
        return ""
    return f"true || {command} && {line['cd'] or ''}{wrapper}{line['merge'] or ''}"


def _has_a_filter(turn: Turn, line: str, folder: str) -> bool:
    found = filterable_parts(line, folder)
    catalog = Catalog(str(turn.repository.root), turn.repository.config)
    return found is not None and bool(catalog.choice_for(*found).matches)
