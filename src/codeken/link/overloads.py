"""Overloads that are told apart by the types of their arguments: the one that needs the least conversion."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from codeken.core.edges import Rule
from codeken.core.facts import ClassDef, Form, FunctionDef, Passing, Signature
from codeken.link.arguments import match
from codeken.link.calls import Site, open_parameters, signatures
from codeken.link.tree import Declaration
from codeken.link.values import (
    ANYTHING,
    NONE,
    External,
    Found,
    Function,
    Instance,
    Targets,
    Tuple,
    Union,
    Value,
    Variable,
    is_known,
)

if TYPE_CHECKING:
    from codeken.link.evaluate import Evaluator

# What passing an argument costs. A step up the inheritance costs 1.
_UNCHECKED = 0
_MAY_BE_A_SUBTYPE = 30
_TAKES_ANYTHING = 50
_COLLECTED = 100
_CONVERTED = 1000


class Choice(NamedTuple):
    function: Function
    signature: Signature
    is_sure: bool
    """No other overload fits as well."""


class Overloads:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator

    def select(self, targets: Targets, site: Site) -> Targets:
        """Of several functions, the one that a call runs. All of them, if it fits none."""
        found = [t for t in targets if type(t) is Found and type(t.declaration.definition) is FunctionDef]
        if not found:
            return targets
        is_alone = len(found) == 1 and not (found[0].one_of_several or found[0].has_rival)
        if is_alone and len(found[0].declaration.symbols) < 2:
            return tuple(found)
        functions = [self._evaluator.value_of(target) for target in found]
        choice = self.choose([function for function in functions if type(function) is Function], site)
        if choice is None:
            return tuple(found)
        chosen = found[functions.index(choice.function)]
        overload = [signature is choice.signature for signature in signatures(choice.function)].index(True)
        return (replace(chosen, overload=overload, rule=chosen.rule if choice.is_sure else Rule.OVERLOAD),)

    def choose(self, functions: Iterable[Function], site: Site) -> Choice | None:
        every = [(function, signature) for function in functions for signature in signatures(function)]
        every = [pair for pair in every if not pair[1].is_hidden]
        fitting = [pair for pair in every if match(open_parameters(*pair), site.call).fits]
        if not fitting:
            return None
        costs = [self._cost_of_call(*pair, site) for pair in fitting] if len(fitting) > 1 else [0]
        best = [pair for pair, cost in zip(fitting, costs, strict=True) if cost == min(costs)]
        function, signature = best[0]
        is_sure = all(self.are_alike(best[0], other) for other in best[1:])
        if signature.declares_only:
            bodies = [
                pair for pair in every if not pair[1].declares_only and _arity(pair[1]) == _arity(signature)
            ]
            alike = [pair for pair in bodies if self.are_alike(best[0], pair)]
            is_only_one = sum(other.declares_only for _, other in every) == len(bodies) == 1
            function, signature = (alike or (bodies if is_only_one else best))[0]
        return Choice(function, signature, is_sure)

    def are_alike(self, one: tuple[Function, Signature], other: tuple[Function, Signature]) -> bool:
        """Whether two signatures take the same types, as an override or a declaration does."""
        if _arity(one[1]) != _arity(other[1]):
            return False
        return all(
            left == right or _are_namesakes(left, right) or Variable in (type(left), type(right))
            for left, right in zip(self._types(*one), self._types(*other), strict=True)
        )

    def _types(self, function: Function, signature: Signature) -> list[Value]:
        file = function.declaration.file
        return [self._evaluator.value_in(file, parameter.value) for parameter in signature.parameters]

    def takes_receiver(self, declaration: Declaration, signature: Signature, receiver: Value) -> bool:
        wanted = self._evaluator.value_in(declaration.file, signature.parameters[0].value)
        cost = self._cost(wanted, receiver)
        return cost <= _TAKES_ANYTHING and (cost != _MAY_BE_A_SUBTYPE or type(wanted) is External)

    def _cost_of_call(self, function: Function, signature: Signature, site: Site) -> int:
        evaluator, file = self._evaluator, function.declaration.file
        parameters = open_parameters(function, signature)
        total = _COLLECTED * any(parameter.passing == Passing.OTHER_POSITIONS for parameter in parameters)
        reached = list(zip(match(parameters, site.call).parameters, site.call.arguments, strict=True))
        if function.bound and function.bindings and signature.parameters[:1] != parameters[:1]:
            total += self._cost(
                evaluator.value_in(file, signature.parameters[0].value), function.bindings[0][1]
            )
        if site.call.type_arguments and len(signature.type_parameters) != len(site.call.type_arguments):
            total += _CONVERTED
        for parameter, argument in reached:
            wanted = evaluator.value_in(file, parameter.value) if parameter else ANYTHING
            wanted, given = evaluator.generics.substitute(wanted, function.bindings), site.value(argument)
            cost = self._cost(wanted, given)
            if cost == _CONVERTED and parameter and parameter.passing == Passing.OTHER_POSITIONS:
                cost = self._cost(wanted, self._first_type_argument(given))  # An array, passed whole.
            total += cost
        return total

    def _first_type_argument(self, value: Value) -> Value:
        return value.bindings[0][1] if type(value) is Instance and value.bindings else value

    def _cost(self, wanted: Value, given: Value) -> int:
        evaluator = self._evaluator
        if wanted == given and is_known(given):
            return 0
        if type(wanted) is Instance and wanted.declaration.key == evaluator.language.root_class:
            wanted = ANYTHING
        if type(wanted) is Variable:
            bound = evaluator.generics.bound_of(wanted)
            return (
                _TAKES_ANYTHING - 1
                if bound is ANYTHING and given is not ANYTHING
                else self._cost(bound, given)
            )
        if given == NONE:
            return _TAKES_ANYTHING if wanted is ANYTHING else _CONVERTED * _is_primitive(wanted)
        if type(given) is Variable and evaluator.generics.bound_of(given) is ANYTHING:
            is_unsolved = isinstance(given.identity, str) or not given.identity.file.ours
            return _UNCHECKED if wanted is ANYTHING or is_unsolved else _CONVERTED
        given = evaluator.generics.bound_of(given)
        if not is_known(given):
            return _UNCHECKED
        if type(given) is Union:
            return max(self._cost(wanted, option) for option in given.options)
        if type(given) is Function:
            return self._cost_of_function(wanted, given)
        if type(given) is Instance:
            return self._cost_of_instance(wanted, given)
        if type(given) is Tuple:
            return 0 if type(wanted) is Tuple else _TAKES_ANYTHING
        if _are_namesakes(wanted, given):
            return 0
        if type(wanted) is Instance:
            return (
                _CONVERTED if wanted.declaration.file.ours or _is_primitive(wanted) else _MAY_BE_A_SUBTYPE + 1
            )
        return _TAKES_ANYTHING if wanted is ANYTHING else _MAY_BE_A_SUBTYPE

    def _cost_of_function(self, wanted: Value, given: Function) -> int:
        calls = self._evaluator.calls
        callable_as = [_arity(one) for function in calls.functions(wanted) for one in signatures(function)]
        if not callable_as:
            return _MAY_BE_A_SUBTYPE if type(wanted) is External else _CONVERTED
        if all(_arity(signature) not in callable_as for signature in signatures(given)):
            return _MAY_BE_A_SUBTYPE
        return (calls.result_of(wanted) == NONE) != (calls.result_of(given) == NONE)

    def _cost_of_instance(self, wanted: Value, given: Instance) -> int:
        lineage = self._evaluator.lineages.of(given.declaration)
        if type(wanted) is Instance:
            if wanted.declaration not in lineage.supertypes:
                return _CONVERTED - self._has_conversion(wanted, given)
            steps = len(lineage.supertypes) - len(self._evaluator.lineages.of(wanted.declaration).supertypes)
            if steps == 0 and wanted.bindings and given.bindings:
                return self._cost(wanted.bindings[0][1], given.bindings[0][1])
            return steps
        if type(wanted) is External:
            if wanted in lineage.order:
                return lineage.order.index(wanted)
            is_whole = _is_primitive(given) or all(type(ancestor) is Instance for ancestor in lineage.order)
            return (
                _CONVERTED
                if is_whole and (given.declaration.file.ours or _is_primitive(given))
                else _MAY_BE_A_SUBTYPE + 1
            )
        return _TAKES_ANYTHING if wanted is ANYTHING else _CONVERTED

    def _has_conversion(self, wanted: Instance, given: Instance) -> bool:
        """A class of ours may say how to make one from the other, and numbers convert among themselves."""
        return wanted.declaration.file.ours or (_is_primitive(wanted) and _is_primitive(given))


def _are_namesakes(one: Value, other: Value) -> bool:
    """Files may import one outside type in different ways."""
    if type(one) is not External or type(other) is not External:
        return False
    return one.members.rpartition(".")[2] == other.members.rpartition(".")[2]


def _arity(signature: Signature) -> int:
    return len(signature.parameters)


def _is_primitive(value: Value) -> bool:
    definition = value.declaration.definition if type(value) is Instance else None
    return type(definition) is ClassDef and definition.form == Form.PRIMITIVE
