"""What some filters say of each line. Patterns are RE2's, so none can take more than linear time."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from codeken.core.regexes import compiled_regex
from codeken.output import shelves
from codeken.output.definition import Block, Filter

_GENERIC_NOISE = "progress"

_Test = Callable[[bytes], object]


class Verdict(Enum):
    PASS = auto()
    """No rule names it, so the generic pass decides."""
    KEEP = auto()
    """Never cut, not even by the ceiling."""
    SHOW = auto()
    """Part of a block, so no noise."""
    DROP = auto()
    CAP = auto()
    """Past the cap of its block."""


class Rules:
    def __init__(self, filters: Sequence[Filter], head: int, tail: int) -> None:
        """Without filters, those of the generic pass. `head` and `tail` hold unless a filter sets its own."""
        self.head = max((head if item.head is None else item.head for item in filters), default=head)
        self.tail = max((tail if item.tail is None else item.tail for item in filters), default=tail)
        noises = {item.noise for item in filters}
        self.noise = noises.pop() if len(noises) == 1 else _GENERIC_NOISE
        filters = [part for item in filters for part in _with_included(item)]
        keep = [pattern for item in filters for pattern in item.keep]
        self.keeps_lines = bool(keep)
        self._keeps = _any_of(keep)
        self._drops = _any_of(pattern for item in filters for pattern in item.drop)
        blocks = [block for item in filters for block in item.blocks]
        self._starts_a_block = _any_of(block.start for block in blocks)
        self._blocks = [_Block(block) for block in blocks]

    def keeps_any_of(self, lines: bytes) -> bool:
        return bool(self._keeps(lines.replace(b"\r\n", b"\n")))

    def judge(self) -> Callable[[bytes], Verdict]:
        """A function for the lines of one output, in order and without their endings."""
        block: _Block | None = None
        length = 0

        def verdict_on(text: bytes) -> Verdict:
            nonlocal block, length
            if block is None or not block.holds(text):
                starting = self._blocks if self._starts_a_block(text) else []
                block, length = next((item for item in starting if item.starts(text)), None), 0
            length += 1
            if self._keeps(text):
                return Verdict.KEEP
            if block is None:
                return Verdict.DROP if self._drops(text) else Verdict.PASS
            if block.cap is None or length <= block.cap:
                return Verdict.SHOW
            return Verdict.CAP if block.cap else Verdict.DROP

        return verdict_on


class _Block:
    def __init__(self, block: Block) -> None:
        self.cap = block.cap
        self.starts = _any_of([block.start])
        self._has_an_end = bool(block.until)
        self._test = _any_of([block.until or block.body or block.start])

    def holds(self, text: bytes) -> bool:
        return bool(self._test(text)) != self._has_an_end


def _with_included(definition: Filter) -> list[Filter]:
    return [definition, *(part for name in definition.include for part in _with_included(_bundled(name)))]


@cache
def _bundled(name: str) -> Filter:
    """Raises a ValueError if there is none."""
    path = Path(shelves.folder_of(shelves.BUNDLED, ""), name + shelves.SUFFIX)
    if path.stem != name or not os.path.isfile(path):
        raise ValueError(f'it includes "{name:.40}", which is no bundled filter')
    return msgspec.toml.decode(path.read_bytes(), type=Filter)


def compiled(pattern: str) -> Any:
    """Raises a ValueError with the reason."""
    return compiled_regex(pattern, never_capture=True)


def _any_of(patterns: Iterable[str]) -> _Test:
    joined = "|".join(f"(?m:{pattern})" for pattern in patterns)
    test: _Test = compiled(joined).search if joined else lambda text: None
    return test
