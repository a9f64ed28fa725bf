"""Members: what `value.name` leads to."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from codeken.core.edges import Rule
from codeken.core.facts import (
    ANY_MEMBER,
    CALL_MARK,
    DELEGATE,
    LOCAL_MARK,
    STATIC,
    TYPE_MARK,
    ClassDef,
    Form,
    ForwardDef,
    FunctionDef,
    bare_name,
)
from codeken.languages.language import Language
from codeken.link.names import BUILTINS, declarations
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
    Lack,
    Missing,
    Module,
    Namespace,
    Parent,
    Projection,
    Receiver,
    Targets,
    Tuple,
    TypeOf,
    Union,
    Value,
    Variable,
    union,
)

if TYPE_CHECKING:
    from codeken.link.evaluate import Evaluator

# A longer way from a package says nothing more about what is used.
_LONGEST_EXTERNAL_PATH = 120
# A key may start with these, which the name of a symbol leaves out.
_NAMESPACES = re.compile(r"^(?:\w+:)+")


class Inherited(Struct, frozen=True):
    """Where a class gets a member from."""

    declarations: tuple[Declaration, ...]
    bindings: Bindings
    past_unknown: bool
    """A base that cannot be read comes first in the order."""
    place: int
    """Where in the order it was found."""


class Members:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._ask = evaluator.memo.ask

    def of(self, owner: Value, name: str, as_type: bool = False, receiver: Value | None = None) -> Targets:
        """`receiver` is what `self` becomes, where that is more exact than the owner."""
        evaluator = self._evaluator
        if type(owner) is Instance:
            return self._of_class(owner, name, as_type, receiver or owner, Rule.RECEIVER)
        if type(owner) is Module:
            return evaluator.names.export(owner.file, name, as_type)
        if type(owner) is Receiver:
            return self._of_class(Instance(owner.declaration), name, as_type, receiver or owner, Rule.SELF)
        if type(owner) is Class:
            return self._of_class(owner, name, as_type, receiver or owner, Rule.STATIC)
        if type(owner) is External:
            return (external_member(owner, bare_name(name)),)
        if type(owner) is Namespace:
            return evaluator.shared.member(owner, name, as_type)
        if type(owner) is Missing and evaluator.language.unbound_is_outside and owner.lack != Lack.MEMBER:
            return (External("", f"{owner.name}.{bare_name(name)}"),)
        if type(owner) is Union:
            return self._of_union(owner, name, as_type)
        if type(owner) is Variable or type(owner) is Projection:
            return self.of(evaluator.generics.bound_of(owner), name, as_type, receiver or owner)
        if type(owner) is TypeOf:
            return self.of(evaluator.generics.class_bound_of(owner), name, as_type, receiver or owner)
        if type(owner) is Parent:
            return self._of_parent(owner, name)
        if type(owner) is Intersection:
            return self._of_intersection(owner, name, as_type, receiver or owner)
        if type(owner) is Function:
            return self._of_function(owner, name, as_type)
        if type(owner) is Tuple:
            return self.of(self.tuple_instance(owner, evaluator.language), name)
        return (ANYTHING,)

    def value(self, owner: Value, name: str) -> Value:
        return self._evaluator.value_of_all(self.of(owner, name))

    def tuple_instance(self, value: Tuple, language: Language) -> Value:
        targets = self._evaluator.names.builtin(language, language.tuple_class, as_type=True)
        return self._evaluator.types.instance_of(targets, [union(value.items)])

    def inherited(
        self, declaration: Declaration, name: str, static: bool = False, skip: int = 0, as_type: bool = False
    ) -> Inherited | None:
        """The nearest definition of a member, after the first `skip` classes of the order."""
        return self._ask((self.search_order, declaration, name, static, skip, as_type), None)

    def search_order(
        self, declaration: Declaration, name: str, static: bool = False, skip: int = 0, as_type: bool = False
    ) -> Inherited | None:
        """The same, not memoised: for a question that is seldom asked twice."""
        past_unknown = False
        for place, ancestor in enumerate(self._evaluator.lineages.of(declaration).order[skip:], skip):
            if type(ancestor) is not Instance:
                past_unknown = True
                continue
            owner = ancestor.declaration
            file = owner.file
            if static and file.language.separate_statics:
                # The statics of a function's prototype are members of the function.
                key = owner.key.removesuffix(TYPE_MARK) + STATIC + name
            else:
                key = f"{owner.key}.{name}"
            found = declarations(file, key, as_type) if as_type else file.named(key)
            if found:
                return Inherited(found, ancestor.bindings, past_unknown, place)
        return None

    def _of_class(
        self, owner: Instance | Class, name: str, as_type: bool, receiver: Value, rule: Rule, skip: int = 0
    ) -> Targets:
        static = type(owner) is Class
        inherited = self.inherited(owner.declaration, name, static, skip, as_type)
        if inherited is None:
            return self._undefined(owner, name, receiver, skip)
        rule = Rule.PAST_UNKNOWN_BASE if inherited.past_unknown else rule
        targets = self._found(inherited, owner, receiver, rule, as_type)
        is_function = type(inherited.declarations[0].definition) is FunctionDef
        if is_function and owner.declaration.file.language.overloads_by_type:
            return self._with_further_overloads(targets, inherited, owner, name, receiver, rule)
        return targets

    def _with_further_overloads(
        self,
        targets: Targets,
        nearest: Inherited,
        owner: Instance | Class,
        name: str,
        receiver: Value,
        rule: Rule,
    ) -> Targets:
        lineages = self._evaluator.lineages
        lineage = lineages.of(owner.declaration)
        end, holder = len(lineage.order), lineage.order[nearest.place]
        language = owner.declaration.file.language
        is_inherited = language.inherits_overloads and name != language.constructor
        if not is_inherited and type(holder) is Instance:
            end = (
                lineage.own
                if nearest.place < lineage.own
                else nearest.place + lineages.of(holder.declaration).own
            )
        further: Inherited | None = nearest
        while further and (further := self.inherited(owner.declaration, name, False, further.place + 1)):
            if further.place < end:
                targets += self._found(further, owner, receiver, rule, as_type=False)
        has_unseen_bases = any(type(ancestor) is not Instance for ancestor in lineage.order)
        if is_inherited and (has_unseen_bases or self._prelude_has(language, language.root_class, name)):
            return tuple([replace(t, one_of_several=True) if type(t) is Found else t for t in targets])
        # A prelude lists few of a class's members.
        if is_inherited and not all(supertype.file.ours for supertype in lineage.supertypes):
            return tuple(
                [replace(t, has_rival=t.declaration.file.ours) if type(t) is Found else t for t in targets]
            )
        return targets

    def _found(
        self, inherited: Inherited, owner: Instance | Class, receiver: Value, rule: Rule, as_type: bool
    ) -> Targets:
        evaluator = self._evaluator
        instance = receiver if type(owner) is Instance else evaluator.types.instance_of((receiver,), ())
        bindings: Bindings = ((RECEIVER, instance), *owner.bindings)
        if inherited.bindings:
            bindings = evaluator.generics.substitute_bindings(inherited.bindings, bindings) + bindings
        targets: Targets = ()
        for declaration in inherited.declarations:
            if type(declaration.definition) is ForwardDef:
                targets += evaluator.names.follow((declaration,), rule, as_type)
            else:
                targets += (Found(declaration, rule, receiver, bindings),)
        return targets

    def _undefined(self, owner: Instance | Class, name: str, receiver: Value, skip: int) -> Targets:
        """What a member is that neither the class nor a known ancestor defines."""
        declaration = owner.declaration
        language = declaration.file.language
        static = type(owner) is Class
        # The root class ends the class's own order, which comes before its metaclass.
        if static and (found := self._of_metaclass(declaration, name)):
            is_the_roots = self.is_universal(language, name)
            return (External(BUILTINS, f"{language.root_class}.{name}"),) if is_the_roots else found
        if is_object(declaration) and (found := self._of_spread_modules(declaration, name)):
            return found
        if name == DELEGATE:
            return (ANYTHING,)
        if not static and (found := self._of_delegate(owner, name, receiver)):
            return found
        if not static and (catch_all := self.inherited(declaration, ANY_MEMBER)):
            return (self._evaluator.value_of_all(self._found(catch_all, owner, receiver, Rule.SELF, False)),)
        root = language.class_class if static else language.root_class
        if self._prelude_has(language, root, name) or self.is_universal(language, name):
            return (External(BUILTINS, f"{root}.{name}"),)
        is_function_member = not static and self._prelude_has(language, language.function_class, name)
        if is_function_member and self.inherited(declaration, language.call_member):
            return (External(BUILTINS, f"{language.function_class}.{name}"),)
        if not declaration.file.ours:
            return (External(declaration.file.path, f"{display_name(declaration)}().{bare_name(name)}"),)

        closed = True
        for ancestor in self._evaluator.lineages.of(declaration).order:
            if type(ancestor) is External:
                return (External(ancestor.package, f"{ancestor.members}.{bare_name(name)}"),)
            if type(ancestor) is not Instance or ancestor.declaration.file.header.broken:
                return (ANYTHING,)
            definition = ancestor.declaration.definition
            closed &= type(definition) is ClassDef and not definition.altered and not definition.open
            closed &= ancestor.declaration.file.ours
        symbol = declaration.definition.symbol
        return (
            Missing(Lack.MEMBER, bare_name(name), display_name(declaration), closed, owner_symbol=symbol),
        )

    def _of_delegate(self, owner: Instance | Class, name: str, receiver: Value) -> Targets:
        delegate = self.inherited(owner.declaration, DELEGATE)
        if delegate is None:
            return ()
        held = self._evaluator.value_of_all(self._found(delegate, owner, receiver, Rule.RECEIVER, False))
        return self._ask((self.of, held, name), (ANYTHING,))

    def _of_spread_modules(self, declaration: Declaration, name: str) -> Targets:
        definition = declaration.definition
        for base in definition.bases if type(definition) is ClassDef else ():
            module = self._evaluator.value_in(declaration.file, base)
            targets = self.of(module, name) if type(module) is Module else ()
            if found := tuple([target for target in targets if type(target) is Found]):
                return found
        return ()

    def _of_metaclass(self, declaration: Declaration, name: str) -> Targets:
        for ancestor in self._evaluator.lineages.of(declaration).order:
            if type(ancestor) is not Instance:
                continue
            definition = ancestor.declaration.definition
            if type(definition) is ClassDef and definition.metaclass:
                metaclass = self._evaluator.value_in(ancestor.declaration.file, definition.metaclass)
                if found := tuple([one for one in self.of(metaclass, name) if type(one) is Found]):
                    return found
        return ()

    def is_universal(self, language: Language, name: str) -> bool:
        """Whether every instance has this member."""
        return self._prelude_has(language, language.root_class, name)

    def _prelude_has(self, language: Language, class_name: str, name: str) -> bool:
        prelude = self._evaluator.tree.prelude(language, BUILTINS)
        return bool(prelude and prelude.named(f"{class_name}.{name}"))

    def _of_parent(self, parent: Parent, name: str) -> Targets:
        static = type(parent.receiver) is TypeOf
        owner = Class(parent.declaration) if static else Instance(parent.declaration)
        targets = self._of_class(
            owner,
            name,
            False,
            parent.receiver,
            Rule.SELF,
            self._evaluator.lineages.of(parent.declaration).own,
        )
        # In a mixin, the next class in the order is one that the mixin has never heard of.
        return tuple([replace(t, closed=False) if type(t) is Missing else t for t in targets])

    def _of_union(self, owner: Union, name: str, as_type: bool) -> Targets:
        targets: list[Found | Value] = []
        for option in owner.options:
            targets += self.of(option, name, as_type)
        if len({target.declaration for target in targets if type(target) is Found}) > 1:
            targets = [replace(t, rule=Rule.UNION) if type(t) is Found else t for t in targets]
        return tuple(targets) or (ANYTHING,)

    def _of_intersection(self, owner: Intersection, name: str, as_type: bool, receiver: Value) -> Targets:
        # In `Omit<A, "run"> & B`, the part that was computed is the one that may not have the member.
        parts = sorted(owner.parts, key=lambda part: type(part) is Intersection and ANYTHING in part.parts)
        every = [target for part in parts for target in self.of(part, name, as_type, receiver)]
        found = [target for target in every if type(target) is Found]
        if found:
            several = any(other.declaration is not found[0].declaration for other in found)
            return (replace(found[0], one_of_several=True) if several else found[0],)
        others = [target for target in every if type(target) is not Missing]
        return tuple(others[:1] or every[:1])

    def _of_function(self, function: Function, name: str, as_type: bool) -> Targets:
        declaration = function.declaration
        if found := declarations(declaration.file, declaration.key + STATIC + name, as_type):
            return self._evaluator.names.follow(found, Rule.STATIC, as_type)
        language = declaration.file.language
        if self._prelude_has(language, language.function_class, name):
            targets = self._evaluator.names.builtin(language, language.function_class, as_type=True)
            return self.of(self._evaluator.types.instance_of(targets, ()), name, receiver=function)
        return (ANYTHING,)


def external_member(owner: External, name: str) -> Value:
    if len(owner.members) > _LONGEST_EXTERNAL_PATH:
        return ANYTHING
    members = f"{owner.members}.{name}" if owner.members else name
    # A field of an outside object can hold anything.
    is_of_field = "()." in owner.members
    return External(owner.package, members, owner.opaque or is_of_field)


def is_object(declaration: Declaration) -> bool:
    definition = declaration.definition
    return type(definition) is ClassDef and definition.form == Form.OBJECT


def display_name(declaration: Declaration) -> str:
    """A definition's key as a user would write it."""
    name = (
        declaration.key.rpartition(LOCAL_MARK)[2]
        .replace(STATIC, ".")
        .replace(TYPE_MARK, "")
        .replace(CALL_MARK, "")
        .replace("+", "")
    )
    if declaration.file.language.compiled:  # There it marks a macro, and elsewhere it is part of a name.
        name = name.rstrip("!")
    if declaration.file.language.overloads_by_type:
        name = _NAMESPACES.sub("", name)
    return ".".join(part.partition("~")[0] for part in name.split(".")).strip(".") or "the object"
