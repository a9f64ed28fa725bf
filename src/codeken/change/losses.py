"""How sure it is that a site is broken, when it used to lead to a definition and now leads to none."""

from __future__ import annotations

from codeken.change.evidence import Evidence, Loss
from codeken.change.findings import ERROR, WARNING
from codeken.core.facts import WHOLE_MODULE, Interface, Role
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.link.problems import Problem, Proof
from codeken.link.values import Lack, Missing

_NO_FINDING = "", ""


def after_a_loss(evidence: Evidence, path: str, problem: Problem, loss: Loss) -> tuple[str, str]:
    """The severity, which is empty for no finding, and the message."""
    if problem.missing is None:
        return _now_outside(evidence, path, problem, loss)
    target = loss.target
    if loss.is_gone:
        message = f"{target.ref} was {evidence.fate_of(target)}"
    elif _left_the_exports(evidence, problem.missing, target):
        return ERROR, f"{target.ref} is no longer exported"
    else:
        message = problem.message
    if problem.proof == Proof.CERTAIN:
        return ERROR, message
    if problem.role == Role.FIXTURE:  # A plugin may have one of that name.
        return ERROR if loss.is_gone and evidence.renamed_to(target) else WARNING, message
    if _may_be_supplied(evidence, problem.missing, loss):
        return WARNING, f"{message}, though {problem.missing.owner} may still supply the name"
    return ERROR if _is_certain(evidence, path, problem.missing, loss) else WARNING, message


def _now_outside(evidence: Evidence, path: str, problem: Problem, loss: Loss) -> tuple[str, str]:
    """The name is now taken to come from outside the repository."""
    target = loss.target
    names_a_module = target.kind == FILE_KIND and problem.role == Role.IMPORT
    if not loss.is_gone:
        if not (names_a_module and evidence.touches_a_manifest):
            return _NO_FINDING
        severity = WARNING if evidence.is_supplied(path, problem.name) else ERROR
        return severity, f"`{problem.name}` no longer leads to {target.path}"
    message = f"{target.ref} was {evidence.fate_of(target)}"
    if target.path in evidence.replaced_files:
        return (WARNING, f"{message}, so this is now an outside module") if names_a_module else _NO_FINDING
    if target.kind == FILE_KIND:
        return ERROR, message
    is_member = "." in target.name and target.parent not in evidence.removed
    if not is_member or not evidence.was_at(loss, path, problem.line, problem.name):
        return _NO_FINDING
    # A base from outside the repository may have it.
    return ERROR if evidence.renamed_to(target) else WARNING, message


def _left_the_exports(evidence: Evidence, missing: Missing, target: Symbol) -> bool:
    """A top-level name is not in the object that its module exports as a whole."""
    if missing.lack != Lack.MEMBER or missing.owner_symbol or "." in target.name:
        return False
    if target.path not in evidence.touched or not evidence.after.is_code(target.path):
        return False
    interface = evidence.after.interface(target.path)
    whole = evidence.language_of(target.path).export_prefix + WHOLE_MODULE
    return whole in interface.definitions and not interface.open


def _may_be_supplied(evidence: Evidence, missing: Missing, loss: Loss) -> bool:
    """Whether the module makes names as it runs, or takes over those of a dependency."""
    module = missing.owner
    if missing.closed or missing.lack not in (Lack.EXPORT, Lack.NAME) or not evidence.after.is_code(module):
        return False
    if missing.lack == Lack.NAME and evidence.language_of(module).is_builtin(missing.name) is None:
        return False  # It is open only to a host's globals.
    now = evidence.after.interface(module)
    if now.open or not evidence.before.is_code(module):
        return True
    # A rename is not meant to uncover a name of a dependency that was there all along.
    is_renamed = loss.is_gone and evidence.renamed_to(loss.target) is not None
    return not is_renamed or _stars(now) != _stars(evidence.before.interface(module))


def _stars(interface: Interface) -> list[object]:
    return [getattr(interface.nodes[star], "specifier", None) for star in interface.stars]


def _is_certain(evidence: Evidence, path: str, missing: Missing, loss: Loss) -> bool:
    target, is_compiled = loss.target, evidence.language_of(path).compiled
    if not loss.is_gone:
        # Either its import was dropped, or the receiver now has another type.
        return missing.lack == Lack.NAME or (missing.closed and is_compiled)
    if missing.lack != Lack.MEMBER or target.kind == FILE_KIND or is_compiled or evidence.renamed_to(target):
        return True
    was_overridden = any(edge.role == Role.OVERRIDE for edge in evidence.before.edges_to([target.id]))
    return not was_overridden and all(s.short_name != target.short_name for s in evidence.added.values())
