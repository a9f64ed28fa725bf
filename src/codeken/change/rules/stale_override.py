"""An override that a change left behind: its base takes other arguments, or has another name."""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.calling import Callee, callee_of, has_modifier
from codeken.change.evidence import Evidence
from codeken.change.findings import ERROR, WARNING, Finding
from codeken.change.rules.signature_changed import RULE as SIGNATURE_CHANGED
from codeken.core.changes import RE_SIGNED, REMOVED
from codeken.core.expressions import UNKNOWN, Call
from codeken.core.facts import Passing, Role, bare_name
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
    yield from _unmatched(evidence)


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


def _unmatched(evidence: Evidence) -> Iterator[Finding]:
    """Where parameters tell overloads apart, a change of them cuts a member off its base or declaration."""
    for base, member in _former_pairs(evidence):
        if _has_a_counterpart(evidence.after, member):
            continue
        if evidence.is_unreadable(base.path) or evidence.is_unreadable(member.path):
            continue
        if any(symbol.name == base.name for symbol in evidence.after.symbols_in(base.path)):
            counterpart = "its declaration" if base.kind == "declaration" else base.name
            message = f"{member.name} no longer has the parameters of {counterpart} in {base.path}"
            severity = ERROR if _is_refused(evidence.after, base, member) else WARNING
            yield Finding(SIGNATURE_CHANGED, severity, member.path, member.line, message)
        elif base.kind == "declaration" and not (base.parent in evidence.removed or evidence.moved_to(base)):
            message = f"{member.name} is still defined, but its declaration was {evidence.fate_of(base)}"
            severity = ERROR if evidence.renamed_to(base) else WARNING  # A macro may declare it now.
            yield Finding(MISSING_SYMBOL, severity, member.path, member.line, message)


def _former_pairs(evidence: Evidence) -> list[tuple[Symbol, Symbol]]:
    """Each counterpart as it was, with its member as it is, where the change concerns one of them."""
    before = evidence.before
    changed = before.symbols(
        symbol.id
        for how, symbol in evidence.changes
        if how in (RE_SIGNED, REMOVED)
        and symbol.kind in ("method", "declaration")
        and evidence.language_of(symbol.path).overloads_by_type
    )
    edges = before.edges_to(changed) if changed else []
    edges += [edge for symbol in changed.values() for edge in before.edges_from(symbol)]
    pairs = sorted({(edge.target, edge.source) for edge in edges if edge.role == Role.OVERRIDE})
    bases = before.symbols(base for base, _ in pairs)
    members = evidence.after.symbols(member for _, member in pairs)
    return [(bases[base], members[member]) for base, member in pairs if member in members]


def _has_a_counterpart(view: View, member: Symbol) -> bool:
    """Any of its overloads counts, since their ids go by their order."""
    overloads = [other for other in view.symbols_in(member.path) if other.name == member.name]
    return any(edge.role == Role.OVERRIDE for one in overloads for edge in view.edges_from(one))


def _is_refused(view: View, base: Symbol, member: Symbol) -> bool:
    """Types can be spelt in several ways, so only another number of parameters is certain."""
    above, below = callee_of(view, base), callee_of(view, member)
    if above is None or below is None or len(above.parameters) == len(below.parameters):
        return False
    if base.kind == "declaration" or has_modifier(member, "override"):
        return True
    return _is_required(view, base) and not _may_stay_abstract(view, member)


def _is_required(view: View, base: Symbol) -> bool:
    definitions = view.interface(base.path).definitions.values()
    owners = [one for one in definitions if getattr(one, "symbol", 0) == base.parent]
    return any(base.short_name == bare_name(name) for one in owners for name in getattr(one, "required", ()))


def _may_stay_abstract(view: View, member: Symbol) -> bool:
    owner = view.symbols([member.parent])[member.parent]
    return owner.kind == "interface" or has_modifier(owner, "abstract")
