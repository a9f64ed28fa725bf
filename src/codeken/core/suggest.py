"""The nearest known word, for messages about a misspelt one."""

from __future__ import annotations

from collections.abc import Iterable


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    from difflib import get_close_matches

    matches = get_close_matches(word.lower(), list(known), n=1, cutoff=cutoff)
    return matches[0] if matches else None


def did_you_mean(word: str, known: Iterable[str], otherwise: str, cutoff: float = 0.6) -> str:
    """The next step for an unknown word: its nearest neighbour, or `otherwise`."""
    match = nearest(word, known, cutoff)
    return f"did you mean {match}?" if match else otherwise
