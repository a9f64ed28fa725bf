"""Whether an event is worth any work. Most are not, and those must cost little more than starting Python."""

from __future__ import annotations

import os

from codeken.agents import events
from codeken.agents.events import Event
from codeken.agents.hooks.doings import Doings, doings_of
from codeken.core import hook_defaults
from codeken.core.errors import KenError
from codeken.core.places import (
    CONFIG_NAME,
    common_git_folder,
    is_switched_on,
    mentions,
    project_around,
    start_of,
    user_config_file,
    work_tree_of,
)

_SHORTEST_CREDENTIAL = 8
# Less could hardly pay for the note that announces a cut.
_SHORTEST_NOISE = 120


class PassedOverError(KenError):
    """An event that ken rightly leaves alone, for a reason that belongs in the log."""


class Job:
    def __init__(self, event: Event, root: str, doings: Doings, names: list[str]) -> None:
        self.event = event
        self.root = root
        self.doings = doings
        self.names = names
        """The identifiers that were searched for."""

    @property
    def needs_only_the_ledger(self) -> bool:
        tool = self.event.tool
        return self.event.moment == events.FORGET or (tool is not None and tool.kind == events.KEN)


def triage(event: Event, fallback_folder: str) -> Job | None:
    folder = os.path.join(fallback_folder, event.folder)
    tool = event.tool
    if event.can_rewrite:
        return _rewriting(event, folder)
    doings = doings_of(tool, folder) if tool else Doings(folder)
    is_after = event.moment == events.AFTER
    doings.may_edit &= is_after and event.can_add
    doings.is_open_search &= is_after and event.can_replace and bool(event.output)
    if not (event.can_replace and event.conversation and (event.output is not None or not is_after)):
        doings.read = ""
    if event.exit_code:
        doings.read, doings.is_open_search = "", False
    if tool and tool.kind in (events.SHELL, events.SEARCH) and event.can_replace and event.output:
        doings.shows_a_credential = _has_a_credential(event.output)
        doings.may_be_noisy = tool.kind == events.SHELL and _may_be_noisy(event, tool.text, folder)
    has_output_to_change = doings.shows_a_credential or doings.may_be_noisy
    names = _names(doings.patterns) if doings.patterns and is_after and event.can_add else []
    if tool and tool.kind == events.KEN:
        if is_after or not (event.is_remembered and event.conversation):
            return None
    elif tool and not (
        doings.read or doings.may_edit or doings.is_open_search or names or has_output_to_change
    ):
        return None
    if doings.shows_a_credential:
        return _masking(event, folder, doings, names)
    root = _root_for(folder, doings)
    return None if _is_idle_by_default(event, doings, root) else Job(event, root, doings, names)


def _rewriting(event: Event, folder: str) -> Job | None:
    """Only the user can switch it on, so the repository's config need not be read."""
    if not (mentions(user_config_file(), "rewrite") or "KEN_HOOKS_REWRITE" in os.environ):
        return None
    root = project_around(os.path.realpath(folder))
    doings = Doings(folder)
    doings.may_be_rewritten = True
    return Job(event, root, doings, []) if root else None


def _masking(event: Event, folder: str, doings: Doings, names: list[str]) -> Job:
    """The mask must not depend on where a file lies, or on its length."""
    try:
        return Job(event, _root_for(folder, doings), doings, names)
    except PassedOverError:
        doings.read = ""
        return Job(event, _root_for(folder, doings), doings, names)


def _has_a_credential(output: str) -> bool:
    if len(output) < _SHORTEST_CREDENTIAL:
        return False
    from codeken.core.redact import redact

    return redact(output) != output


def _may_be_noisy(event: Event, line: str, folder: str) -> bool:
    """Without the exit code, a replacement would hide whether the command failed."""
    output = event.output or ""
    if event.exit_code is None or (len(output) < _SHORTEST_NOISE and "\x1b" not in output):
        return False
    from codeken.output.shell_lines import filterable_parts

    return not is_switched_on("KEN_RAW") and filterable_parts(line, folder) is not None


def _names(patterns: list[str]) -> list[str]:
    from codeken.agents.hooks.identifiers import identifiers_in

    return list(dict.fromkeys(name for pattern in patterns for name in identifiers_in(pattern)))


def _root_for(folder: str, doings: Doings) -> str:
    """The work tree that the tool acted in. An agent may reach into another than the one it started in."""
    root = project_around(os.path.realpath(folder))
    if root is None:
        raise PassedOverError(f"{folder} is in no git work tree, and no folder that ken has indexed")
    paths = [doings.read] if doings.read else doings.edited
    for path in paths:
        if holder := _holder_of(os.path.dirname(os.path.realpath(path)), root):
            return holder
    if paths:
        raise PassedOverError(f"{paths[0]} is outside {root}")
    # From a folder elsewhere, a command may still change this tree.
    return (doings.entered and _holder_of(os.path.realpath(doings.entered), root)) or root


def _holder_of(folder: str, root: str) -> str | None:
    """The root, a work tree nested in it, or another work tree of its repository."""
    top = work_tree_of(folder)
    if os.path.join(folder, "").startswith(os.path.join(root, "")):
        return top if top and len(top) > len(root) else root
    return top if top and common_git_folder(top) == common_git_folder(root) else None


def _is_idle_by_default(event: Event, doings: Doings, root: str) -> bool:
    if event.moment == events.PROMPT:
        return not hook_defaults.PROMPT and not _may_be_tuned(root)
    if doings.read:
        fewest = min(hook_defaults.OUTLINE_LINES, hook_defaults.REPEAT_LINES)
        return not _may_be_tuned(root) and _lines_to_read(os.path.realpath(doings.read)) < fewest
    return False


def _lines_to_read(path: str) -> int:
    from codeken.core.secrets import is_credential_file

    if is_credential_file(path) or not os.path.isfile(path):
        return 0
    data = start_of(path)
    return max(data.count(b"\n"), data.count(b"\r")) + 1


def _may_be_tuned(root: str) -> bool:
    """Whether a setting of hooks may differ from its default, or `secrets` may name the file."""
    if any(name.startswith(("KEN_HOOKS_", "KEN_SECRETS")) for name in os.environ):
        return True
    shared = os.path.join(root, CONFIG_NAME)
    if os.path.islink(shared):
        return True
    return any(mentions(path, "hooks", "secrets") for path in (user_config_file(), shared))
