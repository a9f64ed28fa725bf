"""JSDoc comments: their prose, and their tags with the types as written."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

_MARGIN = re.compile(r"^[ \t]*\*+ ?", re.MULTILINE)
_TAG = re.compile(r"(?:^|(?<=\s))@(\w+)[ \t]*")
_NAME = re.compile(r"\s*+(\[)?\s*+([\w$.]++(?:\s*+,\s*+[\w$]++)*+)?")
_BRACE = re.compile("[{}]")
_DECLARES = re.compile(rb"@(?:typedef|callback|import)\b")
_FARTHEST = 20_000


class Tag(NamedTuple):
    tag: str
    type: str
    name: str
    optional: bool
    line: int
    name_line: int
    text: str
    """All that follows the tag."""


class Comment:
    def __init__(self, source: bytes, start: int, end: int, line: int) -> None:
        self.start, self.end, self.line = start, end, line
        self._text = _MARGIN.sub("", source[start + 3 : end - 2].decode(errors="replace"))

    @property
    def end_line(self) -> int:
        return self.line + self._text.count("\n")

    @property
    def prose(self) -> str:
        tag = re.search(r"^[ \t]*+@", self._text, re.MULTILINE)
        return self._text[: tag.start() if tag else None].strip()

    @cached_property
    def tags(self) -> list[Tag]:
        text, tags, position = self._text, [], 0
        while found := _TAG.search(text, position):
            position = _after_braces(text, found.end())
            written = text[found.end() + 1 : position - 1] if position > found.end() else ""
            name = _NAME.match(text, position)
            assert name is not None
            line = self.line + text.count("\n", 0, found.start())
            name_line = line + text.count("\n", found.start(), name.end())
            rest = text[found.end() :].partition("\n@")[0]
            tags.append(Tag(found[1], written.strip(), name[2] or "", bool(name[1]), line, name_line, rest))
        return tags

    def find(self, *names: str) -> Tag | None:
        return next((tag for tag in self.tags if tag.tag in names), None)


def _after_braces(text: str, start: int) -> int:
    depth = 0
    for brace in _BRACE.finditer(text, start, start + _FARTHEST) if text.startswith("{", start) else ():
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return brace.end()
    return start


def comment_before(source: bytes, position: int, line: int) -> Comment | None:
    """The doc comment that ends just before a position on the given line."""
    end = position
    while end and source[end - 1] in b" \t\n":
        end -= 1
    if not source.endswith(b"*/", 0, end):
        return None
    earliest = max(end - _FARTHEST, source.rfind(b"*/", max(end - _FARTHEST, 0), end - 2), 0)
    start = source.find(b"/**", earliest, end - 2)
    # One that declares a type stands by itself.
    if start < 0 or _DECLARES.search(source, start, end):
        return None
    return Comment(source, start, end, line - source.count(b"\n", start, position))


def declaring_comments(source: bytes) -> Iterator[Comment]:
    """The comments that declare or import types."""
    line, counted = 1, 0
    start = source.find(b"/**") if _DECLARES.search(source) else -1
    while start >= 0 and (closed := source.find(b"*/", start + 2)) >= 0:
        # The first opening may be part of a glob in a string.
        start, end = source.rfind(b"/**", start, closed + 1), closed + 2
        if _DECLARES.search(source, start, end):
            line, counted = line + source.count(b"\n", counted, start), start
            yield Comment(source, start, end, line)
        start = source.find(b"/**", end)
