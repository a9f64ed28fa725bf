"""Bringing signals to a common size, so that one set of weights serves any task and any repository."""

from __future__ import annotations

from collections.abc import Iterable

from codeken.context.locate.files import SOURCE
from codeken.context.locate.units import File, Signals

_UNBOUNDED = ("words.", "history.", "path.name", "path.folder")
# Tests and documents repeat a task's words more freely than the source does.
_UNASKED = 0.6


def scale(rows: Iterable[tuple[File, Signals]]) -> None:
    """Scores of words and history have no natural size, so each becomes a share of the best one."""
    shared = [(1 if file.sort == SOURCE or file.is_asked_for else _UNASKED, own) for file, own in rows]
    best: Signals = {}
    for share, signals in shared:
        for name, value in signals.items():
            if value * share > best.get(name, 0):
                best[name] = value * share
    divisors = {name: best[name] if _is_unbounded(name) else 1 for name in best}
    for share, signals in shared:
        signals |= {name: value * share / divisors[name] for name, value in signals.items() if value}


def _is_unbounded(name: str) -> bool:
    return name.startswith(_UNBOUNDED) and not name.endswith("_outright")
