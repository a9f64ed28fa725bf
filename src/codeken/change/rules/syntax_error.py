"""`syntax-error`: a changed file cannot be read whole. It is mostly a warning, as a grammar can lag."""

from __future__ import annotations

import re
from collections.abc import Iterator

from codeken.change.evidence import Evidence
from codeken.change.findings import ERROR, WARNING, Finding
from codeken.core.git import Git
from codeken.core.text import decode
from codeken.index import reading

RULE = "syntax-error"
_CONFLICT_MARKER = re.compile(r"^(?:<{7}|>{7})(?= |\r?$)", re.MULTILINE)


def findings(evidence: Evidence) -> Iterator[Finding]:
    before, after = evidence.before, evidence.after
    old_paths = {new: old for old, new in evidence.moved_files.items()}
    for path in evidence.touched:
        line, old_path = after.error_line(path), old_paths.get(path, path)
        if not line:
            continue
        text, old_line = _text(evidence, path), before.error_line(old_path)
        old_text = (before.text(old_path) or "") if old_line else ""
        conflict = _conflict_line(text)
        if conflict and not _conflict_line(old_text):
            yield Finding(RULE, ERROR, path, conflict, "a merge conflict is not resolved")
        elif old_line:
            if line != old_line and _is_new(text, line, old_text):
                yield Finding(RULE, WARNING, path, line, "this line cannot be parsed")
        elif before.is_code(old_path) and before.interface(old_path).manifest is not None:
            yield Finding(RULE, ERROR, path, line, "this cannot be parsed, so none of its settings apply")
        else:
            yield Finding(
                RULE, WARNING, path, line, "this cannot be parsed, so uses of this file are not checked"
            )


def _is_new(text: str, line: int, old_text: str) -> bool:
    """In a file that never parsed, only an error on a line that the change wrote is news."""
    written = "".join(text.split("\n")[line - 1 : line]).strip()
    return written not in map(str.strip, old_text.split("\n"))


def _text(evidence: Evidence, path: str) -> str:
    """As the checked tree has it: that is the work tree, or else the git index."""
    repository = evidence.repository
    if path not in evidence.after.overlay:
        return reading.load_text(repository.root, path, repository.rules)
    git = Git(repository.root)
    blob = git.differences(None).get(path) or ""
    return decode(git.blobs(filter(None, [blob]), repository.rules.file_bytes).get(blob, b"")) or ""


def _conflict_line(text: str) -> int:
    markers = list(_CONFLICT_MARKER.finditer(text))
    has_both_ends = len({marker[0] for marker in markers}) == 2
    return text.count("\n", 0, markers[0].start()) + 1 if has_both_ends else 0
