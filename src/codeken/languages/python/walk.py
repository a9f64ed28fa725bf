"""The state of a walk over a Python file, and how it reads and binds names."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache

import tree_sitter_python
from tree_sitter import Language, Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import Definition, Parameter, Reference, Role
from codeken.core.symbols import Symbol
from codeken.languages.python import BUILTIN_NAMES, is_special
from codeken.languages.toolkit.scopes import Kind, Local, Scope
from codeken.languages.toolkit.syntax import Syntax
from codeken.languages.toolkit.walk import Handlers, Walk

NODES: Handlers[PythonWalk] = Handlers()


@cache
def grammar() -> Language:
    return Language(tree_sitter_python.language())


@dataclass
class ClassBody:
    symbol: Symbol
    is_enum: bool = False
    inherits: bool = False
    required: list[str] = field(default_factory=list)
    fields: list[Parameter] | None = None
    """The parameters of its generated constructor, if it gets one."""
    keywords_only: bool = False


class PythonWalk(Walk):
    handlers = NODES

    def __init__(self, path: str, original: bytes, syntax: Syntax) -> None:
        super().__init__(path, original, syntax)
        self.classes: dict[str, ClassBody] = {}
        self.globals: set[tuple[Scope, str]] = set()
        """The names that each function declared `global`."""
        self.variables: dict[tuple[str, str], Symbol] = {}
        """The symbol of each variable, by the key of its scope and its name."""
        self.text_value = self.facts.builtin("str")
        self.number_value = self.facts.builtin("int")
        self._unbound_names: set[str] = set()
        self._unbound: list[tuple[Reference, Scope]] = []

    def lookup(self, name: str) -> tuple[Expr, bool]:
        """A name's value, and whether it may name a definition of the repository."""
        local = self.scope.find(name)
        if local is not None:
            return self.value_of(local), local.is_definition
        self._unbound_names.add(name)
        return self.facts.add(e.Global(name)), bool(name not in BUILTIN_NAMES or self.facts.interface.stars)

    def refer_by_name(self, expr: Expr, role: Role, name: str, node: Node) -> None:
        self.refer(expr, role, name, node)
        if name in self._unbound_names and self.scope is not self.module:
            self._unbound.append((self.facts.references[-1], self.scope))

    def forgive_late_bindings(self) -> None:
        """A loop or a quoted type can name a local before the line that binds it."""
        for reference, scope in self._unbound:
            node = self.facts.nodes[reference.expr]
            named = self.facts.nodes[node.callee] if type(node) is e.Call else node
            if type(named) is e.Global and scope.find(named.name):
                reference.tolerant = True

    def bind(self, name: str, value: Expr, is_definition: bool = False) -> Local:
        scope = self.scope
        local = scope.names.get(name)
        if local is None:
            local = scope.names[name] = Local()
        local.is_definition |= is_definition
        self.give(name, local, value)
        return local

    def home_of(self, name: str) -> Scope:
        return self.module if self.globals and (self.scope, name) in self.globals else self.scope

    def new_key(self, name: str) -> str:
        return self.facts.new_key(self.home_of(name).key_for(name))

    def define(self, name: str, key: str, definition: Definition) -> Local:
        """Bind a name to a definition."""
        home = self.home_of(name)
        if home is not self.scope:
            # The function may run at any time, so its binding is one more option.
            first_key = home.key_for(name)
            rebound = self.facts.interface.rebound
            if key != first_key:
                rebound[first_key] = (*rebound.get(first_key, (first_key,)), key)
            self.scope.names[name] = home.names.setdefault(name, Local())
        return self.bind(name, self.facts.define(key, definition), is_definition=True)

    def current_definition(self, name: str) -> Definition | None:
        """What the name is bound to in its own scope, if that is one definition."""
        local = self.home_of(name).names.get(name)
        node = self.facts.nodes[local.values[-1]] if local and local.values else None
        return self.facts.definitions.get(node.key) if type(node) is e.Defined else None

    def settle(self, scope: Scope) -> None:
        """Fix what each name of a module or a class stands for once its body has run."""
        facts = self.facts
        for name, local in scope.names.items():
            final = self.flow.pop(local, None)
            if len(local.values) < 2:
                continue
            if final is not None:
                local.values = [self.without_tests(option) for option in facts.options(final)]
            nodes = [facts.nodes[value] for value in local.values]
            keys = tuple(dict.fromkeys(node.key for node in nodes if type(node) is e.Defined))
            if keys and keys != (scope.key_for(name),):
                facts.interface.rebound[scope.key_for(name)] = keys

    def is_exported(self, name: str, parent: Symbol) -> bool:
        is_public = not name.startswith("_") or is_special(name)
        return is_public and (parent is self.facts.file or (parent.exported and parent.kind in _TYPE_KINDS))

    def enclosing_class(self) -> ClassBody | None:
        """The class whose body is being walked, methods aside."""
        return self.classes.get(self.scope.key) if self.scope.kind is Kind.CLASS else None

    def imported_from(self, expr: Expr) -> str:
        """The module that a value was imported from, or an empty string."""
        node = self.facts.nodes[expr]
        if type(node) is e.Defined:
            return self.imported_from(getattr(self.facts.definitions.get(node.key), "target", UNKNOWN))
        if type(node) is e.Member:
            return self.imported_from(node.owner)
        return node.specifier if type(node) is e.Imported else ""

    def last_name(self, node: Node | None) -> str:
        """`c` for `c`, `a.b.c`, `a.c(x)` and `a.c[x]`."""
        while node is not None and node.type != "identifier":
            field_name = _LEADS_TO_NAME.get(node.type)
            if field_name is None:
                return ""
            node = node.child_by_field_name(field_name) if field_name else node.named_child(0)
        return self.text(node)

    def iterate(self, iterable: Expr, is_async: bool = False) -> Expr:
        if iterable in self.untyped:
            return UNKNOWN
        facts = self.facts
        start, step = ("__aiter__", "__anext__") if is_async else ("__iter__", "__next__")
        item = facts.call(facts.member(facts.call(facts.member(iterable, start)), step))
        return self.awaited(item) if is_async else item

    def awaited(self, value: Expr) -> Expr:
        return UNKNOWN if value in self.untyped else self.facts.member(value, "__awaited__")


_TYPE_KINDS = ("class", "interface", "enum")
_LEADS_TO_NAME = {
    "attribute": "attribute",
    "call": "function",
    "subscript": "value",
    "type": "",
    "generic_type": "",
}
