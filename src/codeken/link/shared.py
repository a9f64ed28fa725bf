"""Scopes that span files: packages and namespaces, classes written in parts, and extension methods."""

from __future__ import annotations

from posixpath import commonpath
from typing import TYPE_CHECKING

from codeken.core.edges import Rule
from codeken.core.facts import SCOPE_MARK, TYPE_MARK, ClassDef, FunctionDef, bare_name, main_part_first
from codeken.link.tree import Declaration, File
from codeken.link.values import (
    RECEIVER,
    Class,
    Found,
    Instance,
    Lack,
    Missing,
    Module,
    Namespace,
    Targets,
    TypeOf,
    Value,
    is_known,
)

if TYPE_CHECKING:
    from codeken.link.evaluate import Evaluator


def is_found(targets: Targets) -> bool:
    return bool(targets) and type(targets[0]) in (Found, Namespace, Module)


class Shared:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._tree = evaluator.tree
        self._ask = evaluator.memo.ask

    def declarations(self, name: str) -> tuple[Declaration, ...]:
        """All that is shared under a name, by path."""
        paths = self._tree.files_sharing(name)
        return (
            tuple([found for path in paths for found in self._tree.file(path).shared(name)]) if paths else ()
        )

    def member(self, scope: Namespace, name: str, as_type: bool) -> Targets:
        return self._ask((self._member, scope, name, as_type), ())

    def _member(self, scope: Namespace, name: str, as_type: bool) -> Targets:
        qualified = f"{scope.name}.{name}"
        for shared_name in (
            (qualified + TYPE_MARK, qualified) if as_type else (qualified, qualified + TYPE_MARK)
        ):
            if found := self.declarations(shared_name):
                return self._evaluator.names.follow(
                    self._nearest(found, scope.seen_from), Rule.MODULE, as_type
                )
        if self._tree.files_sharing(qualified + SCOPE_MARK):
            return (Namespace(qualified, scope.seen_from),)
        owner = scope.name.partition(":")[2].strip(".") or "the package"
        return (Missing(Lack.EXPORT, bare_name(name), owner, scope.closed and self.is_whole(scope)),)

    def is_whole(self, scope: Namespace) -> bool:
        headers = [self._tree.file(path).header for path in self._tree.files_sharing(scope.name + SCOPE_MARK)]
        return not any(header.broken or header.open for header in headers)

    def whole(self, declaration: Declaration) -> Declaration:
        """The class that this is a part of, or else the class itself."""
        definition = declaration.definition
        if type(definition) is not ClassDef or not definition.part_of:
            return declaration
        whole = self._evaluator.value_in(declaration.file, definition.part_of)
        return whole.declaration if type(whole) is Instance else declaration

    def parts(self, declaration: Declaration) -> list[Instance]:
        """The other parts of a class, each with its type parameters in terms of the class's own."""
        definition = declaration.definition
        if type(definition) is not ClassDef or not definition.parts:
            return []
        file = declaration.file
        every = self.declarations(definition.parts) if file.ours else file.shared(definition.parts)
        others = [part for part in every if part is not declaration]
        return [self._aligned(part, declaration) for part in others if self.whole(part) is declaration]

    def _aligned(self, part: Declaration, whole: Declaration) -> Instance:
        evaluator = self._evaluator
        assert type(part.definition) is ClassDef
        generic = evaluator.generics.open_instance(whole)
        if not generic.bindings:
            return Instance(part)
        solution: dict[Declaration | str, Value] = {}
        evaluator.generics.infer(evaluator.value_in(part.file, part.definition.part_of), generic, solution)
        return Instance(part, tuple(solution.items()))

    def with_extensions(self, targets: Targets, receiver: Value, name: str) -> Targets:
        """A receiver's own members, and then the functions that may be called as if they were."""
        if not is_known(receiver) or type(receiver) in (Class, TypeOf, Namespace):
            return targets
        has_rival = not is_found(targets)  # A dependency may have the member, or another extension.
        extensions = [
            Found(declaration, Rule.RECEIVER, receiver, ((RECEIVER, receiver),), has_rival=has_rival)
            for declaration in self.declarations(f"{self._evaluator.language.extension_scope}.{name}")
            if self._extends(declaration, receiver)
        ]
        return (*targets, *extensions) if is_found(targets) else tuple(extensions) or targets

    def _extends(self, declaration: Declaration, receiver: Value) -> bool:
        definition = declaration.definition
        signatures = definition.signatures if type(definition) is FunctionDef else ()
        return any(self._evaluator.overloads.takes_receiver(declaration, one, receiver) for one in signatures)

    def _nearest(self, found: tuple[Declaration, ...], folder: str) -> tuple[Declaration, ...]:
        """A class has one definition, so of several the nearest is meant. Functions may be overloads."""
        if len(found) == 1:
            return found
        if all(getattr(one.definition, "part_of", None) for one in found):
            return (min(found, key=lambda part: main_part_first(part.file.path)),)
        found = tuple([one for one in found if self._is_built(one.file)]) or found
        closeness = {one: len(commonpath([one.file.folder, folder])) for one in found}
        nearest_first = sorted(found, key=closeness.__getitem__, reverse=True)
        functions = [one.definition for one in found if type(one.definition) is FunctionDef]
        if any(signature.declares_only for function in functions for signature in function.signatures):
            return tuple(nearest_first)
        nearest = tuple([one for one in nearest_first if closeness[one] == closeness[nearest_first[0]]])
        return nearest if functions else nearest[:1]

    def _is_built(self, file: File) -> bool:
        return not file.header.alternative and file.language.is_built(self._tree, file.path)
