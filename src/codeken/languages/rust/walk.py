"""The state of a walk over a Rust file, and how it follows a path."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from posixpath import basename, dirname, join

import tree_sitter_rust
from tree_sitter import Language, Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import LITERAL_MARK, TYPE_MARK, ForwardDef, Role
from codeken.core.symbols import Symbol
from codeken.languages.rust.modules import folder_of_children, is_crate_root
from codeken.languages.toolkit.scopes import Local, Scope
from codeken.languages.toolkit.syntax import Syntax
from codeken.languages.toolkit.typed import TypedWalk
from codeken.languages.toolkit.walk import Handlers, children, first_child

NODES: Handlers[RustWalk] = Handlers()
TYPES: Handlers[RustWalk] = Handlers()

MACRO_MARK = "!"
IN_A_MACRO = "<macro"
"""Bound in the arguments of a macro that may give them any meaning."""
PASSED_TO_A_MACRO = "?"
"""Follows a word that such a macro was given, and so may have defined for the rest of the block."""
_SCOPED = ("scoped_identifier", "scoped_type_identifier")
_GENERIC = ("generic_type", "generic_type_with_turbofish", "generic_function")


@cache
def grammar() -> Language:
    return Language(tree_sitter_rust.language())


class RustWalk(TypedWalk):
    handlers = NODES
    types = TYPES

    def __init__(self, path: str, original: bytes, syntax: Syntax) -> None:
        super().__init__(path, original, syntax)
        self.module_scopes: dict[Scope, tuple[str, Expr]] = {
            self.module: ("", self.facts.add(e.Imported("")))
        }
        """The name and the value of the file, and of each inline module."""
        self.crates_in_use: set[str] = set()
        """While `use` lines are read: the crates whose name one of them binds, as `use rand::rand` does."""
        self.original_names: dict[str, str] = {}
        """What each name that `use ... as` gave was called."""
        self.type_symbols: dict[str, Symbol] = {}
        self.has_varying_imports = False
        """Some name is imported twice, as it is for several builds."""

    @property
    def modules(self) -> list[tuple[str, Expr]]:
        """Those around the code that is being walked, the file first. A body is walked after they end."""
        return [self.module_scopes[scope] for scope in self._scopes() if scope in self.module_scopes][::-1]

    def _scopes(self) -> Iterator[Scope]:
        scope: Scope | None = self.scope
        while scope is not None:
            yield scope
            scope = scope.parent

    @property
    def folder_of_children(self) -> str:
        return join(folder_of_children(self.facts.path), *[name for name, _ in self.modules[1:]])

    def macro(self, name: str) -> Expr:
        """Wherever it is defined: a macro's scope follows the order of the text, not modules."""
        local = self.scope.find(name + MACRO_MARK)
        return (
            local.declared
            if local
            else self.facts.member(self.facts.add(e.Imported("macros:")), name + MACRO_MARK)
        )

    def segments(self, node: Node | None) -> list[Node]:
        if node is None:
            return []
        if node.type in _SCOPED:
            return [*self.segments(node.child_by_field_name("path")), node.children[-1]]
        if node.type in _GENERIC:
            return self.segments(node.children[0])
        return [node]

    def type_arguments(self, node: Node) -> tuple[Expr, ...]:
        written = children(node.child_by_field_name("type_arguments"))
        return tuple([self.type_of(argument) for argument in written if argument.type != "lifetime"])

    def path(self, segments: list[Node], role: Role | None, as_type: bool = False) -> Expr:
        """What a path names. Without a role, its last name makes no reference."""
        names = [self.text(segment) for segment in segments]
        named, start = self._root(segments, names, as_type)
        is_from_a_name = names[0] not in ("crate", "self", "super", "Self")
        for place in range(start, len(names) + 1):
            is_last = place == len(names)
            is_name = (
                names[place - 1] not in ("crate", "self", "super", "Self")
                and not segments[place - 1].named_child_count
            )
            if is_name and is_last and role is not None:
                self.refer(named, role, names[-1], segments[-1])
            elif is_name and not is_last and names[place - 1][:1].isupper():
                self.refer(named, Role.TYPE, names[place - 1], segments[place - 1])
            if not is_last:
                named = self._member(named, names[place], place + 1 < len(names), is_from_a_name)
        return named

    def _member(self, owner: Expr, name: str, is_prefix: bool, may_be_outside: bool) -> Expr:
        facts = self.facts
        member = facts.member(owner, name)
        if member and is_prefix and name[:1].islower():
            return facts.first_of([facts.member(owner, name + TYPE_MARK), member])
        if (
            member and may_be_outside and name[:1].isupper()
        ):  # The prelude knows outside types by their last name.
            return facts.first_of([member, facts.add(e.Builtin(name))], fallback=0)
        return member

    def _root(self, segments: list[Node], names: list[str], as_type: bool) -> tuple[Expr, int]:
        """What the start of a path names, and how many segments that takes."""
        facts, first, is_prefix = self.facts, names[0], len(names) > 1
        if first == "crate":
            return self._in_crate_root(names[1:2], len(names) > 2)
        if first in ("self", "super") and (is_prefix or as_type):
            keywords = next(
                (place for place, name in enumerate(names) if name not in ("self", "super")), len(names)
            )
            return self._module_above(names[:keywords].count("super")), keywords
        if first == "Self":
            return self.scope.receiver and facts.add(e.ClassOf(self.scope.receiver)), 1
        if segments[0].type == "bracketed_type":
            inner = first_child(segments[0])
            instance = self.type_of(inner.child_by_field_name("type") or inner) if inner else UNKNOWN
            return instance and facts.add(e.ClassOf(instance)), 1
        if is_prefix and first in self.crates_in_use:
            return facts.add(e.Imported(first)), 1
        module = self._declared_module(first) if is_prefix or as_type else None
        if module is not None and (is_prefix or self.scope.find(first) is None):
            return module.declared, 1
        named = self.lookup(first, as_type=as_type or is_prefix)[0]
        if type(facts.nodes[named]) is not e.Defined and self._may_be_a_macros(first):
            named = facts.first_of([named, UNKNOWN], fallback=0)
        if (is_prefix or as_type) and first[:1].islower() and self._is_unbound(first):
            named = facts.first_of([named, facts.add(e.Imported(first))])
        return named, 1

    def _declared_module(self, name: str) -> Local | None:
        """None also where a nearer `use` binds the name."""
        for scope in self._scopes():
            if module := scope.names.get(name + TYPE_MARK):
                return module
            named = self.facts.nodes[scope.names[name].declared] if name in scope.names else None
            if type(named) is e.Defined and type(self.facts.definitions.get(named.key)) is ForwardDef:
                break
        return None

    def _may_be_a_macros(self, name: str) -> bool:
        return self.is_in_a_macro or self.scope.find(name + PASSED_TO_A_MACRO) is not None

    @property
    def is_in_a_macro(self) -> bool:
        return self.is_embedded and self.scope.find(IN_A_MACRO) is not None

    def refer_to_literal(self, node: Node, named: Expr, fields: list[str]) -> None:
        """A struct's literal or pattern that has no `..`, and so must name every field."""
        if not (self.is_in_a_macro or self.has_varying_imports or node.has_error):
            literal = e.Call(named, (UNKNOWN,) * len(fields), tuple(fields))
            self.refer(self.facts.add(literal), Role.CONSTRUCT, LITERAL_MARK, node)

    def _is_unbound(self, name: str) -> bool:
        return type(self.facts.nodes[self.lookup(name, as_type=True)[0]]) is not e.Defined

    def _in_crate_root(self, names: list[str], is_prefix: bool) -> tuple[Expr, int]:
        facts = self.facts
        specifiers = [""] if is_crate_root(facts.path) else []
        # A file in `tests/` is a crate, unless a `lib.rs` or a `main.rs` beside it has it as a module.
        if not specifiers or basename(dirname(facts.path)) == "tests":
            specifiers += ["crate:lib", "crate:main"]
        roots = [facts.add(e.Imported(specifier)) for specifier in specifiers]
        if not names:
            return roots[0], 1
        return facts.first_of(
            [self._member(root, names[0], is_prefix, False) for root in roots], fallback=0
        ), 2

    def _module_above(self, levels: int) -> Expr:
        if levels < len(self.modules):
            return self.modules[-1 - levels][1]
        folder = folder_of_children(self.facts.path)
        for _ in range(levels - len(self.modules) + 1):
            folder = dirname(folder)
        child = self.facts.path if levels == len(self.modules) else ""
        return self.facts.add(e.Imported(f"super:{folder}|{child}"))
