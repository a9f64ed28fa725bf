"""`missing-symbol`: a function is still declared, but its definition is gone, so its callers cannot link."""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.evidence import Evidence
from codeken.change.findings import ERROR, WARNING, Finding
from codeken.core.facts import Role
from codeken.link.problems import MISSING_SYMBOL


def findings(evidence: Evidence) -> Iterator[Finding]:
    for path in filter(evidence.after.is_code, evidence.reached if evidence.removed else ()):
        gone = {site: loss.target for site, loss in evidence.losses(path).items() if loss.is_gone}
        calls = [edge for edge in evidence.after.edges_in(path) if (edge.source, edge.name) in gone]
        targets = evidence.after.symbols(edge.target for edge in calls if edge.role == Role.CALL)
        for edge in calls:
            old, new = gone[edge.source, edge.name], targets.get(edge.target)
            if new and new.kind == "declaration" != old.kind and not evidence.is_unreadable(old.path):
                # A library may define it from now on, which a rename rules out.
                severity = ERROR if evidence.renamed_to(old) else WARNING
                message = (
                    f"{old.ref} was {evidence.fate_of(old)}, so `{edge.name}` is declared but not defined"
                )
                yield Finding(MISSING_SYMBOL, severity, path, edge.line, message)
