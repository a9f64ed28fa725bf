"""Types and declarators. A pointer, a reference or an array is read as what it holds."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import Parameter, Passing, Role
from codeken.languages.cpp.walk import TYPES, CWalk
from codeken.languages.toolkit.builder import one_line
from codeken.languages.toolkit.walk import children, first_child, has_token

_PRIMITIVES = {"bool": "$bool", "_Bool": "$bool", "char": "$char", "float": "$double", "double": "$double"}
_HOLDERS = ("pointer_declarator", "array_declarator")


class Declarator(NamedTuple):
    name: Node | None
    function: Node | None
    """The part with the parameters, if it declares a function or a pointer to one."""
    is_pointer_to_function: bool
    is_indirect: bool
    value: Node | None


def read_declarator(node: Node | None) -> Declarator:
    function = value = None
    is_pointer_to_function = is_indirect = False
    while (
        node is not None and node.type.endswith("declarator") and node.type != "structured_binding_declarator"
    ):
        kind = node.type.removeprefix("abstract_")
        if kind == "init_declarator":
            value = node.child_by_field_name("value")
        elif kind == "function_declarator":
            function, is_pointer_to_function = node, False
        elif kind in _HOLDERS:
            is_pointer_to_function, is_indirect = function is not None, is_indirect or function is None
        inner = node.child_by_field_name("declarator")
        is_wrapper = kind in (
            "reference_declarator",
            "parenthesized_declarator",
            "attributed_declarator",
            "variadic_declarator",
        )
        node = inner or (
            next((part for part in children(node) if "attribute" not in part.type), None)
            if is_wrapper
            else None
        )
    if node is not None and function is None and (cast := _conversion_in(node)):
        function = cast.child_by_field_name("declarator")
    return Declarator(node, function, is_pointer_to_function, is_indirect, value)


def _conversion_in(name: Node) -> Node | None:
    while name.type == "qualified_identifier":
        name = name.children[-1]
    return name if name.type == "operator_cast" else None


def result_type(walk: CWalk, base: Expr, declarator: Declarator) -> Expr:
    if declarator.is_indirect and base in (NOTHING, walk.facts.builtin("$char")):
        return UNKNOWN if base == NOTHING else walk.facts.builtin("$text")
    return base


def declared_type(walk: CWalk, base: Expr, declarator: Declarator) -> Expr:
    """The type of a variable, a field or a parameter."""
    value = result_type(walk, base, declarator)
    if declarator.function is None:
        return value
    with walk.inside():
        return walk.function_type([one.value for one in bind_parameters(walk, declarator.function)], value)


def bind_parameters(walk: CWalk, function: Node) -> tuple[Parameter, ...]:
    listed = function.child_by_field_name("parameters")
    parameters: list[Parameter] = []
    for written in children(listed):
        if walk.text(written) == "void":
            continue
        declarator = read_declarator(written.child_by_field_name("declarator"))
        value = declared_type(walk, walk.type_in(written), declarator)
        name = walk.text(declarator.name) or f"argument {len(parameters) + 1}"
        default = written.child_by_field_name("default_value")
        walk.visit(default)
        walk.bind(name, value)
        passing = Passing.OTHER_POSITIONS if written.type.startswith("variadic") else Passing.POSITION
        parameters.append(
            Parameter(name, passing, default is not None, value, one_line(walk.text_in(written, "type")))
        )
    # In C, empty brackets say nothing about the parameters.
    is_unspecified = (
        not walk.is_cpp and not walk.is_header and listed is not None and listed.named_child_count == 0
    )
    if listed is not None and (has_token(listed, "...") or is_unspecified):
        parameters.append(Parameter("...", Passing.OTHER_POSITIONS))
    return tuple(parameters)


@TYPES.on("type_identifier", "qualified_identifier", "template_type", "dependent_type", "identifier")
def _named(walk: CWalk, node: Node) -> Expr:
    named, _, arguments = walk.named(node, Role.TYPE, as_type=True)
    return walk.facts.instance(named, *arguments)


@TYPES.on("primitive_type", "sized_type_specifier")
def _primitive(walk: CWalk, node: Node) -> Expr:
    text = walk.text(node)
    return NOTHING if text == "void" else walk.facts.builtin(_PRIMITIVES.get(text, "$int"))


@TYPES.on("type_descriptor")
def _descriptor(walk: CWalk, node: Node) -> Expr:
    return declared_type(walk, walk.type_in(node), read_declarator(node.child_by_field_name("declarator")))


@TYPES.on("trailing_return_type")
def _trailing(walk: CWalk, node: Node) -> Expr:
    return walk.type_of(first_child(node))


@TYPES.on("decltype")
def _of_expression(walk: CWalk, node: Node) -> Expr:
    return walk.visit(first_child(node))
