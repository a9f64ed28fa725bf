"""A component written out as one script, in which all its code stands on its true line."""

from __future__ import annotations

import re
from typing import NamedTuple

_WORD_START = re.compile(r"(?:^|[^A-Za-z0-9]++)([A-Za-z0-9]?)")


class Piece(NamedTuple):
    at: int
    """The offset in the component."""
    code: bytes
    is_script: bool = False


class Transcript:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self.pieces: list[Piece] = []
        self.languages: set[str] = set()
        self.has_setup = False
        self.tags: set[str] = set()
        """The components that the template names."""

    def script(self, start: int, end: int) -> None:
        self.pieces.append(Piece(start, self.source[start:end], is_script=True))

    def code(self, at: int, code: bytes) -> None:
        self.pieces.append(Piece(at, code))

    def expression(self, start: int, end: int) -> None:
        if self.source[start:end].strip():
            self.code(start, b"(%s);" % self.source[start:end].strip(b" \t").removeprefix(b"..."))

    def call(self, at: int, name: bytes) -> None:
        self.code(at, name + b"(...[]);")

    def tag(self, at: int, name: str) -> None:
        if name.replace(".", "").isidentifier():
            self.tags.add(name)
            self.call(at, name.encode())

    def text(self, with_template: bool) -> str:
        """The template goes into functions without a name, so that it sees all that the scripts declare."""
        parts: list[bytes] = []
        line, counted, written, in_template = 1, 0, 1, False
        for at, code, is_script in self.pieces:
            if not is_script and not with_template:
                continue
            if at > counted:
                line, counted = line + self.source.count(b"\n", counted, at), at
            if is_script and in_template:
                parts.append(b"};")
            parts.append(b"\n" * (line - written))
            if not is_script and not in_template:
                parts.append(b";async()=>{")
            parts.append(code)
            written, in_template = max(line, written) + code.count(b"\n"), not is_script
        return b"".join([*parts, b"};" * in_template]).decode(errors="replace")


def pascal_case(name: str) -> str:
    return _WORD_START.sub(lambda found: found[1].upper(), name)
