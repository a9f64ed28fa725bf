"""The state of a walk over a C# file, and its types."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import Role
from codeken.languages.csharp import ROOT
from codeken.languages.toolkit.typed import TypedWalk
from codeken.languages.toolkit.walk import Handlers, children, first_child

NODES: Handlers[CSharpWalk] = Handlers()
TYPES: Handlers[CSharpWalk] = Handlers()

_KEYWORDS = {
    "object": "Object",
    "string": "String",
    "bool": "Boolean",
    "char": "Char",
    "decimal": "Decimal",
    "byte": "Byte",
    "sbyte": "SByte",
    "short": "Int16",
    "ushort": "UInt16",
    "int": "Int32",
    "uint": "UInt32",
    "long": "Int64",
    "ulong": "UInt64",
    "float": "Single",
    "double": "Double",
    "nint": "IntPtr",
    "nuint": "UIntPtr",
}


class CSharpWalk(TypedWalk):
    handlers = NODES
    types = TYPES
    namespace = ""

    def keyword_type(self, keyword: str) -> Expr:
        return self.facts.builtin(_KEYWORDS[keyword]) if keyword in _KEYWORDS else NOTHING

    def name_parts(self, node: Node) -> tuple[Node, tuple[Expr, ...]]:
        """The token and the type arguments of `Name` or `Name<T>`."""
        if node.type != "generic_name":
            return node, ()
        token, listed = node.named_children[0], node.named_children[-1]
        return token, tuple([self.type_of(argument) for argument in children(listed)])

    def type_name(self, node: Node, role: Role | None = Role.TYPE) -> tuple[Expr, Node, tuple[Expr, ...]]:
        """What a name stands for, its last token and its type arguments. Only a role makes a reference."""
        last = node.child_by_field_name("name") or node
        token, arguments = self.name_parts(last)
        name = generic_name(self.text(token), len(arguments))
        if node.type == "alias_qualified_name":
            named = self.facts.member(self.facts.add(e.Imported(ROOT)), name)
        elif node.type == "qualified_name":
            named = self.facts.member(self.type_name(node.named_children[0], Role.READ)[0], name)
        else:
            named = self.lookup(name, as_type=True)[0]
        if role is not None:
            self.refer(named, role, self.text(token), token)
        return named, token, arguments


def generic_name(name: str, parameters: int) -> str:
    """`Task` and `Task<T>` are different types."""
    return f"{name}~{parameters}" if parameters else name


def modifiers(walk: CSharpWalk, node: Node) -> set[str]:
    return {walk.text(child) for child in node.named_children if child.type == "modifier"}


def child_of_type(node: Node, kind: str) -> Node | None:
    return next((child for child in node.named_children if child.type == kind), None)


@TYPES.on("identifier", "generic_name", "qualified_name", "alias_qualified_name")
def _named(walk: CSharpWalk, node: Node) -> Expr:
    if walk.text(node) in ("var", "dynamic"):
        return UNKNOWN
    named, _, arguments = walk.type_name(node)
    return walk.facts.instance(named, *arguments)


@TYPES.on("member_access_expression")
def _named_in_a_pattern(walk: CSharpWalk, node: Node) -> Expr:
    return walk.facts.instance(walk.visit(node))


@TYPES.on("predefined_type")
def _keyword(walk: CSharpWalk, node: Node) -> Expr:
    return walk.keyword_type(walk.text(node))


@TYPES.on("nullable_type", "ref_type", "scoped_type", "tuple_element", "primary_constructor_base_type")
def _inner(walk: CSharpWalk, node: Node) -> Expr:
    return walk.type_of(node.child_by_field_name("type") or first_child(node))


@TYPES.on("array_type", "pointer_type")
def _array(walk: CSharpWalk, node: Node) -> Expr:
    walk.visit_field(node, "rank")
    return walk.facts.builtin(
        generic_name("Array" if node.type == "array_type" else "Pointer", 1), walk.type_in(node)
    )


@TYPES.on("tuple_type")
def _tuple(walk: CSharpWalk, node: Node) -> Expr:
    return walk.facts.add(e.TupleOf(tuple([walk.type_of(item) for item in children(node)])))


@TYPES.on("function_pointer_type")
def _function_pointer(walk: CSharpWalk, node: Node) -> Expr:
    taken = [walk.type_in(one) for one in children(node) if one.type == "function_pointer_parameter"]
    return walk.function_type(taken, walk.type_in(node, "returns"))
