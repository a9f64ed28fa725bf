"""Notes and memory beside a task's code, each within its share of the budget."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from codeken.core.redact import redact
from codeken.core.tokens import estimate
from codeken.knowledge.memory import Memory
from codeken.knowledge.notes import Note

_WIDTH = 600


class Aside(NamedTuple):
    text: str
    """It ends with an empty line, unless it is empty."""
    shown: list[int]
    """The places of the entries that it holds."""


def memory_aside(memories: Sequence[Memory], room: int) -> Aside:
    return _fitted("memory", [memory.line(_WIDTH) for memory in memories], room, "ken memory list")


def notes_aside(notes: Sequence[Note], room: int) -> Aside:
    return _fitted("notes", [note.line(note.ref, _WIDTH) for note in notes], room, "ken note list")


def _fitted(heading: str, entries: Sequence[str], room: int, command: str) -> Aside:
    """The entries come best first. One that is too long makes way for shorter ones."""
    lines = [redact(entry) + "\n" for entry in entries]

    def text_of(shown: Sequence[int]) -> str:
        rest = len(lines) - len(shown)
        more = f"... {rest:,} more; see `{command}`\n" if rest else ""
        return f"## {heading}\n{''.join(lines[place] for place in shown)}{more}\n"

    everything = list(range(len(lines)))
    if lines and estimate(text_of(everything)) <= room:
        return Aside(text_of(everything), everything)
    shown: list[int] = []
    left = room - estimate(text_of([]))
    if not lines or left < 0:
        return Aside("", [])
    for place, line in enumerate(lines):
        if estimate(line) <= left:
            shown.append(place)
            left -= estimate(line)
    return Aside(text_of(shown), shown)
