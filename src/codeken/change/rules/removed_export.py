"""`removed-export`: a public name is gone. Nothing here used it, so its users may be elsewhere."""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.evidence import Evidence
from codeken.change.findings import WARNING, Finding
from codeken.core.facts import Role
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.core.testfiles import is_test

RULE = "removed-export"


def findings(evidence: Evidence) -> Iterator[Finding]:
    exports = [symbol for symbol in evidence.removed.values() if _was_public(evidence, symbol)]
    edges = evidence.before.edges_to(symbol.id for symbol in exports) if exports else []
    used = {edge.target for edge in edges if edge.source != edge.target and edge.role != Role.WRITE}
    for symbol in exports:
        if symbol.id not in used and not _lives_on(evidence, symbol):
            message = f"{symbol.name} was {evidence.fate_of(symbol)}; nothing here used it, but it was public"
            lines = [file.end_line for file in evidence.after.symbols_in(symbol.path)[:1]]
            yield Finding(RULE, WARNING, symbol.path, min([symbol.line, *lines]), message)


def _was_public(evidence: Evidence, symbol: Symbol) -> bool:
    if not symbol.exported or symbol.kind in (FILE_KIND, "variable", "field"):
        return False
    goes_with_its_owner = "." in symbol.name and symbol.parent in evidence.removed
    is_in_a_test = is_test(symbol.path, evidence.repository.config)
    return not (goes_with_its_owner or is_in_a_test or evidence.is_newly_broken(symbol.path))


def _lives_on(evidence: Evidence, symbol: Symbol) -> bool:
    """It moved, is one overload of several, changed its kind, or is still inherited."""
    if evidence.moved_to(symbol) or any(
        s.name == symbol.name for s in evidence.after.symbols_in(symbol.path)
    ):
        return True
    return any(
        e.source == symbol.id and e.role == Role.OVERRIDE for e in evidence.before.edges_in(symbol.path)
    )
