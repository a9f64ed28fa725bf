"""`check`: the findings of one view that its base does not have.

Each module of `rules` has a function `findings(evidence)`, so a new rule is one file there.
"""

from __future__ import annotations

from importlib import import_module
from pkgutil import iter_modules

from codeken.change import rules
from codeken.change.evidence import Evidence
from codeken.change.findings import ERROR, SEVERITIES, Finding


def check(evidence: Evidence) -> list[Finding]:
    """Errors first, each kind by path and line. A line with an error gets no warning beside it."""
    found: set[Finding] = set()
    for module in iter_modules(rules.__path__) if evidence.changes else ():
        found.update(import_module(f"{rules.__name__}.{module.name}").findings(evidence))
    broken = {(finding.path, finding.line) for finding in found if finding.severity == ERROR}
    kept = [one for one in found if one.severity == ERROR or (one.path, one.line) not in broken]
    return sorted(kept, key=lambda one: (SEVERITIES.index(one.severity), one.path, one.line, one.message))
