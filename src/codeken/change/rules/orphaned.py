"""`missing-symbol`: a use of a removed symbol that now leads to something unknown, rather than to nothing.

That happens behind an import of a deleted file, and on a type that may have any member.
"""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.evidence import Evidence
from codeken.change.findings import ERROR, WARNING, Finding
from codeken.core.facts import Role
from codeken.core.symbols import FILE_KIND, Symbol, file_symbol_id
from codeken.link.problems import BROKEN_IMPORT, MISSING_SYMBOL


def findings(evidence: Evidence) -> Iterator[Finding]:
    for path in filter(evidence.after.is_code, evidence.reached if evidence.removed else ()):
        gone = {site: loss.target for site, loss in evidence.losses(path).items() if loss.is_gone}
        if not gone or evidence.is_newly_broken(path):
            continue
        links = evidence.after.links(path)
        linked = {(line, name) for _, _, line, name, _, _ in links.edges}
        judged = {(problem.line, problem.name) for problem in links.problems if problem.missing}
        outside = {(problem.line, problem.name) for problem in links.problems} - judged
        names_a_deleted_file = {line for line, name in outside if name in _deleted_modules(gone)}
        for reference in evidence.after.references(path):
            target, site = gone.get((reference.source, reference.name)), (reference.line, reference.name)
            if target is None or reference.tolerant or reference.role != Role.CALL or site in linked | judged:
                continue
            severity = _severity(evidence, path, target, site in outside)
            if severity and reference.line not in names_a_deleted_file:
                message = f"{target.ref} was {evidence.fate_of(target)}"
                yield Finding(MISSING_SYMBOL, severity, path, reference.line, message)


def _deleted_modules(gone: dict[tuple[int, str], Symbol]) -> set[str]:
    return {name for (_, name), target in gone.items() if target.kind == FILE_KIND}


def _severity(evidence: Evidence, path: str, target: Symbol, is_outside: bool) -> str:
    if evidence.is_newly_broken(target.path):
        return ""
    if file_symbol_id(target.path) in evidence.removed:
        return ERROR if "." not in target.name and _still_imports(evidence, path, target.path) else ""
    if is_outside or target.parent in evidence.removed or "." not in target.name:
        return ""
    return ERROR if evidence.renamed_to(target) and path not in evidence.touched - {target.path} else WARNING


def _still_imports(evidence: Evidence, path: str, deleted: str) -> bool:
    problems = [problem for where, problem in evidence.problems_of(BROKEN_IMPORT) if where == path]
    losses = [evidence.loss_at(path, problem.source, problem.name) for problem in problems]
    return any(loss and loss.target.kind == FILE_KIND and loss.target.path == deleted for loss in losses)
