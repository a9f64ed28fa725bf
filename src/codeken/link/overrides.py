"""What a member overrides: a member of a base, its own declaration, or one of an interface met by shape."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeken.core.expressions import Member, SelfOf
from codeken.core.facts import ClassDef, FunctionDef, Reference, Signature
from codeken.link.tree import Declaration, File
from codeken.link.values import Function, Instance

if TYPE_CHECKING:
    from codeken.link.evaluate import Evaluator


def overridden_by(evaluator: Evaluator, file: File, reference: Reference) -> Iterator[int]:
    """The symbols that the source of an `override` reference overrides."""
    member = file.nodes[reference.expr]
    owner = file.nodes[member.owner] if type(member) is Member else None
    written_in = file.defined(owner.key) if type(owner) is SelfOf else None
    if written_in is None or type(member) is not Member:
        return
    name, whole = member.name, evaluator.shared.whole(written_in)
    own = file.defined(f"{written_in.key}.{name}")
    declared = None if whole is written_in else whole.file.defined(f"{whole.key}.{name}")
    if declared and (symbols := _alike(evaluator, own, reference.source, declared, declarations_only=True)):
        yield from symbols
        return
    # A part that names no base of its own, unlike `impl Trait for`, is simply more of the class.
    bases = evaluator.lineages.of(written_in).direct
    if not bases and file.language.parts_override:
        bases = evaluator.lineages.of(whole).direct
    for base in bases:
        yield from _nearest_above(evaluator, base.declaration, name, own, reference.source)
    if file.language.interface_scope:
        for interface in evaluator.shared.declarations(f"{file.language.interface_scope}.{name}"):
            if interface is not whole and evaluator.memo.ask((_meets, evaluator, whole, interface), False):
                yield from _nearest_above(evaluator, interface, name, own, reference.source)


def _nearest_above(
    evaluator: Evaluator, base: Declaration, name: str, own: Declaration | None, source: int
) -> list[int]:
    inherited = evaluator.members.search_order(base, name)
    while inherited:
        found = [one for one in inherited.declarations if one.file.ours]
        if symbols := [symbol for one in found for symbol in _alike(evaluator, own, source, one)]:
            return symbols
        if not base.file.language.overloads_by_type:
            break
        inherited = evaluator.members.inherited(base, name, skip=inherited.place + 1)
    return []


def _alike(
    evaluator: Evaluator,
    own: Declaration | None,
    source: int,
    other: Declaration,
    declarations_only: bool = False,
) -> list[int]:
    """The symbols of another member that take what the source takes."""
    mine = [signature for signature in _signatures(own) if signature.symbol == source]
    theirs = [one for one in _signatures(other) if one.declares_only or not declarations_only]
    if own is None or not mine or not other.file.language.overloads_by_type:
        return [] if declarations_only else other.symbols
    is_sole = len(theirs) == 1 and len(theirs[0].parameters) == len(mine[0].parameters)
    if is_sole and not other.file.language.inherits_overloads:
        return [theirs[0].symbol]
    pair = Function(own), mine[0]
    return [one.symbol for one in theirs if evaluator.overloads.are_alike(pair, (Function(other), one))][:1]


def _signatures(declaration: Declaration | None) -> tuple[Signature, ...]:
    definition = declaration.definition if declaration else None
    return definition.signatures if type(definition) is FunctionDef else ()


def _meets(evaluator: Evaluator, candidate: Declaration, interface: Declaration) -> bool:
    for ancestor in evaluator.lineages.of(interface).order:
        definition = ancestor.declaration.definition if type(ancestor) is Instance else None
        if type(ancestor) is not Instance or type(definition) is not ClassDef:
            continue
        for name in definition.required:
            wanted = ancestor.declaration.file.defined(f"{ancestor.declaration.key}.{name}")
            given = evaluator.members.inherited(candidate, name)
            if given is None or _written_types(given.declarations[0]) != _written_types(wanted):
                return False
    return True


def _written_types(method: Declaration | None) -> list[str]:
    """Without their packages, which each file names in its own way. A receiver is no part of a shape."""
    signatures = _signatures(method)
    is_bound = bool(getattr(method and method.definition, "binding", 0))
    parameters = signatures[0].parameters[is_bound:] if signatures else ()
    return [parameter.declared.rpartition(".")[2].lstrip("*[]") for parameter in parameters]
