"""Statements and expressions."""

from __future__ import annotations

import re

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import CALL_MARK, Role
from codeken.languages.java.declarations import define_anonymous_class
from codeken.languages.java.walk import NODES, JavaWalk
from codeken.languages.toolkit.typed import ITEM
from codeken.languages.toolkit.walk import children, first_child

_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||", "!"})
_FROM_A_PACKAGE = re.compile(r"(?:[a-z]\w*\.)+[A-Z][a-z]\w*")
_LONGEST_NAME = 300
_LITERALS = {"character_literal": "char", "true": "boolean", "false": "boolean"}

NODES.on("block", "for_statement", "catch_clause", "try_with_resources_statement", "switch_rule")(
    JavaWalk.visit_block
)


@NODES.on("line_comment", "block_comment", "break_statement", "continue_statement")
def _nothing_to_read(walk: JavaWalk, node: Node) -> None:
    return None


@NODES.on("identifier")
def _name(walk: JavaWalk, node: Node) -> Expr:
    return walk.read_name(node)


@NODES.on("this")
def _this(walk: JavaWalk, node: Node) -> Expr:
    return walk.scope.receiver


@NODES.on("super")
def _super(walk: JavaWalk, node: Node) -> Expr:
    return walk.facts.add(e.Super(walk.scope.owner, walk.scope.receiver)) if walk.scope.owner else UNKNOWN


@NODES.on("null_literal")
def _null(walk: JavaWalk, node: Node) -> Expr:
    return NOTHING


@NODES.on("string_literal")
def _string(walk: JavaWalk, node: Node) -> Expr:
    return walk.facts.builtin("String")


@NODES.on(*_LITERALS, *[f"{base}_integer_literal" for base in ("decimal", "hex", "octal", "binary")])
def _literal(walk: JavaWalk, node: Node) -> Expr:
    return walk.primitive(_LITERALS.get(node.type) or ("long" if walk.text(node)[-1] in "lL" else "int"))


@NODES.on("decimal_floating_point_literal")
def _fraction(walk: JavaWalk, node: Node) -> Expr:
    return walk.primitive("float" if walk.text(node)[-1] in "fF" else "double")


@NODES.on("field_access")
def _field(walk: JavaWalk, node: Node) -> Expr:
    token = node.child_by_field_name("field")
    text = walk.text(node) if node.end_byte - node.start_byte < _LONGEST_NAME else ""
    if token is not None and _FROM_A_PACKAGE.fullmatch(text) and not walk.scope.find(text.partition(".")[0]):
        named = walk.qualified(text)
        walk.refer(named, Role.READ, walk.text(token), token)
        return named
    owner = walk.visit_field(node, "object")
    return walk.facts.instance(owner) if token and token.type == "this" else walk.read_member(owner, token)


def _arguments(walk: JavaWalk, node: Node) -> tuple[Expr, ...]:
    return tuple([walk.visit(argument) for argument in children(node.child_by_field_name("arguments"))])


@NODES.on("method_invocation")
def _invocation(walk: JavaWalk, node: Node) -> Expr:
    receiver, token = node.child_by_field_name("object"), node.child_by_field_name("name")
    if receiver is None:
        callee = walk.lookup(walk.text(token), CALL_MARK)[0]
    else:
        callee = walk.facts.add(e.Member(walk.visit(receiver), walk.text(token) + CALL_MARK))
    type_arguments = walk.type_arguments(node) if node.child_by_field_name("type_arguments") else ()
    return walk.record_call(e.Call(callee, _arguments(walk, node), type_arguments=type_arguments), token)


@NODES.on("explicit_constructor_invocation")
def _other_constructor(walk: JavaWalk, node: Node) -> None:
    token = node.child_by_field_name("constructor")
    callee = (
        _super(walk, node)
        if token and token.type == "super"
        else walk.facts.add(e.ClassOf(walk.scope.receiver))
    )
    walk.record_call(e.Call(callee, _arguments(walk, node)), token)


@NODES.on("object_creation_expression")
def _creation(walk: JavaWalk, node: Node) -> Expr:
    written = node.child_by_field_name("type")
    if written is None:
        return UNKNOWN
    named, token = walk.type_name(written, role=None)
    if node.children[0].is_named:  # As in `outer.new Inner()`.
        named = walk.facts.member(walk.visit(node.children[0]), walk.text(token))
    type_arguments, body = walk.type_arguments(written), node.children[-1]
    call = e.Call(named, _arguments(walk, node), type_arguments=type_arguments, constructs=True)
    created = walk.record_call(call, token)
    if body.type == "class_body":
        define_anonymous_class(walk, walk.facts.instance(named, *type_arguments), body)
    return created


@NODES.on("method_reference")
def _method_reference(walk: JavaWalk, node: Node) -> Expr:
    left, token = node.children[0], node.children[-1]
    owner = walk.type_of(left) if left.type.endswith(("_type", "type_identifier")) else walk.visit(left)
    if token.type == "new":
        return walk.function_type([], walk.facts.instance(owner))
    return walk.read_member(owner, token, mark=CALL_MARK)


@NODES.on("lambda_expression")
def _lambda(walk: JavaWalk, node: Node) -> Expr:
    written, body = node.child_by_field_name("parameters"), node.child_by_field_name("body")
    parameters = [written] if written is not None and written.type == "identifier" else children(written)
    names = [walk.text(one.child_by_field_name("name") or one) for one in parameters]
    declared = [walk.type_in(one) for one in parameters]
    return walk.closure(
        declared, lambda place, value: walk.bind(names[place], value), lambda: walk.visit(body)
    )


@NODES.on("local_variable_declaration")
def _locals(walk: JavaWalk, node: Node) -> None:
    declared = walk.type_in(node)
    for declarator in node.children_by_field_name("declarator"):
        _bind(walk, declarator, declared)


@NODES.on("resource")
def _resource(walk: JavaWalk, node: Node) -> None:
    if node.child_by_field_name("name"):
        _bind(walk, node, walk.type_in(node))
    else:
        walk.visit_children(node)


def _bind(walk: JavaWalk, declarator: Node, declared: Expr) -> None:
    declared = walk.with_dimensions(declared, declarator)
    value = walk.visit_expecting(declarator.child_by_field_name("value"), declared)
    walk.bind(walk.text_in(declarator, "name"), declared or value)


@NODES.on("enhanced_for_statement")
def _for_each(walk: JavaWalk, node: Node) -> None:
    with walk.inside():
        item = walk.facts.member(walk.visit_field(node, "value"), ITEM)
        walk.bind(walk.text_in(node, "name"), walk.type_in(node) or item)
        walk.visit_field(node, "body")


@NODES.on("catch_formal_parameter", "type_pattern", "record_pattern_component")
def _typed_name(walk: JavaWalk, node: Node) -> None:
    *_, written, name = [node, *children(node)][-2:] if node.named_child_count else (node, node)
    walk.bind(walk.text(name), UNKNOWN if written is node else walk.type_of(written))


@NODES.on("instanceof_expression")
def _instanceof(walk: JavaWalk, node: Node) -> Expr:
    walk.visit_field(node, "left")
    walk.visit_field(node, "pattern")
    tested = walk.type_in(node, "right")
    if name := walk.text_in(node, "name"):
        walk.bind(name, tested)
    return walk.primitive("boolean")


@NODES.on("switch_label")
def _label(walk: JavaWalk, node: Node) -> None:
    """A bare name here may be a constant of the enum that is switched on, which no scope has."""
    tolerant, walk.tolerant = walk.tolerant, True
    walk.visit_children(node)
    walk.tolerant = tolerant


@NODES.on("labeled_statement")
def _labeled(walk: JavaWalk, node: Node) -> None:
    walk.visit(node.children[-1])


@NODES.on("return_statement")
def _return(walk: JavaWalk, node: Node) -> None:
    walk.hand_back(first_child(node))


@NODES.on("assignment_expression")
def _assignment(walk: JavaWalk, node: Node) -> Expr:
    target = walk.mark_as(Role.WRITE, node.child_by_field_name("left"))
    walk.visit_expecting(node.child_by_field_name("right"), target)
    return target


@NODES.on("cast_expression")
def _cast(walk: JavaWalk, node: Node) -> Expr:
    wanted = walk.type_in(node)
    walk.visit_expecting(node.child_by_field_name("value"), wanted)
    return wanted


@NODES.on("parenthesized_expression", "update_expression")
def _inner(walk: JavaWalk, node: Node) -> Expr:
    return walk.visit(first_child(node))


@NODES.on("ternary_expression")
def _ternary(walk: JavaWalk, node: Node) -> Expr:
    walk.visit_field(node, "condition")
    return walk.facts.either([walk.visit_field(node, "consequence"), walk.visit_field(node, "alternative")])


@NODES.on("binary_expression", "unary_expression")
def _operation(walk: JavaWalk, node: Node) -> Expr:
    operands = [walk.visit(operand) for operand in children(node)]
    if walk.text_in(node, "operator") in _TESTS:
        return walk.primitive("boolean")
    text = walk.facts.builtin("String")
    return text if text in operands else walk.facts.either(operands)


@NODES.on("array_access")
def _element(walk: JavaWalk, node: Node) -> Expr:
    array = walk.visit_field(node, "array")
    walk.visit_field(node, "index")
    return walk.facts.member(array, ITEM)


@NODES.on("array_creation_expression")
def _new_array(walk: JavaWalk, node: Node) -> Expr:
    for part in children(node)[1:]:
        walk.visit(part)
    return walk.facts.builtin("Array", walk.type_in(node))


@NODES.on("class_literal")
def _class_literal(walk: JavaWalk, node: Node) -> Expr:
    return walk.facts.builtin("Class", walk.type_of(first_child(node)))


@NODES.on("annotation", "marker_annotation")
def _annotation(walk: JavaWalk, node: Node) -> None:
    walk.type_in(node, "name")
    for argument in children(node.child_by_field_name("arguments")):
        walk.visit(argument.child_by_field_name("value") or argument)
