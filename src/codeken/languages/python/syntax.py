"""Valid Python that the grammar does not know."""

from __future__ import annotations

import re

from codeken.languages.toolkit.syntax import blank

_TYPE_PARAMETERS = re.compile(rb"\b(?:def|class|type)[ \t]++[\w\x80-\xff]++[ \t]*+\[")
_TOKEN = re.compile(rb""""[^"\n]*+"|'[^'\n]*+'|#[^\n]*+|[][(){},=]""")
# Bounds the work on a list that never closes.
_LONGEST_LIST = 4000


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
