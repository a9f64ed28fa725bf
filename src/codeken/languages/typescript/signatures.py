"""Signatures: the type parameters, parameters and result of a function, from its code or its comment."""

from __future__ import annotations

import re
from typing import NamedTuple

from tree_sitter import Node

from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import (
    GUARDS_RECEIVER,
    TYPE_MARK,
    ClassDef,
    Form,
    Parameter,
    Passing,
    Signature,
    TypeParameterDef,
    VariableDef,
)
from codeken.languages.toolkit.builder import one_line
from codeken.languages.toolkit.scopes import Local
from codeken.languages.toolkit.walk import children, first_child
from codeken.languages.typescript.comments import Comment, Tag
from codeken.languages.typescript.jsdoc import declare_templates, type_of_tag
from codeken.languages.typescript.names import names_in
from codeken.languages.typescript.walk import ScriptWalk

_TYPED_PARAMETERS = ("required_parameter", "optional_parameter")
_AROUND_A_GUARD = ("type_predicate_annotation", "asserts_annotation", "asserts")
_GUARD = re.compile(r"(?:asserts\s+)?([\w$]+)\s+is\s+(.*)", re.DOTALL)
_MAY_BE_VOID = re.compile(r"(?:^|\|)\s*void\s*(?:\||$)")


class Written(NamedTuple):
    parameter: Parameter
    node: Node
    pattern: Node | None
    default: Node | None
    declared: Expr | None
    """The type of the whole parameter, which for a rest parameter is an array."""


class Header(NamedTuple):
    signature: Signature
    parameters: list[Written]
    returns: Expr | None
    receiver: Expr | None
    """The type that it declares for `this`."""


def declare_type_parameters(walk: ScriptWalk, node: Node, comment: Comment | None = None) -> tuple[Expr, ...]:
    """Bind a definition's type parameters in the current scope. Each may mention any other."""
    if comment is not None:
        return declare_templates(walk, comment)
    written = children(node.child_by_field_name("type_parameters"))
    names = [walk.text(parameter.child_by_field_name("name")) for parameter in written]
    keys = [walk.declare(name) + TYPE_MARK for name in names]
    for parameter, key in zip(written, keys, strict=True):
        bound, default = (walk.type_of(parameter.child_by_field_name(f)) for f in ("constraint", "value"))
        walk.facts.definitions[key] = TypeParameterDef(0, bound, default)
    return tuple([walk.facts.instance(walk.lookup_type(name)) for name in names])


def read_header(walk: ScriptWalk, node: Node, symbol: int = 0, comment: Comment | None = None) -> Header:
    """The current scope must be the function's own."""
    type_parameters = declare_type_parameters(walk, node, comment)
    single = node.child_by_field_name("parameter")
    nodes = [single] if single else children(node.child_by_field_name("parameters"))
    tags = [tag for tag in comment.tags if tag.tag in ("param", "arg")] if comment else []
    receiver = type_of_tag(walk, comment.find("this")) or None if comment else None
    written: list[Written] = []
    body = node.child_by_field_name("body")
    has_typeof = walk.source.find(b"typeof", node.start_byte, body.start_byte if body else node.end_byte) >= 0
    for parameter in nodes:
        one = _parameter(walk, parameter, tags, len(written))
        if one.parameter.name == "this":
            receiver = one.declared
        else:
            written.append(one)
            if has_typeof:
                _bind_for_types(walk, one)
    signature = Signature(symbol, tuple([one.parameter for one in written]), type_parameters=type_parameters)
    returns = _result_in_comment(walk, signature, comment) if comment else _result(walk, signature, node)
    signature.returns = returns or UNKNOWN
    return Header(signature, written, returns, receiver)


def _bind_for_types(walk: ScriptWalk, written: Written) -> None:
    """The rest of a header may ask for the type of a parameter, with `typeof`."""
    is_whole = written.pattern is not None and written.pattern.type == "identifier"
    for name in names_in(written.pattern):
        walk.scope.names[walk.text(name)] = Local((is_whole and written.declared) or UNKNOWN)


def _parameter(walk: ScriptWalk, node: Node, tags: list[Tag], position: int) -> Written:
    pattern: Node | None = node
    default = annotation = None
    if node.type in _TYPED_PARAMETERS:
        pattern, default = node.child_by_field_name("pattern"), node.child_by_field_name("value")
        annotation = first_child(node.child_by_field_name("type"))
        for decorator in node.children_by_field_name("decorator"):
            walk.visit(decorator)
    elif node.type == "assignment_pattern":
        pattern, default = node.child_by_field_name("left"), node.child_by_field_name("right")
    is_rest = pattern is not None and pattern.type == "rest_pattern"
    pattern = first_child(pattern) if is_rest else pattern
    is_named = pattern is not None and pattern.type in ("identifier", "this")
    name = walk.text(pattern) if is_named else f"argument {position + 1}"

    optional = default is not None or node.type == "optional_parameter"
    declared, text = (walk.type_of(annotation), walk.text(annotation)) if annotation else (None, "")
    whole = [tag for tag in tags if "." not in tag.name]
    tag = next((tag for tag in whole if tag.name == name) if is_named else iter(whole[position:]), None)
    if tag is not None and tag.type:
        declared, text = _type_with_members(walk, tag, tags), tag.type
        declared = walk.facts.builtin("Array", declared) if text.startswith("...") else declared
        optional |= tag.optional or text.endswith("=")
    value = walk.argument(walk.scope.key, name) if declared is None else declared
    value = walk.item_of(value) if is_rest else value
    optional |= _MAY_BE_VOID.search(text) is not None
    passing = Passing.OTHER_POSITIONS if is_rest else Passing.POSITION
    return Written(
        Parameter(name, passing, optional, value, one_line(text)), node, pattern, default, declared
    )


def _type_with_members(walk: ScriptWalk, tag: Tag, tags: list[Tag]) -> Expr:
    """`@param {Object} options` takes its members from tags such as `@param {Cart} options.cart`."""
    members = [member for member in tags if tag.name and member.name.rpartition(".")[0] == tag.name]
    if not members or tag.type.lower().rstrip("=") != "object":
        return type_of_tag(walk, tag)
    key = walk.unnamed_key("object")
    for member in members:
        field = VariableDef(0, _type_with_members(walk, member, tags), declared=True)
        walk.facts.definitions[key + member.name.removeprefix(tag.name)] = field
    return walk.facts.define(key, ClassDef(0, Form.OBJECT, altered=True))


def _result(walk: ScriptWalk, signature: Signature, node: Node) -> Expr | None:
    annotation = node.child_by_field_name("return_type") or node.child_by_field_name("type")
    if annotation is None:
        return None
    signature.declared = one_line(walk.text(annotation).lstrip(": "))
    predicate: Node | None = annotation
    while predicate is not None and predicate.type in _AROUND_A_GUARD:
        predicate = first_child(predicate)
    if predicate is None or predicate.type != "type_predicate":
        return NOTHING if "asserts" in annotation.type else walk.type_of(annotation)
    name, guard = walk.text(predicate.child_by_field_name("name")), predicate.child_by_field_name("type")
    _set_guard(signature, name, walk.type_of(guard))
    return UNKNOWN


def _result_in_comment(walk: ScriptWalk, signature: Signature, comment: Comment) -> Expr | None:
    tag = comment.find("returns", "return")
    if tag is None or not tag.type:
        return None
    signature.declared = one_line(tag.type)
    if guard := _GUARD.fullmatch(tag.type):
        _set_guard(signature, guard[1], type_of_tag(walk, tag._replace(type=guard[2])))
        return UNKNOWN
    return type_of_tag(walk, tag)


def _set_guard(signature: Signature, name: str, guard: Expr) -> None:
    names = [parameter.name for parameter in signature.parameters]
    if name == "this":
        signature.guards, signature.guard = GUARDS_RECEIVER, guard
    elif name in names:
        signature.guards, signature.guard = names.index(name), guard
