"""The changed lines of a file, between two views."""

from __future__ import annotations

from difflib import SequenceMatcher

import msgspec

from codeken.core.commits import FileChange
from codeken.core.redact import redact
from codeken.index.views import View
from codeken.navigate.sources import split_lines

_CONTEXT_LINES = 3


class Hunk(msgspec.Struct, frozen=True):
    path: str
    old_line: int
    new_line: int
    lines: list[str]
    """Each starts with a space, `-` or `+`."""


def hunks_of(change: FileChange, before: View, after: View) -> list[Hunk]:
    """None for a file that is not read, such as a binary one or one of credentials."""
    old, new = _lines(before, change.former or change.path), _lines(after, change.path)
    hunks = []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES):
        lines = []
        for tag, old_start, old_end, new_start, new_end in group:
            lines += [(" " if tag == "equal" else "-") + line for line in old[old_start:old_end]]
            if tag != "equal":
                lines += [f"+{line}" for line in new[new_start:new_end]]
        _, old_start, _, new_start, _ = group[0]
        hunks.append(Hunk(change.path, old_start + 1, new_start + 1, lines))
    return hunks


def _lines(view: View, path: str) -> list[str]:
    """Masked here, since the redactor takes no token that follows a `-` for the start of a word."""
    return split_lines(redact(view.text(path) or ""))
