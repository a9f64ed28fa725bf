"""JSON that may have comments and trailing commas, as settings and manifests do.

Both are blanked in a copy of the same length, so a place in the copy is that place in the text.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

# A string that is never closed matches too, or each quote in it would start another scan.
STRING = r'"(?:[^"\\\r\n]|\\.)*+"?'
_COMMENT = rf"{STRING}|(//[^\r\n]*|/\*[\s\S]*?(?:\*/|\Z))"
_TRAILING_COMMA = rf"{STRING}|[\[{{,]\s*+,|(,)(?=\s*+[\]}}])"


def loads(text: str, parse_int: Callable[[str], object] | None = None) -> Any:
    """It raises what `json.loads` does. A text without a value counts as an empty object."""
    # Blanking is the slow part, and most files are plain JSON.
    with suppress(ValueError):
        return json.loads(text, parse_int=parse_int)
    return json.loads(without_trailing_commas(without_comments(text)).rstrip() or "{}", parse_int=parse_int)


def without_comments(text: str) -> str:
    return _blanked(_COMMENT, text)


def without_trailing_commas(text: str) -> str:
    """For a text without comments."""
    return _blanked(_TRAILING_COMMA, text)


def _blanked(pattern: str, text: str) -> str:
    """Line ends stay, so that an error names the right line. An unclosed comment stays, as an error."""

    def blank(match: re.Match[str]) -> str:
        found = match[1]
        if found is None or (found.startswith("/*") and not found[2:].endswith("*/")):
            return match[0]
        return re.sub(r"[^\r\n]", " ", found)

    return re.sub(pattern, blank, text)
