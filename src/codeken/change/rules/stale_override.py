"""An override that a change left behind: its base takes other arguments, or has another name."""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.calling import Callee, callee_of, has_modifier
from codeken.change.evidence import Evidence
from codeken.change.findings import WARNING, Finding
from codeken.change.rules.signature_changed import RULE as SIGNATURE_CHANGED
from codeken.core.changes import RE_SIGNED
from codeken.core.expressions import UNKNOWN, Call
from codeken.core.facts import Passing, Role
from codeken.core.symbols import Symbol
from codeken.index.views import View
from codeken.link.arguments import match, positional
from codeken.link.problems import MISSING_SYMBOL


def findings(evidence: Evidence) -> Iterator[Finding]:
    re_signed = [symbol for how, symbol in evidence.changes if how == RE_SIGNED and symbol.kind == "method"]
    for base, override in _pairs(evidence.after, re_signed):
        language = evidence.language_of(override.path)
        if base.short_name == language.constructor or language.overloads_by_type:
            continue
        drops_surplus = language.compiled or not language.checks_arguments
        before, after = (
            _fits(view, base, override, drops_surplus) for view in (evidence.before, evidence.after)
        )
        if before and after is False:
            message = f"{override.name} no longer takes the arguments of {base.name}, which it overrides"
            yield Finding(SIGNATURE_CHANGED, WARNING, override.path, override.line, message)
    yield from _without_a_base(evidence)


def _pairs(view: View, methods: list[Symbol]) -> list[tuple[Symbol, Symbol]]:
    """Each base and override of which one is among these."""
    edges = view.edges_to(method.id for method in methods) if methods else []
    edges += [edge for method in methods for edge in view.edges_from(method)]
    pairs = {(edge.target, edge.source) for edge in edges if edge.role == Role.OVERRIDE}
    symbols = view.symbols(symbol for pair in pairs for symbol in pair)
    return [(symbols[base], symbols[override]) for base, override in pairs]


def _fits(view: View, base: Symbol, override: Symbol, drops_surplus: bool) -> bool | None:
    """Whether the override takes the calls that suit its base. None where the view cannot say."""
    above, below = callee_of(view, base), callee_of(view, override)
    if above is None or below is None:
        return None
    shortest, longest = _call_of(above, with_optional=False), _call_of(above, with_optional=True)
    if drops_surplus:
        return not match(below.parameters, longest).unfilled
    return below.takes(shortest) and below.takes(longest)


def _call_of(callee: Callee, with_optional: bool) -> Call:
    given = [parameter for parameter in callee.parameters if with_optional or not parameter.optional]
    keywords = tuple(parameter.name for parameter in given if parameter.passing == Passing.KEYWORD)
    spreads = any(parameter.passing == Passing.OTHER_POSITIONS for parameter in callee.parameters)
    return Call(UNKNOWN, (UNKNOWN,) * (len(positional(given)) + len(keywords)), keywords, spreads)


def _without_a_base(evidence: Evidence) -> Iterator[Finding]:
    after = evidence.after
    gone = [symbol.id for symbol in evidence.removed.values() if symbol.kind == "method"]
    edges = [edge for edge in evidence.before.edges_to(gone) if edge.role == Role.OVERRIDE] if gone else []
    remaining = after.symbols(edge.source for edge in edges)
    for edge in edges:
        base, override = evidence.removed[edge.target], remaining.get(edge.source)
        if override is None or base.parent in evidence.removed or evidence.is_unreadable(base.path):
            continue
        if any(other.role == Role.OVERRIDE for other in after.edges_from(override)):
            continue
        if evidence.renamed_to(base) or has_modifier(override, "override"):
            message = f"{override.name} overrode {base.name}, which was {evidence.fate_of(base)}"
            yield Finding(MISSING_SYMBOL, WARNING, override.path, override.line, message)
