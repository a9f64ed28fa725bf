"""What a reference comes to, wherever in its file it stands: edges, a guess, or uses of other packages."""

from __future__ import annotations

from msgspec import Struct

from codeken.core.edges import Rule
from codeken.core.expressions import Call, FirstOf, Imported, Member
from codeken.core.facts import AliasDef, ClassDef, Form, FunctionDef, Reference, Role, VariableDef
from codeken.core.symbols import file_symbol_id
from codeken.link.diagnosis import Diagnosis
from codeken.link.evaluate import Evaluator, Frame
from codeken.link.members import display_name
from codeken.link.names import BUILTINS
from codeken.link.tree import Declaration, File
from codeken.link.values import (
    ANYTHING,
    Asset,
    Class,
    External,
    Found,
    Function,
    Instance,
    Intersection,
    Lack,
    Missing,
    Module,
    Parent,
    Target,
    Targets,
    TypeOf,
    Value,
    options_of,
)

# A call that may reach more definitions than this is unlikely to reach any given one, so it is a guess.
MAX_CALLEES = 6

# Before Python 3.12, reading a member from its enumeration takes as long as a call.
_CALL, _IMPORT, _TYPE, _INHERIT = Role.CALL, Role.IMPORT, Role.TYPE, Role.INHERIT


class Resolution(Struct):
    targets: Targets
    edges: list[tuple[int, int, int]]
    """Target, role and rule."""
    outside: list[tuple[str, str]]
    """Package and members."""
    is_guess: bool = False
    rests_on_arguments: bool = False
    """Another call of the same callee may have another."""


class Resolutions:
    """Those of one file. Most of its references repeat an earlier one, and share its resolution."""

    def __init__(self, evaluator: Evaluator, file: File, frame: Frame, diagnosis: Diagnosis) -> None:
        self._evaluator = evaluator
        self._file = file
        self._frame = frame
        self._diagnosis = diagnosis
        self._known: dict[tuple[object, ...], Resolution] = {}
        self._resolution = Resolution((), [], [])
        """The one that is being worked out."""

    def of_call(self, reference: Reference, call: Call) -> Resolution:
        key = call.callee, call.constructs, reference.name
        resolution = self._known.get(key)
        if resolution is None or resolution.rests_on_arguments:
            resolution = self._resolution = Resolution(self._frame.callees(call), [], [])
            self._add_call(reference, call, resolution.targets)
            self._known[key] = resolution
        return resolution

    def of_use(self, reference: Reference) -> Resolution:
        expr, role = key = reference.expr, reference.role
        resolution = self._known.get(key)
        if resolution is None:
            kind = type(self._file.nodes[expr])
            as_type = role == _TYPE or (role == _INHERIT and self._file.language.compiled)
            targets = self._frame.targets(expr, as_type)
            if role == _IMPORT and kind is Member:
                targets += self._frame.targets(expr, as_type=True)
            resolution = self._resolution = Resolution(targets, [], [])
            self._add_uses(reference, targets, names_module=kind is Imported)
            self._known[key] = resolution
        return resolution

    def _edge(self, target: int, role: Role, rule: Rule) -> None:
        self._resolution.edges.append((target, int(role), int(rule)))

    def _edge_to(self, declaration: Declaration, role: Role, rule: Rule) -> None:
        if declaration.file.ours:
            for symbol in declaration.symbols:
                self._edge(symbol, role, rule)

    def _add_uses(self, reference: Reference, targets: Targets, names_module: bool) -> None:
        role = reference.role
        for target in targets:
            if type(target) is Found:
                self._edge_to(target.declaration, role, target.rule)
                if target.receiver is not None and self._file.language.overloads_by_type:
                    break  # The others are what it overrides.
            elif type(target) is Module and target.file.ours:
                if role == _IMPORT:
                    self._edge(file_symbol_id(target.file.path), role, Rule.MODULE)
                if not names_module or role != _IMPORT:
                    whole = self._evaluator.names.whole(target.file, as_type=role == _TYPE)
                    self._add_uses(reference, tuple([t for t in whole if type(t) is Found]), False)
            elif role == _IMPORT:
                self._add_import_of_other(target)

    def _add_import_of_other(self, target: Target) -> None:
        if type(target) is Asset:
            self._edge(file_symbol_id(target.path), _IMPORT, Rule.MODULE)
        elif type(target) is External:
            self._leave(target.package, target.members)
        elif type(target) is Intersection:  # A package that a file of the repository describes.
            for part in target.parts:
                self._add_import_of_other(part)
        elif type(target) is Module and not target.file.path.endswith("/"):
            package, _, members = target.file.path.partition(".")
            self._leave(package, members)

    def _leave(self, package: str, members: str) -> None:
        if package and package != BUILTINS:
            self._resolution.outside.append((package, members))

    def _add_call(self, reference: Reference, call: Call, targets: Targets) -> None:
        receiver_unknown = False
        if self._file.language.overloads_by_type:
            self._resolution.rests_on_arguments = True
            # If the arguments fit none of several, a base from outside may have the one that they fit.
            first = targets[0] if targets else ANYTHING
            is_unfit = (
                type(first) is Found and first.overload < 0 and (first.one_of_several or first.has_rival)
            )
            targets = () if is_unfit else (first,)
        elif _are_too_many(targets):
            targets = (ANYTHING,)
        for target in targets:
            if type(target) is Found:
                self._add_call_of(reference, call, target)
            elif type(target) is External:
                self._leave(target.package, target.members)
                receiver_unknown |= target.opaque
            elif target is ANYTHING or (type(target) is Missing and target.lack == Lack.MEMBER):
                receiver_unknown = True
            elif type(target) is Module:
                whole = self._evaluator.names.whole(target.file)
                self._add_call(reference, call, tuple([found for found in whole if type(found) is Found]))
            else:
                self._add_call_of_value(reference, target)
        if receiver_unknown and self._calls_a_member(call):
            self._resolution.is_guess = True

    def _calls_a_member(self, call: Call) -> bool:
        """Without a compiler, a bare name may be a member that only a subclass or a mixin's host has."""
        callee = self._file.nodes[call.callee]
        if type(callee) is FirstOf and callee.fallback == 0 and not self._file.language.compiled:
            callee = self._file.nodes[callee.options[0]]
        return type(callee) is Member

    def _add_call_of(self, reference: Reference, call: Call, found: Found) -> None:
        declaration = found.declaration
        definition = declaration.definition
        if not declaration.file.ours:
            return
        value = self._evaluator.value_of(found)
        if type(definition) is FunctionDef:
            symbol = definition.symbol
            if not symbol and type(value) is Function:  # Overloads with no implementation behind them.
                self._resolution.rests_on_arguments = True
                signature = self._evaluator.calls.choose(value, self._frame.site(call))
                symbol = signature.symbol if signature else 0
            if symbol:
                self._edge(symbol, _CALL, found.rule)
        elif (
            type(definition) is ClassDef
            and type(value) is Class
            and (call.constructs or definition.form == Form.CLASS)
        ):
            self._add_construction(reference, value, found.rule)
        elif type(definition) is AliasDef and call.constructs:
            self._add_call_of_value(reference, value)
        elif type(definition) is VariableDef:
            is_plain_entry = not definition.symbol and not definition.declared
            is_alias = self._add_call_of_value(reference, value, with_closures=is_plain_entry)
            self._edge_to(declaration, Role.READ if is_alias else _CALL, found.rule)

    def _add_call_of_value(self, reference: Reference, value: Value, with_closures: bool = False) -> bool:
        """Link a call to the named functions and classes that a value holds, and say if it holds any."""
        before = len(self._resolution.edges)
        for option in options_of(value):
            if type(option) is TypeOf:
                option = self._evaluator.generics.class_bound_of(option)
            if type(option) is Module:
                option = self._evaluator.value_of_all(self._evaluator.names.whole(option.file))
            if type(option) is Class:
                self._add_construction(reference, option, Rule.VALUE)
            elif type(option) is Instance:
                # The look-up makes an edit of what the call runs concern this file.
                self._evaluator.calls.functions(option)
            elif type(option) is Parent:
                self._add_constructor(reference, option, Rule.SELF)
            elif type(option) is Function and (with_closures or self._is_meant_by(reference, option)):
                self._edge_to(option.declaration, _CALL, Rule.VALUE)
        return len(self._resolution.edges) > before

    def _is_meant_by(self, reference: Reference, function: Function) -> bool:
        """A closure from another file's factory is not what a reader means, unless it goes by that name."""
        declaration = function.declaration
        if not function.bindings or function.bound or declaration.file is self._file:
            return True
        return display_name(declaration).rpartition(".")[2] == reference.name

    def _add_construction(self, reference: Reference, value: Class, rule: Rule) -> None:
        declaration = value.declaration
        self._edge_to(declaration, _CALL, rule)
        self._add_constructor(reference, value, rule)

    def _add_constructor(self, reference: Reference, callee: Class | Parent, rule: Rule) -> None:
        evaluator, call = self._evaluator, self._file.nodes[reference.expr]
        if self._file.language.overloads_by_type and type(call) is Call:
            choice = evaluator.overloads.choose(evaluator.calls.functions(callee), self._frame.site(call))
            if choice and choice.signature.symbol and choice.function.declaration.file.ours:
                self._edge(
                    choice.signature.symbol,
                    Role.CONSTRUCT,
                    rule if choice.is_sure else Rule.OVERLOAD,
                )
        elif type(callee) is Class:
            for constructor in self._diagnosis.constructors(callee.declaration):
                self._edge_to(constructor, Role.CONSTRUCT, rule)
        else:
            for function in evaluator.calls.functions(callee):
                self._edge_to(function.declaration, Role.CONSTRUCT, rule)


def _are_too_many(targets: Targets) -> bool:
    if len(targets) <= MAX_CALLEES:
        return False
    return len({target.declaration for target in targets if type(target) is Found}) > MAX_CALLEES
