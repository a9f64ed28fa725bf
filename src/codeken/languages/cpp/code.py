"""Statements and expressions."""

from __future__ import annotations

import re

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import DELEGATE, FunctionDef, Role
from codeken.languages.cpp.declarations import bind_names
from codeken.languages.cpp.types import bind_parameters, read_declarator
from codeken.languages.cpp.walk import MACRO_MARK, NODES, CWalk
from codeken.languages.toolkit.typed import ITEM
from codeken.languages.toolkit.walk import children, first_child

_NAMES = ("identifier", "qualified_identifier", "template_function", "type_identifier", "template_type")
_BLOCKS = ("compound_statement", "for_statement", "if_statement", "while_statement", "switch_statement")
_CASTS = ("static_cast", "dynamic_cast", "reinterpret_cast", "const_cast")
_UNCOUNTED = re.compile(r"\.\.\.\s*[,)]|__VA_ARGS__|\n[ \t]*#")
_MAKERS = ("make_unique", "make_shared")
_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||", "!"})
_LITERALS = {
    **dict.fromkeys(("string_literal", "raw_string_literal", "concatenated_string"), "$text"),
    "char_literal": "$char",
    "true": "$bool",
    "false": "$bool",
    "number_literal": "$int",
}

NODES.on(*_BLOCKS)(CWalk.visit_block)


@NODES.on(
    "comment", "preproc_call", "attribute_specifier", "attribute_declaration", "static_assert_declaration"
)
def _nothing_to_read(walk: CWalk, node: Node) -> None:
    return None


@NODES.on(*_LITERALS)
def _literal(walk: CWalk, node: Node) -> Expr:
    is_fraction = node.type == "number_literal" and "." in walk.text(node)
    return walk.facts.builtin("$double" if is_fraction else _LITERALS[node.type])


@NODES.on("null", "nullptr")
def _null(walk: CWalk, node: Node) -> Expr:
    return NOTHING


@NODES.on("this")
def _this(walk: CWalk, node: Node) -> Expr:
    return walk.scope.receiver


@NODES.on(*_NAMES)
def _name(walk: CWalk, node: Node) -> Expr:
    return walk.read_name(node) if node.type == "identifier" else walk.named(node, Role.READ)[0]


def _pointee(walk: CWalk, value: Expr) -> Expr:
    """What a smart pointer or an iterator holds. A plain pointer already stands for that."""
    return walk.any_of([walk.facts.member(value, DELEGATE), value]) if walk.is_cpp else value


def _owner(walk: CWalk, node: Node) -> Expr:
    owner = walk.visit(node.child(0))
    return _pointee(walk, owner) if node.children[1].type == "->" and owner != walk.scope.receiver else owner


@NODES.on("field_expression")
def _field(walk: CWalk, node: Node) -> Expr:
    return walk.read_member(_owner(walk, node), node.child_by_field_name("field"))


@NODES.on("call_expression")
def _call(walk: CWalk, node: Node) -> Expr:
    function = node.children[0]
    while function.type == "parenthesized_expression" and (inner := first_child(function)):
        function = inner
    token: Node | None = None
    type_arguments: tuple[Expr, ...] = ()
    if function.type == "field_expression":
        *qualifier, last = walk.segments(function.child_by_field_name("field"))
        owner = _owner(walk, function)
        token, type_arguments = walk.token_of(last or function)
        owner = walk.follow(qualifier, Role.TYPE, as_type=True)[0] if any(qualifier) else owner
        callee = walk.facts.add(e.Member(owner, walk.name_of(token)))
    elif function.type in _NAMES:
        callee, token, type_arguments = _named_callee(walk, function)
    else:
        callee = walk.visit(function)
    arguments = tuple(map(walk.visit, children(node.child_by_field_name("arguments"))))
    name = walk.text(token)
    if type_arguments and name in _CASTS:
        return type_arguments[0]
    made = walk.facts.nodes[type_arguments[0]] if type_arguments and name in _MAKERS else None
    if type(made) is e.InstanceOf:
        walk.record_call(e.Call(made.type, arguments, constructs=True), token)
        return walk.facts.builtin("unique_ptr", type_arguments[0])
    # A pack stands for any number of arguments, and a macro may take what is no expression.
    # `::name` is how code asks for the system's function past a namesake of its own.
    is_counted = (
        not node.has_error
        and not walk.text(function).startswith("::")
        and not _UNCOUNTED.search(walk.text(node.child_by_field_name("arguments")))
    )
    return walk.record_call(
        e.Call(callee, arguments * is_counted, (), not is_counted, False, type_arguments), token
    )


def _named_callee(walk: CWalk, function: Node) -> tuple[Expr, Node | None, tuple[Expr, ...]]:
    callee, token, type_arguments = walk.named(function, None)
    if function.type != "identifier":
        return callee, token, type_arguments
    name = walk.text(token)
    local = walk.scope.find(name)
    if local is not None and not local.is_definition:
        return callee, None, ()
    if walk.is_cpp and local and type(walk.facts.definitions.get(walk.key_of(local.declared))) is FunctionDef:
        # One of this file's own does not hide its overloads elsewhere.
        return (
            walk.facts.either(
                [callee, *[walk.facts.member(scope, name) for scope in walk.open_namespaces()]]
            ),
            token,
            (),
        )
    macro = walk.facts.member(walk.root, name + MACRO_MARK)
    return walk.facts.first_of([callee, macro], fallback=0), token, ()


@NODES.on("new_expression", "compound_literal_expression")
def _construction(walk: CWalk, node: Node) -> Expr:
    written, listed = (
        node.child_by_field_name("type"),
        node.child_by_field_name("arguments") or node.child_by_field_name("value"),
    )
    walk.visit_field(node, "placement")
    walk.visit_field(node, "declarator")
    arguments = tuple(map(walk.visit, children(listed)))
    if written is None or written.type not in _NAMES or node.child_by_field_name("declarator"):
        return walk.type_of(written)
    named, token, type_arguments = walk.named(written, None, as_type=True)
    walk.record_call(e.Call(named, arguments, type_arguments=type_arguments, constructs=True), token)
    return walk.facts.instance(named, *type_arguments)


@NODES.on("field_initializer")
def _initialiser(walk: CWalk, node: Node) -> None:
    written, arguments = node.children[0], tuple(map(walk.visit, children(node.children[-1])))
    if walk.text(walk.segments(written)[-1])[:1].isupper():
        named, token, type_arguments = walk.named(written, None, as_type=True)
        walk.record_call(e.Call(named, arguments, type_arguments=type_arguments, constructs=True), token)
    else:
        walk.read_member(walk.scope.receiver, written, Role.WRITE)


@NODES.on("initializer_pair")
def _designated(walk: CWalk, node: Node) -> Expr:
    return walk.visit_field(node, "value")


@NODES.on("lambda_expression")
def _lambda(walk: CWalk, node: Node) -> Expr:
    declarator = node.child_by_field_name("declarator")
    with walk.inside():
        for capture in children(node.child_by_field_name("captures")):
            if left := capture.child_by_field_name("left"):
                walk.bind(walk.text(left), walk.visit_field(capture, "right"))
        taken = bind_parameters(walk, declarator) if declarator else ()
        declared = [parameter.value for parameter in taken]
        return walk.closure(
            declared,
            lambda place, value: walk.bind(taken[place].name, value),
            lambda: walk.visit_field(node, "body"),
        )


@NODES.on("for_range_loop")
def _for_each(walk: CWalk, node: Node) -> None:
    with walk.inside():
        walk.visit_field(node, "initializer")
        ranged = walk.visit_field(node, "right")
        item = walk.any_of([walk.facts.member(ranged, ITEM), ranged])
        bind_names(
            walk, read_declarator(node.child_by_field_name("declarator")).name, walk.type_in(node) or item
        )
        walk.visit_field(node, "body")


@NODES.on("catch_clause")
def _catch(walk: CWalk, node: Node) -> None:
    with walk.inside():
        bind_parameters(walk, node)
        walk.visit_field(node, "body")


@NODES.on("return_statement")
def _return(walk: CWalk, node: Node) -> None:
    walk.hand_back(first_child(node))


@NODES.on("assignment_expression")
def _assignment(walk: CWalk, node: Node) -> Expr:
    target = walk.mark_as(Role.WRITE, node.child_by_field_name("left"))
    walk.visit_expecting(node.child_by_field_name("right"), target)
    return target


@NODES.on("cast_expression")
def _cast(walk: CWalk, node: Node) -> Expr:
    walk.visit_field(node, "value")
    return walk.type_in(node)


@NODES.on("type_descriptor")
def _type_as_an_operand(walk: CWalk, node: Node) -> Expr:
    return walk.type_of(node)


@NODES.on("sizeof_expression")
def _size(walk: CWalk, node: Node) -> Expr:
    walk.visit_children(node)
    return walk.number_value


@NODES.on("pointer_expression")
def _pointer(walk: CWalk, node: Node) -> Expr:
    value = walk.visit(node.children[-1])
    return _pointee(walk, value) if node.children[0].type == "*" else value


@NODES.on("subscript_expression")
def _subscript(walk: CWalk, node: Node) -> Expr:
    holder, *_ = map(walk.visit, children(node))
    if not holder or not walk.is_cpp:
        return holder
    element = walk.facts.add(e.Call(walk.facts.member(holder, "operator[]"), spreads_positions=True))
    return walk.any_of([element, holder])


@NODES.on("parenthesized_expression", "update_expression", "expression_statement")
def _inner(walk: CWalk, node: Node) -> Expr:
    return [UNKNOWN, *map(walk.visit, children(node))][-1]


@NODES.on("conditional_expression")
def _ternary(walk: CWalk, node: Node) -> Expr:
    walk.visit_field(node, "condition")
    return walk.any_of([walk.visit_field(node, "consequence"), walk.visit_field(node, "alternative")])


@NODES.on("binary_expression", "unary_expression")
def _operation(walk: CWalk, node: Node) -> Expr:
    operands = [walk.visit(operand) for operand in children(node)]
    if walk.text_in(node, "operator") in _TESTS:
        return walk.facts.builtin("$bool")
    is_joined = len(operands) > 1 and operands[0] == walk.facts.builtin("$text")
    return operands[is_joined] if operands else UNKNOWN
