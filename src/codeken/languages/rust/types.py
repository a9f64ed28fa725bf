"""Types, and the type parameters of an item."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import AliasDef, Role, TypeParameterDef
from codeken.languages.rust.walk import TYPES, RustWalk
from codeken.languages.toolkit.scopes import Kind
from codeken.languages.toolkit.walk import children

_NAMED = ("type_identifier", "scoped_type_identifier", "generic_type", "generic_type_with_turbofish")


@TYPES.on(*_NAMED, "identifier", "scoped_identifier")
def _named(walk: RustWalk, node: Node) -> Expr:
    segments = walk.segments(node)
    first = walk.text(segments[0])
    if first in ("_", "Self") and len(segments) == 1:
        return walk.scope.receiver if first == "Self" else UNKNOWN
    if first == "Self" and (associated := walk.scope.find(f"Self::{walk.text(segments[-1])}")):
        return associated.declared
    return walk.facts.instance(walk.path(segments, Role.TYPE, as_type=True), *walk.type_arguments(node))


@TYPES.on("primitive_type")
def _primitive(walk: RustWalk, node: Node) -> Expr:
    return walk.facts.instance(walk.facts.add(e.Global(walk.text(node))))


@TYPES.on("unit_type", "never_type")
def _nothing(walk: RustWalk, node: Node) -> Expr:
    return NOTHING


@TYPES.on(
    "reference_type",
    "pointer_type",
    "type_binding",
    "higher_ranked_trait_bound",
    "dynamic_type",
    "abstract_type",
)
def _inner(walk: RustWalk, node: Node) -> Expr:
    return walk.type_of(node.child_by_field_name("type") or node.child_by_field_name("trait"))


@TYPES.on("array_type")
def _array(walk: RustWalk, node: Node) -> Expr:
    walk.visit_field(node, "length")
    return walk.facts.builtin("Vec", walk.type_in(node, "element"))


@TYPES.on("tuple_type")
def _tuple(walk: RustWalk, node: Node) -> Expr:
    items = tuple([walk.type_of(item) for item in children(node)])
    return items[0] if len(items) == 1 else walk.facts.add(e.TupleOf(items))


@TYPES.on("function_type")
def _function(walk: RustWalk, node: Node) -> Expr:
    taken = [
        walk.type_of(one.child_by_field_name("type") or one)
        for one in children(node.child_by_field_name("parameters"))
    ]
    return walk.function_type(taken, walk.type_in(node, "return_type"))


@TYPES.on("bounded_type", "trait_bounds")
def _bounds(walk: RustWalk, node: Node) -> Expr:
    bounds = [walk.type_of(bound) for bound in children(node) if bound.type != "lifetime"]
    functions = [bound for bound in bounds if type(walk.facts.nodes[bound]) is e.Defined]
    return functions[0] if functions else walk.all_of([bound for bound in bounds if bound])


def type_parameters(walk: RustWalk, item: Node) -> tuple[Expr, ...]:
    """Bind an item's type parameters in the current scope."""
    written = [
        one
        for one in children(item.child_by_field_name("type_parameters"))
        if one.type != "lifetime_parameter"
    ]
    names = [walk.text_in(one, "name") for one in written]
    definitions, values = walk.declare_type_parameters(names)
    bounds = [(name, one.child_by_field_name("bounds")) for name, one in zip(names, written, strict=True)]
    for clause in item.named_children:
        if clause.type == "where_clause":
            bounds += [
                (walk.text_in(one, "left"), one.child_by_field_name("bounds")) for one in children(clause)
            ]
    for name, listed in bounds:
        if bound := walk.type_of(listed):
            _add_bound(walk, name, bound)
    for definition, one in zip(definitions, written, strict=True):
        definition.default = walk.type_in(one, "default_type")
    return values


def _add_bound(walk: RustWalk, name: str, bound: Expr) -> None:
    local = walk.scope.find(name)
    key = walk.key_of(local.declared) if local else ""
    parameter = walk.facts.definitions.get(key)
    if type(parameter) is not TypeParameterDef:
        return
    if (
        type(walk.facts.nodes[bound]) is e.Defined
        and name in walk.scope.names
        and walk.scope.kind is Kind.FUNCTION
    ):
        # `F: Fn(A) -> B` is read as that function's type, so that a closure passed for it settles `B`.
        walk.bind(
            name,
            walk.facts.define(walk.unnamed_key(name), AliasDef(0, bound, (NOTHING,))),
            is_definition=True,
        )
    else:
        parameter.bound = walk.all_of([one for one in (parameter.bound, bound) if one])
