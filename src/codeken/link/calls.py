"""Calls: which signature a call takes, what it returns, and what it expects of a callback."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from codeken.core.expressions import UNKNOWN, Call
from codeken.core.facts import TYPE_MARK, ClassDef, Form, FunctionDef, Parameter, Passing, Signature
from codeken.link.arguments import collector, match, positional
from codeken.link.generics import Solution, is_open
from codeken.link.members import is_object
from codeken.link.tree import Declaration
from codeken.link.values import (
    ANYTHING,
    RECEIVER,
    Bindings,
    Class,
    External,
    Found,
    Function,
    Instance,
    Intersection,
    Missing,
    Module,
    Parent,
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


class Site(Struct):
    """A call, with a way to evaluate its arguments on demand."""

    call: Call
    value: Callable[[int], Value]
    expected_result: int = UNKNOWN


_NO_ARGUMENTS = Site(Call(UNKNOWN, spreads_positions=True), lambda _: ANYTHING)
_NEW_WITH_NO_ARGUMENTS = Site(replace(_NO_ARGUMENTS.call, constructs=True), _NO_ARGUMENTS.value)


def site_passing(argument: Value) -> Site:
    return Site(Call(UNKNOWN, (UNKNOWN,)), lambda _: argument)


def signatures(function: Function) -> tuple[Signature, ...]:
    definition = function.declaration.definition
    every = definition.signatures if type(definition) is FunctionDef else ()
    return every if function.overload < 0 else (every[function.overload],)


def open_parameters(function: Function, signature: Signature) -> tuple[Parameter, ...]:
    """The parameters that are left for a call to fill."""
    parameters = signature.parameters
    return parameters[1:] if function.bound and positional(parameters[:1]) else parameters


class Calls:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator

    def result_of(self, callee: Value) -> Value:
        return self.call(callee, _NO_ARGUMENTS)

    def constructed_by(self, callee: Value) -> Value:
        """The instances of something that is no class, such as a function with a prototype."""
        if (
            isinstance(callee, Function | Instance | Intersection)
            and self._evaluator.language.construct_member
        ):
            return self.call(callee, _NEW_WITH_NO_ARGUMENTS)
        return ANYTHING

    def call(self, callee: Value, site: Site) -> Value:
        evaluator = self._evaluator
        if type(callee) is Function:
            if site.call.constructs and (prototype := self._prototype(callee.declaration)):
                return Instance(prototype)
            return self._call_function(callee, site)
        if type(callee) is Class:
            return self._construct(callee, site)
        if type(callee) is External:
            # By convention a capital names a class, whose call gives no object of ours.
            is_class = (
                callee.members.rpartition(".")[2][:1].isupper() and not evaluator.language.unbound_is_outside
            )
            is_class |= site.call.constructs
            return External(callee.package, f"{callee.members}()", callee.opaque or not is_class)
        if type(callee) is TypeOf:
            return callee.instance
        if type(callee) is Union:
            return (
                union([self.call(option, site) for option in callee.options]) if callee.options else ANYTHING
            )
        if type(callee) is Module:
            whole = evaluator.value_of_all(evaluator.names.whole(callee.file))
            return ANYTHING if type(whole) is Module else self.call(whole, site)
        if type(callee) is Missing and site.call.constructs:
            return self._evaluator.types.instance_of((callee,), ())
        functions = self.functions(callee, site.call.constructs)
        return self._call_function(functions[0], site) if functions else ANYTHING

    def _prototype(self, function: Declaration) -> Declaration | None:
        found = function.file.defined(function.key + TYPE_MARK)
        return found if found and type(found.definition) is ClassDef else None

    def functions(self, callee: Value, constructs: bool = False) -> list[Function]:
        """The functions that a call of this value may run."""
        evaluator = self._evaluator
        if type(callee) is Function:
            return [callee]
        if type(callee) is Union or type(callee) is Intersection:
            parts = callee.options if type(callee) is Union else callee.parts
            return [function for part in parts for function in self.functions(part, constructs)]
        if type(callee) is Variable or type(callee) is Projection:
            return self.functions(evaluator.generics.bound_of(callee), constructs)
        if type(callee) is Module:
            whole = evaluator.value_of_all(evaluator.names.whole(callee.file))
            return [] if type(whole) is Module else self.functions(whole, constructs)
        if type(callee) is TypeOf:
            return self.functions(evaluator.generics.class_bound_of(callee))
        if type(callee) is Class:
            name = callee.declaration.file.language.constructor
            return self._member_functions(Instance(callee.declaration, callee.bindings), name)
        if type(callee) is Parent:
            return self._member_functions(callee, callee.declaration.file.language.constructor)
        if type(callee) is Instance or type(callee) is Receiver:
            language = callee.declaration.file.language
            return self._member_functions(
                callee, language.construct_member if constructs else language.call_member
            )
        return []

    def _member_functions(self, owner: Value, name: str) -> list[Function]:
        targets = self._evaluator.members.of(owner, name)
        values = [self._evaluator.value_of(target) for target in targets if type(target) is Found]
        return [value for value in values if type(value) is Function]

    def _call_function(self, function: Function, site: Site) -> Value:
        signature = self.choose(function, site)
        if signature is None:
            return ANYTHING
        result = self._evaluator.value_in(function.declaration.file, signature.returns)
        bindings = self._solve(function, signature, site) if is_open(result) else function.bindings
        return self._evaluator.generics.substitute(result, bindings)

    def _construct(self, callee: Class, site: Site) -> Value:
        evaluator = self._evaluator
        parameters = evaluator.lineages.type_parameters(callee.declaration)
        if not parameters or callee.bindings:
            return Instance(callee.declaration, callee.bindings)
        if site.call.type_arguments:
            arguments = [site.value(argument) for argument in site.call.type_arguments]
            return Instance(callee.declaration, evaluator.generics.bind(parameters, arguments))
        solution = dict(evaluator.generics.bind(parameters, ()))
        for constructor in self.functions(callee)[:1]:
            if signature := self.choose(constructor, site):
                solution.update(self._infer(constructor, signature, site, skip_callbacks=False))
        return Instance(callee.declaration, tuple([(p, solution[p]) for p in parameters if p in solution]))

    def choose(self, function: Function, site: Site) -> Signature | None:
        """The first overload that the arguments may fit, by their count and then by their types."""
        overloads = signatures(function)
        if len(overloads) < 2:
            return overloads[0] if overloads else None
        if function.declaration.file.language.overloads_by_type:
            choice = self._evaluator.overloads.choose([function], site)
            return choice.signature if choice else overloads[0]
        fitting = []
        for signature in overloads:
            matched = match(open_parameters(function, signature), site.call)
            if matched.fits:
                fitting.append((signature, matched.parameters))
        if len(fitting) > 1 and site.call.spreads_positions:
            # A spread of unknown length is meant for the overload that takes any number.
            fitting.sort(key=lambda one: not collector(one[0].parameters, Passing.OTHER_POSITIONS))
        if len(fitting) > 1:
            file = function.declaration.file
            for signature, parameters in fitting:
                for parameter, argument in zip(parameters, site.call.arguments, strict=True):
                    wanted = self._evaluator.value_in(file, parameter.value) if parameter else ANYTHING
                    if not self._may_accept(wanted, site.value(argument)):
                        break
                else:
                    return signature
        return fitting[0][0] if fitting else overloads[-1]

    def _may_accept(self, wanted: Value, given: Value, depth: int = 0) -> bool:
        """False only where the types plainly differ."""
        evaluator = self._evaluator
        wanted, given = evaluator.generics.bound_of(wanted), evaluator.generics.bound_of(given)
        if type(wanted) is Union and not wanted.options:
            return given == wanted or not is_known(given)
        if type(wanted) is Union or type(given) is Union:
            pairs = [(one, other) for one in options_of(wanted) for other in options_of(given)]
            return not pairs or True in [self._may_accept(*pair, depth) for pair in pairs]
        if type(given) is Tuple:
            given = evaluator.members.tuple_instance(given, evaluator.language)
        if type(wanted) is Function:
            return type(given) is not Instance or bool(self.functions(given))
        if type(wanted) is Tuple:
            wanted = evaluator.members.tuple_instance(wanted, evaluator.language)
        if type(wanted) is not Instance:
            return True
        if type(given) is Function or type(given) is Class:
            return bool(self.functions(wanted) or self.functions(wanted, constructs=True))
        if type(given) is not Instance:
            return True
        if wanted.declaration in evaluator.lineages.of(given.declaration).supertypes:
            return depth > 0 or self._may_accept_arguments(wanted, given)
        # An interface is met by shape, but hardly by a string or a number.
        definition = wanted.declaration.definition
        is_shape = type(definition) is ClassDef and definition.form != Form.CLASS
        return is_shape and wanted.declaration.file.ours and given.declaration.file.ours

    def _may_accept_arguments(self, wanted: Instance, given: Instance) -> bool:
        """`Iterable[Tree]` takes no `list[Array]`. Only classes count, in whichever way they vary."""
        generics = self._evaluator.generics
        seen_as = dict(generics.arguments_as(given, wanted.declaration))
        for parameter, argument in wanted.bindings:
            ours, theirs = generics.bound_of(argument), generics.bound_of(seen_as.get(parameter, ANYTHING))
            if parameter == RECEIVER or not (_is_our_class(ours) and _is_our_class(theirs)):
                continue
            if not (self._may_accept(ours, theirs, 1) or self._may_accept(theirs, ours, 1)):
                return False
        return True

    def _solve(
        self, function: Function, signature: Signature, site: Site, skip_callbacks: bool = False
    ) -> Bindings:
        generics = self._evaluator.generics
        own = generics.parameters_in(function.declaration.file, signature.type_parameters)
        outer = tuple([binding for binding in function.bindings if binding[0] not in own])
        if site.call.type_arguments and own:
            return generics.bind(own, [site.value(argument) for argument in site.call.type_arguments]) + outer
        solution = self._infer(replace(function, bindings=outer), signature, site, skip_callbacks)
        if site.expected_result and not solution.keys() >= set(own):
            result = self._evaluator.value_in(function.declaration.file, signature.returns)
            generics.infer(result, site.value(site.expected_result), solution)
        for parameter in own:
            if parameter not in solution and (default := generics.default_of(parameter)):
                solution[parameter] = default
        solved = tuple(solution.items())
        # A part of a class has its own names for the class's parameters, which the arguments may have solved.
        is_open_ended = any(type(value) is Variable and value.identity in solution for _, value in outer)
        return (generics.substitute_bindings(outer, solved) if is_open_ended else outer) + solved

    def _infer(self, function: Function, signature: Signature, site: Site, skip_callbacks: bool) -> Solution:
        evaluator = self._evaluator
        file = function.declaration.file
        solution: Solution = {}
        bindings = dict(function.bindings)
        if function.bound and signature.parameters and RECEIVER in bindings:
            first = evaluator.value_in(file, signature.parameters[0].value)
            evaluator.generics.infer(
                first.instance if type(first) is TypeOf else first, bindings[RECEIVER], solution
            )
        parameters = match(open_parameters(function, signature), site.call).parameters
        for parameter, argument in zip(parameters, site.call.arguments, strict=True):
            wanted = evaluator.value_in(file, parameter.value) if parameter else ANYTHING
            if is_open(wanted):
                given = site.value(argument)
                if not (skip_callbacks and _may_hold_callback(given)):
                    wanted = evaluator.generics.substitute(wanted, function.bindings)
                    evaluator.generics.infer(wanted, given, solution)
        return solution

    def expected(self, callee: Value, site: Site, position: int) -> Value:
        """The type of the parameter that an argument reaches."""
        generics = self._evaluator.generics
        if type(callee) is Class and site.call.type_arguments:
            callee = self._evaluator.types.class_of(self._construct(callee, site))
        for function in self.functions(callee, site.call.constructs):
            signature = self.choose(function, site)
            parameter = (
                signature and match(open_parameters(function, signature), site.call).parameters[position]
            )
            if signature and parameter:
                wanted = self._evaluator.value_in(function.declaration.file, parameter.value)
                return generics.substitute(
                    wanted, self._solve(function, signature, site, skip_callbacks=True)
                )
        return ANYTHING

    def parameter_of(self, callback_type: Value, position: int) -> Value:
        for function in self.functions(callback_type):
            for signature in signatures(function):
                parameters = open_parameters(function, signature)
                rest = collector(parameters, Passing.OTHER_POSITIONS)
                found = next(iter(positional(parameters)[position:]), rest)
                if found:
                    value = self._evaluator.value_in(function.declaration.file, found.value)
                    return self._evaluator.generics.substitute(value, function.bindings)
        return ANYTHING

    def guarded_type(self, callee: Value, site: Site, position: int) -> Value | None:
        """The type that a true result proves of an argument, if the callee is a type guard."""
        signature = self.choose(callee, site) if type(callee) is Function else None
        if type(callee) is not Function or signature is None or signature.guards != position:
            return None
        guard = self._evaluator.value_in(callee.declaration.file, signature.guard)
        bindings = self._solve(callee, signature, site) if is_open(guard) else callee.bindings
        return self._evaluator.generics.substitute(guard, bindings)


def _is_our_class(value: Value) -> bool:
    if type(value) is Union:
        return bool(value.options) and all(map(_is_our_class, value.options))
    if type(value) is not Instance or not value.declaration.file.ours:
        return False
    definition = value.declaration.definition
    return type(definition) is ClassDef and definition.form == Form.CLASS


def _may_hold_callback(value: Value) -> bool:
    """A callback's result depends on its parameters, so it cannot help to work them out."""
    return type(value) is Function or (type(value) is Instance and is_object(value.declaration))
