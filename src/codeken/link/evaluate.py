"""Evaluation of expressions. It never asks which language it holds: a `Language` supplies the rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from codeken.core import expressions as e
from codeken.core.edges import Rule
from codeken.core.expressions import Expr
from codeken.core.facts import TYPE_MARK, FunctionDef, VariableDef
from codeken.languages.language import Language
from codeken.link.calls import Calls, Site
from codeken.link.definitions import Definitions
from codeken.link.generics import Generics
from codeken.link.lineage import Lineages
from codeken.link.members import Members
from codeken.link.memo import Memo
from codeken.link.names import Names
from codeken.link.overloads import Overloads
from codeken.link.shared import Shared, is_found
from codeken.link.tree import File, Tree
from codeken.link.types import Types
from codeken.link.values import (
    ANYTHING,
    NONE,
    Found,
    Intersection,
    Parent,
    Receiver,
    Target,
    Targets,
    Tuple,
    Value,
    Variable,
    is_known,
    options_of,
    union,
)


class Evaluator:
    """The parts of evaluation, which call each other through this object, and share its memo.

    One evaluator serves one family of languages, since no import crosses from one to another.
    """

    def __init__(self, tree: Tree, memo: Memo, language: Language) -> None:
        self.tree = tree
        self.memo = memo
        self.language = language
        self.names = Names(self)
        self.shared = Shared(self)
        self.overloads = Overloads(self)
        self.lineages = Lineages(self)
        self.members = Members(self)
        self.generics = Generics(self)
        self.types = Types(self)
        self.calls = Calls(self)
        self.definitions = Definitions(self)

    def value_in(self, file: File, expr: Expr) -> Value:
        """The value of an expression that a definition holds."""
        if expr <= e.NOTHING:
            return NONE if expr else ANYTHING
        if type(node := file.nodes[expr]) is e.Argument:  # It looks nothing up, so it is not worth a memo.
            return _variable_for(file, node)
        return self.memo.ask((_value_in, self, file, expr), ANYTHING)

    def targets_in(self, file: File, expr: Expr, as_type: bool) -> Targets:
        return self.memo.ask((_targets_in, self, file, expr, as_type), ())

    def value_of(self, target: Target) -> Value:
        return self.definitions.value(target) if isinstance(target, Found) else target

    def value_of_all(self, targets: Targets) -> Value:
        if len(targets) == 1:
            return self.value_of(targets[0])
        return union([self.value_of(target) for target in targets]) if targets else ANYTHING


def _is_plain_member(target: Target) -> bool:
    """A property or a method may bear the name of a type, and does not hide it."""
    if type(target) is not Found or target.receiver is None:
        return False
    return isinstance(target.declaration.definition, FunctionDef | VariableDef)


def _variable_for(file: File, argument: e.Argument) -> Value:
    return Variable(f"{file.path}#{argument.key}")


def _value_in(evaluator: Evaluator, file: File, expr: Expr) -> Value:
    return Frame(evaluator, file).value(expr)


def _targets_in(evaluator: Evaluator, file: File, expr: Expr, as_type: bool) -> Targets:
    return Frame(evaluator, file).targets(expr, as_type)


class Frame:
    """Evaluates the expressions of one file for one question, each of them once."""

    __slots__ = ("_evaluator", "_file", "_nodes", "_targets", "_values")

    def __init__(self, evaluator: Evaluator, file: File) -> None:
        self._evaluator = evaluator
        self._file = file
        self._nodes = file.nodes
        self._values: dict[Expr, Value] = {}
        self._targets: dict[Expr, Targets] = {}

    def value(self, expr: Expr) -> Value:
        value = self._values.get(expr)
        if value is None:
            node = self._nodes[expr]
            evaluate = _VALUES.get(type(node))
            value = evaluate(self, node) if evaluate else self._evaluator.value_of_all(self.targets(expr))
            self._values[expr] = value
        return value

    def targets(self, expr: Expr, as_type: bool = False) -> Targets:
        """The definitions that an expression names; or its value, where it names none."""
        slot = -expr if as_type else expr
        targets = self._targets.get(slot)
        if targets is None:
            targets = self._targets[slot] = self._name(expr, as_type)
        return targets

    def _name(self, expr: Expr, as_type: bool) -> Targets:
        evaluator, file, node = self._evaluator, self._file, self._nodes[expr]
        if type(node) is e.Member:
            return evaluator.members.of(self.value(node.owner), node.name, as_type)
        if type(node) is e.Defined:
            found = (as_type and file.defined(node.key + TYPE_MARK)) or file.defined(node.key)
            found = found or file.defined(node.key + TYPE_MARK)
            return evaluator.names.follow((found,), Rule.SCOPE, as_type) if found else (ANYTHING,)
        if type(node) is e.Global:
            return evaluator.names.global_name(file, node.name, node.outside, as_type)
        if type(node) is e.Builtin:
            return evaluator.names.builtin(file.language, node.name, as_type)
        if type(node) is e.FirstOf:
            for option in node.options:
                targets = self.targets(option, as_type)
                if is_found(targets) and not (as_type and _is_plain_member(targets[0])):
                    return targets
            return self.targets(node.options[node.fallback], as_type)
        if type(node) is e.Either:
            return tuple([target for option in node.options for target in self.targets(option, as_type)])
        return (self.value(expr),)

    def callees(self, call: e.Call) -> Targets:
        """What a call names, after any choice among overloads."""
        if not self._file.language.overloads_by_type:
            return self.targets(call.callee)
        targets = self.targets(call.callee, as_type=call.constructs)
        node = self._nodes[call.callee]
        if type(node) is e.Member and self._file.language.extension_scope:
            targets = self._evaluator.shared.with_extensions(targets, self.value(node.owner), node.name)
        if (
            type(node) is e.FirstOf and len(targets) > 1
        ):  # Of equals in several programs, its own comes first.
            own = [
                one
                for one in targets
                if type(one) is Found and one.declaration.file is self._file and not one.receiver
            ]
            targets = (*own, *[one for one in targets if one not in own])
        return self._evaluator.overloads.select(targets, self.site(call))

    def _callee(self, call: e.Call) -> Value:
        if self._file.language.overloads_by_type:
            return self._evaluator.value_of_all(self.callees(call))
        return self.value(call.callee)

    def site(self, call: e.Call) -> Site:
        return Site(call, self.value)

    def _imported(self, node: e.Imported) -> Value:
        return self._evaluator.names.module(self._file, node.specifier)

    def _call(self, node: e.Call) -> Value:
        return self._evaluator.calls.call(self._callee(node), self.site(node))

    def _instance_of(self, node: e.InstanceOf) -> Value:
        arguments = [self.value(argument) for argument in node.arguments]
        return self._evaluator.types.instance_of(self.targets(node.type, as_type=True), arguments)

    def _class_of(self, node: e.ClassOf) -> Value:
        return self._evaluator.types.class_of(self.value(node.instance))

    def _self_of(self, node: e.SelfOf) -> Value:
        declaration = self._file.defined(node.key)
        return Receiver(self._evaluator.shared.whole(declaration)) if declaration else ANYTHING

    def _super(self, node: e.Super) -> Value:
        declaration = self._file.defined(node.key)
        if declaration is None:
            return ANYTHING
        return Parent(self._evaluator.shared.whole(declaration), self.value(node.receiver))

    def _either(self, node: e.Either) -> Value:
        return union([self.value(option) for option in node.options])

    def _all_of(self, node: e.AllOf) -> Value:
        return Intersection(tuple([self.value(part) for part in node.parts]))

    def _first_known(self, node: e.FirstKnown) -> Value:
        preferred = self.value(node.preferred)
        return preferred if is_known(preferred) else self.value(node.otherwise)

    def _assigned(self, node: e.Assigned) -> Value:
        return self._evaluator.types.assign(self.value(node.declared), self.value(node.value))

    def _tuple_of(self, node: e.TupleOf) -> Value:
        return Tuple(tuple([self.value(item) for item in node.items]))

    def _item(self, node: e.Item) -> Value:
        items = []
        for option in options_of(self.value(node.sequence)):
            if type(option) is Tuple and -len(option.items) <= node.position < len(option.items):
                items.append(option.items[node.position])
        return union(items) if items else self.value(node.otherwise)

    def _expected(self, node: e.Expected) -> Value:
        call = self._nodes[node.call]
        if type(call) is not e.Call:
            return ANYTHING
        site = Site(call, self.value, node.result)
        return self._evaluator.calls.expected(self._callee(call), site, node.position)

    def _parameter_of(self, node: e.ParameterOf) -> Value:
        return self._evaluator.calls.parameter_of(self.value(node.function), node.position)

    def _narrowed(self, node: e.Narrowed) -> Value:
        types, value, tested = self._evaluator.types, self.value(node.value), self._nodes[node.type]
        if type(tested) is e.Having:
            return types.narrow_by_member(value, tested, node.holds)
        return types.narrow(value, self.value(node.type), node.holds)

    def _guarded(self, node: e.Guarded) -> Value:
        value, call = self.value(node.value), self._nodes[node.call]
        if type(call) is not e.Call:
            return value
        guard = self._evaluator.calls.guarded_type(self.value(call.callee), self.site(call), node.position)
        return self._evaluator.types.narrow(value, guard, node.holds) if guard else value

    def _projected(self, node: e.Projected) -> Value:
        return self._evaluator.types.project(self.value(node.owner), node.name)

    def _argument(self, node: e.Argument) -> Value:
        return _variable_for(self._file, node)


_VALUES: dict[type, Callable[[Frame, Any], Value]] = {
    e.Unknown: lambda frame, node: ANYTHING,
    e.Nothing: lambda frame, node: NONE,
    e.Having: lambda frame, node: ANYTHING,
    e.Imported: Frame._imported,
    e.Call: Frame._call,
    e.InstanceOf: Frame._instance_of,
    e.ClassOf: Frame._class_of,
    e.SelfOf: Frame._self_of,
    e.Super: Frame._super,
    e.Either: Frame._either,
    e.AllOf: Frame._all_of,
    e.FirstKnown: Frame._first_known,
    e.Assigned: Frame._assigned,
    e.TupleOf: Frame._tuple_of,
    e.Item: Frame._item,
    e.Expected: Frame._expected,
    e.ParameterOf: Frame._parameter_of,
    e.Narrowed: Frame._narrowed,
    e.Guarded: Frame._guarded,
    e.Projected: Frame._projected,
    e.Argument: Frame._argument,
}
