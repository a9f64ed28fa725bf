"""`unimplemented`: a class lacks a member that its interface or base requires, or a literal a field."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import dirname

from codeken.change.evidence import Evidence
from codeken.change.findings import ERROR, WARNING, Finding
from codeken.core.edges import Edge
from codeken.core.facts import Role
from codeken.core.symbols import Symbol
from codeken.index.views import View
from codeken.link.problems import LACKING_FIELD, UNIMPLEMENTED, Problem, Proof


def findings(evidence: Evidence) -> Iterator[Finding]:
    for path, problem in evidence.problems_of(UNIMPLEMENTED):
        if severity := _severity(evidence, path, problem):
            yield Finding(UNIMPLEMENTED, severity, path, problem.line, problem.message)
    for path, problem in evidence.problems_of(LACKING_FIELD):
        is_unsure = evidence.is_newly_broken(path) or _may_mean_a_namesake(evidence, path, problem)
        yield Finding(UNIMPLEMENTED, WARNING if is_unsure else ERROR, path, problem.line, problem.message)


def _may_mean_a_namesake(evidence: Evidence, path: str, problem: Problem) -> bool:
    """Another build may put a type without that field in its place, as one for another platform does."""
    after = evidence.after
    owner = after.symbols([problem.callee]).get(problem.callee)
    if owner is None or owner.path == path:
        return False
    # Variants for several builds lie side by side, or in folders that do.
    area, given = dirname(dirname(owner.path)), _fields(after, owner) - {problem.name}
    namesakes = [one for one in after.symbols_named(owner.short_name) if one.kind == owner.kind]
    nearby = [one for one in namesakes if one.id != owner.id and one.path.startswith(area)]
    return any(fields <= given for other in nearby if (fields := _fields(after, other)))


def _fields(view: View, owner: Symbol) -> set[str]:
    members = (one for one in view.symbols_in(owner.path) if one.parent == owner.id)
    return {member.short_name for member in members if member.kind == "field"}


def _severity(evidence: Evidence, path: str, problem: Problem) -> str:
    if problem.proof == Proof.CERTAIN:
        return ERROR
    # Without a compiler, such a class is merely abstract, and fails only when it is instantiated.
    uses = evidence.after.edges_to([problem.source])
    is_made = _is_instantiated(evidence, path, uses)
    if not is_made and any(edge.role == Role.INHERIT for edge in uses):
        return ""
    earlier = [p for p in evidence.before.links(path).problems if p.rule == UNIMPLEMENTED]
    was_complete = problem.source not in evidence.added and all(p.source != problem.source for p in earlier)
    if evidence.is_sweep and evidence.language_of(path).has_macros and not is_made:
        return ""  # C++ has no word for an abstract class, and a macro may make its heirs.
    is_refused = is_made and not problem.has_rival
    return ERROR if problem.proof == Proof.LIKELY and (is_refused or was_complete) else WARNING


def _is_instantiated(evidence: Evidence, path: str, uses: list[Edge]) -> bool:
    calls = [edge.source for edge in uses if edge.role == Role.CALL]
    if not evidence.language_of(path).has_macros:
        return bool(calls)
    # In C++, the constructor of an heir calls its base by name.
    heirs = evidence.after.symbols(edge.source for edge in uses if edge.role == Role.INHERIT).values()
    constructors = {heir.short_name for heir in heirs}
    return any(caller.short_name not in constructors for caller in evidence.after.symbols(calls).values())
