"""Functions, methods and arrows, with their overloads."""

from __future__ import annotations

import re
from typing import NamedTuple

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import TYPE_MARK, Binding, ClassDef, Form, FunctionDef, Parameter, Passing, Signature
from codeken.languages.toolkit.scopes import Kind, Local, Scope
from codeken.languages.typescript.jsdoc import declared_by
from codeken.languages.typescript.names import destructure
from codeken.languages.typescript.signatures import Header, Written, read_header
from codeken.languages.typescript.walk import FUNCTION_NODES, NODES, Naming, ScriptWalk

# How many of the arguments that `...rest` collects are told apart.
_TYPED_REST_ITEMS = 4
_USES_ARGUMENTS = re.compile(rb"\barguments\b")
_SETS_FIELDS = re.compile(rb"\bthis\.[\w$]+\s*=[^=]")


class This(NamedTuple):
    """What `this` and `super` mean in a method."""

    owner: str
    receiver: Expr


class Defined(NamedTuple):
    value: Expr
    header: Header


@NODES.on(*FUNCTION_NODES)
def _unnamed_function(walk: ScriptWalk, node: Node) -> Expr:
    name = node.child_by_field_name("name")
    if name is None or walk.is_embedded:
        return define_function(walk, node, None).value
    naming = Naming(walk.text(name), walk.unnamed_key(walk.text(name)), name, node, walk.scope.symbol)
    return define_function(walk, node, naming).value


def define_function(
    walk: ScriptWalk,
    node: Node,
    naming: Naming | None,
    this: This | None = None,
    declared: Expr | None = None,
    decorators: list[Node] | None = None,
) -> Defined:
    """`declared` is the type of the variable or field that holds it."""
    facts, outer = walk.facts, walk.scope
    body = node.child_by_field_name("body")
    key = naming.key if naming else walk.unnamed_key("function")
    symbol, comment = None, walk.typed_comment(node)
    if naming is not None:
        symbol = walk.new_symbol("function", naming, walk.head(naming.whole, body)) if naming.name else None
        comment = comment or walk.typed_comment(naming.first or naming.whole)

    scope = walk.scope = Scope(outer, Kind.FUNCTION, facts.new_key(f"{key}()"), symbol or outer.symbol)
    for decorator in decorators or ():
        walk.visit(decorator)
    if this is not None:
        scope.owner, scope.receiver = this
    elif node.type != "arrow_function" and body is not None:
        scope.owner, scope.receiver = "", UNKNOWN
    header = read_header(walk, node, symbol.id if symbol else 0, comment)
    declared = declared_by(walk, comment) if declared is None else declared
    walk.scope = outer

    value = facts.defined(key)
    tokens = {child.type for child in node.children}
    if comment is not None and header.returns and "async" in tokens and "*" not in tokens:
        # A comment often names only what the promise gives.
        header.signature.returns = facts.builtin("Promise", walk.awaited(header.returns))
    _register(walk, key, header.signature, has_body=body is not None, tokens=tokens)
    uses_arguments = body is not None and not walk.typed and _matches(walk, _USES_ARGUMENTS, body)
    if declared is not None or uses_arguments:
        _accept_any_arguments(header.signature)
    walk.contexts.wants(value)
    walk.contexts.expect(value, declared or UNKNOWN)
    if body is None:
        return Defined(value, header)

    if header.receiver is not None:
        scope.receiver = header.receiver
    elif symbol and this is None and symbol.short_name[:1].isupper() and _is_constructor(walk, node, body):
        scope.owner = prototype_of(walk, key)
        scope.receiver = facts.add(e.SelfOf(scope.owner))
    if node.type in FUNCTION_NODES and (own_name := node.child_by_field_name("name")):
        scope.names[walk.text(own_name)] = local = Local(is_definition=True)
        local.values.append(value)
    walk.later(scope, lambda: _walk_body(walk, body, value, header, tokens))
    return Defined(value, header)


def prototype_of(walk: ScriptWalk, function_key: str) -> str:
    """The key of the class that a function makes when it is called with `new`."""
    key = function_key + TYPE_MARK
    if key not in walk.facts.definitions:
        symbol = walk.symbols[key] = walk.symbols[function_key]
        walk.facts.definitions[key] = ClassDef(symbol.id, Form.CLASS, altered=True)
    return key


def _matches(walk: ScriptWalk, pattern: re.Pattern[bytes], node: Node) -> bool:
    return pattern.search(walk.source, node.start_byte, node.end_byte) is not None


def _is_constructor(walk: ScriptWalk, node: Node, body: Node) -> bool:
    return node.type != "arrow_function" and not walk.typed and _matches(walk, _SETS_FIELDS, body)


def _register(walk: ScriptWalk, key: str, signature: Signature, has_body: bool, tokens: set[str]) -> None:
    earlier = walk.facts.definitions.get(key)
    if "set" in tokens and earlier is not None:
        return
    if type(earlier) is FunctionDef and key in walk.without_body and "get" not in tokens:
        if has_body:
            earlier.symbol, earlier.implementation = signature.symbol, signature
        else:
            earlier.signatures += (signature,)
    else:
        binding = Binding.GETTER if "get" in tokens or "set" in tokens else Binding.NONE
        walk.facts.definitions[key] = FunctionDef(signature.symbol, (signature,), binding)
    if has_body:
        walk.without_body.discard(key)
    else:
        walk.without_body.add(key)


def _accept_any_arguments(signature: Signature) -> None:
    """Its own parameters do not say how it may be called."""
    for parameter in signature.parameters:
        parameter.optional = True
    signature.parameters += (Parameter("", Passing.OTHER_POSITIONS),)


def _walk_body(walk: ScriptWalk, body: Node, function: Expr, header: Header, tokens: set[str]) -> None:
    facts = walk.facts
    expected = walk.contexts.of(function)
    for position, written in enumerate(header.parameters):
        passed = UNKNOWN
        if expected and written.declared is None:
            passed = _passed_for(walk, written, expected, position)
        _bind_parameter(walk, written, passed)

    results = walk.scope.results
    promised = expected and facts.add(e.Call(expected, spreads_positions=True))
    results.expected = promised if header.returns is None else header.returns
    if body.type == "statement_block":
        NODES["program"](walk, body)
    else:
        results.returns.append(walk.visit(body))
        walk.contexts.expect(results.returns[0], results.expected)
    if header.returns is not None:
        return
    result = facts.either(results.returns)
    if "*" in tokens:
        result = facts.builtin("Generator", facts.either(results.yields))
    elif "async" in tokens:
        result = facts.builtin("Promise", walk.awaited(result))
    if header.signature.symbol and promised:
        result = facts.add(e.FirstKnown(promised, result))
    header.signature.returns = result


def _passed_for(walk: ScriptWalk, written: Written, expected: Expr, position: int) -> Expr:
    """What a callback of the expected type gets for a parameter."""
    if written.parameter.passing != Passing.OTHER_POSITIONS:
        return walk.facts.add(e.ParameterOf(expected, position))
    items = [walk.facts.add(e.ParameterOf(expected, position + more)) for more in range(_TYPED_REST_ITEMS)]
    return walk.facts.add(e.TupleOf(tuple(items)))


def _bind_parameter(walk: ScriptWalk, written: Written, passed: Expr) -> None:
    default = walk.visit(written.default)
    is_rest = written.parameter.passing == Passing.OTHER_POSITIONS
    if written.declared is not None:
        value = written.declared
        walk.contexts.expect(default, value)
    elif is_rest:
        value = passed or walk.facts.builtin("Array", UNKNOWN)
    else:
        value = passed or (default if default > NOTHING else written.parameter.value)

    def bind(name: Node, part: Expr) -> None:
        local = walk.scope.names[walk.text(name)] = Local(part if written.declared else UNKNOWN)
        local.values.append(part)
        walk.flow[local] = part

    destructure(walk, written.pattern, value, bind)
