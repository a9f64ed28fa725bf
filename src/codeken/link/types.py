"""Types as values: from a type's name to an instance and back, and narrowing by tests."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from codeken.core.expressions import Having
from codeken.core.facts import AliasDef, ClassDef, TypeParameterDef, VariableDef
from codeken.link.values import (
    ANYTHING,
    NONE,
    Class,
    External,
    Found,
    Instance,
    Intersection,
    Missing,
    Module,
    Projection,
    Receiver,
    Target,
    Targets,
    Tuple,
    TypeOf,
    Union,
    Value,
    Variable,
    is_known,
    options_of,
    union,
)

if TYPE_CHECKING:
    from codeken.link.evaluate import Evaluator


class Types:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator

    def instance_of(self, targets: Targets, arguments: Sequence[Value]) -> Value:
        if len(targets) == 1:
            return self._instance_of(targets[0], arguments)
        return union([self._instance_of(target, arguments) for target in targets]) if targets else ANYTHING

    def _instance_of(self, target: Target, arguments: Sequence[Value]) -> Value:
        evaluator = self._evaluator
        generics = evaluator.generics
        if type(target) is Found:
            declaration = target.declaration
            definition = declaration.definition
            if type(definition) is TypeParameterDef:
                return Variable(declaration)
            if type(definition) is AliasDef:
                file = declaration.file
                aliased = evaluator.value_in(file, definition.value)
                parameters = generics.parameters_in(file, definition.type_parameters or (definition.value,))
                return generics.substitute(aliased, generics.bind(parameters, arguments))
            target = evaluator.value_of(target)
        if type(target) is Class:
            parameters = evaluator.lineages.type_parameters(target.declaration)
            if not parameters or (target.bindings and not arguments):
                return Instance(target.declaration, target.bindings)
            return Instance(target.declaration, generics.bind(parameters, arguments))
        if type(target) is TypeOf:
            return target.instance
        if type(target) is External:
            return External(target.package, f"{target.members}()", target.opaque)
        if type(target) is Missing and evaluator.language.unbound_is_outside:
            return External("", f"{target.name}()")
        if type(target) is Union:
            return self.instance_of(target.options, arguments)
        if type(target) is Tuple:  # As in `except (A, B)`.
            return self.instance_of(target.items, arguments)
        if type(target) is Module:
            whole = evaluator.names.whole(target.file, as_type=True)
            return self.instance_of(tuple([found for found in whole if type(found) is not Module]), arguments)
        return evaluator.calls.constructed_by(target)

    def class_of(self, value: Value) -> Value:
        if type(value) is Instance:
            return Class(value.declaration, value.bindings)
        if type(value) is Receiver or type(value) is Variable:
            return TypeOf(value)
        if type(value) is Union:
            return union([self.class_of(option) for option in value.options])
        if type(value) is External and value.members.endswith("()"):
            return External(value.package, value.members.removesuffix("()"), value.opaque)
        return ANYTHING

    def project(self, owner: Value, name: str) -> Value:
        if type(owner) is Variable or type(owner) is Receiver or type(owner) is Projection:
            return Projection(owner, name)
        return self._evaluator.memo.ask((self._evaluator.members.value, owner, name), ANYTHING)

    def assign(self, declared: Value, value: Value) -> Value:
        """The declared type, narrowed by what was assigned, as far as the language's checkers go."""
        if not is_known(value):
            return declared
        if not is_known(declared):
            return declared if self._evaluator.language.compiled else union([value, ANYTHING])
        narrowed: list[Value] = []
        for option in options_of(value):
            fitting = [wanted for wanted in options_of(declared) if self._is_one_of(option, wanted)]
            if not fitting:
                return declared
            # `[]` says less than the `list[Item]` that it is assigned to.
            says_less = type(option) is not Instance or not option.declaration.file.ours
            says_less |= type(fitting[0]) is Instance and bool(fitting[0].bindings)
            narrowed.append(fitting[0] if says_less or self._evaluator.language.compiled else option)
        return union(narrowed)

    def narrow(self, value: Value, tested: Value, holds: bool) -> Value:
        """What is left of a value once a test for a type has come out true, or false."""
        options = options_of(value)
        if not holds:
            rest = [option for option in options if not self._is_one_of(option, tested)]
            return union(rest) if rest else value
        if not is_known(tested):
            return value if tested == NONE else Intersection((value, ANYTHING))
        kept: list[Value] = []
        for wanted in options_of(tested):
            matching = [option for option in options if self._is_one_of(option, wanted)]
            is_receiver = type(value) is Receiver or type(value) is Variable
            kept += matching or [Intersection((wanted, value)) if is_receiver and is_known(value) else wanted]
        return union(kept)

    def narrow_by_member(self, value: Value, test: Having, holds: bool) -> Value:
        """What is left of a union after a test of one member. An option that may go either way stays."""
        if test.literal and type(value) is not Union:
            return value
        if kept := [option for option in options_of(value) if self._passes(option, test) in (holds, None)]:
            return union(kept)
        # It has a member that its type does not mention.
        return Intersection((value, ANYTHING)) if holds and not test.literal else value

    def _passes(self, value: Value, test: Having) -> bool | None:
        member = self._evaluator.members.of(value, test.name)[:1]
        if not test.literal and member and type(member[0]) is Missing:
            return False if member[0].closed else None
        if not member or type(member[0]) is not Found:
            return None
        declaration = member[0].declaration
        if not test.literal:
            owner = declaration.file.defined(declaration.key.rpartition(".")[0])
            is_required = (
                owner and type(owner.definition) is ClassDef and test.name in owner.definition.required
            )
            return True if is_required else None
        literals = declaration.definition.literals if type(declaration.definition) is VariableDef else ()
        if test.literal in literals:
            return True if len(literals) == 1 else None
        # `Kind.Line` may be a name for `"line"`, so only constants of one sort are known to differ.
        is_comparable = {_sort_of(literal) for literal in literals} == {_sort_of(test.literal)}
        return False if is_comparable else None

    def _is_one_of(self, value: Value, tested: Value) -> bool:
        value = self._evaluator.generics.bound_of(value)
        if type(value) is Tuple:
            value = self._evaluator.members.tuple_instance(value, self._evaluator.language)
        if type(value) is not Instance:
            return value in options_of(tested)
        lineage = self._evaluator.lineages.of(value.declaration)
        for wanted in options_of(tested):
            if type(wanted) is Instance and wanted.declaration in lineage.supertypes:
                return True
            if type(wanted) is External and wanted in lineage.order:
                return True
        return False


def _sort_of(literal: str) -> str:
    """The enumeration that a constant is a member of, or nothing for a plain one."""
    return literal.rpartition(".")[0] if literal[:1].isalpha() else ""
