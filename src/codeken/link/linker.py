"""Linking: one file's references, turned into edges, guesses and the look-ups that they depend on."""

from __future__ import annotations

import gc
from collections.abc import Sequence
from typing import NamedTuple

from codeken.core.edges import Outside, Rule
from codeken.core.expressions import Call, FirstOf, Imported, Member
from codeken.core.facts import AliasDef, ClassDef, Form, FunctionDef, Reference, Role, VariableDef
from codeken.core.symbols import file_symbol_id
from codeken.languages import registry
from codeken.link.diagnosis import Diagnosis
from codeken.link.evaluate import Evaluator, Frame
from codeken.link.members import display_name
from codeken.link.memo import Memo
from codeken.link.names import BUILTINS
from codeken.link.overrides import overridden_by
from codeken.link.problems import Problem
from codeken.link.tree import Declaration, File, Sources, Tree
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

# Past this many loaded files the linker starts afresh, which bounds its memory and changes no answer.
MAX_LOADED_FILES = 3000
# A call that may reach more definitions than this is unlikely to reach any given one, so it is a guess.
MAX_CALLEES = 6


class FileLinks(NamedTuple):
    edges: list[tuple[int, int, int, str, int, int]]
    """Source, target, line, name, role and rule."""
    guesses: list[tuple[int, int, str]]
    """Source, line and name."""
    outside: list[Outside]
    lookups: set[int]
    problems: list[Problem]


class Linker:
    """Links the files of one tree."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._start()

    def _start(self) -> None:
        self._memo = Memo()
        self._tree = Tree(self._sources, self._memo)
        self._evaluators: dict[str, Evaluator] = {}

    def link(self, path: str, references: Sequence[Reference], diagnose: bool = False) -> FileLinks:
        """With `diagnose`, also say what is wrong with each reference that fails."""
        if len(self._tree) > MAX_LOADED_FILES:
            self._start()
            gc.collect()
        family = registry.relatives(self._sources.languages[path])[0]
        if family not in self._evaluators:
            self._evaluators[family] = Evaluator(self._tree, self._memo, registry.load(family))
        lookups = self._memo.start()
        file = self._tree.file(path)
        linking = _Linking(self._evaluators[family], file, diagnose)
        for reference in references:
            try:
                linking.add(reference)
            except RecursionError:
                self._memo.abandon(lookups)
        # A file that changes is relinked anyway, so what it asked of itself need not be kept.
        lookups -= file.asked
        edges = list(dict.fromkeys(linking.edges))
        guesses = list(dict.fromkeys(linking.guesses))
        return FileLinks(edges, guesses, linking.outside, lookups, linking.diagnosis.problems)


class _Linking:
    def __init__(self, evaluator: Evaluator, file: File, diagnose: bool) -> None:
        self._evaluator = evaluator
        self._file = file
        self._frame = Frame(evaluator, file)
        self._diagnose = diagnose
        self.diagnosis = Diagnosis(evaluator, file, self._frame)
        self.edges: list[tuple[int, int, int, str, int, int]] = []
        self.guesses: list[tuple[int, int, str]] = []
        self.outside: list[Outside] = []

    def add(self, reference: Reference) -> None:
        role = reference.role
        node = self._file.nodes[reference.expr]
        if role == Role.OVERRIDE:
            for symbol in overridden_by(self._evaluator, self._file, reference):
                self._edge(reference, symbol, Role.OVERRIDE, Rule.SELF)
            return
        if role == Role.CONSTRUCT:
            # Run always, since its look-ups say which edits concern this file.
            self.diagnosis.check_fields(reference)
            return
        if role == Role.CALL and type(node) is Call:
            targets = self._frame.callees(node)
            self._add_call(reference, node, targets)
        else:
            as_type = role == Role.TYPE or (role == Role.INHERIT and self._file.language.compiled)
            targets = self._frame.targets(reference.expr, as_type)
            if role == Role.IMPORT and type(node) is Member:
                targets += self._frame.targets(reference.expr, as_type=True)
            self._add_uses(reference, targets, names_module=type(node) is Imported)
        if role == Role.INHERIT:
            # Run always, since its look-ups say which edits concern this file.
            self.diagnosis.check_implementation(reference)
        elif role == Role.TYPE:
            self.diagnosis.check_literal(reference)
        if self._diagnose:
            self.diagnosis.check_reference(reference, targets)

    def _edge(self, reference: Reference, target: int, role: Role, rule: Rule) -> None:
        self.edges.append((reference.source, target, reference.line, reference.name, role, rule))

    def _edge_to(self, reference: Reference, declaration: Declaration, role: Role, rule: Rule) -> None:
        if declaration.file.ours:
            for symbol in declaration.symbols:
                self._edge(reference, symbol, role, rule)

    def _add_uses(self, reference: Reference, targets: Targets, names_module: bool) -> None:
        role = reference.role
        for target in targets:
            if type(target) is Found:
                self._edge_to(reference, target.declaration, role, target.rule)
                if target.receiver is not None and self._file.language.overloads_by_type:
                    break  # The others are what it overrides.
            elif type(target) is Module and target.file.ours:
                if role == Role.IMPORT:
                    self._edge(reference, file_symbol_id(target.file.path), role, Rule.MODULE)
                if not names_module or role != Role.IMPORT:
                    whole = self._evaluator.names.whole(target.file, as_type=role == Role.TYPE)
                    self._add_uses(reference, tuple([t for t in whole if type(t) is Found]), False)
            elif role == Role.IMPORT:
                self._add_import_of_other(reference, target)

    def _add_import_of_other(self, reference: Reference, target: Target) -> None:
        if type(target) is Asset:
            self._edge(reference, file_symbol_id(target.path), Role.IMPORT, Rule.MODULE)
        elif type(target) is External:
            self._leave(reference, target.package, target.members)
        elif type(target) is Intersection:  # A package that a file of the repository describes.
            for part in target.parts:
                self._add_import_of_other(reference, part)
        elif type(target) is Module and not target.file.path.endswith("/"):
            package, _, members = target.file.path.partition(".")
            self._leave(reference, package, members)

    def _leave(self, reference: Reference, package: str, members: str, call: Call | None = None) -> None:
        if package and package != BUILTINS:
            keywords = call.keywords if call else ()
            positions = len(call.arguments) - len(keywords) if call else 0
            use = Outside(
                reference.source, reference.line, reference.role, package, members, positions, keywords
            )
            if use not in self.outside[-1:]:
                self.outside.append(use)

    def _add_call(self, reference: Reference, call: Call, targets: Targets) -> None:
        receiver_unknown = False
        if self._file.language.overloads_by_type:
            # If the arguments fit none of several, a base from outside may have the one that they fit.
            first = targets[0] if targets else ANYTHING
            is_unfit = type(first) is Found and first.one_of_several and first.overload < 0
            targets = () if is_unfit else (first,)
        elif _are_too_many(targets):
            targets = (ANYTHING,)
        for target in targets:
            if type(target) is Found:
                self._add_call_of(reference, call, target)
            elif type(target) is External:
                self._leave(reference, target.package, target.members, call)
                receiver_unknown |= target.opaque
            elif target is ANYTHING or (type(target) is Missing and target.lack == Lack.MEMBER):
                receiver_unknown = True
            elif type(target) is Module:
                whole = self._evaluator.names.whole(target.file)
                self._add_call(reference, call, tuple([found for found in whole if type(found) is Found]))
            else:
                self._add_call_of_value(reference, target)
        if receiver_unknown and self._calls_a_member(call):
            self.guesses.append((reference.source, reference.line, reference.name))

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
                signature = self._evaluator.calls.choose(value, self._frame.site(call))
                symbol = signature.symbol if signature else 0
            if symbol:
                self._edge(reference, symbol, Role.CALL, found.rule)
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
            self._edge_to(reference, declaration, Role.READ if is_alias else Role.CALL, found.rule)

    def _add_call_of_value(self, reference: Reference, value: Value, with_closures: bool = False) -> bool:
        """Link a call to the named functions and classes that a value holds, and say if it holds any."""
        before = len(self.edges)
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
                self._edge_to(reference, option.declaration, Role.CALL, Rule.VALUE)
        return len(self.edges) > before

    def _is_meant_by(self, reference: Reference, function: Function) -> bool:
        """A closure from another file's factory is not what a reader means, unless it goes by that name."""
        declaration = function.declaration
        if not function.bindings or function.bound or declaration.file is self._file:
            return True
        return display_name(declaration).rpartition(".")[2] == reference.name

    def _add_construction(self, reference: Reference, value: Class, rule: Rule) -> None:
        declaration = value.declaration
        self._edge_to(reference, declaration, Role.CALL, rule)
        self._add_constructor(reference, value, rule)

    def _add_constructor(self, reference: Reference, callee: Class | Parent, rule: Rule) -> None:
        evaluator, call = self._evaluator, self._file.nodes[reference.expr]
        if self._file.language.overloads_by_type and type(call) is Call:
            choice = evaluator.overloads.choose(evaluator.calls.functions(callee), self._frame.site(call))
            if choice and choice.signature.symbol and choice.function.declaration.file.ours:
                self._edge(
                    reference,
                    choice.signature.symbol,
                    Role.CONSTRUCT,
                    rule if choice.is_sure else Rule.OVERLOAD,
                )
        elif type(callee) is Class:
            for constructor in self.diagnosis.constructors(callee.declaration):
                self._edge_to(reference, constructor, Role.CONSTRUCT, rule)
        else:
            for function in evaluator.calls.functions(callee):
                self._edge_to(reference, function.declaration, Role.CONSTRUCT, rule)


def _are_too_many(targets: Targets) -> bool:
    if len(targets) <= MAX_CALLEES:
        return False
    return len({target.declaration for target in targets if type(target) is Found}) > MAX_CALLEES
