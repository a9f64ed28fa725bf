"""Pages, templates and components: their scripts, and their `hx-*` attributes as calls."""

from __future__ import annotations

import re
from typing import Final

from codeken.languages.frameworks.sketch import terms as t
from codeken.languages.frameworks.sketch.terms import HOLE, Term

HTMX: Final = "<htmx>"
NAMED: Final = "name:"
"""Starts a URL that a template asks for by the name of its route."""

_SCRIPT_OR_COMMENT = re.compile(r"<script\b[^<>]{0,500}+>|<!--", re.IGNORECASE)
_SCRIPT_END = re.compile(r"</script", re.IGNORECASE)
_COMMENT_ENDS = {"<!--": "-->", "{#": "#}", "{/*": "*/}", "@*": "*@"}
_COMMENT_START = re.compile(r"<!--|\{#(?=\s)|\{/\*|@\*")
_TAG = r"\{\{[^{}]{0,300}+\}\}|\{%[^{}]{0,300}+\}|<%[^<>]{0,300}+>"
_PLACEHOLDER = re.compile(rf"{_TAG}|\$?\{{[^{{}}]{{0,300}}+\}}|@\([^()]{{0,300}}+\)|(?<=/)@[\w.]++")
_ATTRIBUTE = re.compile(
    rf"""(?<![\w:-])(?:data-)?hx-(get|post|put|patch|delete)\s{{0,9}}=\s{{0,9}}\{{?\\?(["'`])"""
    rf"""((?:{_TAG}|(?!\2)[^\n]){{1,300}}+)\2"""
)
_ROUTE_NAME = re.compile(r"""\{[%{]-?\s*+(?:url\s++|url_for\(\s*+)["']([\w:.-]++)["']""")


def _blank(text: str) -> str:
    return "\n" * text.count("\n")


def scripts_in(text: str) -> str:
    """The code of the script blocks, each on the lines where it stands."""
    pieces, position = [], 0
    while start := _SCRIPT_OR_COMMENT.search(text, position):
        pieces.append(_blank(text[position : start.end()]))
        if start[0] == "<!--":
            position = text.find("-->", start.end()) % (len(text) + 1)
            pieces.append(_blank(text[start.end() : position]))
        else:
            end = _SCRIPT_END.search(text, start.end())
            position = end.start() if end else len(text)
            pieces.append(text[start.end() : position] + ";")
    return "".join(pieces)


def without_tags(script: str) -> str:
    """A template's tags become a name, which reads as code and as a parameter within a URL."""
    return re.sub(_TAG, lambda tag: "$tag$" + _blank(tag[0]), script)


def htmx_calls(text: str) -> list[Term]:
    calls: list[Term] = []
    text = _without_comments(text) if "hx-" in text else ""
    line, counted = 1, 0
    for found in _ATTRIBUTE.finditer(text):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        named = _ROUTE_NAME.match(found[3])
        url = NAMED + named[1] if named else _PLACEHOLDER.sub(HOLE, found[3]).removeprefix("~").rstrip("\\")
        if text[found.end() : found.end() + 3].lstrip().startswith("+"):
            url += HOLE
        calls.append(t.Call(t.Attribute(t.Name(HTMX), found[1]), [t.Literal(url)], {}, line))
    return calls


def _without_comments(text: str) -> str:
    pieces, position = [], 0
    while start := _COMMENT_START.search(text, position):
        end = text.find(_COMMENT_ENDS[start[0]], start.end())
        if end < 0:
            break
        pieces += [text[position : start.start()], _blank(text[start.start() : end])]
        position = end
    return "".join(pieces) + text[position:]
