"""`removed-export`: a public name is gone. Nothing here used it, so its users may be elsewhere."""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.evidence import Evidence
from codeken.change.findings import WARNING, Finding
from codeken.core.edges import Edge
from codeken.core.facts import Role
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.core.testfiles import is_test
from codeken.languages import registry
from codeken.link.problems import MISSING_SYMBOL

RULE = "removed-export"


def findings(evidence: Evidence) -> Iterator[Finding]:
    exports = [symbol for symbol in evidence.removed.values() if _was_public(evidence, symbol)]
    targets = {symbol.id: _stands_for(evidence, symbol) for symbol in exports}
    edges = evidence.before.edges_to(set().union(*targets.values())) if exports else []
    used = {edge.target for edge in edges if _is_a_use(evidence, edge)}
    for symbol in exports:
        if not targets[symbol.id] & used and not _lives_on(evidence, symbol):
            rule, why = RULE, "nothing here used it, but it was public"
            language = evidence.language_of(symbol.path)
            if symbol.short_name != language.constructor and language.is_called_implicitly(symbol.short_name):
                rule, why = (
                    MISSING_SYMBOL,
                    "the language calls it without naming it, and such uses are not checked",
                )
            message = f"{symbol.name} was {evidence.fate_of(symbol)}; {why}"
            lines = [file.end_line for file in evidence.after.symbols_in(symbol.path)[:1]]
            yield Finding(rule, WARNING, symbol.path, min([symbol.line, *lines]), message)


def _stands_for(evidence: Evidence, symbol: Symbol) -> set[int]:
    """The calls of what a header declares point at its definition."""
    namesakes = evidence.before.symbols_named(symbol.short_name) if symbol.kind == "declaration" else ()
    return {symbol.id} | {other.id for other in namesakes if other.name == symbol.name}


def _is_a_use(evidence: Evidence, edge: Edge) -> bool:
    needs_its_target = edge.role != Role.WRITE or evidence.language_of(edge.path).compiled
    return edge.source != edge.target and needs_its_target


def _was_public(evidence: Evidence, symbol: Symbol) -> bool:
    if not symbol.exported or symbol.kind in (FILE_KIND, "variable", "field"):
        return False
    if registry.entries()[evidence.before.languages[symbol.path]].depth != registry.DEEP:
        return False  # An outline misses too many uses to say that there are none.
    goes_with_its_owner = "." in symbol.name and symbol.parent in evidence.removed
    is_in_a_test = is_test(symbol.path, evidence.repository.config)
    return not (goes_with_its_owner or is_in_a_test or evidence.is_unreadable(symbol.path))


def _lives_on(evidence: Evidence, symbol: Symbol) -> bool:
    """It moved, is one overload of several, changed its kind, or is still inherited."""
    if evidence.moved_to(symbol) or any(
        s.name == symbol.name for s in evidence.after.symbols_in(symbol.path)
    ):
        return True
    return any(
        e.source == symbol.id and e.role == Role.OVERRIDE for e in evidence.before.edges_in(symbol.path)
    )
