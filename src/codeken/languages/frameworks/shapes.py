"""One spelling for the paths of all frameworks, so that a URL can be held against any route."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Final

from codeken.languages.frameworks.sketch.terms import HOLE

PARAMETER: Final = "\1"
NUMBER: Final = "\2"
REST: Final = "\3"
"""Any number of segments."""
OPTIONAL: Final = "\4"
"""Marks a segment that may be left out."""

_MAX_OPTIONAL = 4
_BRACED = re.compile(r"\{((?:[^{}]++|\{[^{}]*+\})*+)\}")
_ANGLED = re.compile(r"<([^<>]*+)>")
_BRACKETED = re.compile(r"(\[{1,2})(\.\.\.)?[^\[\]]*+\]{1,2}")
_REGEX_TOKEN = re.compile(r"\\.|\[(?:[^\]\\]|\\.)*+\]|\{[\d,]*+\}|.", re.DOTALL)
_NUMBER_TYPES = ("int", "long")


def shapes_of(spelling: str) -> tuple[str, ...]:
    """Each form that a path takes, with and without its optional segments."""
    segments = [segment for segment in spelling.split("/") if segment]
    optional = [place for place, segment in enumerate(segments) if OPTIONAL in segment][:_MAX_OPTIONAL]
    forms = []
    for kept in product((True, False), repeat=len(optional)):
        left_out = {place for place, is_kept in zip(optional, kept, strict=True) if not is_kept}
        forms.append("/".join(s for place, s in enumerate(segments) if place not in left_out))
    return tuple(dict.fromkeys(form.replace(OPTIONAL, "") for form in forms))


def with_braces(path: str, is_rest: Callable[[str], bool]) -> str:
    """For `{id}`, `{id:int}` and `{id?}`."""

    def mark(found: re.Match[str]) -> str:
        name, _, constraints = found[1].partition(":")
        optional = OPTIONAL * (found[1].endswith("?") or "=" in name)
        is_number = constraints.rstrip("?").partition(":")[0] in _NUMBER_TYPES
        return REST if is_rest(found[1]) else optional + (NUMBER if is_number else PARAMETER)

    return _BRACED.sub(mark, path)


def with_angles(path: str) -> str:
    """For `<id>`, `<int:id>` and `<path:rest>`."""
    return _ANGLED.sub(lambda found: _CONVERTERS.get(found[1].rpartition(":")[0], PARAMETER), path)


_CONVERTERS = {"int": NUMBER, "path": REST}


def with_brackets(path: str) -> str:
    """For `[id]`, `[[id]]` and `[...rest]`."""
    return _BRACKETED.sub(lambda found: REST if found[2] else PARAMETER + OPTIONAL * (found[1] == "[["), path)


def from_regex(pattern: str) -> str:
    """Each group and each repetition becomes a parameter."""
    pieces: list[str] = []
    group: list[str] = []
    depth = 0
    for token in _REGEX_TOKEN.findall(pattern):
        if depth or token == "(":
            depth += (token == "(") - (token == ")")
            group.append(token)
            if not depth:
                pieces.append(_group_mark(group))
                group = []
        elif token in ("*", "+") or token[0] == "{":
            pieces[-1:] = [REST if pieces[-1:] in (["."], [REST]) else PARAMETER]
        elif token == "?":
            pieces.append(OPTIONAL if pieces[-1:] in ([PARAMETER], [NUMBER]) else "")
        elif token[0] == "[" or token in (r"\d", r"\w"):
            pieces.append(PARAMETER)
        elif token not in ("^", "$", r"\Z", r"\A"):
            pieces.append(token[-1])
    return "".join(pieces)


def _group_mark(tokens: list[str]) -> str:
    text = "".join(tokens)
    if "/" in tokens or ".*" in text or ".+" in text:
        return REST
    return NUMBER if text.rpartition(">")[2].lstrip("(") in (r"\d+)", "[0-9]+)") else PARAMETER


def is_fixed(segment: str) -> bool:
    return not any(mark in segment for mark in (HOLE, PARAMETER, NUMBER, REST))


def fit(url: tuple[str, ...], shape: tuple[str, ...], loosely: bool = False) -> int | None:
    """How much fixed text a URL's segments share with a shape, or None if they do not fit it.

    An unknown segment of the URL fits only a parameter, unless `loosely` lets it be any text.
    """

    @cache
    def best(at: int, place: int) -> int | None:
        if place == len(shape):
            return 0 if at == len(url) else None
        if REST in shape[place] or HOLE in shape[place]:
            rests = [best(later, place + 1) for later in range(at, len(url) + 1)]
            return max((score for score in rests if score is not None), default=None)
        own = _segment_fit(url[at], shape[place], loosely) if at < len(url) else None
        rest = None if own is None else best(at + 1, place + 1)
        return None if own is None or rest is None else own + rest

    return best(0, 0)


def _segment_fit(given: str, wanted: str, loosely: bool) -> int | None:
    if wanted in (PARAMETER, NUMBER):
        return 0 if wanted == PARAMETER or HOLE in given or given.isdecimal() else None
    if is_fixed(wanted):
        return 2 if given == wanted else 0 if loosely and HOLE in given else None
    if given == HOLE:
        return 0
    first, *middle, last = wanted.replace(NUMBER, PARAMETER).split(PARAMETER)
    position = len(first) if given.startswith(first) else -1
    for piece in middle:
        found = given.find(piece, position + 1) if position >= 0 else -1
        position = found + len(piece) if found >= 0 else -1
    return 1 if 0 <= position < len(given) - len(last) and given.endswith(last) else None
