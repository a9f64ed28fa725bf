"""Declarations: variables, fields, classes, enums, aliases, templates and namespaces."""

from __future__ import annotations

import re

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import (
    SCOPE_MARK,
    AliasDef,
    ClassDef,
    Form,
    ForwardDef,
    Parameter,
    Passing,
    Role,
    Signature,
    VariableDef,
)
from codeken.core.symbols import Symbol
from codeken.languages.cpp import CONSTRUCTOR, NAMESPACE, SCOPE
from codeken.languages.cpp.functions import define_function, define_macro_block, inside_qualifier, parts_name
from codeken.languages.cpp.types import Declarator, declared_type, read_declarator
from codeken.languages.cpp.walk import NODES, TYPES, CWalk
from codeken.languages.toolkit.scopes import Kind, Scope
from codeken.languages.toolkit.walk import children, has_token

_CLASSES = ("class_specifier", "struct_specifier", "union_specifier")
# As in `MOCK_METHOD(void, Run, ())`. One with a single argument mostly takes the class's name.
_MEMBER_MACRO = re.compile(rb"[A-Z][A-Z\d]*+_[A-Z\d_]++\([^;,]*+,")


@NODES.on("function_definition")
def _function_definition(walk: CWalk, node: Node) -> None:
    declarator = read_declarator(node.child_by_field_name("declarator"))
    is_a_macro = node.child_by_field_name("type") is None and walk.text(declarator.name).isupper()
    if walk.home().is_local or declarator.function is None:  # As in `for_each(x) { ... }`.
        walk.visit_field(node, "body")
    elif is_a_macro and walk.home().kind is not Kind.CLASS:
        define_macro_block(walk, node, declarator)
    else:
        define_function(walk, node, declarator, walk.type_in(node))


@NODES.on("declaration", "field_declaration")
def _declaration(walk: CWalk, node: Node) -> None:
    base = walk.type_in(node)
    for written in node.children_by_field_name("declarator"):
        declarator = read_declarator(written)
        if walk.home().is_local:
            _local(walk, node, declarator, base)
        elif declarator.function is None or declarator.is_pointer_to_function:
            _variable(walk, node, declarator, base)
        elif node.child_by_field_name("type") is not None or not walk.text(declarator.name).isupper():
            define_function(walk, node, declarator, base)


def _local(walk: CWalk, node: Node, declarator: Declarator, base: Expr) -> None:
    if declarator.function is not None and not declarator.is_pointer_to_function:
        if walk.is_cpp:  # The grammar reads `Lock lock(mutex);` as a function's declaration.
            listed = children(declarator.function.child_by_field_name("parameters"))
            arguments = [_argument_read_as_a_parameter(walk, one) for one in listed]
            _construct(walk, node, base, arguments)
            walk.bind(walk.text(declarator.name), base)
        return
    declared = declared_type(walk, base, declarator)
    value = _initialise(walk, node, declarator, declared)
    bind_names(walk, declarator.name, declared or value)


def _argument_read_as_a_parameter(walk: CWalk, node: Node) -> Expr:
    written, listed = (
        node.child_by_field_name("type"),
        read_declarator(node.child_by_field_name("declarator")).function,
    )
    if written is None or listed is None:
        return walk.visit(written)
    callee, token, _ = walk.named(written, None)
    arguments = [
        _argument_read_as_a_parameter(walk, one) for one in children(listed.child_by_field_name("parameters"))
    ]
    return walk.record_call(e.Call(callee, tuple(arguments)), token)


def bind_names(walk: CWalk, name: Node | None, value: Expr) -> None:
    if name is None or name.type != "structured_binding_declarator":
        walk.bind(walk.text(name), value)
        return
    for part, member in zip(children(name), ["first", "second"] + [""] * name.child_count, strict=False):
        walk.bind(walk.text(part), walk.facts.member(value, member))


def _initialise(walk: CWalk, node: Node, declarator: Declarator, declared: Expr) -> Expr:
    value = declarator.value or node.child_by_field_name("value") or node.child_by_field_name("default_value")
    if value is None or value.type != "argument_list" or declarator.is_indirect:
        return walk.visit_expecting(value, declared)
    _construct(walk, node, declared, [walk.visit(argument) for argument in children(value)])
    return declared


def _construct(walk: CWalk, node: Node, instance: Expr, arguments: list[Expr]) -> None:
    named, last = walk.facts.nodes[instance], walk.segments(node.child_by_field_name("type"))[-1]
    if type(named) is e.InstanceOf and last is not None:
        call = e.Call(named.type, tuple(arguments), type_arguments=named.arguments, constructs=True)
        walk.record_call(call, last.children[0] if last.type == "template_type" else last)


def _variable(walk: CWalk, node: Node, declarator: Declarator, base: Expr) -> None:
    *qualifier, token = walk.segments(declarator.name)
    if token is None or not walk.text(token):
        return
    if qualifier:  # A static member, which its class has declared.
        with inside_qualifier(walk, qualifier):
            _initialise(walk, node, declarator, base)
        return
    name, words = (
        walk.text(token),
        {
            walk.text(part)
            for part in node.children
            if not part.child_count or "qualifier" in part.type or "storage" in part.type
        },
    )
    is_field = walk.home().kind is Kind.CLASS and "static" not in words
    kind = "field" if is_field else "constant" if words & {"const", "constexpr"} else "variable"
    symbol = walk.new_symbol(kind, token, node, walk.head(node, None), walk.is_header and walk.is_public)
    with walk.inside(Kind.FUNCTION, symbol=symbol):
        declared = declared_type(walk, base, declarator)
        value = _initialise(walk, node, declarator, declared)
    key = walk.key_for(name)
    walk.facts.definitions[key] = VariableDef(symbol.id, declared or value, declared=True)
    walk.publish(name, key)


@NODES.on(*_CLASSES, "enum_specifier")
@TYPES.on(*_CLASSES, "enum_specifier")
def _specifier(walk: CWalk, node: Node, given_name: Node | None = None) -> Expr:
    """`given_name` is the one that a `typedef` gives to a type that has none."""
    written, body = node.child_by_field_name("name") or given_name, node.child_by_field_name("body")
    if body is None:
        is_forward = walk.source[node.end_byte : node.end_byte + 1] == b";"
        return UNKNOWN if is_forward else walk.type_of(written)
    *qualifier, last = walk.segments(written)
    with inside_qualifier(walk, qualifier) as prefix:
        token = last.children[0] if last is not None and last.type == "template_type" else last
        is_specialised = token is not last
        key = walk.key_for(walk.text(token)) if token and not is_specialised else walk.unnamed_key("type")
        definition = walk.facts.definitions[key] = ClassDef(0, Form.CLASS, type_parameters=walk.template)
        definition.parts, walk.template, symbol = parts_name(walk.text(token)), (), None
        if token is not None:
            kind, exported = (
                "enum" if node.type == "enum_specifier" else "class",
                walk.is_header and walk.is_public,
            )
            symbol = walk.new_symbol(
                kind, token, node, walk.head(node, body), exported, prefix + walk.text(token)
            )
            definition.symbol = symbol.id
            if not is_specialised:
                walk.publish(walk.text(token), key)
        instance = walk.facts.instance(walk.facts.defined(key))
        if node.type == "enum_specifier":
            _enumerators(walk, node, key, definition, symbol)
        else:
            _members(walk, node, key, definition, symbol)
    return instance


def _members(walk: CWalk, node: Node, key: str, definition: ClassDef, symbol: Symbol | None) -> None:
    with walk.inside(Kind.BLOCK, key, symbol):
        for clause in node.named_children:
            bases = children(clause) if clause.type == "base_class_clause" else ()
            definition.bases += tuple(
                [walk.base_type(base) for base in bases if base.type != "access_specifier"]
            )
    was_public, walk.is_public = walk.is_public, node.type != "class_specifier"
    with walk.inside(Kind.CLASS, key, symbol) as scope:
        scope.owner, scope.receiver = key, walk.facts.add(e.SelfOf(key))
        scope.searched = (scope.receiver,)
        walk.visit_field(node, "body")
    walk.is_public = was_public
    # Macros can add members, and a class has constructors that its text does not show.
    definition.altered = True
    members = children(node.child_by_field_name("body"))
    definition.open = any(_MEMBER_MACRO.match(walk.source, *one.byte_range) for one in members)
    definition.form = Form.PRIMITIVE if symbol and symbol.name.startswith("$") else Form.CLASS
    if f"{key}.{CONSTRUCTOR}" not in walk.facts.definitions:
        walk.add_overload(f"{key}.{CONSTRUCTOR}", Signature(0, (Parameter("", Passing.OTHER_POSITIONS),)))


def _enumerators(walk: CWalk, node: Node, key: str, definition: ClassDef, symbol: Symbol | None) -> None:
    is_scoped = has_token(node, "class") or has_token(node, "struct")
    definition.bases, definition.altered = () if is_scoped else (walk.number_value,), True
    waiting = children(node.child_by_field_name("body"))[::-1]
    while waiting:
        entry = waiting.pop()
        if entry.type != "enumerator":
            waiting += children(entry)[::-1]
            continue
        token = entry.child_by_field_name("name") or entry
        with walk.inside(symbol=symbol):
            constant = walk.new_symbol("constant", token, entry, walk.text(entry), walk.is_header)
            walk.visit_field(entry, "value")
        value = VariableDef(constant.id, walk.facts.instance(walk.facts.defined(key)), declared=True)
        walk.facts.definitions[f"{key}.{walk.text(token)}"] = value
        if not is_scoped:
            walk.facts.definitions[outer_key := walk.key_for(walk.text(token))] = value
            walk.publish(walk.text(token), outer_key)


@NODES.on("access_specifier")
def _access(walk: CWalk, node: Node) -> None:
    walk.is_public = walk.text(node) != "private"


@NODES.on("type_definition")
def _typedef(walk: CWalk, node: Node) -> None:
    written = node.child_by_field_name("type")
    declarators = [read_declarator(one) for one in node.children_by_field_name("declarator")]
    if written is None or not declarators:
        return
    tag = walk.text_in(written, "name")
    if written.child_by_field_name("body") and not tag and declarators[0].name:
        base = _specifier(walk, written, declarators.pop(0).name)
    else:
        base = walk.type_of(written)
    for declarator in declarators:
        # `typedef struct Node Node` only lets the tag go without its keyword.
        if declarator.name is not None and (
            walk.text(declarator.name) != tag or written.type.endswith("identifier")
        ):
            _alias(walk, node, declarator.name, declared_type(walk, base, declarator))


@NODES.on("alias_declaration")
def _using_alias(walk: CWalk, node: Node) -> None:
    _alias(walk, node, node.child_by_field_name("name") or node, walk.type_in(node))


def _alias(walk: CWalk, node: Node, token: Node, value: Expr) -> None:
    name = walk.text(token)
    symbol = (
        None
        if walk.home().is_local
        else walk.new_symbol("type", token, node, walk.head(node, None), walk.is_header)
    )
    key = walk.key_for(name)
    walk.facts.definitions[key] = AliasDef(symbol.id if symbol else 0, value, walk.template or (NOTHING,))
    walk.publish(name, key)


@NODES.on("template_declaration")
def _template(walk: CWalk, node: Node) -> None:
    listed, *declarations = children(node)
    names = []
    for parameter in children(listed):
        declarator = read_declarator(parameter.child_by_field_name("declarator"))
        token = (
            declarator.name
            or parameter.child_by_field_name("name")
            or next(reversed(children(parameter)), None)
        )
        names.append(walk.text(token))
    with walk.inside(Kind.BLOCK, f"{walk.scope.key}<template"):
        definitions, walk.template = walk.declare_type_parameters(names)
        for definition, parameter in zip(definitions, children(listed), strict=True):
            definition.default = walk.type_in(parameter, "default_type")
        for declaration in declarations:
            walk.visit(declaration)
    walk.template = ()


@NODES.on("namespace_definition")
def _namespace(walk: CWalk, node: Node) -> None:
    outer = walk.scope, walk.namespace, walk.is_private
    names = [] if has_token(node, "inline") else walk.text_in(node, "name").replace("::", " ").split()
    walk.is_private |= node.child_by_field_name("name") is None
    for name in names:
        walk.namespace += f".{name}"
        walk.facts.share(SCOPE + walk.namespace + SCOPE_MARK)
        if walk.namespace not in walk.namespaces:
            scope = walk.namespaces[walk.namespace] = Scope(
                walk.scope, Kind.MODULE, walk.namespace, walk.facts.file
            )
            scope.searched = (walk.facts.add(e.Imported(NAMESPACE + walk.namespace)),)
        walk.scope = walk.namespaces[walk.namespace]
    walk.visit_field(node, "body")
    walk.scope, walk.namespace, walk.is_private = outer


@NODES.on("using_declaration", "namespace_alias_definition")
def _using(walk: CWalk, node: Node) -> None:
    written = children(node)[-1]
    segments = children(written) if written.type == "nested_namespace_specifier" else walk.segments(written)
    target, token, _ = walk.follow(list(segments), Role.READ, as_type=False)
    if node.type == "using_declaration" and has_token(node, "namespace"):
        walk.scope.searched += (target,)
    elif walk.scope.kind is not Kind.CLASS:
        name = walk.text_in(node, "name") or walk.text(token)
        walk.facts.definitions.setdefault(key := walk.key_for(name), ForwardDef(0, target))
        walk.publish(name, key)


@NODES.on("friend_declaration")
def _friend(walk: CWalk, node: Node) -> None:
    """A friend that is defined here belongs to the namespace. One that is only named is defined elsewhere."""
    for part in children(node):
        if part.type == "function_definition":
            inner, walk.scope = walk.scope, walk.namespaces[walk.namespace]
            walk.visit(part)
            walk.scope = inner
