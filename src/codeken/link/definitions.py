"""The value of a definition, as whoever names it gets it: decorated, bound, and with types filled in."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeken.core.facts import Binding, ClassDef, Form, FunctionDef, VariableDef
from codeken.link.calls import site_passing
from codeken.link.tree import Declaration
from codeken.link.values import (
    ANYTHING,
    Class,
    Found,
    Function,
    Instance,
    TypeOf,
    Value,
    is_known,
    options_of,
    union,
)

if TYPE_CHECKING:
    from codeken.link.evaluate import Evaluator


class Definitions:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._ask = evaluator.memo.ask

    def value(self, found: Found) -> Value:
        declaration = found.declaration
        definition = declaration.definition
        if type(definition) is FunctionDef:
            return self._function(found, definition)
        if type(definition) is VariableDef:
            return self._variable(found, definition)
        if type(definition) is not ClassDef:
            # An alias or a type parameter, named for its static members.
            types = self._evaluator.types
            return (
                types.class_of(types.instance_of((found,), ()))
                if declaration.file.language.compiled
                else ANYTHING
            )
        if definition.form == Form.OBJECT:
            return Instance(declaration, found.bindings)
        return Class(
            self._evaluator.shared.whole(declaration) if definition.form == Form.PART else declaration
        )

    def _function(self, found: Found, definition: FunctionDef) -> Value:
        declaration = found.declaration
        wrapped = False
        if definition.decorators:
            decorated = self._ask((self._decorated, declaration), Function(declaration, wrapped=True))
            if type(decorated) is not Function:
                return self._through_descriptor(decorated, found)
            wrapped = decorated.wrapped
        binding = definition.binding
        on_class = type(found.receiver) is Class or type(found.receiver) is TypeOf
        on_instance = found.receiver is not None and not on_class
        if binding == Binding.GETTER:
            if on_instance or (on_class and declaration.file.language.separate_statics):
                return self._evaluator.calls.result_of(Function(declaration, found.bindings, bound=True))
            return ANYTHING
        bound = (binding == Binding.INSTANCE and on_instance) or binding == Binding.CLASS
        return Function(declaration, found.bindings, bound, wrapped, found.overload)

    def _decorated(self, declaration: Declaration) -> Value:
        """A decorator gives back the function, or an object, or something taken to act like the function."""
        evaluator = self._evaluator
        definition = declaration.definition
        value: Value = Function(declaration)
        for expr in definition.decorators if type(definition) is FunctionDef else ():
            result = evaluator.calls.call(evaluator.value_in(declaration.file, expr), site_passing(value))
            if type(result) is Instance and result.declaration.file.ours and self._is_plain_object(result):
                value = result
            elif type(result) is not Function or result.declaration is not declaration or result.wrapped:
                value = Function(declaration, wrapped=True)
        return value

    def _is_plain_object(self, instance: Instance) -> bool:
        descriptor = instance.declaration.file.language.descriptor_member
        return not self._evaluator.members.inherited(instance.declaration, descriptor)

    def _variable(self, found: Found, definition: VariableDef) -> Value:
        evaluator = self._evaluator
        declaration = found.declaration
        if found.receiver is None:
            return evaluator.value_in(declaration.file, definition.value)
        if definition.declared:
            value = evaluator.value_in(declaration.file, definition.value)
        else:
            value = self._ask((self._assigned_member, declaration), ANYTHING)
        value = evaluator.generics.substitute(value, found.bindings)
        return value if definition.per_instance else self._through_descriptor(value, found)

    def _assigned_member(self, declaration: Declaration) -> Value:
        """What a class assigns to a member, helped by what its bases say of the same member."""
        evaluator = self._evaluator
        definition = declaration.definition
        assigned = (
            evaluator.value_in(declaration.file, definition.value)
            if type(definition) is VariableDef
            else ANYTHING
        )
        owner_key, _, name = declaration.key.rpartition(".")
        owner = declaration.file.defined(owner_key)
        above = owner and evaluator.members.inherited(owner, name.partition("~")[0], skip=1)
        if not above:
            return assigned
        nearest = above.declarations[-1]
        if type(nearest.definition) is not VariableDef:
            return assigned
        if nearest.definition.declared:
            inherited = evaluator.value_in(nearest.file, nearest.definition.value)
        elif is_known(assigned):
            return assigned
        else:
            inherited = self._ask((self._assigned_member, nearest), ANYTHING)
        inherited = evaluator.generics.substitute(inherited, above.bindings)
        return evaluator.types.assign(inherited, assigned)

    def _through_descriptor(self, value: Value, found: Found) -> Value:
        name = found.declaration.file.language.descriptor_member
        if not name or found.receiver is None:
            return value
        evaluator = self._evaluator
        read = []
        for option in options_of(value):
            if (
                type(option) is Instance
                and option.declaration.file.ours
                and not self._is_plain_object(option)
            ):
                option = evaluator.calls.call(
                    evaluator.members.value(option, name), site_passing(found.receiver)
                )
            read.append(option)
        return union(read)
