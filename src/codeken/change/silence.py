"""Comments that silence a finding: `ken: ignore[rule]` on its line, or alone on the line above."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from codeken.change.findings import RULES, Finding
from codeken.index.views import View

_OPENER = r"(?:#|//|/\*|<!--|--|;|\{/\*|\{#)"
_COMMENT = re.compile(rf"(?i){_OPENER}[*/!\s]*ken: ?ignore\b(?![-.])\s*(?:[\[(=:]([^\])]*)|(.*))")
_ONLY_A_COMMENT = re.compile(rf"\s*{_OPENER}")
_STRING = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")
_DECORATOR = re.compile(r"\s*(?:@\w|#?\[\w.*\]\s*$)")
_IGNORES_TYPES = re.compile(r"# ?(?:type|pyright|ty): ?ignore\b(?!\[)")


def upsets_a_type_checker(view: View, path: str, line: int) -> bool:
    """A comment says that the line fails a type check, but not how. A change can still break it anew."""
    lines = (view.text(path) or "").split("\n")[line - 1 : line]
    return any(map(_IGNORES_TYPES.search, lines))


def without_silenced(view: View, findings: Iterable[Finding]) -> list[Finding]:
    @cache
    def lines_of(path: str) -> list[str]:
        text = view.text(path) or ""
        return text.split("\n") if "ignore" in text.lower() else []

    return [one for one in findings if not is_silenced(lines_of(one.path), one.line, one.rule)]


def is_silenced(lines: list[str], line: int, rule: str) -> bool:
    if not 0 < line <= len(lines):
        return False
    above = line - 2
    while above > 0 and _DECORATOR.match(lines[above]):
        above -= 1
    is_alone_above = above >= 0 and _ONLY_A_COMMENT.match(lines[above]) is not None
    return _names(lines[line - 1], rule) or (is_alone_above and _names(lines[above], rule))


def _names(text: str, rule: str) -> bool:
    comment = _COMMENT.search(text)
    if comment is None or any(s.start() < comment.start() < s.end() for s in _STRING.finditer(text)):
        return False
    listed, rest = comment.groups()
    words = re.findall(r"[a-z][\w-]*", (rest if listed is None else listed).lower().replace("_", "-"))
    # Without brackets, what follows is either rules or a reason.
    return rule in words if listed is not None or (words and words[0] in RULES) else True
