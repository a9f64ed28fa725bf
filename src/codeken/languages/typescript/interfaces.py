"""Interfaces, object types and type aliases."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import ANY_MEMBER, TYPE_MARK, AliasDef, ClassDef, Form, Role, VariableDef
from codeken.core.symbols import Symbol
from codeken.languages.toolkit.builder import one_line
from codeken.languages.toolkit.scopes import Kind, Scope
from codeken.languages.toolkit.walk import children, first_child, has_token
from codeken.languages.typescript import CALL_MEMBER, CONSTRUCT_MEMBER
from codeken.languages.typescript.functions import define_function
from codeken.languages.typescript.literals import literals_in
from codeken.languages.typescript.signatures import declare_type_parameters
from codeken.languages.typescript.types import declare_unknown_type, named_type
from codeken.languages.typescript.walk import NUMBERED, TYPES, UNNAMED_OBJECT, Naming, ScriptWalk

SHORT_SIGNATURE = 120
_UNNAMED_MEMBERS = {"call_signature": CALL_MEMBER, "construct_signature": CONSTRUCT_MEMBER}


def define_interface(walk: ScriptWalk, node: Node, naming: Naming) -> None:
    facts, outer = walk.facts, walk.scope
    # Beside a class of the same name, it only adds members to that class.
    beside_class = naming.key in walk.classes
    key = merged_interface_key(naming.key) if beside_class else naming.key + TYPE_MARK
    body = node.child_by_field_name("body")
    symbol = walk.new_symbol("interface", naming._replace(key=key), walk.head(naming.whole, body))
    definition = facts.definitions.get(key)
    if type(definition) is not ClassDef:
        definition = facts.definitions[key] = ClassDef(symbol.id, Form.INTERFACE)

    walk.scope = Scope(outer, Kind.BLOCK, key, symbol)
    walk.scope.owner = key
    type_parameters = declare_type_parameters(walk, node)
    definition.type_parameters = definition.type_parameters or type_parameters
    for clause in node.named_children:
        if clause.type == "extends_type_clause":
            definition.bases += tuple([named_type(walk, base, Role.INHERIT) for base in children(clause)])
    required = _define_members(walk, body, key, symbol, inherits=bool(definition.bases))
    definition.required += () if beside_class else required
    walk.scope = outer


def merged_interface_key(class_key: str) -> str:
    return f"{class_key}<interface"


def define_alias(walk: ScriptWalk, node: Node, naming: Naming) -> None:
    outer, key = walk.scope, naming.key + TYPE_MARK
    signature = one_line(walk.head(naming.whole, None), SHORT_SIGNATURE)
    symbol = walk.new_symbol("type", naming._replace(key=key), signature)
    walk.scope = Scope(outer, Kind.BLOCK, key, symbol)
    type_parameters = declare_type_parameters(walk, node)
    walk.named_type = symbol
    value = walk.type_of(node.child_by_field_name("value"))
    walk.scope, walk.named_type = outer, None
    walk.facts.definitions[key] = AliasDef(symbol.id, value, type_parameters)


@TYPES.on("object_type")
def _object_type(walk: ScriptWalk, node: Node) -> Expr:
    first = first_child(node)
    if first is None:
        return UNKNOWN
    if first.type == "index_signature" and (mapped := _mapped_over(walk, first)):
        return mapped
    alias, walk.named_type = walk.named_type, None
    key = walk.unnamed_key(alias.short_name if alias else UNNAMED_OBJECT)
    required = _define_members(walk, node, key, alias, inherits=False)
    walk.named_type = alias
    if alias is not None:
        walk.symbols[key] = alias
    # Nothing holds code to a type that a comment gives.
    return walk.facts.define(key, ClassDef(0, Form.OBJECT, required=required, altered=walk.is_embedded))


def _mapped_over(walk: ScriptWalk, signature: Node) -> Expr:
    """`{[K in keyof T]: T[K]}` is taken as `T`, with more that is not known."""
    clause = first_child(signature)
    keys = clause.child_by_field_name("type") if clause and clause.type == "mapped_type_clause" else None
    if clause is None or keys is None or keys.type != "index_type_query":
        return UNKNOWN
    source, name = first_child(keys), walk.text(clause.child_by_field_name("name"))
    if walk.text(first_child(signature.child_by_field_name("type"))) != f"{walk.text(source)}[{name}]":
        return UNKNOWN
    return walk.facts.add(e.AllOf((walk.type_of(source), UNKNOWN)))


def _define_members(
    walk: ScriptWalk, body: Node | None, key: str, named: Symbol | None, inherits: bool
) -> tuple[str, ...]:
    """Gives the required ones. In a type without a name, only members that can be called are symbols."""
    required = []
    for member in children(body):
        name_node = member.child_by_field_name("name")
        if member.type == "index_signature":
            define_index(walk, member, key)
        elif member.type in _UNNAMED_MEMBERS:
            naming = Naming("", f"{key}.{_UNNAMED_MEMBERS[member.type]}", member, member, walk.scope.symbol)
            define_function(walk, member, naming)
        elif name_node is not None:
            name, annotation = walk.property_name(name_node), member.child_by_field_name("type")
            is_method = member.type == "method_signature"
            is_callable = is_method or (annotation is not None and has_token(annotation, "function_type"))
            is_symbol = not walk.is_embedded and (named is not None or is_callable)
            parent = named or walk.scope.symbol
            exported = named is not None and named.exported
            naming = Naming(name if is_symbol else "", f"{key}.{name}", name_node, member, parent, exported)
            if is_method:
                define_function(walk, member, naming._replace(kind="method"))
            else:
                _define_property(walk, naming, annotation)
            if inherits and is_symbol:
                refer_to_overridden(walk, key, naming)
            if not has_token(member, "?") and not name.startswith("["):
                required.append(name)
    return tuple(dict.fromkeys(required))


def _define_property(walk: ScriptWalk, naming: Naming, annotation: Node | None) -> None:
    outer = walk.scope.symbol
    symbol = None
    if naming.name:
        symbol = walk.new_symbol("field", naming, one_line(walk.head(naming.whole, None), SHORT_SIGNATURE))
        walk.scope.symbol = symbol
    value = walk.type_of(annotation)
    walk.scope.symbol = outer
    walk.facts.definitions[naming.key] = VariableDef(
        symbol.id if symbol else 0, value, declared=True, literals=literals_in(walk, annotation)
    )


def define_index(walk: ScriptWalk, signature: Node, key: str) -> None:
    outer = walk.scope
    walk.scope = Scope(outer, Kind.BLOCK, outer.key, outer.symbol)
    clause = first_child(signature)
    if clause is not None and clause.type == "mapped_type_clause":
        declare_unknown_type(
            walk, clause.child_by_field_name("name"), walk.type_of(clause.child_by_field_name("type"))
        )
    value = walk.type_of(signature.child_by_field_name("type"))
    walk.scope = outer
    member = NUMBERED if walk.text(signature.child_by_field_name("index_type")) == "number" else ANY_MEMBER
    walk.facts.definitions[f"{key}.{member}"] = VariableDef(0, value, declared=True)


def refer_to_overridden(walk: ScriptWalk, class_key: str, naming: Naming) -> None:
    member = walk.facts.member(walk.facts.add(e.SelfOf(class_key)), naming.name)
    walk.refer(member, Role.OVERRIDE, naming.name, naming.node)
    walk.facts.references[-1].source = walk.symbols[naming.key].id
