"""`missing-symbol`: a use of a removed symbol that now leads to something unknown, rather than to nothing.

That happens behind an import of a deleted file, and on a type that may have any member.
"""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.evidence import Evidence, Loss
from codeken.change.findings import ERROR, WARNING, Finding
from codeken.core.facts import ANY_MEMBER, Role
from codeken.core.symbols import FILE_KIND, Symbol, file_symbol_id
from codeken.link.problems import BROKEN_IMPORT, MISSING_SYMBOL, UNBOUND


def findings(evidence: Evidence) -> Iterator[Finding]:
    for path in filter(evidence.after.is_code, evidence.reached if evidence.removed else ()):
        gone = {site: loss for site, loss in evidence.losses(path).items() if loss.is_gone}
        if not gone or evidence.is_newly_broken(path):
            continue
        links = evidence.after.links(path)
        linked = {(line, name) for _, _, line, name, _, _ in links.edges}
        problems = [problem for problem in links.problems if problem.rule != UNBOUND]
        judged = {(problem.line, problem.name) for problem in problems if problem.missing}
        outside = {(problem.line, problem.name) for problem in problems} - judged
        names_a_deleted_file = {line for line, name in outside | judged if name in _deleted_modules(gone)}
        for reference in evidence.after.references(path):
            loss, site = gone.get((reference.source, reference.name)), (reference.line, reference.name)
            if loss is None or reference.tolerant or reference.role != Role.CALL or site in linked | judged:
                continue
            target = loss.target
            if "." in target.name and not evidence.was_at(loss, path, *site):
                continue
            severity = _severity(evidence, path, target, site in outside)
            if severity and reference.line not in names_a_deleted_file:
                message = f"{target.ref} was {evidence.fate_of(target)}"
                yield Finding(MISSING_SYMBOL, severity, path, reference.line, message)


def _deleted_modules(gone: dict[tuple[int, str], Loss]) -> set[str]:
    return {name for (_, name), loss in gone.items() if loss.target.kind == FILE_KIND}


def _severity(evidence: Evidence, path: str, target: Symbol, is_outside: bool) -> str:
    if evidence.is_unreadable(target.path) or target.path in evidence.replaced_files:
        return ""
    if file_symbol_id(target.path) in evidence.removed:
        return ERROR if "." not in target.name and _still_imports(evidence, path, target.path) else ""
    if is_outside or target.parent in evidence.removed or "." not in target.name:
        return ""
    is_certain = evidence.renamed_to(target) and path not in evidence.touched - {target.path}
    return ERROR if is_certain and not _gained_a_catch_all(evidence, target) else WARNING


def _gained_a_catch_all(evidence: Evidence, member: Symbol) -> bool:
    """It may be there to answer to the old name."""
    key = f"{member.name.rpartition('.')[0]}.{ANY_MEMBER}"
    old, new = (view.interface(member.path).definitions for view in (evidence.before, evidence.after))
    return key in new and key not in old


def _still_imports(evidence: Evidence, path: str, deleted: str) -> bool:
    problems = [problem for where, problem in evidence.problems_of(BROKEN_IMPORT) if where == path]
    losses = [evidence.loss_at(path, problem.source, problem.name) for problem in problems]
    return any(loss and loss.target.kind == FILE_KIND and loss.target.path == deleted for loss in losses)
