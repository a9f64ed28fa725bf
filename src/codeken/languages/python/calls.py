"""Calls, and the few built-in functions whose result the linker could not work out."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import Role
from codeken.languages.python.annotations import looks_like_a_type, subscript_parts, type_of
from codeken.languages.python.assignments import list_exports
from codeken.languages.python.names import allow_any_member, place_of, string_of
from codeken.languages.python.walk import NODES, PythonWalk
from codeken.languages.toolkit.walk import first_child

_TYPING = ("typing", "typing_extensions")
_CHAINS = frozenset({"call", "attribute", "subscript", "binary_operator"})
_SPECIAL_NAMES = frozenset(
    {
        "super",
        "type",
        "getattr",
        "setattr",
        "globals",
        "locals",
        "vars",
        "exec",
        "__new__",
        "assertIsInstance",
    }
)


@NODES.on("call")
def _call(walk: PythonWalk, node: Node) -> Expr:
    function, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
    if function is None or arguments is None:
        return UNKNOWN
    given = [arguments] if arguments.type == "generator_expression" else arguments.named_children
    return call(walk, function, given)


def call(walk: PythonWalk, function: Node, given: list[Node] | None) -> Expr:
    """`given` is None for a decorator, which gets one argument that is not written."""
    facts = walk.facts
    type_arguments: tuple[Expr, ...] = ()
    if function.type == "list_splat":  # The grammar reads `[*f(x)]` as `[(*f)(x)]`.
        function = first_child(function) or function
    if function.type == "subscript" and looks_like_a_type(walk, function):
        function, written = subscript_parts(function)
        type_arguments = tuple([type_of(walk, argument) for argument in written])

    name, name_node, is_ours, is_known = "", function, True, True
    if function.type == "attribute":
        owner = walk.visit(function.child_by_field_name("object"))
        name_node = function.child_by_field_name("attribute") or function
        name, is_known = walk.text(name_node), owner not in walk.untyped
        callee = facts.add(e.Member(owner if is_known else UNKNOWN, name))
        if name in ("append", "extend") and given and walk.text(function).startswith("__all__."):
            list_exports(walk, given[0])
    elif function.type == "identifier":
        name = walk.text(function)
        callee, is_definition = walk.lookup(name)
        is_known = callee not in walk.untyped
        is_ours = is_known and (is_definition or type(facts.nodes[callee]) is not e.Global)
    else:
        callee = walk.visit(function)
        is_known = callee not in walk.untyped

    if name == "cast" and given and walk.imported_from(callee) in _TYPING:
        return _cast(walk, given)
    written_call = (
        e.Call(callee, (UNKNOWN,)) if given is None else _with_arguments(walk, callee, given, type_arguments)
    )
    expr = facts.add(written_call)
    if name and is_ours:
        refer = walk.refer if function.type == "attribute" else walk.refer_by_name
        refer(expr, Role.CALL, name, name_node)
    if is_known:
        walk.contexts.pass_arguments(expr, written_call.arguments)
    if given is None:
        return callee
    if name in _SPECIAL_NAMES and (result := _special(walk, name, written_call, given)) is not None:
        return result
    return expr if is_known else UNKNOWN


def _with_arguments(
    walk: PythonWalk, callee: Expr, given: list[Node], type_arguments: tuple[Expr, ...]
) -> e.Call:
    positions: list[Expr] = []
    keywords: dict[str, Expr] = {}
    spreads_positions = spreads_keywords = False
    for argument in given:
        kind = argument.type
        if kind == "keyword_argument":
            keyword = walk.text(argument.child_by_field_name("name"))
            keywords[keyword] = walk.visit(argument.child_by_field_name("value"))
        elif kind == "list_splat" or (kind in _CHAINS and walk.source[argument.start_byte] == ord("*")):
            walk.visit(argument)
            spreads_positions = True
        elif kind == "dictionary_splat":
            walk.visit(argument)
            spreads_keywords = True
        elif not argument.is_extra:
            value = walk.visit(argument)
            # After a spread, nobody knows which position an argument has.
            if not spreads_positions:
                positions.append(value)
    arguments = (*positions, *keywords.values())
    return e.Call(callee, arguments, tuple(keywords), spreads_positions, spreads_keywords, type_arguments)


def _cast(walk: PythonWalk, given: list[Node]) -> Expr:
    wanted, *rest = [argument for argument in given if not argument.is_extra] or given
    for argument in rest:
        walk.visit(argument)
    return type_of(walk, wanted)


def _special(walk: PythonWalk, name: str, written: e.Call, given: list[Node]) -> Expr | None:
    facts = walk.facts
    arguments = written.arguments
    if name == "__new__":
        return facts.instance(arguments[0]) if arguments else None
    if name == "assertIsInstance" and len(arguments) > 1:
        tested = facts.instance(arguments[1])
        walk.flow.update(walk.type_test(place_of(walk, given[0]), arguments[0], tested).if_true)
    if type(facts.nodes[written.callee]) is not e.Global:
        return None
    if name == "super":
        return _super(walk, arguments)
    if name == "type" and len(arguments) == 1:
        return UNKNOWN if arguments[0] in walk.untyped else facts.add(e.ClassOf(arguments[0]))
    if name == "getattr" and len(arguments) > 1:
        member = string_of(walk, given[1])
        if not member or arguments[0] in walk.untyped:
            return UNKNOWN
        return facts.add(e.FirstKnown(facts.member(arguments[0], member), UNKNOWN))
    if name in ("setattr", "vars") and arguments:
        allow_any_member(walk, arguments[0])
        facts.interface.open |= name == "setattr" and _may_be_a_module(walk, given[0])
    elif name == "globals" or (name in ("locals", "vars", "exec") and walk.scope is walk.module):
        facts.interface.open = True
    return None


def _may_be_a_module(walk: PythonWalk, node: Node) -> bool:
    return walk.scope is walk.module or "module" in walk.text(node)


def _super(walk: PythonWalk, arguments: tuple[Expr, ...]) -> Expr:
    scope = walk.scope
    named = walk.facts.nodes[arguments[0]] if arguments else None
    key = scope.owner
    if type(named) is e.Defined and named.key in walk.classes:
        key = named.key
    elif named is not None:
        return UNKNOWN
    return walk.facts.add(e.Super(key, scope.receiver)) if key and scope.receiver else UNKNOWN


@NODES.on("keyword_argument")
def _keyword_argument(walk: PythonWalk, node: Node) -> Expr:
    return walk.visit_field(node, "value")
