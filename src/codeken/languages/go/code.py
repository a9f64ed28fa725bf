"""Statements and expressions."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import Role
from codeken.languages.go import GO
from codeken.languages.go.declarations import values_for
from codeken.languages.go.walk import KEY, NODES, TYPES, GoWalk
from codeken.languages.toolkit.scopes import Kind
from codeken.languages.toolkit.typed import ITEM
from codeken.languages.toolkit.walk import children, first_child, has_token

_BLOCKS = ("block", "if_statement", "for_statement", "expression_switch_statement", "expression_case")
_KEEP_THEIR_FIRST = ("append", "min", "max")

NODES.on(*_BLOCKS, "default_case", "communication_case")(GoWalk.visit_block)


@NODES.on("comment", "interpreted_string_literal", "raw_string_literal", "package_clause")
def _nothing_to_read(walk: GoWalk, node: Node) -> None:
    return None


@NODES.on("nil")
def _nil(walk: GoWalk, node: Node) -> Expr:
    return NOTHING


@NODES.on("identifier")
def _name(walk: GoWalk, node: Node) -> Expr:
    return walk.read_own_name(node)


@NODES.on("selector_expression")
def _selector(walk: GoWalk, node: Node) -> Expr:
    return walk.read_member(_operand(walk, node), node.child_by_field_name("field"))


def _operand(walk: GoWalk, selector: Node) -> Expr:
    operand = selector.children[0]
    return walk.qualifier(operand) if operand.type.endswith("identifier") else walk.visit(operand)


def _callee(walk: GoWalk, function: Node) -> tuple[Expr, Node | None]:
    if function.type in ("selector_expression", "qualified_type"):
        token = function.children[-1]
        return walk.facts.add(e.Member(_operand(walk, function), walk.text(token))), token
    if function.type in ("identifier", "type_identifier"):
        value, is_definition = walk.lookup(walk.text(function))
        return value, function if is_definition else None
    return walk.visit(function), None


@NODES.on("call_expression")
def _call(walk: GoWalk, node: Node) -> Expr:
    function, given = node.children[0], children(node.child_by_field_name("arguments"))
    name = walk.text(function) if function.type == "identifier" else ""
    if GO.is_builtin(name) and walk.scope.find(name) is None:
        return _builtin(walk, name, given)
    callee, token = _callee(walk, function)
    type_arguments = tuple(map(walk.type_of, children(node.child_by_field_name("type_arguments"))))
    values = [walk.visit(argument) for argument in given]
    is_spread = bool(given) and given[-1].type == "variadic_argument"
    # In `f(g())`, all the results of `g` are the arguments of `f`.
    may_spread = is_spread or (len(given) == 1 and given[0].type == "call_expression")
    call = e.Call(callee, tuple(values[: -1 if is_spread else None]), (), may_spread, False, type_arguments)
    return walk.record_call(call, token)


def _builtin(walk: GoWalk, name: str, given: list[Node]) -> Expr:
    first = (walk.type_of if name in ("make", "new") else walk.visit)(given[0] if given else None)
    for argument in given[1:]:
        walk.visit(argument)
    return first if name in ("make", "new", *_KEEP_THEIR_FIRST) else UNKNOWN


@NODES.on("type_conversion_expression")
def _conversion(walk: GoWalk, node: Node) -> Expr:
    """The grammar cannot tell `f[T](x)` from a conversion, and neither need this."""
    written, operand = node.children[0], walk.visit_field(node, "operand")
    if written.type != "generic_type":
        return walk.type_of(written)
    callee, token = _callee(walk, written.children[0])
    type_arguments = tuple(map(walk.type_of, children(written.child_by_field_name("type_arguments"))))
    return walk.record_call(e.Call(callee, (operand,), (), True, False, type_arguments), token)


@NODES.on("type_assertion_expression")
def _assertion(walk: GoWalk, node: Node) -> Expr:
    walk.visit_field(node, "operand")
    return walk.type_in(node)


@NODES.on("composite_literal")
def _composite(walk: GoWalk, node: Node) -> Expr:
    written = node.children[0]
    created = walk.type_of(written)
    _elements(
        walk,
        node.child_by_field_name("body"),
        created,
        written.type not in ("map_type", "slice_type", "array_type"),
    )
    return created


def _elements(walk: GoWalk, body: Node | None, holder: Expr, may_be_a_struct: bool) -> None:
    for element in children(body):
        *keys, value = (
            [first_child(part) for part in children(element)]
            if element.type == "keyed_element"
            else [first_child(element)]
        )
        held = walk.facts.member(holder, ITEM)
        for key in keys:
            if key is not None and key.type == "identifier" and may_be_a_struct:
                held = walk.read_member(holder, key, Role.WRITE)
            else:
                walk.visit(key)
        if value is not None and value.type == "literal_value":
            _elements(walk, value, held, may_be_a_struct=True)
        else:
            walk.visit(value)


@NODES.on("func_literal")
def _function(walk: GoWalk, node: Node) -> Expr:
    key = walk.unnamed_key("function")
    with walk.inside(Kind.FUNCTION, key):
        walk.add_overload(key, walk.signature(node, 0))
        walk.visit_field(node, "body")
    return walk.facts.defined(key)


@NODES.on("index_expression")
def _index(walk: GoWalk, node: Node) -> Expr:
    operand = walk.visit_field(node, "operand")
    walk.visit_field(node, "index")
    return operand and walk.facts.add(e.FirstKnown(walk.facts.member(operand, ITEM), UNKNOWN))


@NODES.on(
    "unary_expression",
    "parenthesized_expression",
    "slice_expression",
    "binary_expression",
    "variadic_argument",
)
def _like_its_first_operand(walk: GoWalk, node: Node) -> Expr:
    first, *_ = [walk.visit(operand) for operand in children(node)] or [UNKNOWN]
    return walk.facts.member(first, ITEM) if node.children[0].type == "<-" else first


@NODES.on(*[kind for kind in TYPES if kind.endswith("_type") or kind == "type_identifier"])
def _type_as_a_value(walk: GoWalk, node: Node) -> Expr:
    return walk.facts.add(e.ClassOf(walk.type_of(node)))


@NODES.on("short_var_declaration", "receive_statement", "range_clause", "assignment_statement")
def _assignment(walk: GoWalk, node: Node) -> None:
    targets, right = children(node.child_by_field_name("left")), node.child_by_field_name("right")
    if node.type == "range_clause":
        ranged = walk.visit(right)
        values = [walk.facts.member(ranged, KEY), walk.facts.member(ranged, ITEM)]
    else:
        values = values_for(walk, len(targets) or 1, right)
    for target, value in zip(targets, values, strict=False):
        if not has_token(node, ":="):
            walk.mark_as(Role.WRITE, target)
        elif walk.text(target) not in walk.scope.names:
            walk.bind(walk.text(target), value)


@NODES.on("type_switch_statement")
def _type_switch(walk: GoWalk, node: Node) -> None:
    with walk.inside():
        walk.visit_field(node, "initializer")
        value, alias = walk.visit_field(node, "value"), walk.text_in(node, "alias")
        for case in node.named_children:
            if case.type in ("type_case", "default_case"):
                written = [one for one in case.children_by_field_name("type") if one.is_named]
                tested = [value if walk.text(one) == "nil" else walk.type_of(one) for one in written]
                with walk.inside():
                    walk.bind(alias, tested[0] if len(tested) == 1 else value)
                    for statements in children(case)[len(tested) :]:
                        walk.visit(statements)
