"""`call-mismatch`: the count or the keywords of a call's arguments do not fit what it calls."""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.evidence import Evidence
from codeken.change.findings import ERROR, WARNING, Finding
from codeken.link.problems import CALL_MISMATCH, Proof


def findings(evidence: Evidence) -> Iterator[Finding]:
    for path, problem in evidence.problems_of(CALL_MISMATCH):
        used_to_fit = bool(evidence.former_edges(path, problem.source, problem.name))
        is_certain = problem.proof == Proof.CERTAIN and not evidence.is_newly_broken(path)
        # A decorator, or JavaScript itself, may let such a call pass, so a new one is taken as meant.
        if is_certain or used_to_fit:
            is_untouched = used_to_fit and path not in evidence.touched
            message = (
                problem.message.replace(" needs ", " now needs ", 1) if is_untouched else problem.message
            )
            yield Finding(CALL_MISMATCH, ERROR if is_certain else WARNING, path, problem.line, message)
