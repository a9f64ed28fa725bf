"""A class's ancestors, in the order in which its members are looked up."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from codeken.core.expressions import Expr
from codeken.core.facts import ClassDef
from codeken.link.tree import Declaration
from codeken.link.values import (
    ANYTHING,
    Anything,
    Bindings,
    External,
    Instance,
    Intersection,
    Tuple,
    Value,
    Variable,
    is_known,
    options_of,
)

if TYPE_CHECKING:
    from codeken.link.evaluate import Evaluator

Ancestor = Instance | External | Anything
"""An `Instance` binds the ancestor's type parameters in terms of the descendant's own."""


class Lineage(NamedTuple):
    order: tuple[Ancestor, ...]
    """The class itself, then those that it takes members from."""
    supertypes: dict[Declaration, Bindings]
    """Every known type that it is, interfaces included."""
    direct: tuple[Instance, ...]
    """The bases and interfaces that it names."""
    vague: bool = False
    """A supertype was computed, as `Partial<T>` is, so what it requires is not known."""
    own: int = 1
    """How many of the order are the class itself and its parts."""


class Lineages:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._ask = evaluator.memo.ask

    def of(self, declaration: Declaration) -> Lineage:
        lineage: Lineage | None = self._ask((self._build, declaration), None)
        return lineage or Lineage((Instance(declaration), ANYTHING), {declaration: ()}, ())

    def type_parameters(self, declaration: Declaration) -> tuple[Declaration, ...]:
        """Those that it declares, or else those that its bases mention."""
        return self._ask((self._type_parameters, declaration), ())

    def _type_parameters(self, declaration: Declaration) -> tuple[Declaration, ...]:
        definition = declaration.definition
        if type(definition) is not ClassDef:
            return ()
        exprs = definition.type_parameters
        if not exprs and not declaration.file.language.compiled:
            exprs = definition.bases
        return self._evaluator.generics.parameters_in(declaration.file, exprs)

    def _build(self, declaration: Declaration) -> Lineage:
        itself = Instance(declaration)
        definition = declaration.definition
        if type(definition) is not ClassDef:
            return Lineage((itself,), {declaration: ()}, ())
        bases, vague = self._named(declaration, definition.bases)
        interfaces, vague_interfaces = self._named(declaration, definition.interfaces)
        vague |= vague_interfaces
        # A type's own members hide those that it has for the sake of an interface.
        parts = sorted(self._evaluator.shared.parts(declaration), key=lambda part: bool(_bases_of(part)))
        for part in parts:
            added = [base for base in self._named_by_part(part, _bases_of(part)) if base not in bases]
            bases += [
                base for base in added if type(base) is Instance or declaration.file.language.parts_override
            ]
            interfaces += self._named_by_part(part, getattr(part.declaration.definition, "interfaces", ()))
        direct = tuple([base for base in bases + interfaces if type(base) is Instance])

        substitute = self._evaluator.generics.substitute_bindings
        supertypes: dict[Declaration, Bindings] = {declaration: ()}
        for base in direct:
            inherited = self.of(base.declaration)
            vague |= inherited.vague
            supertypes.setdefault(base.declaration, base.bindings)
            for ancestor, bindings in inherited.supertypes.items():
                if ancestor not in supertypes:
                    supertypes[ancestor] = substitute(bindings, base.bindings)

        def rebound(ancestor: Ancestor, base: Bindings) -> Ancestor:
            if type(ancestor) is not Instance:
                return ancestor
            known = supertypes.get(ancestor.declaration)
            return Instance(
                ancestor.declaration, substitute(ancestor.bindings, base) if known is None else known
            )

        orders = [
            [rebound(ancestor, base.bindings) for ancestor in self.of(base.declaration).order]
            if type(base) is Instance
            else [base]
            for base in bases
        ]
        own = (*self._prepended([itself, *parts]), itself, *parts)
        return Lineage((*own, *_merge(orders)), supertypes, direct, vague, len(own))

    def _prepended(self, parts: list[Instance]) -> list[Ancestor]:
        mixins = [
            mixin
            for part in parts
            for mixin in self._named_by_part(part, getattr(part.declaration.definition, "prepended", ()))
        ]
        orders = [self.of(one.declaration).order if type(one) is Instance else (one,) for one in mixins]
        return [ancestor for order in orders for ancestor in order]

    def _named_by_part(self, part: Instance, exprs: tuple[Expr, ...]) -> list[Ancestor]:
        named = self._named(part.declaration, exprs)[0]
        substitute = self._evaluator.generics.substitute_bindings
        return [
            Instance(one.declaration, substitute(one.bindings, part.bindings))
            if type(one) is Instance
            else one
            for one in named
        ]

    def _named(self, declaration: Declaration, exprs: tuple[Expr, ...]) -> tuple[list[Ancestor], bool]:
        named: list[Ancestor] = []
        vague = False
        for expr in exprs:
            value = self._evaluator.value_in(declaration.file, expr)
            parts = self._ancestors_in(value, declaration)
            vague |= len(parts) > 1 and ANYTHING in parts
            named += parts
        return named, vague

    def _ancestors_in(self, value: Value, heir: Declaration) -> list[Ancestor]:
        if type(value) is Intersection:
            return [ancestor for part in value.parts for ancestor in self._ancestors_in(part, heir)]
        # A base that depends on a condition is taken as the first of its options.
        value = next((option for option in options_of(value) if is_known(option)), ANYTHING)
        if type(value) is Tuple:
            value = self._evaluator.members.tuple_instance(value, heir.file.language)
        if type(value) is Variable:
            return [*self._ancestors_in(self._evaluator.generics.bound_of(value), heir), ANYTHING]
        if (type(value) is Instance and value.declaration is not heir) or type(value) is External:
            return [value]
        return [ANYTHING]


def _bases_of(part: Instance) -> tuple[Expr, ...]:
    definition = part.declaration.definition
    return definition.bases if type(definition) is ClassDef else ()


def _merge(orders: list[list[Ancestor]]) -> list[Ancestor]:
    """C3 linearisation. Where the bases contradict each other, the leftmost goes first."""
    if len(orders) == 1:
        return orders[0]
    merged: list[Ancestor] = []
    while orders := [order for order in orders if order]:
        heads = [order[0] for order in orders]
        free = [head for head in heads if not any(head in order[1:] for order in orders)]
        merged.append((free or heads)[0])
        orders = [[ancestor for ancestor in order if ancestor != merged[-1]] for order in orders]
    return merged
