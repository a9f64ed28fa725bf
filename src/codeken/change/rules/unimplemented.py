"""`unimplemented`: a class lacks a member that an interface or an abstract base requires."""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.evidence import Evidence
from codeken.change.findings import ERROR, WARNING, Finding
from codeken.core.facts import Role
from codeken.link.problems import UNIMPLEMENTED, Problem, Proof


def findings(evidence: Evidence) -> Iterator[Finding]:
    for path, problem in evidence.problems_of(UNIMPLEMENTED):
        if severity := _severity(evidence, path, problem):
            yield Finding(UNIMPLEMENTED, severity, path, problem.line, problem.message)


def _severity(evidence: Evidence, path: str, problem: Problem) -> str:
    if problem.proof == Proof.CERTAIN:
        return ERROR
    # Without a compiler, such a class is merely abstract, and fails only when it is instantiated.
    roles = {edge.role for edge in evidence.after.edges_to([problem.source])}
    if Role.CALL not in roles and Role.INHERIT in roles:
        return ""
    earlier = [p for p in evidence.before.links(path).problems if p.rule == UNIMPLEMENTED]
    was_complete = problem.source not in evidence.added and all(p.source != problem.source for p in earlier)
    return ERROR if problem.proof == Proof.LIKELY and (Role.CALL in roles or was_complete) else WARNING
