"""Telling whether two texts are one symbol, from checksums alone.

Users' notes hold what these functions gave, so their results must stay the same in every release.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

_SKETCH_SIZE = 96
_TOKEN = re.compile(r"\w+|\S")
_NAMELESS = "\0"


class Print(NamedTuple):
    """A symbol's text, with neither its name nor its layout."""

    digests: list[str]
    """Without the name where it is declared, and without it anywhere. A rename keeps one of the two."""
    header: str
    size: int
    """In tokens."""
    sketch: list[int]
    """The lowest checksums of the words, and pairs of words, below the first line."""


def print_of(lines: Sequence[str], name: str, name_line: int) -> Print:
    """`name_line` counts from 0 within `lines`. A file has no name in its text."""
    tokens = [_TOKEN.findall(line) for line in lines]
    nameless = [[_NAMELESS if token == name else token for token in line] for line in tokens]
    undeclared = [list(line) for line in tokens]
    if name_line < len(tokens) and name in tokens[name_line]:
        undeclared[name_line][tokens[name_line].index(name)] = _NAMELESS
    depths = _depths(lines)
    header = nameless[name_line] if name and name_line < len(nameless) else []
    below = [token for line in nameless[name_line + bool(name) :] for token in line] or header
    words = [token for token in below if token[0].isalnum() or token[0] == "_"]
    pieces = {*words, *map(" ".join, pairwise(below))}
    return Print(
        [_digest(undeclared, depths), _digest(nameless, depths)],
        _digest([header], [0]),
        sum(map(len, tokens)),
        sorted({crc32(piece.encode()) for piece in pieces})[:_SKETCH_SIZE],
    )


def _depths(lines: Sequence[str]) -> list[int]:
    """Indentation can be meaning, as in Python. Its width is not."""
    widths = [len(line[: len(line) - len(line.lstrip())].expandtabs()) for line in lines]
    used = sorted({width for width, line in zip(widths, lines, strict=True) if line.strip()})
    ranks = {width: rank for rank, width in enumerate(used)}
    return [ranks.get(width, 0) for width in widths]


def _digest(lines: Sequence[Sequence[str]], depths: Sequence[int]) -> str:
    text = "\n".join(f"{depth} {' '.join(line)}" for line, depth in zip(lines, depths, strict=True) if line)
    return blake2b(text.encode(), digest_size=8).hexdigest()


def is_same_text(one: Sequence[str], other: Sequence[str]) -> bool:
    return any(mine == theirs for mine, theirs in zip(one, other, strict=False))


def shared_part(one: Sequence[int], other: Sequence[int]) -> float:
    """From two sketches, an estimate of the share of pieces that both texts have."""
    either, both = sorted({*one, *other})[:_SKETCH_SIZE], set(one) & set(other)
    return sum(piece in both for piece in either) / len(either) if either else 0.0
