"""`broken-import`: an edit of a manifest took a package out of the repository, as renaming a Go module does.

A package that spans files is no edge's target, so such an import has no lost edge to go by.
"""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.evidence import Evidence
from codeken.change.findings import ERROR, WARNING, Finding
from codeken.core.expressions import Imported
from codeken.core.facts import Role
from codeken.index.views import View
from codeken.link.problems import BROKEN_IMPORT, Proof


def findings(evidence: Evidence) -> Iterator[Finding]:
    for path, problem in evidence.problems_of(BROKEN_IMPORT) if evidence.touches_a_manifest else ():
        name = problem.name
        if problem.proof != Proof.OUTSIDE or evidence.loss_at(path, problem.source, name):
            continue
        if _found_it(evidence.before, path, name):
            # With no manifest left, the build may find packages in a way that is not read.
            is_sure = _keeps_its_manifests(evidence) and not evidence.is_supplied(path, name)
            message = f"`{name}` no longer leads to a package of this repository"
            yield Finding(BROKEN_IMPORT, ERROR if is_sure else WARNING, path, problem.line, message)


def _found_it(view: View, path: str, specifier: str) -> bool:
    if not view.is_code(path) or any(problem.name == specifier for problem in view.links(path).problems):
        return False
    nodes = view.interface(path).nodes
    imports = [one for one in view.references(path) if one.role == Role.IMPORT and not one.tolerant]
    return any(nodes[one.expr] == Imported(specifier) for one in imports)


def _keeps_its_manifests(evidence: Evidence) -> bool:
    def is_manifest(view: View, path: str) -> bool:
        return view.is_code(path) and view.interface(path).manifest is not None

    return all(is_manifest(evidence.after, p) for p in evidence.touched if is_manifest(evidence.before, p))
