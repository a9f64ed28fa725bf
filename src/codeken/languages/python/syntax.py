"""Valid Python that the grammar does not know."""

from __future__ import annotations

import re

from codeken.languages.toolkit.syntax import blank

_TYPE_PARAMETERS = re.compile(rb"\b(?:def|class|type)[ \t]++[\w\x80-\xff]++[ \t]*+\[")
_TOKEN = re.compile(rb""""[^"\n]*+"|'[^'\n]*+'|#[^\n]*+|[][(){},=]""")
# Bounds the work on a list that never closes.
_LONGEST_LIST = 4000
_BARE_TUPLE = re.compile(rb"^[ \t]*+(?:(?:return|yield|for)\b|[\w.]++ [+]?= ).*", re.MULTILINE)
_STAR_OR_BRACKET = re.compile(rb""""[^"\n]*+"|'[^'\n]*+'|[][(){}]|(?<=[,=nd] )\*(?=[(\[{"'])""")


def without_type_defaults(source: bytes) -> bytes:
    """Blanks the `= int` of `def f[T = int]`."""
    text = bytearray(source)
    for opening in _TYPE_PARAMETERS.finditer(source):
        depth, default = 0, 0
        for token in _TOKEN.finditer(source, opening.end(), opening.end() + _LONGEST_LIST):
            if depth == 0 and token[0] == b"=":
                default = default or token.start()
            elif depth == 0 and default and token[0] in b",]":
                text[default : token.start()] = blank(source[default : token.start()])
                default = 0
            depth += (token[0] in b"[({") - (token[0] in b"])}")
            if depth < 0:
                break
    return bytes(text)


def without_starred_literals(source: bytes) -> bytes:
    """Blanks the star of `return a, *[b]`. Within brackets the grammar knows it, and it matters to a call."""
    text = bytearray(source)
    for line in _BARE_TUPLE.finditer(source):
        depth = 0
        for token in _STAR_OR_BRACKET.finditer(source, *line.span()):
            if depth == 0 and token[0] == b"*":
                text[token.start()] = ord(" ")
            depth += (token[0] in b"[({") - (token[0] in b"])}")
    return bytes(text)
