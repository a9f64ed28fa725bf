"""The tags of HTML and of the templates that resemble it, in one pass that forgives any mistake."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())  # noqa: SIM905
_RAW_ENDS = {name: re.compile(rb"</%s\s*+>|\Z" % name.encode(), re.I) for name in ("script", "style")}
_OPENING = rb"<!--.*?(?:-->|\Z)|<(/?)([A-Za-z][\w:.-]*+)"
_START = re.compile(_OPENING, re.S)
_START_OR_MUSTACHE = re.compile(_OPENING + rb"|\{\{", re.S)
_START_OR_BRACE = re.compile(_OPENING + rb"|\{", re.S)
_PLACEHOLDER = rb"\{%[^%]*+%\}|\{\{[^{}]*+\}\}"
_NAME = re.compile(rb"\s*+(?:(/?>|\Z|(?=<))|(%s|\{|/|=|[^\s=/<>{]++)(\s*+=\s*+)?)" % _PLACEHOLDER)
_VALUE = re.compile(
    rb""""((?:[^"{]++|%s|\{)*+)"?|'((?:[^'{]++|%s|\{)*+)'?|((?:[^\s>/]|/(?!>))*+)"""
    % (_PLACEHOLDER, _PLACEHOLDER)
)
_IN_BRACES = re.compile(
    rb"""[{}]|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`?|(?<=[\s{])//[^\n]*+|/\*.*?(?:\*/|\Z)""",
    re.S,
)


class Attribute(NamedTuple):
    name: str
    start: int
    """Of its value, without quotes; or of its name, if it has no value."""
    end: int
    has_value: bool


class Tag(NamedTuple):
    name: str
    start: int
    end: int
    attributes: list[Attribute]
    closes: bool
    is_empty: bool
    """No tag will close it."""
    raw_end: int
    """Where the text of a script or a style ends; else 0."""


class Braces(NamedTuple):
    """The inside of an expression in the text."""

    start: int
    end: int


def scan(source: bytes, opener: bytes = b"") -> Iterator[Tag | Braces]:
    """`opener` is `{{` or `{`, where that starts an expression in JavaScript."""
    starts = {b"": _START, b"{{": _START_OR_MUSTACHE, b"{": _START_OR_BRACE}[opener]
    at = 0
    while found := starts.search(source, at):
        at = found.end()
        if found[2]:
            tag = _tag(source, found, has_braces=opener == b"{")
            at = tag.raw_end or tag.end
            yield tag
        elif found[0] == opener:
            end = closing_brace(source, at) if opener == b"{" else source.find(b"}}", at)
            if end < 0:
                starts = _START
            else:
                yield Braces(at, end)
                at = end + len(opener)


def closing_brace(source: bytes, inside: int) -> int:
    """The end of the text, if the brace never closes."""
    depth = 1
    for token in _IN_BRACES.finditer(source, inside):
        depth += (token[0] == b"{") - (token[0] == b"}")
        if depth == 0:
            return token.start()
    return len(source)


def _tag(source: bytes, opening: re.Match[bytes], has_braces: bool) -> Tag:
    name, at, attributes = opening[2].decode(), opening.end(), []
    while (found := _NAME.match(source, at)) and found[1] is None:
        written, at = found[2].decode(errors="replace"), found.end()
        if has_braces and written.startswith("{"):
            at = closing_brace(source, found.start(2) + 1) + 1
            attributes.append(Attribute("", found.start(2), at, True))
        elif not found[3]:
            attributes.append(Attribute(written, *found.span(2), False))
        else:
            start, end, at = _value(source, at, has_braces)
            attributes.append(Attribute(written, start, end, True))
    end = found.end() if found else len(source)
    is_empty = name in VOID or bool(found and found[1] == b"/>")
    raw = None if opening[1] or is_empty else _RAW_ENDS.get(name.lower())
    raw_end = raw.search(source, end) if raw else None
    return Tag(
        name, opening.start(), end, attributes, bool(opening[1]), is_empty, raw_end.start() if raw_end else 0
    )


def _value(source: bytes, at: int, has_braces: bool) -> tuple[int, int, int]:
    """Its start and its end, and where the tag goes on."""
    if has_braces and source.startswith(b"{", at):
        end = closing_brace(source, at + 1) + 1
        return at, end, end
    found = _VALUE.match(source, at)
    return (*found.span(found.lastindex or 0), found.end()) if found else (at, at, at)


class OpenTags:
    """The elements around a place. Closing one closes all that were left open inside it."""

    def __init__(self) -> None:
        self._tags: list[Tag] = []
        self._counts: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self._tags)

    def take(self, tag: Tag) -> list[Tag]:
        """Gives the elements that end with this tag, innermost first."""
        name = tag.name.lower()
        if not tag.closes:
            if tag.is_empty:
                return [tag]
            self._tags.append(tag)
            self._counts[name] = self._counts.get(name, 0) + 1
            return []
        ended: list[Tag] = []
        while self._counts.get(name) and not (ended and ended[-1].name.lower() == name):
            ended.append(self._tags.pop())
            self._counts[ended[-1].name.lower()] -= 1
        return ended
