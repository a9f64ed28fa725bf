"""The state of a walk over a PHP file: its namespace, the class that it is in, and how names resolve."""

from __future__ import annotations

from dataclasses import dataclass

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import CALL_MARK, FIELD_MARK, TYPE_MARK, ClassDef, Role
from codeken.languages.php import NAMESPACE
from codeken.languages.toolkit.dynamic import DynamicWalk
from codeken.languages.toolkit.scopes import Local
from codeken.languages.toolkit.syntax import Syntax
from codeken.languages.toolkit.typed import ITEM
from codeken.languages.toolkit.walk import Handlers, children, first_child

NODES: Handlers[PhpWalk] = Handlers()
TYPES: Handlers[PhpWalk] = Handlers()

NAMES = ("name", "qualified_name", "relative_name", "relative_scope")
# Classes, functions, constants, methods and properties may all share a name, so marks keep them apart.
FUNCTION, CONSTANT, PROPERTY = CALL_MARK, TYPE_MARK, FIELD_MARK
GLOBAL_CONSTANT = FIELD_MARK
RELATIVE = ("self", "static", "parent")
SCALARS = frozenset({"null", "void", "never", "bool", "true", "false", "int", "float", "string"})
VAGUE = frozenset({"mixed", "object", "callable", "array", "iterable"})


@dataclass
class Enclosing:
    """A class whose body is being walked."""

    key: str
    definition: ClassDef
    is_trait: bool = False
    parent: Expr = UNKNOWN


class PhpWalk(DynamicWalk):
    handlers = NODES
    types = TYPES

    def __init__(self, path: str, original: bytes, syntax: Syntax) -> None:
        super().__init__(path, original, syntax)
        self.namespace = ""
        self.aliases: dict[str, str] = {}
        """The qualified name that each `use` brought in, by its short name and mark."""
        self.classes: dict[str, Enclosing] = {}

    @property
    def enclosing(self) -> Enclosing | None:
        return self.classes.get(self.scope.owner)

    def qualified(self, name: str, mark: str = "") -> Expr:
        namespace, _, last = name.strip("\\").rpartition("\\")
        return self.facts.member(self.facts.add(e.Imported(NAMESPACE + namespace)), last + mark)

    def resolve(self, written: str, mark: str = "") -> Expr:
        """A class, function or constant, by its name as written."""
        facts, (first, separator, rest) = self.facts, written.partition("\\")
        if not first:
            named = self.qualified(rest, mark)
            is_global_function = mark == FUNCTION and "\\" not in rest
            return (
                facts.first_of([named, facts.add(e.Builtin(rest + mark))], 0) if is_global_function else named
            )
        if separator:
            start = self.namespace if first == "namespace" else self.aliases.get(first)
            return self.qualified(
                f"{self.namespace}\\{written}" if start is None else f"{start}\\{rest}", mark
            )
        if written + mark in self.aliases:
            return self.qualified(self.aliases[written + mark], mark)
        options = [self.qualified(f"{self.namespace}\\{written}", mark)]
        if mark and self.namespace:  # Only functions and constants fall back to the global namespace.
            options.append(self.qualified(written, mark))
        return facts.first_of([*options, facts.add(e.Global(written + mark, outside=True))])

    def relative(self, word: str) -> Expr:
        """An instance of `self`, `static` or `parent`."""
        enclosing = self.enclosing
        if enclosing is None:
            return UNKNOWN
        if word == "parent":
            return enclosing.parent
        if word == "self" and not enclosing.is_trait:
            return self.facts.instance(self.facts.defined(enclosing.key))
        return self.scope.receiver

    def read_class(self, node: Node, role: Role = Role.TYPE) -> Expr:
        written = self.text(node)
        if written.lower() in RELATIVE:
            return self.facts.add(e.ClassOf(self.relative(written.lower())))
        named = self.resolve(written)
        self.refer(named, role, last_name(written), node)
        return named

    def variable(self, node: Node | None) -> Local | None:
        return self.scope.find(self.text(node)) if node and node.type == "variable_name" else None

    def array_of(self, item: Expr) -> Expr:
        return self.facts.builtin("__Array", item)

    def item_of(self, sequence: Expr) -> Expr:
        return self.facts.member(sequence, ITEM + PROPERTY)

    def plain_string(self, node: Node | None) -> str:
        """The text of a string without interpolation."""
        parts = children(node) if node and node.type in ("string", "encapsed_string") else []
        return self.text(parts[0]) if len(parts) == 1 and parts[0].type == "string_content" else ""


def last_name(written: str) -> str:
    return written.rpartition("\\")[2]


@TYPES.on("named_type", "primitive_type", "bottom_type", *NAMES)
def _named(walk: PhpWalk, node: Node) -> Expr:
    word = walk.text(node).lower()
    if word in RELATIVE:
        return walk.relative(word)
    if word in SCALARS or word in VAGUE:
        return NOTHING if word in SCALARS else UNKNOWN
    return walk.facts.instance(walk.read_class(node))


@TYPES.on("optional_type")
def _optional(walk: PhpWalk, node: Node) -> Expr:
    return walk.type_of(first_child(node))


@TYPES.on("union_type", "disjunctive_normal_form_type", "type_list")
def _union(walk: PhpWalk, node: Node) -> Expr:
    return walk.facts.either([walk.type_of(option) for option in children(node)])


@TYPES.on("intersection_type")
def _intersection(walk: PhpWalk, node: Node) -> Expr:
    return walk.all_of([walk.type_of(part) for part in children(node)])
