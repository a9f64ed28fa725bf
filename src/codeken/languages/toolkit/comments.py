"""The comment that documents a definition, in the languages that write `//` and `/* */`."""

from __future__ import annotations

import re

_FARTHEST = 6000
_MARGIN = re.compile(r"^[ \t]*(?:/\*+!?|//+!?|\*+(?!/))[ ]?|[ \t]*\*+/[ \t]*$", re.MULTILINE)
_MARKUP = re.compile(r"</?(?:summary|remarks|para|p)>")
_FIRST_TAG = re.compile(r"^[ \t]*(?:@\w|<(?:param|returns|typeparam|exception)\b)", re.MULTILINE)
_ATTRIBUTES = (b"#[", b"template")


def doc_before(source: bytes, position: int) -> str:
    """The prose of the comment that ends on the line above a position."""
    line_start = source.rfind(b"\n", 0, position) + 1
    if source[line_start:position].strip():
        return ""
    earliest, start = max(line_start - _FARTHEST, 0), line_start
    end = start
    while start > earliest:
        above = max(source.rfind(b"\n", earliest, start - 1) + 1, earliest)
        line = source[above:start].strip()
        if line.endswith(b"*/") and start == end:
            opening = source.rfind(b"/*", earliest, start)
            is_alone = opening >= 0 and not source[source.rfind(b"\n", 0, opening) + 1 : opening].strip()
            start = opening if is_alone else start
            break
        if line.startswith(_ATTRIBUTES) and start == end:
            end = above
        elif not line.startswith(b"//"):
            break
        start = above
    if start == end:
        return ""
    text = _MARKUP.sub("", _MARGIN.sub("", source[start:end].decode(errors="replace")))
    tag = _FIRST_TAG.search(text)
    return "\n".join(line.strip() for line in text[: tag.start() if tag else None].strip().split("\n"))
