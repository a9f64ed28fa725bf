"""CODEOWNERS, as GitHub reads it: the last line that matches a path names its owners."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from codeken.core.foreign_text import escaped
from codeken.core.git import Git
from codeken.core.text import decode

PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
# GitHub ignores a larger file.
MAX_BYTES = 3 * 1024 * 1024

_WORD = r"(?:\\.|[^\s\\])+"
_OWNER = r"@[\w-]+(?:/[\w.-]+)?|[^@\s]+@[\w-]+(?:\.[\w-]+)+"
_MOST_PROBLEMS = 5


class Rule(NamedTuple):
    parts: tuple[str, ...]
    """The pattern's steps from the top. `**` stands for any number of them."""
    literals: frozenset[str]
    """The steps without wildcards, which rule out most paths at once."""
    owners: tuple[str, ...]


class CodeOwners:
    """pathspec is of no use here: unlike .gitignore, `docs/*` leaves out what lies deeper."""

    def __init__(self, text: str = "", path: str = "") -> None:
        self._rules: list[Rule] = []
        self.problems: list[str] = []
        for number, line in enumerate(text.split("\n"), 1):
            words = _before_comment(re.findall(_WORD, line.replace("\ufeff", "")))
            if not words:
                continue
            if fault := _fault(words[0], words[1:]):
                if len(self.problems) < _MOST_PROBLEMS:
                    self.problems.append(escaped(f"{path}:{number} is skipped: {fault}"))
            else:
                parts = _parts(words[0])
                self._rules.append(Rule(parts, frozenset(filter(_is_literal, parts)), tuple(words[1:])))

    @classmethod
    def at(cls, git: Git, commit: str) -> CodeOwners:
        listing = git.run("ls-tree", "-z", "--full-tree", commit, "--", *PLACES).decode().split("\0")[:-1]
        rows = [entry.split() for entry in listing]
        blobs = {path: blob for mode, _, blob, path in rows if mode.startswith("100")}
        path = next((place for place in PLACES if place in blobs), None)
        if path is None:
            return cls()
        data = git.blobs([blobs[path]], MAX_BYTES).get(blobs[path])
        text = None if data is None else decode(data)
        owners = cls(text or "", path)
        if text is None:
            owners.problems.append(f"{path} is skipped: it is over 3 MB, no text, or not in this clone")
        return owners

    def of(self, path: str) -> tuple[str, ...]:
        steps = path.split("/")
        names = frozenset(steps)
        possible = (rule for rule in reversed(self._rules) if rule.literals <= names)
        return next((rule.owners for rule in possible if _matches(rule.parts, steps)), ())


def _before_comment(words: list[str]) -> list[str]:
    return words[: next((place for place, word in enumerate(words) if word.startswith("#")), None)]


def _fault(pattern: str, owners: Iterable[str]) -> str:
    if pattern.startswith(("!", "\\#")) or re.search(r"(?<!\\)\[|\*\*\*", pattern):
        return f'GitHub does not support the pattern "{pattern:.80}"'
    wrong = next((owner for owner in owners if not re.fullmatch(_OWNER, owner)), None)
    return f'"{wrong:.80}" is no @user, @org/team or email address' if wrong else ""


def _parts(pattern: str) -> tuple[str, ...]:
    """As a pattern that must match a whole path."""
    parts = [part for part in pattern.split("/") if part]
    if "/" not in pattern.rstrip("/") and parts:
        parts.insert(0, "**")
    if pattern.endswith(("/", "/**")):
        return (*parts, "*", "**")
    return tuple(parts) if pattern.endswith("/*") else (*parts, "**")


def _matches(parts: tuple[str, ...], steps: list[str]) -> bool:
    """It tracks every place that the pattern can have reached, so no pattern makes it slow."""
    reached = {0}
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(steps) + 1))
        else:
            reached = {place + 1 for place in reached if place < len(steps) and _fits(part, steps[place])}
        if not reached:
            return False
    return len(steps) in reached


def _is_literal(part: str) -> bool:
    return "\\" not in part and "*" not in part and "?" not in part


def _fits(part: str, name: str) -> bool:
    if _is_literal(part):
        return part == name
    # fnmatch has no backslash: it spells a literal character as a class of one.
    return fnmatchcase(name, re.sub(r"\\(.)", lambda it: f"[{it[1]}]" if it[1] in "*?[" else it[1], part))
