"""The signatures and bodies of methods, constructors, delegates and local functions."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import Parameter, Passing, Signature
from codeken.core.symbols import Symbol
from codeken.languages.csharp.walk import NODES, CSharpWalk, child_of_type
from codeken.languages.toolkit.scopes import Kind
from codeken.languages.toolkit.typed import ITEM
from codeken.languages.toolkit.walk import children, first_child, has_token


def head(walk: CSharpWalk, node: Node, body: Node | None) -> str:
    first = next((part for part in node.children if part.type not in ("attribute_list", "comment")), node)
    return walk.head(first, body, node)


def visit_attributes(walk: CSharpWalk, node: Node) -> None:
    for child in node.named_children:
        if child.type == "attribute_list":
            walk.visit(child)


def type_parameters(walk: CSharpWalk, node: Node) -> tuple[Expr, ...]:
    names = [walk.text_in(one, "name") for one in children(child_of_type(node, "type_parameter_list"))]
    definitions, values = walk.declare_type_parameters(names)
    for clause in node.named_children if names else ():
        if (
            clause.type == "type_parameter_constraints_clause"
            and (name := walk.text(first_child(clause))) in names
        ):
            bounds = [walk.type_in(one) for one in children(clause)[1:] if one.child_by_field_name("type")]
            definitions[names.index(name)].bound = walk.all_of(bounds)
    return values


def bind_parameters(walk: CSharpWalk, listed: Node | None) -> tuple[Parameter, ...]:
    parameters = []
    written = [one for one in children(listed) if one.type == "parameter"]
    # The grammar leaves the parts of a `params` parameter loose in the list.
    for node in [*written, listed] if listed is not None and has_token(listed, "params") else written:
        visit_attributes(walk, node)
        name, value, optional = walk.text_in(node, "name"), walk.type_in(node), has_token(node, "=")
        if optional:
            walk.visit(node.children[-1])
        walk.bind(name, value)
        passing, one = (
            (Passing.OTHER_POSITIONS, walk.facts.member(value, ITEM))
            if node is listed
            else (Passing.EITHER, value)
        )
        parameters.append(Parameter(name, passing, optional, one, walk.text_in(node, "type")))
    # The branches of a conditional may each declare the same parameter.
    return tuple({parameter.name: parameter for parameter in parameters}.values())


def read_function(walk: CSharpWalk, node: Node, symbol: Symbol) -> Signature:
    """Read a signature, and walk its body."""
    with walk.inside(Kind.FUNCTION, walk.unnamed_key(symbol.short_name), symbol) as scope:
        visit_attributes(walk, node)
        signature = Signature(symbol.id, (), type_parameters=type_parameters(walk, node))
        signature.parameters = bind_parameters(walk, node.child_by_field_name("parameters"))
        result = node.child_by_field_name("returns") or node.child_by_field_name("type")
        signature.returns = scope.results.expected = walk.type_of(result)
        signature.declared = walk.text(result)
        walk.visit(child_of_type(node, "constructor_initializer"))
        for field in ("body", "accessors", "value"):
            walk.visit_field(node, field)
    return signature


@NODES.on("accessor_declaration")
def _accessor(walk: CSharpWalk, node: Node) -> None:
    with walk.inside():
        walk.bind("value", walk.scope.results.expected)
        walk.visit_field(node, "body")


@NODES.on("block")
def _block(walk: CSharpWalk, node: Node) -> None:
    """A local function can be called above its definition."""
    with walk.inside():
        for statement in node.named_children:
            if statement.type == "local_function_statement":
                name = walk.text_in(statement, "name")
                walk.bind(name, walk.facts.defined(walk.unnamed_key(name)), is_definition=True)
        walk.visit_children(node)


@NODES.on("local_function_statement")
def _local_function(walk: CSharpWalk, node: Node) -> None:
    token = node.child_by_field_name("name") or node
    name = walk.text(token)
    if name not in walk.scope.names:
        walk.bind(name, walk.facts.defined(walk.unnamed_key(name)), is_definition=True)
    key = walk.key_of(walk.scope.names[name].declared) or walk.unnamed_key(name)
    symbol = walk.new_symbol(
        "function", token, node, head(walk, node, node.child_by_field_name("body")), False
    )
    walk.add_overload(key, read_function(walk, node, symbol))


@NODES.on("lambda_expression", "anonymous_method_expression")
def _lambda(walk: CSharpWalk, node: Node) -> Expr:
    listed, body = (
        node.child_by_field_name("parameters"),
        node.child_by_field_name("body") or node.children[-1],
    )
    written = [listed] if listed is not None and listed.type == "implicit_parameter" else children(listed)
    names = [walk.text(one.child_by_field_name("name") or one) for one in written]
    declared = [walk.type_in(one) or UNKNOWN for one in written]
    return walk.closure(
        declared, lambda place, value: walk.bind(names[place], value), lambda: walk.visit(body)
    )
