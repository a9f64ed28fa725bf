"""Editing JSON, with or without comments and trailing commas, by splicing its text.

`json` reads and measures a copy in which comments and trailing commas are blanked.
Removing what was added gives back the same bytes, but for the space inside a container that was empty.
"""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from codeken.agents.setup.lines import line_end_of
from codeken.core.jsonc import STRING, without_comments, without_trailing_commas

Keys = tuple[str | int, ...]
"""The way from the top to a value."""

_SPACE = re.compile(r"[ \t\r\n]*")
_LINE_END = re.compile(r"\r\n|\n|\r")
_DECODER = json.JSONDecoder()


class _Item(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


class _Container(NamedTuple):
    opening: int
    closing: int
    items: list[_Item]


def has_no_value(text: str) -> bool:
    return not text.startswith("{") and not without_comments(text).strip()


class Document:
    """Raises ValueError for a text that is not JSON."""

    def __init__(self, text: str) -> None:
        self._read(text)

    def get(self, keys: Keys) -> Any:
        """None where there is no such value."""
        value = self._data
        for key in keys:
            if isinstance(value, dict):
                value = value.get(key)
            elif isinstance(value, list) and isinstance(key, int):
                value = value[key]
            else:
                return None
        return value

    def inside(self, keys: Keys) -> str:
        """The text between a container's brackets."""
        container = self._container(keys)
        return self.text[container.opening + 1 : container.closing]

    def set_inside(self, keys: Keys, text: str) -> None:
        container = self._container(keys)
        self._splice((container.opening + 1, container.closing, text))

    def put(self, keys: Keys, value: object) -> None:
        """Set a member of an object that exists."""
        container = self._container(keys[:-1])
        item = _named(container, keys[-1])
        if item is None:
            self._add(container, f"{json.dumps(keys[-1])}: ", value)
        else:
            self._splice((item.value_start, item.end, json.dumps(value)))

    def append(self, keys: Keys, value: object) -> None:
        self._add(self._container(keys), "", value)

    def remove(self, keys: Keys) -> None:
        container = self._container(keys[:-1])
        item = _named(container, keys[-1])
        assert item is not None
        position = container.items.index(item)
        comma = self._comma_after(item)
        start, end = item.start, comma + 1 if comma == item.end else item.end
        before = self.text[:start].rstrip(" \t")
        if before.endswith(("\n", "\r")) and _ends_line(self.text, end):
            start = len(before) - (2 if before.endswith("\r\n") else 1)
        elif self.text[start - 1] == " ":
            start -= 1
        if comma is None and position:
            comma = self._comma_after(container.items[position - 1])
        commas = [] if comma is None or start <= comma < end else [(comma, comma + 1, "")]
        self._splice((start, end, ""), *commas)

    def _read(self, text: str) -> None:
        self.text = self._without_comments = self._strict = text
        # Blanking is the slow part, and the largest files are plain JSON.
        with suppress(ValueError):
            self._data = _loaded(text)
            return
        self._without_comments = without_comments(text)
        self._strict = without_trailing_commas(self._without_comments)
        self._data = _loaded(self._strict)

    def _splice(self, *edits: tuple[int, int, str]) -> None:
        text = self.text
        for start, end, new in sorted(edits, reverse=True):
            text = text[:start] + new + text[end:]
        self._read(text)

    def _add(self, container: _Container, label: str, value: object) -> None:
        text, line_end, step = self.text, line_end_of(self.text), self._indent_step()
        outer = self._indent_at(container.opening)
        indent = outer + step
        if container.items and self._indent_at(container.items[-1].start) != outer:
            indent = self._indent_at(container.items[-1].start)
        spread = line_end + indent + label + _written(value, step).replace("\n", line_end + indent)
        place = len(text[: container.closing].rstrip())
        is_one_line = bool(self._data) and not _LINE_END.search(self._strict.strip())
        if place == container.opening + 1:
            inside = label + json.dumps(value) if is_one_line else spread + line_end + outer
            self._splice((place, container.closing, inside))
            return
        if line := _LINE_END.search(text, place, container.closing):
            place, new = line.start(), spread
        else:
            new = f" {label}{json.dumps(value)}"
        if not container.items:
            self._splice((place, place, new))
        elif self._comma_after(container.items[-1]) is not None:
            self._splice((place, place, new + ","))
        else:
            end = container.items[-1].end
            self._splice((end, place, "," + text[end:place] + new))

    def _container(self, keys: Keys) -> _Container:
        container = self._container_at(self._skip(0))
        for key in keys:
            item = _named(container, key)
            assert item is not None
            container = self._container_at(item.value_start)
        return container

    def _container_at(self, opening: int) -> _Container:
        items: list[_Item] = []
        place = self._skip(opening + 1)
        while self._strict[place] not in "]}":
            start = place
            key: str | int = len(items)
            if self._strict[opening] == "{":
                key, place = _DECODER.raw_decode(self._strict, place)
                place = self._skip(self._skip(place) + 1)
            end = _DECODER.raw_decode(self._strict, place)[1]
            items.append(_Item(key, start, place, end))
            place = self._skip(end)
            if self._strict[place] == ",":
                place = self._skip(place + 1)
        return _Container(opening, place, items)

    def _skip(self, place: int) -> int:
        return _past_space(self._strict, place)

    def _comma_after(self, item: _Item) -> int | None:
        place = _past_space(self._without_comments, item.end)
        return place if self._without_comments[place] == "," else None

    def _indent_at(self, place: int) -> str:
        line = self.text[max(self.text.rfind(end, 0, place) for end in "\r\n") + 1 : place]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _indent_step(self) -> str:
        first = self._container(()).items[:1]
        return (self._indent_at(first[0].start) if first else "") or "  "


def _loaded(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _named(container: _Container, key: str | int) -> _Item | None:
    """Of two members with one name, readers take the last."""
    return next((item for item in reversed(container.items) if item.key == key), None)


def _past_space(text: str, place: int) -> int:
    space = _SPACE.match(text, place)
    return space.end() if space else place


def _ends_line(text: str, place: int) -> bool:
    return text[place:].lstrip(" \t").startswith(("\r", "\n"))


def _written(value: object, step: str) -> str:
    """A short list of words stays on one line, as formatters leave it."""
    spread = json.dumps(value, indent=step)
    return re.sub(
        rf"\[(?:\s*{STRING},?)+\s*\](?=,?$)",
        lambda found: json.dumps(json.loads(found[0])),
        spread,
        flags=re.M,
    )
