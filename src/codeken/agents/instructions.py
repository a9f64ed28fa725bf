"""What each agent loads into every conversation: instruction files, and the descriptions of skills."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple

from codeken.agents.setup import files
from codeken.agents.setup.pieces import Place, UneditableError
from codeken.core.secrets import is_credential_file


class _Layout(NamedTuple):
    """Patterns of paths. Of those joined by `|`, the first that exists counts."""

    shared: tuple[str, ...]
    """In the repository."""
    skills: tuple[str, ...]
    """Folders of skills, in the repository or from `~/`."""
    home: str = ""
    """The agent's own folder, which may have `skills/` too."""
    variable: str = ""
    """It moves that folder."""
    personal: tuple[str, ...] = ()
    """In that folder."""
    follows_imports: bool = False


_OPEN_SKILLS = (".agents/skills", "~/.agents/skills")
_CLAUDE_SKILLS = (".claude/skills", "~/.claude/skills")
_COPILOT_SKILLS = (".github/skills", ".claude/skills", *_OPEN_SKILLS)
_COPILOT_FILES = (".github/copilot-instructions.md", ".github/instructions/**/*.instructions.md", "AGENTS.md")
_LAYOUTS = {
    "claude": _Layout(
        shared=("CLAUDE.md|.claude/CLAUDE.md|AGENTS.md", "CLAUDE.local.md", ".claude/rules/**/*.md"),
        skills=(".claude/skills",),
        home=".claude",
        variable="CLAUDE_CONFIG_DIR",
        personal=("CLAUDE.md", "rules/**/*.md"),
        follows_imports=True,
    ),
    "codex": _Layout(
        shared=("AGENTS.override.md|AGENTS.md",),
        skills=(".codex/skills", *_OPEN_SKILLS),
        home=".codex",
        variable="CODEX_HOME",
        personal=("AGENTS.override.md|AGENTS.md",),
    ),
    "gemini": _Layout(
        shared=("GEMINI.md",),
        skills=(".gemini/skills", "~/.gemini/skills", *_OPEN_SKILLS),
        variable="GEMINI_CLI_HOME",
        personal=(".gemini/GEMINI.md",),
        follows_imports=True,
    ),
    "opencode": _Layout(
        shared=("AGENTS.md|CLAUDE.md",),
        skills=(".opencode/skills", "~/.config/opencode/skills", *_CLAUDE_SKILLS, *_OPEN_SKILLS),
        home=".config",
        variable="XDG_CONFIG_HOME",
        personal=("opencode/AGENTS.md",),
    ),
    "cursor": _Layout(
        shared=("AGENTS.md", ".cursorrules", ".cursor/rules/**/*.mdc"),
        skills=(".cursor/skills", *_OPEN_SKILLS),
        home=".cursor",
    ),
    "copilot": _Layout(
        shared=(*_COPILOT_FILES, "CLAUDE.md", "GEMINI.md"),
        skills=_COPILOT_SKILLS,
        home=".copilot",
        variable="COPILOT_HOME",
        personal=("copilot-instructions.md",),
    ),
    "vscode": _Layout(shared=_COPILOT_FILES, skills=_COPILOT_SKILLS, home=".copilot"),
    "antigravity": _Layout(
        shared=("AGENTS.md", ".agents/rules/*.md"),
        skills=(".agents/skills",),
        personal=(".gemini/GEMINI.md",),
    ),
    "pi": _Layout(
        shared=("AGENTS.md|CLAUDE.md",),
        skills=(".pi/skills", *_OPEN_SKILLS),
        home=".pi/agent",
        variable="PI_CODING_AGENT_DIR",
        personal=("AGENTS.md",),
    ),
    "fx": _Layout(shared=("AGENTS.md",), skills=_OPEN_SKILLS, home=".fx", personal=("AGENTS.md",)),
}
_FRONT_MATTER = re.compile(r"(?s)\A---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)")
# A rule with one of these in its front matter is loaded only for the files that it names, or on request.
_CONDITION = re.compile(r"""(?m)^(?:paths:|alwaysApply: *false|applyTo:(?! *["']?\*\*["']?$))""")
_SKILL_FIELD = re.compile(r"(?m)^(?:name|description|when_to_use):(.*(?:\n[ \t]+.*)*)")
_IMPORT = re.compile(r"(?<!\S)@([\w~./-]+\w)")
_CODE = re.compile(r"(?s)```.*?```|`[^`\n]*`")
_MOST_IMPORT_HOPS = 5


class Loaded(NamedTuple):
    path: str
    """As it is shown."""
    always: str
    """The text that every conversation is given."""
    on_demand: str


def instructions(agent: str, root: Path | None) -> list[Loaded]:
    layout, user = _LAYOUTS[agent], Place(None)
    tops = [(user, user.folder("", layout.home, layout.variable), layout.personal)]
    tops += [(Place(root), root, layout.shared)] if root else []
    found: dict[Path, Loaded] = {}
    for place, folder, patterns in tops:
        for path in (path for pattern in patterns for path in _matching(folder, pattern)):
            _add(found, place, path, _MOST_IMPORT_HOPS if layout.follows_imports else 0)
    return list(found.values())


def skills(agent: str, root: Path | None) -> list[Loaded]:
    layout, user = _LAYOUTS[agent], Place(None)
    folders = [(user, user.folder("", layout.home, layout.variable) / "skills")] if layout.home else []
    folders += [(user, Path.home() / name[2:]) for name in layout.skills if name.startswith("~/")]
    folders += [(Place(root), root / name) for name in layout.skills if root and not name.startswith("~/")]
    found: dict[Path, Loaded] = {}
    for place, folder in folders:
        for path in _matching(folder, "*/SKILL.md"):
            front, body = _split(_text(place, path))
            described = " ".join(" ".join(_SKILL_FIELD.findall(front)).split())
            found.setdefault(path.resolve(), Loaded(place.shown(path), described, body))
    return [skill for skill in found.values() if skill.always or skill.on_demand]


def _add(found: dict[Path, Loaded], place: Place, path: Path, hops: int) -> None:
    text = _text(place, path)
    if not text or path.resolve() in found:
        return
    is_conditional = bool(_CONDITION.search(_split(text)[0]))
    found[path.resolve()] = Loaded(place.shown(path), "" if is_conditional else text, text * is_conditional)
    for name in _IMPORT.findall(_CODE.sub("", text)) if hops and not is_conditional else ():
        imported = Path(os.path.normpath(path.parent / os.path.expanduser(name)))
        _add(found, place, imported, hops - 1)


def _matching(folder: Path, pattern: str) -> list[Path]:
    return next(filter(None, (sorted(folder.glob(one)) for one in pattern.split("|"))), [])


def _text(place: Place, path: Path) -> str:
    """Empty for a file that leaves the repository, or holds credentials."""
    try:
        is_secret = is_credential_file(path.resolve().as_posix().lstrip("/"))
        return "" if is_secret else files.clean_text(place, path)
    except (UneditableError, OSError, RuntimeError):
        return ""


def _split(text: str) -> tuple[str, str]:
    front = _FRONT_MATTER.match(text)
    return (front[1], text[front.end() :]) if front else ("", text)
