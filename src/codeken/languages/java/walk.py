"""The state of a walk over a Java file, and its types."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import Role
from codeken.languages.toolkit.typed import TypedWalk
from codeken.languages.toolkit.walk import Handlers, children, first_child

NODES: Handlers[JavaWalk] = Handlers()
TYPES: Handlers[JavaWalk] = Handlers()

PRIMITIVE = "$"
"""What the prelude's name for a primitive type starts with."""
DEFAULT_PACKAGE = "(default)"


class JavaWalk(TypedWalk):
    handlers = NODES
    types = TYPES
    package = DEFAULT_PACKAGE

    def primitive(self, name: str) -> Expr:
        return self.facts.builtin(PRIMITIVE + name)

    def with_dimensions(self, value: Expr, node: Node) -> Expr:
        for _ in range(self.text_in(node, "dimensions").count("[")):
            value = self.facts.builtin("Array", value)
        return value

    def qualified(self, dotted: str) -> Expr:
        """A name from its package on. By convention the package is the part in lower case."""
        parts = "".join(dotted.split()).split(".")
        length = next((place for place, part in enumerate(parts) if not part[:1].islower()), len(parts))
        named = self.facts.add(e.Imported(".".join(parts[:length]) or DEFAULT_PACKAGE))
        for part in parts[length:]:
            named = self.facts.member(named, part)
        return named

    def type_name(self, node: Node, role: Role | None = Role.TYPE) -> tuple[Expr, Node]:
        """The class that a type names, and its last token. Without a role, that token makes no reference."""
        if node.type in ("generic_type", "annotated_type"):
            return self.type_name(node.named_children[0 if node.type == "generic_type" else -1], role)
        token = node.named_children[-1] if node.named_child_count else node
        if token is node:
            named, is_definition = self.lookup(self.text(node), as_type=True)
            return (
                self.read_name(node, role, as_type=True) if role is not None and is_definition else named
            ), node
        if self.text(node)[:1].islower():
            named = self.qualified(self.text(node))
        else:
            named = self.facts.member(self.type_name(node.named_children[0])[0], self.text(token))
        if role is not None:
            self.refer(named, role, self.text(token), token)
        return named, token

    def type_arguments(self, node: Node | None) -> tuple[Expr, ...]:
        written = next((part for part in children(node) if part.type == "type_arguments"), None)
        return tuple([self.type_of(argument) for argument in children(written)])


@TYPES.on(
    "type_identifier",
    "scoped_type_identifier",
    "generic_type",
    "annotated_type",
    "identifier",
    "scoped_identifier",
)
def _named(walk: JavaWalk, node: Node) -> Expr:
    if node.type == "annotated_type":
        return walk.type_of(node.named_children[-1])
    if walk.text(node) == "var":
        return UNKNOWN
    named = walk.type_name(node)[0]
    return walk.facts.instance(named, *(walk.type_arguments(node) if node.type == "generic_type" else ()))


@TYPES.on("integral_type", "floating_point_type", "boolean_type")
def _primitive(walk: JavaWalk, node: Node) -> Expr:
    return walk.primitive(walk.text(node))


@TYPES.on("void_type")
def _void(walk: JavaWalk, node: Node) -> Expr:
    return NOTHING


@TYPES.on("array_type")
def _array(walk: JavaWalk, node: Node) -> Expr:
    return walk.with_dimensions(walk.type_in(node, "element"), node)


@TYPES.on("wildcard")
def _wildcard(walk: JavaWalk, node: Node) -> Expr:
    bounds = children(node)
    return walk.type_of(bounds[-1]) if bounds else UNKNOWN


@TYPES.on("catch_type")
def _caught(walk: JavaWalk, node: Node) -> Expr:
    return walk.facts.either([walk.type_of(option) for option in children(node)])


@TYPES.on("superclass")
def _inner(walk: JavaWalk, node: Node) -> Expr:
    return walk.type_of(first_child(node))
