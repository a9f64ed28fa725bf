"""Conditional compilation, for code whose branches each hold only part of a construct."""

from __future__ import annotations

import re

from codeken.languages.toolkit.syntax import blank

_DIRECTIVE = re.compile(rb"^[ \t]*+#[ \t]*+(if|elif|else|endif)(?:[^\n\\]|\\.)*+", re.MULTILINE | re.DOTALL)


def every_branch(source: bytes) -> bytes:
    return _DIRECTIVE.sub(lambda directive: blank(directive[0]), source) if b"#" in source else source


def first_branches_only(source: bytes) -> bytes:
    text = bytearray(source)
    skipping_from: list[int | None] = []
    for directive in _DIRECTIVE.finditer(source):
        start, end = directive.span()
        if directive[1] == b"if":
            skipping_from.append(None)
        elif skipping_from and directive[1] == b"endif":
            start = skipping_from.pop() or start
        elif skipping_from:
            skipping_from[-1] = skipping_from[-1] or start
        text[start:end] = blank(text[start:end])
    return bytes(text)
