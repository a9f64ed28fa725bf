"""Generics: putting types in the place of type parameters, and working those out from arguments."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codeken.core.expressions import Expr
from codeken.core.facts import TypeParameterDef
from codeken.link.members import is_object
from codeken.link.tree import Declaration, File
from codeken.link.values import (
    ANYTHING,
    RECEIVER,
    Bindings,
    Class,
    Function,
    Instance,
    Intersection,
    Projection,
    Receiver,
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

# Types can nest without end, and what lies this deep in one is never a receiver in practice.
MAX_DEPTH = 5

Solution = dict[Declaration | str, Value]


class Generics:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._ask = evaluator.memo.ask

    def parameters_in(self, file: File, exprs: Iterable[Expr]) -> tuple[Declaration, ...]:
        """The type parameters that these types mention, in order."""
        found = [variable for expr in exprs for variable in _variables(self._evaluator.value_in(file, expr))]
        return tuple(dict.fromkeys(found))

    def open_instance(self, declaration: Declaration) -> Instance:
        """An instance whose type arguments are the class's own parameters."""
        parameters = self._evaluator.lineages.type_parameters(declaration)
        return Instance(declaration, tuple([(parameter, Variable(parameter)) for parameter in parameters]))

    def bound_of(self, value: Value) -> Value:
        """The most that is known of a value that stands for a type yet to be given."""
        if type(value) is Receiver:
            return Instance(value.declaration)
        if type(value) is Variable:
            return ANYTHING if isinstance(value.identity, str) else self._ask((self._bound, value), ANYTHING)
        if type(value) is Projection:
            member = self._evaluator.members.value(self.bound_of(value.owner), value.name)
            return ANYTHING if type(member) is Projection else self.bound_of(member)
        return value

    def _bound(self, variable: Variable) -> Value:
        declaration = variable.identity
        if isinstance(declaration, str) or type(declaration.definition) is not TypeParameterDef:
            return ANYTHING
        bound = self._evaluator.value_in(declaration.file, declaration.definition.bound)
        return self._settled(bound)

    def _settled(self, value: Value) -> Value:
        if type(value) is Intersection:
            return Intersection(tuple([self._settled(part) for part in value.parts]))
        if type(value) is Union:
            return union([self._settled(option) for option in value.options])
        return self.bound_of(value)

    def class_bound_of(self, value: TypeOf) -> Value:
        return self._evaluator.types.class_of(self.bound_of(value.instance))

    def default_of(self, parameter: Declaration) -> Value | None:
        definition = parameter.definition
        if type(definition) is TypeParameterDef and definition.default:
            return self._evaluator.value_in(parameter.file, definition.default)
        return None

    def bind(self, parameters: tuple[Declaration, ...], arguments: Iterable[Value]) -> Bindings:
        """Pair type parameters with arguments, and give the rest their defaults."""
        bindings: Bindings = tuple(zip(parameters, arguments, strict=False))
        for parameter in parameters[len(bindings) :]:
            if default := self.default_of(parameter):
                bindings += ((parameter, self.substitute(default, bindings)),)
        return bindings

    def substitute(self, value: Value, bindings: Bindings, depth: int = 0) -> Value:
        if not bindings:
            return value
        if type(value) is Instance or type(value) is Class:
            if is_object(value.declaration):
                # Its members get a receiver of their own. One kept here would double its size at each step.
                composed = self._compose(value.bindings, bindings, depth)
                return replace(value, bindings=tuple([one for one in composed if one[0] != RECEIVER]))
            if not value.bindings:
                return value
            return replace(value, bindings=self.substitute_bindings(value.bindings, bindings, depth))
        if type(value) is Variable:
            return _bound_to(value.identity, bindings) or value
        if type(value) is Receiver:
            return _bound_to(RECEIVER, bindings) or value
        if type(value) is Union:
            return union([self.substitute(option, bindings, depth) for option in value.options])
        if type(value) is Function:
            return replace(value, bindings=self._compose(value.bindings, bindings, depth))
        if depth > MAX_DEPTH:
            return ANYTHING
        if type(value) is Tuple:
            return Tuple(tuple([self.substitute(item, bindings, depth + 1) for item in value.items]))
        if type(value) is Intersection:
            return Intersection(tuple([self.substitute(part, bindings, depth + 1) for part in value.parts]))
        if type(value) is TypeOf:
            return self._evaluator.types.class_of(self.substitute(value.instance, bindings, depth))
        if type(value) is Projection:
            owner = self.substitute(value.owner, bindings, depth)
            return value if owner == value.owner else self._evaluator.types.project(owner, value.name)
        return value

    def substitute_bindings(self, inner: Bindings, outer: Bindings, depth: int = 0) -> Bindings:
        if depth > MAX_DEPTH:
            return ()
        return tuple([(key, self.substitute(value, outer, depth + 1)) for key, value in inner])

    def _compose(self, inner: Bindings, outer: Bindings, depth: int) -> Bindings:
        """A function or an unnamed type sees the type parameters around it, so it keeps them all."""
        if not inner:
            return outer
        own = dict(inner)
        added = tuple([binding for binding in outer if binding[0] not in own])
        return self.substitute_bindings(inner, outer, depth + 2) + added

    def infer(self, wanted: Value, given: Value, solution: Solution, depth: int = 0) -> None:
        """Add to `solution` what passing `given` for `wanted` says about type parameters."""
        if depth > MAX_DEPTH or given is ANYTHING:
            return
        if type(wanted) is Variable:
            if wanted.identity not in solution or not is_known(solution[wanted.identity]):
                solution[wanted.identity] = given
        elif type(wanted) is Union or type(wanted) is Intersection:
            parts = wanted.options if type(wanted) is Union else wanted.parts
            # `T | Promise<T>` takes a promise apart before it takes it whole.
            for part in sorted(parts, key=lambda part: type(part) is Variable):
                self.infer(part, given, solution, depth + 1)
        elif type(wanted) is TypeOf:
            self.infer(wanted.instance, self._evaluator.types.instance_of((given,), ()), solution, depth + 1)
        elif type(wanted) is Tuple and type(given) is Tuple:
            for wanted_item, given_item in zip(wanted.items, given.items, strict=False):
                self.infer(wanted_item, given_item, solution, depth + 1)
        elif type(wanted) is Function:
            self._infer_from_result(wanted, given, solution, depth)
        elif type(wanted) is Instance and wanted.bindings:
            for option in options_of(given):
                self._infer_from_instance(wanted, self.bound_of(option), solution, depth)

    def _infer_from_result(self, wanted: Value, given: Value, solution: Solution, depth: int) -> None:
        calls = self._evaluator.calls
        result = calls.result_of(wanted)
        if is_open(result):
            self.infer(result, calls.result_of(given), solution, depth + 1)

    def _infer_from_instance(self, wanted: Instance, given: Value, solution: Solution, depth: int) -> None:
        evaluator = self._evaluator
        if type(given) is Tuple:
            given = evaluator.members.tuple_instance(given, wanted.declaration.file.language)
        if type(given) is Function:
            self._infer_from_result(wanted, given, solution, depth)
        if type(given) is not Instance:
            return
        seen_as = self.arguments_as(given, wanted.declaration)
        for key, value in wanted.bindings:
            if key != RECEIVER and (counterpart := _bound_to(key, seen_as)):
                self.infer(value, counterpart, solution, depth + 1)

    def arguments_as(self, instance: Instance, supertype: Declaration) -> Bindings:
        """The type arguments that an instance has when it is seen as one of its supertypes."""
        if instance.declaration is supertype:
            return instance.bindings
        inherited = self._evaluator.lineages.of(instance.declaration).supertypes.get(supertype, ())
        return self.substitute_bindings(inherited, instance.bindings)


def _bound_to(key: Declaration | str, bindings: Bindings) -> Value | None:
    for candidate, value in bindings:
        if candidate == key:
            return value
    return None


def _inner_values(value: Value) -> Iterable[Value]:
    if type(value) is Instance or type(value) is Class:
        return [inner for _, inner in value.bindings]
    if type(value) is Union:
        return value.options
    if type(value) is Intersection:
        return value.parts
    if type(value) is Tuple:
        return value.items
    if type(value) is TypeOf:
        return (value.instance,)
    if type(value) is Projection:
        return (value.owner,)
    return ()


def _variables(value: Value, depth: int = 0) -> Iterator[Declaration]:
    if type(value) is Variable and not isinstance(value.identity, str):
        yield value.identity
    elif depth <= MAX_DEPTH:
        for inner in _inner_values(value):
            yield from _variables(inner, depth + 1)


def is_open(value: Value, depth: int = 0) -> bool:
    """Whether a type may mention a type parameter. Where it does not, arguments need no evaluation."""
    if type(value) is Variable or type(value) is Function:
        return True
    if type(value) is Instance and is_object(value.declaration):
        return True
    if depth > MAX_DEPTH:
        return False
    for inner in _inner_values(value):  # noqa: SIM110
        if is_open(inner, depth + 1):
            return True
    return False
