"""Slips of the finger, which tell a misspelt name from one that is merely unknown."""

from __future__ import annotations

from collections.abc import Iterable

# Shorter names are often a letter apart by design, as `eq` and `neq` are.
_SHORTEST = 4


def meant_by(written: str, names: Iterable[str]) -> str | None:
    """The name that gives `written` when a letter is dropped, doubled or swapped with the next."""
    near = (name for name in sorted(names) if abs(len(name) - len(written)) <= 1 and name != written)
    return next((name for name in near if len(name) >= _SHORTEST and written in _slips_of(name)), None)


def _slips_of(name: str) -> set[str]:
    """A letter that is replaced, or dropped from the front, often makes a sibling: `set_x`, `find`."""
    slips = set()
    for place, letter in enumerate(name):
        if place and letter.isalpha():
            head, tail = name[:place], name[place + 1 :]
            slips |= {head + tail, head + letter * 2 + tail, head + tail[:1] + letter + tail[1:]}
    return slips
