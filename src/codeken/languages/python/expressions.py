"""Literals, operators and comprehensions."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.languages.python.assignments import Assignment, assign
from codeken.languages.python.conditions import test
from codeken.languages.python.walk import NODES, PythonWalk
from codeken.languages.toolkit.scopes import Kind, Scope
from codeken.languages.toolkit.walk import children, first_child, has_token

_OPERATORS = {
    "+": "__add__",
    "-": "__sub__",
    "*": "__mul__",
    "/": "__truediv__",
    "//": "__floordiv__",
    "%": "__mod__",
    "**": "__pow__",
    "@": "__matmul__",
    "<<": "__lshift__",
    ">>": "__rshift__",
    "&": "__and__",
    "|": "__or__",
    "^": "__xor__",
}
_PREFIXES = {"-": "__neg__", "+": "__pos__", "~": "__invert__"}
_COLLECTIONS = {
    "list_comprehension": "list",
    "set_comprehension": "set",
    "dictionary_comprehension": "dict",
    "generator_expression": "Generator",
}
# A longer tuple is a table, whose positions nobody unpacks.
_LONGEST_TUPLE = 12


@NODES.on("comment", "line_continuation", "ellipsis", "pass_statement", "future_import_statement")
def _nothing_to_read(walk: PythonWalk, node: Node) -> None:
    return None


@NODES.on("none")
def _none(walk: PythonWalk, node: Node) -> Expr:
    return NOTHING


@NODES.on("integer", "float", "true", "false")
def _number(walk: PythonWalk, node: Node) -> Expr:
    return walk.number_value


@NODES.on("string")
def _string(walk: PythonWalk, node: Node) -> Expr:
    if walk.source[node.start_byte] not in b"\"'":
        for part in node.named_children:
            if part.type == "interpolation":
                walk.visit_children(part)
    return walk.text_value


@NODES.on("concatenated_string")
def _strings(walk: PythonWalk, node: Node) -> Expr:
    walk.visit_children(node)
    return walk.text_value


@NODES.on("parenthesized_expression", "list_splat", "dictionary_splat")
def _wrapped(walk: PythonWalk, node: Node) -> Expr:
    return walk.visit(first_child(node))


def _items(walk: PythonWalk, nodes: list[Node]) -> list[Expr]:
    return [walk.iterate(walk.visit(n)) if n.type == "list_splat" else walk.visit(n) for n in nodes]


def _one_of(walk: PythonWalk, values: list[Expr]) -> Expr:
    return walk.facts.either(values) if values else UNKNOWN


@NODES.on("list", "set")
def _list(walk: PythonWalk, node: Node) -> Expr:
    return walk.facts.builtin(node.type, _one_of(walk, _items(walk, children(node))))


@NODES.on("tuple", "expression_list")
def _tuple(walk: PythonWalk, node: Node) -> Expr:
    nodes = children(node)
    items = _items(walk, nodes)
    is_spread = any(walk.source.startswith(b"*", item.start_byte) for item in nodes)
    if is_spread or not 0 < len(items) <= _LONGEST_TUPLE:
        return walk.facts.builtin("tuple", _one_of(walk, items))
    return walk.facts.add(e.TupleOf(tuple(items)))


@NODES.on("dictionary")
def _dictionary(walk: PythonWalk, node: Node) -> Expr:
    keys, values = [], []
    for entry in node.named_children:
        if entry.type == "pair":
            keys.append(walk.visit(entry.child_by_field_name("key")))
            values.append(walk.visit(entry.child_by_field_name("value")))
        elif entry.type != "comment":
            walk.visit(entry)
            values.append(UNKNOWN)
    return walk.facts.builtin("dict", _one_of(walk, keys), _one_of(walk, values))


@NODES.on(*_COLLECTIONS)
def _comprehension(walk: PythonWalk, node: Node) -> Expr:
    outer, before = walk.scope, walk.flow
    walk.scope, walk.flow = Scope(outer, Kind.BLOCK, outer.key, outer.symbol), dict(before)
    for clause in node.named_children:
        if clause.type == "for_in_clause":
            item = walk.iterate(walk.visit_field(clause, "right"), has_token(clause, "async"))
            assign(walk, clause.child_by_field_name("left"), item, Assignment(clause))
        elif clause.type == "if_clause":
            known = test(walk, first_child(clause)).if_true
            walk.flow.update(known)
    body = node.child_by_field_name("body")
    parts = children(body) if body is not None and body.type == "pair" else [body]
    values = [walk.visit(part) for part in parts]
    walk.scope, walk.flow = outer, before
    return walk.facts.builtin(_COLLECTIONS[node.type], *values)


@NODES.on("subscript")
def _subscript(walk: PythonWalk, node: Node) -> Expr:
    facts = walk.facts
    container, *indexes = node.named_children
    owner = walk.visit(container)
    values = [walk.visit(index) for index in indexes]
    if owner in walk.untyped or not indexes:
        return UNKNOWN
    if indexes[0].type == "slice":
        return facts.add(e.FirstKnown(owner, UNKNOWN))
    item = facts.call(facts.member(owner, "__getitem__"), values[0])
    position = walk.text(indexes[0])
    is_position = len(position) < 3 and position.isascii() and position.removeprefix("-").isdigit()
    return facts.add(e.Item(owner, int(position), item)) if is_position else item


@NODES.on("binary_operator")
def _binary(walk: PythonWalk, node: Node) -> Expr:
    left, right = walk.visit(node.child_by_field_name("left")), walk.visit(node.child_by_field_name("right"))
    if left in walk.untyped or left == walk.number_value:
        return UNKNOWN
    if left == walk.text_value:
        return left
    method = _OPERATORS.get(walk.text(node.child_by_field_name("operator")), "")
    return walk.facts.call(walk.facts.member(left, method), right)


@NODES.on("unary_operator")
def _unary(walk: PythonWalk, node: Node) -> Expr:
    operand = walk.visit_field(node, "argument")
    if operand in walk.untyped or operand == walk.number_value:
        return walk.number_value if operand == walk.number_value else UNKNOWN
    method = _PREFIXES.get(walk.text(node.child_by_field_name("operator")), "")
    return walk.facts.call(walk.facts.member(operand, method))


@NODES.on("await")
def _await(walk: PythonWalk, node: Node) -> Expr:
    return walk.awaited(walk.visit(first_child(node)))


@NODES.on("yield")
def _yield(walk: PythonWalk, node: Node) -> None:
    operand = first_child(node)
    value = NOTHING if operand is None else walk.visit(operand)
    walk.scope.results.yields.append(walk.iterate(value) if has_token(node, "from") else value)
