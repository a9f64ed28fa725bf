"""The state of a walk over a TypeScript or JavaScript file, and how it declares and finds names."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import AMBIENT, ForwardDef
from codeken.core.symbols import Symbol
from codeken.languages.toolkit.scopes import Kind, Local, Scope
from codeken.languages.toolkit.syntax import Syntax
from codeken.languages.toolkit.walk import Handlers, Walk, first_child
from codeken.languages.typescript import EXPORT
from codeken.languages.typescript.comments import Comment, comment_before

NODES: Handlers[ScriptWalk] = Handlers()
TYPES: Handlers[ScriptWalk] = Handlers()

ITEM = "__item__"
"""The prelude's member for what a loop over a value gives."""
AWAITED = "__awaited__"
NUMBERED = "[number]"
UNNAMED_OBJECT = "the object"
"""Ends the key of an object without a name, since messages name a definition by the end of its key."""
FUNCTION_NODES = frozenset({"arrow_function", "function_expression", "generator_function"})
_TRANSPARENT = frozenset({"parenthesized_expression", "satisfies_expression", "non_null_expression"})


class Naming(NamedTuple):
    """How the code names a function, a class or an object, which may itself be written without a name."""

    name: str
    key: str
    node: Node
    """The name's token."""
    whole: Node
    """The statement or member that holds it, with any `export` before it."""
    parent: Symbol
    exported: bool = False
    kind: str = ""
    first: Node | None = None
    """A decorator that stands before `whole`."""


class ScriptWalk(Walk):
    handlers = NODES

    def __init__(self, path: str, original: bytes, syntax: Syntax, typed: bool) -> None:
        super().__init__(path, original, syntax)
        self.typed = typed
        """Types are written in the code, so those in comments do not count."""
        self.text_value = self.facts.builtin("String")
        self.number_value = self.facts.builtin("Number")
        self.symbols: dict[str, Symbol] = {}
        """The symbol of each class, function and object that can be given members, by its key."""
        self.without_body: set[str] = set()
        """The keys of functions of which only overloads have been seen."""
        self.classes: set[str] = set()
        self.merges_into: set[str] = set()
        """The keys of classes and functions, which a namespace of the same name gives static members."""
        self.namespaces: dict[str, dict[str, Local]] = {}
        """The names in each namespace, which all of its blocks share."""
        self.exports_aliases: set[Local] = set()
        """Variables that are other names for `module.exports`."""
        self.is_es_module = False
        self.has_common_exports = False
        self.is_ambient = path.endswith((".d.ts", ".d.mts", ".d.cts"))
        self.named_type: Symbol | None = None
        """The alias whose members an object type spells out."""

    def type_of(self, node: Node | None) -> Expr:
        """A value of the type that a node names."""
        if node is None:
            return UNKNOWN
        return TYPES.get(node.type, _only_references)(self, node) or UNKNOWN

    def declare(self, name: str) -> str:
        """Bind a name to a definition of the current scope. A value and a type of one name share the key."""
        local = self.scope.names.get(name)
        if local is not None and (key := self.key_of(local.values[0] if local.values else UNKNOWN)):
            return key
        key = self.scope.key_for(name)
        if self.scope.kind in (Kind.FUNCTION, Kind.BLOCK):
            key = self.facts.new_key(key)
        local = self.scope.names[name] = Local(is_definition=True)
        local.values.append(self.facts.defined(key))
        return key

    def key_of(self, value: Expr) -> str:
        node = self.facts.nodes[value]
        return node.key if type(node) is e.Defined else ""

    def unnamed_key(self, what: str) -> str:
        return self.facts.new_key(f"{self.scope.key}<{what}")

    def lookup(self, name: str) -> tuple[Expr, bool]:
        """A name's value, and whether it may name a definition of the repository."""
        local = self.scope.find(name)
        if local is not None:
            return self.value_of(local), local.is_definition
        return self.facts.add(e.Global(name)), True

    def lookup_type(self, name: str) -> Expr:
        scope: Scope | None = self.scope
        while scope is not None:
            local = scope.names.get(name)
            if local is not None and local.is_definition:
                return local.values[0]
            scope = scope.parent
        return self.facts.add(e.Global(name))

    def naming(self, name: Node, whole: Node) -> Naming:
        """Name a declaration of the current scope."""
        text, parent = self.text(name), self.scope.symbol
        if self.scope is self.module:
            exported = whole.type == "export_statement"
        else:
            exported = self.scope.kind is Kind.CLASS and parent.exported and whole.type == "export_statement"
        return Naming(text, self.declare(text), name, whole, parent, exported)

    def new_symbol(self, kind: str, naming: Naming, signature: str) -> Symbol:
        first = naming.first or naming.whole
        comment = self.comment(first)
        span, doc = self.span(naming.node, naming.whole, first), comment.prose if comment else ""
        kind = naming.kind or kind
        symbol = self.facts.symbol(
            kind, naming.name, naming.parent, span, signature, doc, naming.exported, self.scope.symbol
        )
        self.symbols[naming.key] = symbol
        return symbol

    def head(self, whole: Node, body: Node | None) -> str:
        """A definition's text up to its body, without decorators and `export`."""
        start = next((part for part in whole.children if part.type not in _NOT_IN_A_HEAD), whole).start_byte
        end = body.start_byte if body else whole.end_byte
        return self.text_between(start, min(end, start + 2000)).rstrip(";,")

    def comment(self, node: Node) -> Comment | None:
        return None if self.is_embedded else comment_before(self.source, node.start_byte, self.line(node))

    def typed_comment(self, node: Node) -> Comment | None:
        return None if self.typed else self.comment(node)

    def export(self, name: str, target: Expr) -> None:
        self.facts.definitions[EXPORT + name] = ForwardDef(0, target)

    def export_ambient(self, name: str, target: Expr) -> None:
        """Let other files see a name without importing it."""
        if EXPORT + AMBIENT + name not in self.facts.definitions:
            self.facts.interface.ambient += (name,)
        self.export(AMBIENT + name, target)

    def string_of(self, node: Node | None) -> str | None:
        if node is None or node.type not in ("string", "template_string"):
            return None
        text = self.text(node)[1:-1]
        return None if node.type == "template_string" and "${" in text else text

    def property_name(self, node: Node | None) -> str:
        return (self.string_of(node) or self.text(node)) if node else ""

    def item_of(self, iterable: Expr) -> Expr:
        return UNKNOWN if iterable in self.untyped else self.facts.member(iterable, ITEM)

    def awaited(self, value: Expr) -> Expr:
        if value in self.untyped or value == e.NOTHING:
            return value
        return self.facts.add(e.FirstKnown(self.facts.member(value, AWAITED), value))


_NOT_IN_A_HEAD = frozenset({"export", "default", "decorator", "comment"})


def unwrapped(node: Node | None) -> Node | None:
    while node is not None and node.type in _TRANSPARENT:
        node = first_child(node)
    return node


def _only_references(walk: ScriptWalk, node: Node) -> None:
    for child in node.named_children:
        walk.type_of(child)
