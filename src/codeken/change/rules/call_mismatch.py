"""`call-mismatch`: the count or the keywords of a call's arguments do not fit what it calls."""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.calling import any_takes, callee_of, calls_at
from codeken.change.evidence import Evidence
from codeken.change.findings import ERROR, WARNING, Finding
from codeken.change.silence import upsets_a_type_checker
from codeken.core.facts import Role
from codeken.link.problems import CALL_MISMATCH, Problem, Proof


def findings(evidence: Evidence) -> Iterator[Finding]:
    for path, problem in evidence.problems_of(CALL_MISMATCH):
        used_to_fit = bool(evidence.former_edges(path, problem.source, problem.name))
        is_certain = problem.proof == Proof.CERTAIN and not evidence.is_newly_broken(path)
        if not used_to_fit and upsets_a_type_checker(evidence.after, path, problem.line):
            continue
        if is_certain and not used_to_fit and _may_mean_another(evidence, path, problem):
            if not evidence.is_sweep:  # Code that is already there most likely does mean the other.
                yield Finding(CALL_MISMATCH, WARNING, path, problem.line, problem.message)
            continue
        if is_certain and not used_to_fit and _may_reach_an_override(evidence, path, problem):
            yield Finding(CALL_MISMATCH, WARNING, path, problem.line, problem.message)
            continue
        # A decorator, or JavaScript itself, may let such a call pass, so a new one is taken as meant.
        if is_certain or used_to_fit:
            is_untouched = used_to_fit and path not in evidence.touched
            message = (
                problem.message.replace(" needs ", " now needs ", 1) if is_untouched else problem.message
            )
            yield Finding(CALL_MISMATCH, ERROR if is_certain else WARNING, path, problem.line, message)


def _may_mean_another(evidence: Evidence, path: str, problem: Problem) -> bool:
    if problem.has_rival:
        return True
    view, language = evidence.after, evidence.language_of(path)
    if not language.has_unseen_overloads:
        return False
    if language.is_system_function(problem.name):
        return True
    callee = view.symbols([problem.callee]).get(problem.callee)
    if callee and "." in callee.name:
        return False
    calls = list(calls_at(view, path, problem.line, problem.name))
    namesakes = [one for one in view.symbols_named(problem.name) if one.name == problem.name]
    return any(view.error_line(one.path) or any_takes(view, one, calls) for one in namesakes)


def _may_reach_an_override(evidence: Evidence, path: str, problem: Problem) -> bool:
    """Without a compiler, a subclass can take other arguments than its base."""
    view = evidence.after
    if evidence.language_of(path).compiled:
        return False
    called = [e.target for e in view.edges_in(path) if (e.line, e.name) == (problem.line, problem.name)]
    called.append(problem.callee)
    overriders = view.symbols(edge.source for edge in view.edges_to(called) if edge.role == Role.OVERRIDE)
    callees = [callee for symbol in overriders.values() if (callee := callee_of(view, symbol))]
    return any(
        callee.takes(call) for callee in callees for call in calls_at(view, path, problem.line, problem.name)
    )
