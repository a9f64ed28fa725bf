"""Functions, structs, enums, traits and their `impl` blocks."""

from __future__ import annotations

import re
from typing import NamedTuple

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import (
    DELEGATE,
    FIELD_MARK,
    LITERAL_MARK,
    AliasDef,
    Binding,
    ClassDef,
    Form,
    FunctionDef,
    Parameter,
    Passing,
    Role,
    Signature,
    VariableDef,
)
from codeken.core.symbols import Symbol
from codeken.languages.rust.patterns import bind_pattern
from codeken.languages.rust.standard import ADDS_NO_MEMBERS
from codeken.languages.rust.types import type_parameters
from codeken.languages.rust.walk import RustWalk
from codeken.languages.toolkit.scopes import Kind
from codeken.languages.toolkit.typed import ITEM
from codeken.languages.toolkit.walk import children

INDEXED = "__index__"
FUNCTIONS = ("function_item", "function_signature_item")
# What the language itself does with these associated types.
_IMPLIED_MEMBERS = {
    ("Deref", "Target"): DELEGATE,
    ("Iterator", "Item"): ITEM,
    ("IntoIterator", "Item"): ITEM,
    ("Index", "Output"): INDEXED,
}
_CONDITION = re.compile(r"\bcfg\s*+\(")
_DERIVED = re.compile(r"derive\([^)]*\)")


class Item(NamedTuple):
    node: Node
    attributes: list[Node]

    def has(self, walk: RustWalk, word: str) -> bool:
        return any(word in walk.text(attribute) for attribute in self.attributes)


def new_symbol(walk: RustWalk, kind: str, node: Node, name: str = "", exported: bool = False) -> Symbol:
    token, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
    signature = walk.head(node, None if body and body.type.startswith("ordered") else body)
    return walk.new_symbol(kind, token, node, signature, exported or signature.startswith("pub "), name)


def define_function(walk: RustWalk, node: Node, key: str, symbol: Symbol) -> None:
    parameters, binding = [], Binding.NONE
    with walk.inside(Kind.FUNCTION, walk.facts.new_key(f"{key}()"), symbol) as scope:
        signature = Signature(symbol.id, (), type_parameters=type_parameters(walk, node))
        for written in children(node.child_by_field_name("parameters")):
            pattern = written.child_by_field_name("pattern")
            if written.type == "self_parameter" or walk.text(pattern) == "self":
                binding = Binding.INSTANCE
                walk.bind("self", scope.receiver)
                parameters.append(Parameter("self", Passing.POSITION, False, scope.receiver))
            elif written.type == "variadic_parameter":
                parameters.append(Parameter("...", Passing.OTHER_POSITIONS))
            elif written.type != "attribute_item":
                value, name = walk.type_in(written), walk.text(pattern)
                bind_pattern(walk, pattern, value)
                above = written.prev_named_sibling
                is_optional = above is not None and walk.text(above).startswith("#[cfg(")
                parameters.append(
                    Parameter(name, Passing.POSITION, is_optional, value, walk.text_in(written, "type"))
                )
        signature.parameters, signature.declared = tuple(parameters), walk.text_in(node, "return_type")
        signature.returns = scope.results.expected = (
            walk.type_in(node, "return_type") if signature.declared else NOTHING
        )
        walk.visit_expecting(node.child_by_field_name("body"), signature.returns)
    walk.add_overload(key, signature, binding)


def define_value(walk: RustWalk, node: Node, key: str, symbol: Symbol) -> None:
    with walk.inside(Kind.FUNCTION, key, symbol):
        walk.facts.definitions[key] = VariableDef(symbol.id, walk.type_in(node), declared=True)
        walk.visit_field(node, "value")


def define_alias(walk: RustWalk, node: Node, key: str) -> None:
    symbol = new_symbol(walk, "type", node)
    with walk.inside(Kind.BLOCK, key, symbol):
        parameters = type_parameters(walk, node) or (NOTHING,)
        walk.facts.definitions[key] = AliasDef(symbol.id, walk.type_in(node), parameters)


def define_data_type(walk: RustWalk, item: Item, key: str) -> None:
    facts, node = walk.facts, item.node
    symbol = walk.type_symbols[key] = new_symbol(walk, "enum" if node.type == "enum_item" else "class", node)
    is_one_of_several = key in facts.definitions
    # Any trait may give it members, through a blanket `impl` or a derive.
    definition = facts.definitions[key] = ClassDef(
        symbol.id, Form.CLASS, altered=True, parts=f"rust:{symbol.short_name}+"
    )
    definition.open = not all(ADDS_NO_MEMBERS.match(walk.text(attribute)) for attribute in item.attributes)
    with walk.inside(Kind.BLOCK, key, symbol) as scope:
        definition.type_parameters = type_parameters(walk, node)
        scope.receiver = facts.instance(facts.defined(key), *definition.type_parameters)
        body = node.child_by_field_name("body")
        if node.type != "enum_item":
            _define_fields(walk, key, body, are_symbols=True)
        if node.type == "struct_item":
            _define_literal(walk, key, body, is_one_of_several)
        for variant in children(body):
            if variant.type == "enum_variant":
                _define_variant(walk, key, variant, is_one_of_several)
        derived = " ".join(_DERIVED.findall(" ".join(map(walk.text, item.attributes))))
        if "Clone" in derived:
            own = Parameter("self", Passing.POSITION)
            walk.add_overload(f"{key}.clone", Signature(symbol.id, (own,), scope.receiver), Binding.INSTANCE)
        if "Default" in derived:
            walk.add_overload(f"{key}.default", Signature(symbol.id, (), scope.receiver))


def _define_fields(walk: RustWalk, key: str, body: Node | None, are_symbols: bool) -> list[Expr]:
    values = []
    for position, written in enumerate(body.children_by_field_name("type") if body else ()):
        values.append(walk.type_of(written))
        walk.facts.definitions[f"{key}.{position}{FIELD_MARK}"] = VariableDef(0, values[-1], declared=True)
    for field in children(body):
        if field.type == "field_declaration":
            symbol = new_symbol(walk, "field", field) if are_symbols else None
            with walk.inside(symbol=symbol):
                definition = VariableDef(symbol.id if symbol else 0, walk.type_in(field), declared=True)
            walk.facts.definitions[f"{key}.{walk.text_in(field, 'name')}{FIELD_MARK}"] = definition
    return values


def _define_literal(walk: RustWalk, key: str, body: Node | None, is_one_of_several: bool) -> None:
    """The fields that a literal must name. What `cfg` may leave out or replace is not asked for."""
    if is_one_of_several or body is None or body.type != "field_declaration_list":
        walk.facts.definitions.pop(key + LITERAL_MARK, None)
        return
    fields, is_optional = [], False
    for part in children(body):
        if part.type == "field_declaration":
            fields.append(Parameter(walk.text_in(part, "name"), Passing.KEYWORD, is_optional))
            is_optional = False
        else:
            is_optional |= _CONDITION.search(walk.text(part)) is not None
    walk.facts.definitions[key + LITERAL_MARK] = FunctionDef(0, (Signature(0, tuple(fields)),))


def _define_variant(walk: RustWalk, enum_key: str, variant: Node, is_one_of_several: bool) -> None:
    key, body = f"{enum_key}.{walk.text_in(variant, 'name')}", variant.child_by_field_name("body")
    _define_literal(walk, key, body, is_one_of_several or key in walk.facts.definitions)
    symbol = new_symbol(walk, "constant", variant, exported=True)
    with walk.inside(symbol=symbol) as scope:
        values = _define_fields(walk, key, body, are_symbols=False)
        walk.visit_field(variant, "value")
    if values:
        taken = tuple(
            [Parameter(str(place), Passing.POSITION, False, value) for place, value in enumerate(values)]
        )
        walk.add_overload(key, Signature(symbol.id, taken, scope.receiver))
    else:
        walk.facts.definitions[key] = VariableDef(symbol.id, scope.receiver, declared=True)


def define_trait(walk: RustWalk, node: Node, key: str) -> None:
    symbol = walk.type_symbols[key] = new_symbol(walk, "interface", node)
    definition = walk.facts.definitions[key] = ClassDef(symbol.id, Form.INTERFACE, altered=True)
    definition.parts = f"rust:{symbol.short_name}+"
    with walk.inside(Kind.BLOCK, key, symbol) as scope:
        scope.receiver = walk.facts.add(e.SelfOf(key))
        definition.type_parameters = type_parameters(walk, node)
        bounds = children(node.child_by_field_name("bounds"))
        definition.bases = tuple([walk.base_type(bound) for bound in bounds if bound.type != "lifetime"])
        members = children(node.child_by_field_name("body"))
        _define_associated(walk, members, key, owner="", trait=symbol.short_name)
    definition.required = tuple(
        [walk.text_in(one, "name") for one in members if one.type == "function_signature_item"]
    )


def define_impl(walk: RustWalk, node: Node) -> None:
    facts, written, trait = walk.facts, node.child_by_field_name("type"), node.child_by_field_name("trait")
    named = written
    while named is not None and named.type in ("reference_type", "dynamic_type"):
        named = named.child_by_field_name("type") or named.child_by_field_name("trait")
    owner = walk.text(walk.segments(named)[-1]) if named else ""
    key = facts.new_key(f"{walk.scope.key_for(owner)}+")
    definition = facts.definitions[key] = ClassDef(0, Form.PART, altered=True)
    definition.open = any(
        one.type == "macro_invocation" for one in children(node.child_by_field_name("body"))
    )
    facts.share(f"rust:{walk.original_names.get(owner, owner)}+", key)
    with walk.inside(Kind.BLOCK, key) as scope:
        definition.type_parameters = type_parameters(walk, node)
        scope.receiver = definition.part_of = walk.type_of(written)
        if trait is not None and not any(child.type == "!" for child in node.children):
            local = scope.find(owner)
            implementer = walk.type_symbols.get(walk.key_of(local.declared)) if local else None
            with walk.inside(symbol=implementer):
                definition.bases = (walk.base_type(trait),)
                walk.refer(facts.add(e.SelfOf(key)), Role.INHERIT, owner, trait)
        trait_name = walk.text(walk.segments(trait)[-1]) if trait else ""
        _define_associated(walk, children(node.child_by_field_name("body")), key, owner, trait_name)


def _define_associated(walk: RustWalk, members: list[Node], key: str, owner: str, trait: str) -> None:
    """`owner` is the name of the type that an `impl` is for, and empty in a trait."""
    for member in sorted(members, key=lambda member: member.type not in ("type_item", "associated_type")):
        name = walk.text_in(member, "name")
        shown = f"{owner}.{name}" if owner else name
        if member.type in ("type_item", "associated_type"):
            value = walk.type_in(member) or walk.type_in(member, "bounds") or UNKNOWN
            walk.bind(f"Self::{name}", value)
            walk.facts.definitions[f"{key}.{name}"] = AliasDef(0, value, (NOTHING,))
            if implied := _IMPLIED_MEMBERS.get((trait, name)):
                walk.facts.definitions[f"{key}.{implied}"] = VariableDef(0, value, declared=True)
        elif member.type == "const_item":
            symbol = new_symbol(walk, "constant", member, shown, exported=bool(trait))
            define_value(walk, member, f"{key}.{name}", symbol)
        elif member.type in FUNCTIONS:
            symbol = new_symbol(walk, "method", member, shown, exported=bool(trait))
            define_function(walk, member, f"{key}.{name}", symbol)
            if owner and trait:
                walk.refer_to_overridden(key, name, member.child_by_field_name("name") or member, symbol)
