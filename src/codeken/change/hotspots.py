"""Hotspots: code that changes often, is hard to follow, and that much else depends on."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable
from math import log2
from typing import NamedTuple

from codeken.core.symbols import CALLABLE_KINDS, Symbol
from codeken.core.times import DAY
from codeken.index.history import SWEEPING, History
from codeken.index.views import View

_HALF_LIFE = 180 * DAY
# Only this many of the most changed files are read, which is far more than anyone looks at.
_MOST_FILES_READ = 1000

_QUOTED = r""""{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_NO_CODE = {
    "hash": rf"{_QUOTED}|#.*",
    "dashes": rf"{_QUOTED}|--.*",
    "slashes": rf"{_QUOTED}|`[^`]*`|//.*|/\*[\s\S]*?\*/",
}
_COMMENT_STYLES = {"python": "hash", "ruby": "hash", "shell": "hash", "lua": "dashes", "sql": "dashes"}
_KEYWORDS = "if|elif|elsif|elseif|unless|for|foreach|while|until|case|when|catch|except|rescue|and|or"
_DECISION = rf"\b(?:{_KEYWORDS})\b|&&|\|\||\s\?\s"


class Hotspot(NamedTuple):
    path: str
    score: float
    commits: int
    churn: float
    complexity: int
    fan_in: int
    hardest: Symbol | None
    """Its function with the most decisions."""
    hardest_complexity: int


def hotspots(view: View, history: History, paths: Iterable[str], since: int | None) -> list[Hotspot]:
    """The hottest first. Scores are scaled so that it has 1."""
    churned = []
    for path in paths:
        commits = [one for one, _ in history.touches.get(path, ()) if since is None or one.time >= since]
        churn = sum(history.recency(one, _HALF_LIFE) * min(1, SWEEPING / len(one.changes)) for one in commits)
        if commits:
            churned.append((churn, path, len(commits)))
    spots = [_measured(view, *file) for file in sorted(churned, reverse=True)[:_MOST_FILES_READ]]
    top = max((spot.score for spot in spots), default=0) or 1
    spots.sort(key=lambda spot: (-spot.score, spot.path))
    return [spot._replace(score=round(spot.score / top, 3)) for spot in spots]


def _measured(view: View, churn: float, path: str, commits: int) -> Hotspot:
    lines = decision_lines(view.text(path) or "", view.languages[path])
    symbols = view.symbols_in(path)

    def complexity_of(function: Symbol) -> int:
        return 1 + bisect_left(lines, function.end_line + 1) - bisect_left(lines, function.first_line)

    functions = [symbol for symbol in symbols if symbol.kind in CALLABLE_KINDS]
    hardest = max(functions, key=complexity_of, default=None)
    complexity = len(lines) + max(len(functions), 1)
    fan_in = len({edge.path for edge in view.edges_to(symbol.id for symbol in symbols)} - {path})
    score = churn * complexity**0.5 * log2(2 + fan_in)
    return Hotspot(
        path,
        score,
        commits,
        round(churn, 2),
        complexity,
        fan_in,
        hardest,
        complexity_of(hardest) if hardest else 0,
    )


def decision_lines(text: str, language: str) -> list[int]:
    """The line of each branch, loop, handler and logical operator, outside comments and strings."""
    no_code = _NO_CODE[_COMMENT_STYLES.get(language, "slashes")]
    lines, line, counted = [], 1, 0
    for found in re.finditer(f"{no_code}|({_DECISION})", text):
        if found[1]:
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            lines.append(line)
    return lines
