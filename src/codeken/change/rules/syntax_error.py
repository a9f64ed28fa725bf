"""`syntax-error`: the change left a file that cannot be read whole. It is a warning, as a grammar can lag."""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.evidence import Evidence
from codeken.change.findings import WARNING, Finding

RULE = "syntax-error"


def findings(evidence: Evidence) -> Iterator[Finding]:
    moved = set(evidence.moved_files.values())
    for path in evidence.touched - moved:
        if evidence.is_newly_broken(path):
            message = "this cannot be parsed, so uses of this file are not checked"
            yield Finding(RULE, WARNING, path, evidence.after.error_line(path), message)
