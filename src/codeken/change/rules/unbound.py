"""`missing-symbol`: a name is in no scope, because its import was dropped or forgotten, or it is misspelt."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial

from codeken.change.bindings import dropped_names, has_new_imports
from codeken.change.evidence import Evidence, Loss
from codeken.change.findings import ERROR, WARNING, Finding
from codeken.change.slips import meant_by
from codeken.core.expressions import Imported
from codeken.core.facts import Role
from codeken.core.symbols import file_symbol_id
from codeken.link.problems import BROKEN_IMPORT, MISSING_SYMBOL, UNBOUND, Problem, Proof
from codeken.link.values import Lack, Missing


def findings(evidence: Evidence) -> Iterator[Finding]:
    dropped_from = cache(partial(dropped_names, evidence))
    old_names = {(lack.owner, lack.name) for lack in evidence.old_lacks}
    for path, problem in evidence.problems_of(UNBOUND):
        missing = problem.missing
        if missing is None or evidence.is_newly_broken(path):
            continue
        if _is_judged_elsewhere(evidence, path, problem, missing.name):
            continue
        loss, message = evidence.loss_at(path, problem.source, missing.name), problem.message
        if loss and loss.is_gone and missing.lack == Lack.NAME:
            severity = _of_a_removed_qualifier(evidence, problem, loss)
            message = f"{loss.target.ref} was {evidence.fate_of(loss.target)}"
        elif missing.name in dropped_from(missing.owner):
            severity = _of_a_dropped_name(evidence, path, problem, missing)
        elif missing.lack == Lack.NAME and (missing.owner, missing.name) not in old_names:
            severity = _of_a_new_name(evidence, path, problem, missing.name)
        else:
            continue
        if severity == ERROR or (severity and not evidence.is_sweep):
            rule = BROKEN_IMPORT if problem.role == Role.IMPORT else MISSING_SYMBOL
            yield Finding(rule, severity, path, problem.line, message)


def _is_judged_elsewhere(evidence: Evidence, path: str, problem: Problem, name: str) -> bool:
    """The missing name has a problem of its own on that line, with better proof."""
    problems = evidence.after.links(path).problems
    own = [one for one in problems if (one.line, one.name) == (problem.line, name) and one.rule != UNBOUND]
    had_a_target = evidence.loss_at(path, problem.source, name) is not None
    return any(one.missing and (had_a_target or one.proof == Proof.CERTAIN) for one in own)


def _of_a_removed_qualifier(evidence: Evidence, problem: Problem, loss: Loss) -> str:
    if evidence.is_unreadable(loss.target.path):
        return ""
    return ERROR if problem.proof == Proof.LIKELY else WARNING


def _of_a_dropped_name(evidence: Evidence, path: str, problem: Problem, missing: Missing) -> str:
    name = missing.name
    if missing.lack == Lack.NAME and _may_be_a_package(evidence, path, name):
        was_that_package = Imported(name) in evidence.before.interface(path).nodes
        if was_that_package or evidence.is_supplied(path, name):
            return ""
    if problem.proof == Proof.LIKELY and not _may_be_generated(evidence, missing.owner, name):
        return ERROR
    return "" if has_new_imports(evidence, missing.owner) else WARNING


def _of_a_new_name(evidence: Evidence, path: str, problem: Problem, name: str) -> str:
    language, after = evidence.language_of(path), evidence.after
    is_declared = not language.needs_declaring(path) or after.edges_to([file_symbol_id(path)])
    if problem.proof < Proof.LIKELY or not is_declared:
        return ""
    if _may_be_a_package(evidence, path, name):
        is_in_code = problem.role != Role.IMPORT and not evidence.is_supplied(path, name)
        return WARNING if is_in_code and language.needs_import(name) else ""
    if _may_be_generated(evidence, path, name):
        return ""
    if problem.name == name and name.islower() and problem.role in (Role.READ, Role.WRITE):
        return WARNING  # A variable can be bound in more ways than are read.
    is_known = language.needs_import(name) or any(one.name == name for one in after.symbols_named(name))
    return ERROR if is_known or meant_by(name, _names_in_sight(evidence, path)) else WARNING


def _may_be_a_package(evidence: Evidence, path: str, name: str) -> bool:
    """Whether the file writes the name where that of a dependency may stand without an import."""
    return Imported(name) in evidence.after.interface(path).nodes


def _may_be_generated(evidence: Evidence, path: str, name: str) -> bool:
    """What a macro makes beside a type is named after it, as `KindIter` is after `Kind`."""
    if not evidence.language_of(path).has_macros:
        return False
    definitions = evidence.after.interface(path).definitions.values()
    owners = evidence.after.symbols(one.symbol for one in definitions if getattr(one, "open", False))
    return any(owner.short_name in name for owner in owners.values())


def _names_in_sight(evidence: Evidence, path: str) -> set[str]:
    after = evidence.after
    own = {symbol.short_name for symbol in after.symbols_in(path)[1:]}
    return own | {reference.name for reference in after.references(path) if reference.role == Role.IMPORT}
