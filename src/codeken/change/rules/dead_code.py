"""`dead-code`: a definition is new and unused, or has lost its last use."""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.dead import Liveness
from codeken.change.evidence import Evidence
from codeken.change.findings import INFO, Finding

RULE = "dead-code"


def findings(evidence: Evidence) -> Iterator[Finding]:
    if evidence.is_off(RULE):
        return
    before, after = (Liveness(evidence.repository, view) for view in (evidence.before, evidence.after))
    new = evidence.new_symbols
    for symbol, reason in after.dead_among(new.values()):
        yield Finding(RULE, INFO, symbol.path, symbol.line, f"{symbol.name} is {reason}")
    earlier = evidence.before.symbols(symbol.id for symbol in evidence.less_used)
    for symbol, reason in after.dead_among(evidence.less_used):
        if symbol.id in earlier and before.verdict(earlier[symbol.id]) is None:
            yield Finding(RULE, INFO, symbol.path, symbol.line, f"{symbol.name} is now {reason}")
