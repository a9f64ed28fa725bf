"""What the user's rules in each client say of shell commands, as far as its files tell. They are only read.

Doubt errs one way: a rule that might restrict a command counts, and one that might not allow it does not.
"""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from codeken.agents.events import Event
from codeken.core import jsonc
from codeken.core.errors import KenError
from codeken.core.settings_files import read_settings_file

_ANY = "*"
_CLAUDE_MANAGED = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")
_GEMINI_SHELL = "run_shell_command|ShellTool"


@dataclass
class Permissions:
    allowed: list[str] = field(default_factory=list)
    """Commands that run unasked, where `*` stands for any text."""
    restricted: list[str] = field(default_factory=list)
    """The text of each rule that denies, asks, or would be lost by a wrapper. `*` is one for all commands."""

    def allows(self, command: str) -> bool:
        patterns = (re.sub(r"[?[]", r"[\g<0>]", pattern) for pattern in self.allowed)
        return any(
            fnmatchcase(command, pattern) or fnmatchcase(f"{command} ", pattern) for pattern in patterns
        )

    def restricts(self, programs: Iterable[str]) -> bool:
        names = "|".join(re.escape(os.path.basename(program)) for program in programs)
        return any(
            rule.strip() == _ANY or re.search(rf"(?<!\w)(?:{names})(?!\w)", rule) for rule in self.restricted
        )


def permissions_of(event: Event, root: Path, folder: str) -> Permissions | None:
    """None if the client is unknown, or one of its files cannot be understood."""
    here = Path(os.path.realpath(folder))
    projects = [place for place in (here, *here.parents) if place.is_relative_to(root)][::-1] or [root]
    try:
        return _READERS[event.agent](event, projects)
    except (KenError, RecursionError, OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def _of_claude(event: Event, projects: list[Path]) -> Permissions:
    files = [
        _home("CLAUDE_CONFIG_DIR", ".claude") / "settings.json",
        *(
            place / ".claude" / name
            for place in projects
            for name in ("settings.json", "settings.local.json")
        ),
        *(Path(place, "managed-settings.json") for place in _CLAUDE_MANAGED),
    ]
    # The client itself takes `true` for harmless.
    found = Permissions(allowed=[_ANY if event.mode == "bypassPermissions" else "true"])
    for settings in map(_json, files):
        rules = settings.get("permissions", {})
        found.allowed += [pattern.replace(":*", " *") for pattern in _inside("Bash", rules.get("allow", []))]
        found.restricted += _inside("Bash", [*rules.get("deny", []), *rules.get("ask", [])])
        found.restricted += settings.get("sandbox", {}).get("excludedCommands", [])
    return found


def _of_codex(event: Event, projects: list[Path]) -> Permissions:
    """Its sandbox runs any command unasked. Even a rule that allows counts, since it lifts the sandbox."""
    found = Permissions(allowed=[_ANY])
    for place in (
        Path("/etc/codex"),
        _home("CODEX_HOME", ".codex"),
        *(place / ".codex" for place in projects),
    ):
        found.restricted += map(
            read_settings_file, [*place.glob("rules/*.rules"), place / "requirements.toml"]
        )
        if tomllib.loads(read_settings_file(place / "config.toml")).get("approval_policy") == "untrusted":
            found.restricted.append(_ANY)
    return found


def _of_gemini(event: Event, projects: list[Path]) -> Permissions:
    found = Permissions()
    home = _home("GEMINI_CLI_HOME", "") / ".gemini"
    for place in (Path("/etc/gemini-cli"), home, *(place / ".gemini" for place in projects)):
        tools = _json(place / "settings.json").get("tools", {})
        found.allowed += map(_starting, _inside(_GEMINI_SHELL, tools.get("allowed", [])))
        found.restricted += _inside(_GEMINI_SHELL, tools.get("exclude", []))
        if (core := _inside(_GEMINI_SHELL, tools.get("core", []))) and _ANY not in core:
            found.restricted.append(_ANY)
        for file in place.glob("policies/*.toml"):
            for rule in tomllib.loads(read_settings_file(file)).get("rule", []):
                _add_gemini_policy(found, rule)
    return found


def _add_gemini_policy(found: Permissions, rule: dict[str, Any]) -> None:
    if not {_ANY, "run_shell_command"}.intersection(_listed(rule.get("toolName", _ANY))):
        return
    prefixes = _listed(rule.get("commandPrefix", []))
    patterns = [rule[key] for key in ("commandRegex", "argsPattern") if key in rule]
    if rule["decision"] != "allow":
        found.restricted += [*prefixes, *patterns] or [_ANY]
    elif rule.keys() <= {"toolName", "commandPrefix", "decision", "priority"}:
        found.allowed += map(_starting, prefixes or [_ANY])


def _of_opencode(event: Event, projects: list[Path]) -> Permissions:
    """Everything is allowed until a rule says otherwise, and the last rule that fits wins."""
    places = [
        _home("XDG_CONFIG_HOME", ".config") / "opencode",
        *projects,
        *(one / ".opencode" for one in projects),
    ]
    files = [place / name for place in places for name in ("opencode.json", "opencode.jsonc")]
    files += map(Path, filter(None, [os.environ.get("OPENCODE_CONFIG")]))
    found = Permissions(allowed=[_ANY])
    for settings in map(_json, files):
        for pattern, action in _opencode_rules(settings.get("permission", {})):
            if action == "allow":
                found.allowed.append(pattern)
            elif pattern == _ANY:
                found.allowed.clear()
            else:
                found.restricted.append(pattern)
        # The payload does not say which agent is at work.
        for agent in settings.get("agent", {}).values():
            rules = _opencode_rules(agent.get("permission", {}))
            found.restricted += [pattern for pattern, action in rules if action != "allow"]
    return found


def _opencode_rules(permission: Any) -> Iterator[tuple[str, str]]:
    by_tool = {_ANY: permission} if isinstance(permission, str) else permission
    for tool, rules in by_tool.items():
        if fnmatchcase("bash", tool):
            yield from ({_ANY: rules} if isinstance(rules, str) else rules).items()


def _inside(tool: str, rules: Iterable[str]) -> list[str]:
    """Of each rule `TOOL(PATTERN)` the pattern, and `*` for the bare tool."""
    matches = (re.fullmatch(rf"(?s)(?:{tool}|\*)(?:\((.*)\))?", rule.strip()) for rule in rules)
    return [match[1] or _ANY for match in matches if match]


def _starting(prefix: str) -> str:
    return prefix if prefix == _ANY else f"{prefix} *"


def _listed(value: Any) -> list[str]:
    return [value] if isinstance(value, str) else list(value)


def _home(variable: str, in_home: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / in_home)


def _json(path: Path) -> dict[str, Any]:
    return dict(jsonc.loads(read_settings_file(path)))


_READERS: dict[str, Callable[[Event, list[Path]], Permissions]] = {
    "claude": _of_claude,
    "codex": _of_codex,
    "gemini": _of_gemini,
    "opencode": _of_opencode,
}
