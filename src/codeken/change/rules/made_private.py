"""`missing-symbol`: a member became private, and code outside its class still uses it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from codeken.change.calling import has_modifier
from codeken.change.evidence import Evidence
from codeken.change.findings import ERROR, WARNING, Finding
from codeken.change.sites import references_at
from codeken.core.edges import CALL_ROLES, Edge, Rule
from codeken.core.facts import ANY_MEMBER, Role
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.link.problems import MISSING_SYMBOL


def findings(evidence: Evidence) -> Iterator[Finding]:
    lines_of = cache(lambda path: (evidence.after.text(path) or "").split("\n"))
    for symbol in _newly_private(evidence):
        edges = evidence.after.edges_to([symbol.id])
        for edge in edges:
            text = "".join(lines_of(edge.path)[edge.line - 1 : edge.line])
            if severity := _severity(evidence, edge, text, symbol, edges):
                yield Finding(MISSING_SYMBOL, severity, edge.path, edge.line, f"{symbol.name} is now private")


def _newly_private(evidence: Evidence) -> Iterator[Symbol]:
    """A symbol's own text need not have changed, since a line above it can make it private."""
    for path in evidence.touched & evidence.before.languages.keys() & evidence.after.languages.keys():
        old = {symbol.id: symbol for symbol in evidence.before.symbols_in(path)}
        for symbol in evidence.after.symbols_in(path):
            earlier = old.get(symbol.id)
            if earlier and _is_private(evidence, symbol) and not _is_private(evidence, earlier):
                yield symbol


def _severity(evidence: Evidence, edge: Edge, text: str, member: Symbol, edges: list[Edge]) -> str:
    references = references_at(evidence.after, edge.path, edge.line, edge.name)
    if edge.role == Role.OVERRIDE or any(reference.tolerant for reference in references):
        return ""
    is_from_outside = evidence.language_of(edge.path).is_from_outside(text, edge.name)
    if is_from_outside is not None:
        is_refused = is_from_outside and edge.role == Role.CALL and not _has_a_catch_all(evidence, member)
        return _of_a_dynamic_call(evidence, edge, member, edges) if is_refused else ""
    if (
        not _is_checked(evidence, edge)
        or _may_be_reached(evidence, member)
        or _is_inside(evidence, edge, member)
    ):
        return ""
    # A read may be spelt `object["name"]`, which a compiler can let through.
    return ERROR if edge.role in CALL_ROLES else WARNING


def _of_a_dynamic_call(evidence: Evidence, edge: Edge, member: Symbol, edges: list[Edge]) -> str:
    """The receiver may be of a subclass, or of a reopened class, that has the member in public."""
    is_named_elsewhere = any(one.role != Role.CALL and one.path != member.path for one in edges)
    is_overridden = any(one.role == Role.OVERRIDE for one in edges)
    namesakes = [one for one in evidence.after.symbols_named(member.short_name) if one.name == member.name]
    is_unsure = is_named_elsewhere or is_overridden or len(namesakes) > 1 or edge.rule == Rule.UNION
    return WARNING if is_unsure or evidence.is_newly_broken(member.path) else ERROR


def _is_private(evidence: Evidence, symbol: Symbol) -> bool:
    if symbol.kind == FILE_KIND:
        return False
    says_so = "." in symbol.name and has_modifier(symbol, "private")
    return says_so or evidence.language_of(symbol.path).is_private(symbol)


def _is_checked(evidence: Evidence, edge: Edge) -> bool:
    language = evidence.language_of(edge.path)
    return (language.compiled or language.checks_privacy) and not evidence.after.interface(
        edge.path
    ).unchecked


def _may_be_reached(evidence: Evidence, member: Symbol) -> bool:
    """A mixin's private members become those of its host, and a catch-all answers in their place."""
    if evidence.language_of(member.path).compiled:
        return False
    definitions, owner = evidence.after.interface(member.path).definitions, member.name.rpartition(".")[0]
    return getattr(definitions.get(owner), "open", False) or _has_a_catch_all(evidence, member)


def _has_a_catch_all(evidence: Evidence, member: Symbol) -> bool:
    owner = member.name.rpartition(".")[0]
    return f"{owner}.{ANY_MEMBER}" in evidence.after.interface(member.path).definitions


def _is_inside(evidence: Evidence, edge: Edge, member: Symbol) -> bool:
    """Classes that are nested in one another, or written in parts, share their private members."""
    if (sees_it := evidence.language_of(member.path).sees_private(member.path, edge.path)) is not None:
        return sees_it
    user = evidence.after.symbols([edge.source])[edge.source]
    return user.name.partition(".")[0] == member.name.partition(".")[0]
