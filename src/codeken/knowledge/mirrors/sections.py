"""The sections of a mirrored file, and the lines that a ref takes in. A file is parsed when asked for."""

from __future__ import annotations

import re
from typing import NamedTuple

from codeken.core.errors import NotFoundError
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.index import reading
from codeken.knowledge.mirrors.pages import is_html_name
from codeken.knowledge.mirrors.passages import passages_of
from codeken.knowledge.mirrors.refs import Place


class Span(NamedTuple):
    line: int
    end_line: int
    text: str
    symbols: list[Symbol]
    """The headings, or for code the definitions, that start in it."""


def span_of(place: Place, rules: reading.Rules) -> Span:
    """`place` is in a file."""
    text = place.pages[place.path]
    lines, symbols = text.split("\n"), _symbols_in(place.path, text, rules)
    if place.heading:
        symbol = _named(place, symbols)
        first, last = symbol.first_line, symbol.end_line
    elif place.line is None:
        first, last = 1, len(lines)
    elif not 1 <= place.line <= len(lines):
        raise NotFoundError(f"{place.ref} has no line {place.line}; give one from 1 to {len(lines)}")
    elif place.end_line is not None:
        first, last = place.line, max(place.line, place.end_line)
    else:
        first, last = _around(place, place.line, symbols)
    taken = "\n".join(lines[first - 1 : last]).rstrip("\n")
    last = first + taken.count("\n")
    return Span(first, last, taken, [symbol for symbol in symbols if first <= symbol.line <= last])


def _symbols_in(file: str, text: str, rules: reading.Rules) -> list[Symbol]:
    """A web page was made Markdown whatever its name, and plain text often has such headings too."""
    reading.make_room_for_recursion(rules)
    for name in ("page.md",) if is_html_name(file) else (file, "page.md"):
        symbols = reading.read(name, text.encode(), rules).facts.symbols
        if found := [symbol for symbol in symbols if symbol.kind != FILE_KIND]:
            return found
    return []


def _named(place: Place, symbols: list[Symbol]) -> Symbol:
    """By its title, in any letter case, or as a link would name it."""
    # It brings in the linker, which every `show` and `grep` would wait for.
    from codeken.knowledge.coverage import anchored

    titled = [s for s in symbols if s.kind == "section" and _slug(s.signature) == _slug(place.heading)]
    found = anchored(symbols, place.heading) or titled
    if not found:
        raise NotFoundError(f'{place.ref} has no heading "{place.heading:.200}"; `ken outline` lists them')
    return found[0]


def _slug(title: str) -> str:
    return re.sub(r"[^\w -]", "", title.lstrip("# ").lower()).replace(" ", "-")


def _around(place: Place, line: int, symbols: list[Symbol]) -> tuple[int, int]:
    """From the passage that holds a line to the end of its section, so that a cut leaves that line in."""
    text = place.pages[place.path]
    start = max(one.line for one in passages_of(place.source, place.path, text) if one.line <= line)
    if holders := [symbol for symbol in symbols if symbol.first_line <= line <= symbol.end_line]:
        return max(start, holders[-1].first_line), holders[-1].end_line
    later = (symbol.first_line - 1 for symbol in symbols if symbol.first_line > line)
    return start, min(later, default=text.count("\n") + 1)
