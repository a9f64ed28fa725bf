"""Whether a call fits what it calls."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeken.core.edges import Rule
from codeken.core.expressions import UNKNOWN, Call, FirstOf, Member
from codeken.core.facts import (
    LOCAL_MARK,
    Binding,
    ClassDef,
    Form,
    FunctionDef,
    Parameter,
    Passing,
    Reference,
    VariableDef,
)
from codeken.link.arguments import Match, collector, match, positional
from codeken.link.calls import open_parameters, signatures
from codeken.link.members import display_name
from codeken.link.problems import (
    CALL_MISMATCH,
    NOT_CALLABLE,
    Problem,
    Proof,
)
from codeken.link.tree import Declaration, File
from codeken.link.values import (
    ANYTHING,
    NONE,
    Class,
    Found,
    Function,
    Instance,
    Module,
    Parent,
    Projection,
    Target,
    Targets,
    TypeOf,
    Value,
    Variable,
    options_of,
)

if TYPE_CHECKING:
    from codeken.link.evaluate import Evaluator


class CallChecks:
    def __init__(self, evaluator: Evaluator, file: File) -> None:
        self._evaluator = evaluator
        self._file = file

    def constructors(self, declaration: Declaration) -> tuple[Declaration, ...]:
        """What a call of the class runs. A generated constructor is made of those of its bases too."""
        return self._evaluator.memo.ask((_constructors, self._evaluator, declaration), ())

    def of(self, reference: Reference, targets: Targets) -> Problem | None:
        call = self._file.nodes[reference.expr]
        if type(call) is not Call:
            return None
        found = [problem for target in targets if (problem := self._complaint(reference, call, target))]
        if not found or (len(found) < len(targets) and self._file.language.overloads_by_type):
            return None
        is_checked = found[0].rule == NOT_CALLABLE or _checks_arguments(self._file)
        return (
            found[0] if is_checked and len(found) == len(targets) else found[0]._replace(proof=Proof.LIKELY)
        )

    def _complaint(self, reference: Reference, call: Call, target: Target) -> Problem | None:
        callee, is_certain = self._callee(target)
        if not isinstance(callee, Function | Class | Parent | Instance):
            return None
        functions = self._evaluator.calls.functions(callee, call.constructs)
        if not functions:
            return self._without_a_function(reference, call, callee) if is_certain else None
        if len(functions) > 1 and not self._file.language.overloads_by_type:
            return None
        function = functions[0]
        file = function.declaration.file
        if not file.ours or file.header.broken or self._may_be_bound(call, function):
            return None
        # An interface gathers ways to be called from all of its bases.
        if type(callee) is Instance and not _is_class(callee.declaration):
            return None
        overloads = [way for one in functions for way in _ways_to_call(one)]
        homes = [one.declaration.file for one in functions for _ in _ways_to_call(one)]
        if type(callee) is Class:
            is_certain &= self._is_plainly_constructed(callee.declaration)
            if fields := self._generated_parameters(callee.declaration):
                overloads = [fields]
        matches = [match(parameters, call) for parameters in overloads]
        lacks_receiver = _lacks_receiver(function)
        if not matches or (any(matched.fits for matched in matches) and not lacks_receiver):
            return None
        is_certain &= not function.wrapped and _checks_arguments(file)
        is_certain &= not (file.language.allows_surplus and matches[0]._replace(surplus=0).fits)
        is_certain &= not any(map(self._may_be_void, homes, overloads, matches))

        named = callee.declaration if type(callee) is Class else function.declaration
        if type(target) is Found and not named.definition.symbol:
            named = target.declaration
        name = reference.name if LOCAL_MARK in named.key else display_name(named)
        if lacks_receiver:
            message = f"{display_name(function.declaration)} has no parameter for its receiver"
        elif len(matches) > 1:
            message = f"no overload of {name} takes these arguments"
        else:
            message = _describe(name, overloads[0], call, matches[0])
        problem = Problem.at(reference, CALL_MISMATCH, message, Proof.CERTAIN if is_certain else Proof.LIKELY)
        has_rival = type(target) is Found and target.has_rival
        has_rival |= _is_decorated(function) or self._may_run_elsewhere(call)
        return problem._replace(callee=function.declaration.definition.symbol, has_rival=has_rival)

    def _may_run_elsewhere(self, call: Call) -> bool:
        """As in a Ruby block that is given another `self`, whose methods are not known."""
        callee = self._file.nodes[call.callee]
        return not self._file.language.compiled and type(callee) is FirstOf and UNKNOWN in callee.options

    def _without_a_function(self, reference: Reference, call: Call, callee: Value) -> Problem | None:
        """A class may have no constructor, and an object no way to be called."""
        if type(callee) is not Class and type(callee) is not Instance:
            return None
        declaration = callee.declaration
        language = declaration.file.language
        order = self._evaluator.lineages.of(declaration).order
        ancestors = [ancestor.declaration for ancestor in order if type(ancestor) is Instance]
        member = language.constructor if type(callee) is Class else language.call_member
        if not member or len(ancestors) < len(order) or any(one.file.header.broken for one in ancestors):
            return None
        if self._evaluator.members.inherited(declaration, member):
            return None
        if type(callee) is Instance:
            may_be_anything = (language.root_class, language.class_class, language.function_class)
            if any(not one.file.ours and one.key in may_be_anything for one in ancestors):
                return None
            return Problem.at(reference, NOT_CALLABLE, f"`{reference.name}` cannot be called", Proof.CERTAIN)
        is_plain = all(one.file.ours and _is_class(one) and not _is_altered(one) for one in ancestors)
        if not (language.default_constructor and is_plain and call.arguments):
            return None
        message = f"{display_name(declaration)} has no constructor, so it takes no arguments"
        is_checked = all(_checks_arguments(one.file) for one in ancestors)
        return Problem.at(reference, CALL_MISMATCH, message, Proof.CERTAIN if is_checked else Proof.LIKELY)

    def _may_be_bound(self, call: Call, function: Function) -> bool:
        """A field that holds a class is often replaced with an instance of it, out of the linker's sight."""
        definition, member = function.declaration.definition, self._file.nodes[call.callee]
        if function.bound or type(definition) is not FunctionDef or definition.binding != Binding.INSTANCE:
            return False
        owners = self._evaluator.targets_in(self._file, member.owner, False) if type(member) is Member else ()
        return any(
            type(owner) is Found and owner.receiver and type(owner.declaration.definition) is VariableDef
            for owner in owners
        )

    def _callee(self, target: Target) -> tuple[Value, bool]:
        """What a call of the target runs, and whether nothing else can run in its place."""
        evaluator = self._evaluator
        if type(target) is Module:
            target = (*evaluator.names.whole(target.file), target)[0]
        is_certain = True
        if type(target) is Found:
            file = target.declaration.file
            is_direct = type(target.declaration.definition) in (FunctionDef, ClassDef)
            # A function that a class's variable holds may be bound or not.
            may_be_bound = not is_direct and target.receiver is not None and not file.language.compiled
            if may_be_bound or not file.ours:
                return ANYTHING, False
            is_certain = target.rule != Rule.PAST_UNKNOWN_BASE and not target.one_of_several
            is_certain &= file.language.compiled or not self._is_known_by_shape(target.receiver)
        callee = evaluator.value_of(target)
        if type(callee) is TypeOf:
            return evaluator.generics.class_bound_of(callee), False
        return callee, is_certain

    def _is_known_by_shape(self, receiver: Value | None) -> bool:
        """A type parameter that is bound by a protocol stands for a class, whose method may take more."""
        bound = self._evaluator.generics.bound_of(receiver) if type(receiver) is Variable else None
        return type(bound) is Instance and not _is_class(bound.declaration)

    def _may_be_void(self, file: File, parameters: tuple[Parameter, ...], matched: Match) -> bool:
        """`next(value: T)` needs no argument where `T` is `void`."""
        if matched.surplus or not file.language.compiled:
            return False
        unfilled = [
            self._evaluator.value_in(file, one.value) for one in parameters if one.name in matched.unfilled
        ]
        return all(
            value == NONE or any(isinstance(option, Variable | Projection) for option in options_of(value))
            for value in unfilled
        )

    def _is_plainly_constructed(self, declaration: Declaration) -> bool:
        language = declaration.file.language
        inherited = self._evaluator.members.inherited(declaration, language.constructor)
        if inherited is None or inherited.past_unknown:
            return False
        generated = any(_is_generated(constructor) for constructor in inherited.declarations)
        for ancestor in self._evaluator.lineages.of(declaration).order:
            if type(ancestor) is not Instance:
                if generated:
                    return False
            elif _is_altered(ancestor.declaration):
                return False
        return True

    def _generated_parameters(self, declaration: Declaration) -> tuple[Parameter, ...]:
        fields: dict[str, Parameter] = {}
        for constructor in reversed(self.constructors(declaration)):
            if type(constructor.definition) is FunctionDef and constructor.definition.generated:
                fields.update(
                    {field.name: field for field in constructor.definition.signatures[0].parameters[1:]}
                )
        return tuple(fields.values())


def _checks_arguments(file: File) -> bool:
    return file.language.checks_arguments and not file.header.unchecked


def _is_class(declaration: Declaration) -> bool:
    return type(declaration.definition) is ClassDef and declaration.definition.form == Form.CLASS


def _is_altered(declaration: Declaration) -> bool:
    return type(declaration.definition) is ClassDef and declaration.definition.altered


def _is_decorated(function: Function) -> bool:
    """A decorator that is declared to give back its function often gives a wrapper."""
    definition = function.declaration.definition
    return type(definition) is FunctionDef and bool(definition.decorators)


def _lacks_receiver(function: Function) -> bool:
    if not function.bound or function.declaration.file.language.compiled:
        return False
    return not any(
        positional(one.parameters) or collector(one.parameters, Passing.OTHER_POSITIONS)
        for one in signatures(function)
    )


def _ways_to_call(function: Function) -> list[tuple[Parameter, ...]]:
    """Without a compiler to hold callers to its overloads, what counts is what runs."""
    definition = function.declaration.definition
    if function.overload >= 0:  # It was chosen for this call, perhaps by a declaration with defaults.
        return [(Parameter("", Passing.OTHER_POSITIONS), Parameter("", Passing.OTHER_KEYWORDS))]
    implementation = definition.implementation if type(definition) is FunctionDef else None
    if implementation and not function.declaration.file.language.compiled:
        return [open_parameters(function, implementation)]
    return [open_parameters(function, signature) for signature in signatures(function)]


def _is_generated(constructor: Declaration) -> bool:
    return type(constructor.definition) is FunctionDef and constructor.definition.generated


def _constructors(evaluator: Evaluator, declaration: Declaration) -> tuple[Declaration, ...]:
    name = declaration.file.language.constructor
    nearest = evaluator.members.inherited(declaration, name)
    if nearest is None or not _is_generated(nearest.declarations[-1]):
        return nearest.declarations if nearest else ()
    owners = [a.declaration for a in evaluator.lineages.of(declaration).order if type(a) is Instance]
    every = [found for owner in owners for found in owner.file.named(f"{owner.key}.{name}")]
    return tuple([constructor for constructor in every if _is_generated(constructor)])


def _describe(name: str, parameters: tuple[Parameter, ...], call: Call, matched: Match) -> str:
    def quoted(names: list[str]) -> str:
        return ", ".join(f"`{name}`" for name in names)

    def counted(count: int, noun: str) -> str:
        return f"{count or 'no'} {noun}{'s' if count > 1 else ''}"

    if matched.unknown:
        return f"{name} has no parameter {quoted(matched.unknown)}"
    if matched.repeated:
        return f"{name} gets {quoted(matched.repeated)} both by position and by keyword"
    if matched.surplus:
        takes = len(positional(parameters))
        noun = "argument" if takes == len(parameters) else "positional argument"
        return f"{name} takes {counted(takes, noun)}; this call passes {takes + matched.surplus}"
    passed = counted(len(call.arguments), "argument")
    return f"{name} needs {quoted(matched.unfilled)}; this call passes {passed}"
