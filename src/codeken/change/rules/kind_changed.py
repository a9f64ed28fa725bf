"""`call-mismatch`: what is called is no function any more, or what is read has become one."""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.evidence import Evidence
from codeken.change.findings import ERROR, WARNING, Finding
from codeken.change.sites import references_at
from codeken.core.edges import Edge
from codeken.core.facts import FunctionDef, Role
from codeken.core.symbols import CALLABLE_KINDS, Symbol
from codeken.link.problems import CALL_MISMATCH, NOT_CALLABLE, Proof


def findings(evidence: Evidence) -> Iterator[Finding]:
    for path, problem in evidence.problems_of(NOT_CALLABLE):
        loss = evidence.loss_at(path, problem.source, problem.name)
        if loss is None or loss.target.kind not in (*CALLABLE_KINDS, "class"):
            continue
        if evidence.was_at(loss, path, problem.line, problem.name):
            is_certain = problem.proof == Proof.CERTAIN and not evidence.is_newly_broken(path)
            message = f"`{problem.name}` was a {loss.target.kind}, and is now a value that cannot be called"
            yield Finding(CALL_MISMATCH, ERROR if is_certain else WARNING, path, problem.line, message)

    former = {(symbol.path, symbol.name, symbol.kind): symbol for symbol in evidence.removed.values()}
    for new in evidence.added.values():
        if new.kind not in ("property", "method") or evidence.language_of(new.path).reads_are_calls:
            continue
        if new.kind == "property" and (old := former.get((new.path, new.name, "method"))):
            message = f"{new.name} is now a property, and this still calls it"
            for edge in _unchanged_uses(evidence, old, new, Role.CALL):
                yield Finding(CALL_MISMATCH, WARNING, edge.path, edge.line, message)
        elif new.kind == "method" and (old := former.get((new.path, new.name, "property"))):
            yield from _of_a_former_property(evidence, old, new)


def _of_a_former_property(evidence: Evidence, old: Symbol, new: Symbol) -> Iterator[Finding]:
    definitions = evidence.after.interface(new.path).definitions.values()
    is_decorated = any(type(d) is FunctionDef and d.symbol == new.id and d.decorators for d in definitions)
    gave_a_function = any(edge.role == Role.CALL for edge in evidence.before.edges_to([old.id]))
    message = f"{new.name} is now a method, and this reads it without calling it"
    for edge in _unchanged_uses(evidence, old, new, Role.READ):
        # Code that was edited too may mean to pass the method on.
        is_certain = not (is_decorated or gave_a_function or edge.source in evidence.changed)
        yield Finding(CALL_MISMATCH, ERROR if is_certain else WARNING, edge.path, edge.line, message)


def _unchanged_uses(evidence: Evidence, old: Symbol, new: Symbol, role: Role) -> Iterator[Edge]:
    users = {edge.source for edge in evidence.before.edges_to([old.id]) if edge.role == role}
    for edge in evidence.after.edges_to([new.id]):
        if edge.role == role and edge.source in users:
            references = references_at(evidence.after, edge.path, edge.line, edge.name)
            if not any(reference.tolerant for reference in references):
                yield edge
