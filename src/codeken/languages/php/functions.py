"""Functions, methods and closures: their parameters, results and bodies."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import FunctionDef, Parameter, Passing, Role, Signature, VariableDef
from codeken.core.symbols import Symbol
from codeken.languages.php import scope_name
from codeken.languages.php.docblocks import Docblock, Typed, best_type
from codeken.languages.php.walk import FUNCTION, NODES, PROPERTY, PhpWalk
from codeken.languages.toolkit.scopes import Kind, Scope
from codeken.languages.toolkit.walk import children

ANY_ARGUMENTS = (Parameter("", Passing.OTHER_POSITIONS), Parameter("", Passing.OTHER_KEYWORDS))


def modifiers(walk: PhpWalk, node: Node) -> set[str]:
    return {walk.text(part).lower() for part in node.children if part.type.endswith("_modifier")}


def head(walk: PhpWalk, node: Node, body: Node | None) -> str:
    """A definition's text up to its body, without attributes."""
    first = next((part for part in node.children if part.type not in ("attribute_list", "comment")), node)
    return walk.head(first, body, node)


@NODES.on("function_definition")
def _function(walk: PhpWalk, node: Node) -> None:
    token, facts = node.child_by_field_name("name"), walk.facts
    if token is None:
        return
    name = walk.text(token) + FUNCTION
    key = facts.new_key(name)
    with walk.apart(walk.module):  # Wherever it stands, a function is its namespace's.
        symbol = walk.new_symbol(
            "function", token, node, head(walk, node, node.child_by_field_name("body")), True
        )
        facts.definitions[key] = read_function(walk, node, symbol)
    facts.share(f"{scope_name(walk.namespace)}.{name}", key)


def read_function(walk: PhpWalk, node: Node, symbol: Symbol) -> FunctionDef:
    docblock, body = Docblock(walk, node), node.child_by_field_name("body")
    class_scope, written = walk.scope, node.child_by_field_name("return_type")
    with walk.apart(Scope(walk.scope, Kind.FUNCTION, walk.unnamed_key(symbol.short_name), symbol)) as scope:
        walk.visit_field(node, "attributes")
        templates, documented = docblock.declare_templates(), docblock.by_variable("param")
        parameters = [
            parameter
            for one in children(node.child_by_field_name("parameters"))
            for parameter in _parameter(walk, one, documented, class_scope)
        ]
        returns = scope.results.expected = best_type(walk, written, docblock.last("return"))
        for tag in docblock.tags("throws"):
            docblock.typed(tag)
        for tag in docblock.tags("dataProvider", "depends"):
            if tag.text.isidentifier() and scope.receiver:
                walk.refer(walk.facts.member(scope.receiver, tag.text), Role.READ, tag.text, node)
                walk.facts.references[-1].line = tag.line
        walk.visit(body)
    if body is not None and walk.source.find(b"func_get_arg", body.start_byte, body.end_byte) >= 0:
        parameters.append(ANY_ARGUMENTS[0])
    signature = Signature(symbol.id, tuple(parameters), returns or _inferred(walk, scope), walk.text(written))
    signature.type_parameters = templates
    return FunctionDef(symbol.id, (signature,))


def _inferred(walk: PhpWalk, scope: Scope) -> Expr:
    results = scope.results
    if results.yields:
        return walk.array_of(walk.facts.either(results.yields))
    return walk.facts.either(results.returns) if results.returns else UNKNOWN


def _variable_of(node: Node) -> Node:
    token = node.child_by_field_name("name") or node
    return children(token)[0] if token.type == "by_ref" and children(token) else token


def _parameter(
    walk: PhpWalk, node: Node, documented: dict[str, Typed], class_scope: Scope
) -> list[Parameter]:
    token, default = _variable_of(node), node.child_by_field_name("default_value")
    name, written = walk.text(token), node.child_by_field_name("type")
    walk.visit_field(node, "attributes")
    walk.visit(default)
    value = best_type(walk, written, documented.get(name) or Docblock(walk, node).last("var"))
    if node.type == "variadic_parameter":
        walk.set_local(name, walk.array_of(value))
        return [Parameter(name[1:], rest.passing, True, value, walk.text(written)) for rest in ANY_ARGUMENTS]
    walk.set_local(name, value)
    if node.type == "property_promotion_parameter" and class_scope.owner:
        with walk.apart(class_scope):
            exported = "private" not in modifiers(walk, node)
            symbol = walk.new_symbol("field", token, node, head(walk, node, None), exported, name[1:])
        key = f"{class_scope.owner}.{name[1:]}{PROPERTY}"
        walk.facts.definitions[key] = VariableDef(symbol.id, value, declared=True)
    return [Parameter(name[1:], Passing.EITHER, default is not None, value, walk.text(written))]


@NODES.on("anonymous_function", "arrow_function")
def _closure(walk: PhpWalk, node: Node) -> Expr:
    written, body = children(node.child_by_field_name("parameters")), node.child_by_field_name("body")
    returns = walk.type_in(node, "return_type")

    def bind(position: int, value: Expr) -> None:
        is_variadic = written[position].type == "variadic_parameter"
        walk.set_local(
            walk.text(_variable_of(written[position])), walk.array_of(value) if is_variadic else value
        )

    def walk_body() -> Expr:
        value = walk.visit(body)
        return returns or (value if node.type == "arrow_function" else UNKNOWN)

    function = walk.closure([walk.type_in(one) for one in written], bind, walk_body)
    named = walk.facts.nodes[function]
    definition = walk.facts.definitions[named.key] if type(named) is e.Defined else None
    if type(definition) is FunctionDef:  # Its parameters are known by place only, so no call is held to them.
        definition.signatures[0].parameters += ANY_ARGUMENTS
    return function
