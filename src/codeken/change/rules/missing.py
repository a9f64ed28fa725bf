"""`missing-symbol` and `broken-import`: a name that leads nowhere.

One tree can rarely prove that a name is absent, since code can add names as it runs. Two trees can: the
name led to a definition, and the change took that definition away.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from codeken.change.evidence import Evidence, Loss
from codeken.change.findings import ERROR, WARNING, Finding
from codeken.core.facts import Role
from codeken.core.symbols import FILE_KIND
from codeken.core.testfiles import is_test
from codeken.languages import registry
from codeken.link.problems import BROKEN_IMPORT, MISSING_SYMBOL, Problem, Proof
from codeken.link.values import Lack, Missing


def findings(evidence: Evidence) -> Iterator[Finding]:
    for path, problem in evidence.problems_of(MISSING_SYMBOL, BROKEN_IMPORT):
        loss = evidence.loss_at(path, problem.source, problem.name)
        if loss is not None and evidence.is_newly_broken(loss.target.path):
            continue
        severity = (
            _after_a_loss(evidence, path, problem, loss) if loss else _on_its_own(evidence, path, problem)
        )
        if severity:
            severity = WARNING if evidence.is_newly_broken(path) else severity
            yield Finding(problem.rule, severity, path, problem.line, _message(evidence, problem, loss))


def _message(evidence: Evidence, problem: Problem, loss: Loss | None) -> str:
    if loss is None or not loss.is_gone:
        return problem.message
    return f"{loss.target.ref} was {evidence.fate_of(loss.target)}"


def _is_compiled(evidence: Evidence, path: str) -> bool:
    return registry.load(evidence.after.languages[path]).compiled


def _after_a_loss(evidence: Evidence, path: str, problem: Problem, loss: Loss) -> str:
    missing, target = problem.missing, loss.target
    if problem.proof == Proof.CERTAIN:
        return ERROR
    if not loss.is_gone:
        if missing is None:
            return ""
        # Either its import was dropped, or the receiver now has another type.
        is_certain = missing.lack == Lack.NAME or (missing.closed and _is_compiled(evidence, path))
        return ERROR if is_certain else WARNING
    if missing is not None and missing.lack != Lack.MEMBER:
        return ERROR
    if target.kind == FILE_KIND:
        return ERROR
    is_member = "." in target.name and target.parent not in evidence.removed
    if missing is None and not is_member:
        return ""  # The name now comes from a package, or is a built-in.
    if evidence.renamed_to(target):
        return ERROR
    if missing is None:
        return WARNING  # A base from outside the repository may have it.
    was_overridden = any(edge.role == Role.OVERRIDE for edge in evidence.before.edges_to([target.id]))
    is_elsewhere = was_overridden or any(s.short_name == target.short_name for s in evidence.added.values())
    return WARNING if is_elsewhere and not _is_compiled(evidence, path) else ERROR


def _on_its_own(evidence: Evidence, path: str, problem: Problem) -> str:
    missing = problem.missing
    if missing is None or problem.proof < Proof.LIKELY:
        return ""
    if missing.stem and _is_outside_the_graph(evidence, missing.stem):
        return ""
    if missing.lack == Lack.MEMBER:
        return "" if missing in evidence.old_lacks else _of_a_new_call(evidence, path, missing)
    if (
        missing.lack == Lack.EXPORT
        and not _is_compiled(evidence, path)
        and _is_only_read(evidence, path, problem)
    ):
        # Other code may set it on the module.
        return "" if missing in evidence.old_lacks or _is_assigned(evidence, path, missing) else WARNING
    return ERROR


def _is_only_read(evidence: Evidence, path: str, problem: Problem) -> bool:
    named = [reference for reference in evidence.after.references(path) if reference.name == problem.name]
    roles = {reference.role for reference in named if reference.line == problem.line}
    return roles == {Role.READ} and all(reference.role != Role.IMPORT for reference in named)


def _is_assigned(evidence: Evidence, path: str, missing: Missing) -> bool:
    return any(r.role == Role.WRITE and r.name == missing.name for r in evidence.after.references(path))


def _of_a_new_call(evidence: Evidence, path: str, missing: Missing) -> str:
    """The receiver may be of a subclass, or have been given the member by other code."""
    after = evidence.after
    if not _is_compiled(evidence, path):
        uses = {edge.role for edge in after.edges_to([missing.owner_symbol])}
        if Role.INHERIT in uses or "mixin" in missing.owner.lower() or _is_assigned(evidence, path, missing):
            return ""
        if not uses:
            return WARNING  # It may be meant as a base for code elsewhere.
    return WARNING if any("." in symbol.name for symbol in after.symbols_named(missing.name)) else ERROR


def _is_outside_the_graph(evidence: Evidence, stem: str) -> bool:
    """Whether a file that is generated, ignored or in another language may be the module."""
    repository = evidence.repository
    folder, _, name = stem.rpartition("/")
    try:
        entries = [
            entry for entry in os.scandir(repository.root / folder) if entry.name.partition(".")[0] == name
        ]
        paths = [f"{folder}/{entry.name}".lstrip("/") for entry in entries if not _is_a_husk(entry)]
    except (OSError, ValueError):
        return False
    work_tree = repository.work_tree().languages
    is_only_on_disk = [p for p in paths if p in evidence.after.languages or p not in work_tree]
    return any(not is_test(path, repository.config) for path in is_only_on_disk)


def _is_a_husk(entry: os.DirEntry[str]) -> bool:
    """A deleted package leaves its bytecode behind."""
    return entry.is_dir(follow_symlinks=False) and set(os.listdir(entry)) <= {"__pycache__"}
