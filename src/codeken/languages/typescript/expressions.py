"""Literals, and the operators that only hand a value on."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.languages.toolkit.walk import children, first_child, has_token
from codeken.languages.typescript.jsdoc import declared_by
from codeken.languages.typescript.walk import NODES, ScriptWalk

# A longer array is a list, whose positions nobody unpacks.
_LONGEST_TUPLE = 6


@NODES.on("comment", "regex", "jsx_text", "jsx_closing_element", "property_identifier", "meta_property")
def _nothing_to_read(walk: ScriptWalk, node: Node) -> None:
    return None


@NODES.on("null", "undefined")
def _nothing(walk: ScriptWalk, node: Node) -> Expr:
    return NOTHING


@NODES.on("number", "true", "false")
def _number(walk: ScriptWalk, node: Node) -> Expr:
    return walk.number_value


@NODES.on("string", "template_string")
def _string(walk: ScriptWalk, node: Node) -> Expr:
    for part in node.named_children if node.type == "template_string" else ():
        if part.type == "template_substitution":
            walk.visit_children(part)
    return walk.text_value


@NODES.on("parenthesized_expression")
def _parenthesized(walk: ScriptWalk, node: Node) -> Expr:
    value = walk.visit(first_child(node))
    cast = declared_by(walk, walk.typed_comment(node))
    walk.contexts.expect(value, cast or UNKNOWN)
    return value if cast is None else cast


@NODES.on("non_null_expression", "spread_element", "jsx_expression", "instantiation_expression")
def _wrapped(walk: ScriptWalk, node: Node) -> Expr:
    return walk.visit(first_child(node))


@NODES.on("sequence_expression")
def _sequence(walk: ScriptWalk, node: Node) -> Expr:
    return [UNKNOWN, *map(walk.visit, children(node))][-1]


@NODES.on("array")
def _array(walk: ScriptWalk, node: Node) -> Expr:
    nodes = children(node)
    items = [
        walk.item_of(walk.visit(item)) if item.type == "spread_element" else walk.visit(item)
        for item in nodes
    ]
    if 1 < len(items) <= _LONGEST_TUPLE and not has_token(node, "spread_element"):
        return walk.facts.add(e.TupleOf(tuple(items)))
    return walk.facts.builtin("Array", walk.facts.either(items) if items else UNKNOWN)


@NODES.on("await_expression")
def _await(walk: ScriptWalk, node: Node) -> Expr:
    return walk.awaited(walk.visit(first_child(node)))


@NODES.on("yield_expression")
def _yield(walk: ScriptWalk, node: Node) -> None:
    value = walk.visit(first_child(node))
    walk.scope.results.yields.append(walk.item_of(value) if has_token(node, "*") else value)
