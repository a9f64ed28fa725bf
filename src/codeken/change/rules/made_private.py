"""`missing-symbol`: a member became private, and code outside its class still uses it."""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.calling import has_modifier
from codeken.change.evidence import Evidence
from codeken.change.findings import ERROR, WARNING, Finding
from codeken.change.sites import references_at
from codeken.core.changes import EDITED, RE_SIGNED
from codeken.core.edges import CALL_ROLES, Edge
from codeken.core.facts import ANY_MEMBER, Role
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.link.problems import MISSING_SYMBOL


def findings(evidence: Evidence) -> Iterator[Finding]:
    for how, symbol in evidence.changes:
        if how not in (RE_SIGNED, EDITED) or not _is_private(evidence, symbol):
            continue
        if _is_private(evidence, evidence.before.symbols([symbol.id])[symbol.id]):
            continue
        if _may_be_reached(evidence, symbol):
            continue
        for edge in evidence.after.edges_to([symbol.id]):
            if _is_checked(evidence, edge) and not _is_inside(evidence, edge, symbol):
                # A read may be spelt `object["name"]`, which a compiler can let through.
                severity = ERROR if edge.role in CALL_ROLES else WARNING
                yield Finding(MISSING_SYMBOL, severity, edge.path, edge.line, f"{symbol.name} is now private")


def _is_private(evidence: Evidence, symbol: Symbol) -> bool:
    if symbol.kind == FILE_KIND:
        return False
    says_so = "." in symbol.name and has_modifier(symbol, "private")
    return says_so or evidence.language_of(symbol.path).is_private(symbol)


def _is_checked(evidence: Evidence, edge: Edge) -> bool:
    if edge.role == Role.OVERRIDE or evidence.after.interface(edge.path).unchecked:
        return False
    references = references_at(evidence.after, edge.path, edge.line, edge.name)
    language = evidence.language_of(edge.path)
    return (language.compiled or language.checks_privacy) and not any(one.tolerant for one in references)


def _may_be_reached(evidence: Evidence, member: Symbol) -> bool:
    """A mixin's private members become those of its host, and a catch-all answers in their place."""
    if evidence.language_of(member.path).compiled:
        return False
    definitions, owner = evidence.after.interface(member.path).definitions, member.name.rpartition(".")[0]
    return getattr(definitions.get(owner), "open", False) or f"{owner}.{ANY_MEMBER}" in definitions


def _is_inside(evidence: Evidence, edge: Edge, member: Symbol) -> bool:
    """Classes that are nested in one another, or written in parts, share their private members."""
    if (sees_it := evidence.language_of(member.path).sees_private(member.path, edge.path)) is not None:
        return sees_it
    user = evidence.after.symbols([edge.source])[edge.source]
    return user.name.partition(".")[0] == member.name.partition(".")[0]
