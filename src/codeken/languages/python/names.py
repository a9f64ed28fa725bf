"""Names and attributes: reading them, and the references that this makes."""

from __future__ import annotations

import re

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import ANY_MEMBER, Role, VariableDef
from codeken.languages.python.walk import NODES, PythonWalk
from codeken.languages.toolkit.scopes import Local
from codeken.languages.toolkit.walk import first_child

_STRING_OR_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|#[^\n]*""")


@NODES.on("identifier")
def read_name(walk: PythonWalk, node: Node, role: Role = Role.READ) -> Expr:
    name = walk.source[node.start_byte : node.end_byte].decode()
    local = walk.scope.names.get(name)
    if local is not None and not local.is_definition:  # By far the most common case.
        return walk.flow.get(local) or walk.value_of(local)
    value, is_definition = walk.lookup(name)
    if is_definition:
        walk.refer_by_name(walk.without_tests(value), role, name, node)
    return value


@NODES.on("attribute")
def read_attribute(walk: PythonWalk, node: Node, role: Role = Role.READ) -> Expr:
    owner = walk.visit(node.child(0))
    value = UNKNOWN
    if owner not in walk.untyped:
        value = read_member(walk, owner, node.child_by_field_name("attribute"), role)
    return walk.flow.get(walk.text(node), value) if walk.tracks_paths else value


def read_member(walk: PythonWalk, owner: Expr, name_node: Node | None, role: Role) -> Expr:
    if owner in walk.untyped or name_node is None:
        return UNKNOWN
    name = walk.text(name_node)
    if name == "__class__":
        return walk.facts.add(e.ClassOf(owner))
    if name == "__dict__":
        allow_any_member(walk, owner)
    member = walk.facts.add(e.Member(owner, name))
    walk.refer(member, role, name, name_node)
    return member


def read(walk: PythonWalk, node: Node, role: Role) -> Expr:
    """Visit an expression. If it is a name, its reference has this role."""
    if node.type == "identifier":
        return read_name(walk, node, role)
    return read_attribute(walk, node, role) if node.type == "attribute" else walk.visit(node)


def class_key_of(walk: PythonWalk, receiver: Expr) -> str:
    """The class that `self` or `cls` belongs to; empty for any other value."""
    node = walk.facts.nodes[receiver]
    if type(node) is e.ClassOf:
        node = walk.facts.nodes[node.instance]
    return node.key if type(node) is e.SelfOf else ""


def allow_any_member(walk: PythonWalk, receiver: Expr) -> None:
    made_by = walk.facts.nodes[receiver]
    named = walk.facts.nodes[made_by.callee] if type(made_by) is e.Call else made_by
    key = named.key if type(named) is e.Defined else class_key_of(walk, receiver)
    if key in walk.classes:
        walk.facts.definitions.setdefault(f"{key}.{ANY_MEMBER}", VariableDef(0, UNKNOWN, declared=True))


def place_of(walk: PythonWalk, node: Node | None) -> Local | str | None:
    """Where a test of this expression is remembered."""
    if node is None:
        return None
    if node.type == "identifier":
        return walk.scope.find(walk.text(node))
    if node.type == "named_expression":
        return place_of(walk, node.child_by_field_name("name"))
    if node.type == "parenthesized_expression":
        return place_of(walk, first_child(node))
    return walk.text(node) if node.type == "attribute" else None


def string_of(walk: PythonWalk, node: Node | None) -> str | None:
    """The text of a plain string literal, with its escapes as written."""
    if node is None or node.type != "string":
        return None
    parts = node.named_children
    if any(part.type == "interpolation" for part in parts):
        return None
    return walk.source[parts[0].end_byte : parts[-1].start_byte].decode(errors="replace")


def without_comments(code: str) -> str:
    return _STRING_OR_COMMENT.sub(r"\1", code).strip() if "#" in code else code
