"""Text from a server, such as an issue's title. None of it may act on a terminal or pose as ken's lines."""

from __future__ import annotations

import re

from codeken.core.redact import redact

# Controls, line separators, marks that reorder text, lone surrogates, and invisible tag characters.
_UNSAFE = (
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\u200b\u200e\u200f\ufeff\ud800-\udfff"
    r"\U000e0000-\U000e007f]"
)
_COLOUR_CODE = r"\x1b\[[\d;]*[A-Za-z]"
# GitHub allows a title 256 characters.
_LONGEST = 500


def plain(text: str | None) -> str:
    """Prose as one line of visible characters, without the secrets that someone pasted into it."""
    return redact(" ".join(re.sub(_UNSAFE, " ", text or "").split()))[:_LONGEST]


def visible(text: str) -> str:
    """The same for a whole page, which keeps its lines and tabs."""
    lines = uncoloured("\n".join(text.splitlines()))
    return redact(re.sub(_UNSAFE, lambda match: match[0] if match[0] in "\n\t" else "", lines))


def uncoloured(text: str) -> str:
    return re.sub(_COLOUR_CODE, "", text)


def escaped(path: str) -> str:
    """A path must stay exact to be matched, so it is made safe only when printed."""
    return re.sub(_UNSAFE, lambda match: ascii(match[0])[1:-1], path)
