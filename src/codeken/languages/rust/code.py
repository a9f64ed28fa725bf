"""Statements and expressions, those in the arguments of macros included."""

from __future__ import annotations

import re

from tree_sitter import Node, Parser

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import FIELD_MARK, Role
from codeken.languages.rust.definitions import INDEXED
from codeken.languages.rust.items import ITEMS, define_items
from codeken.languages.rust.patterns import bind_pattern
from codeken.languages.rust.standard import TAKE_EXPRESSIONS
from codeken.languages.rust.walk import IN_A_MACRO, NODES, PASSED_TO_A_MACRO, RustWalk, grammar
from codeken.languages.toolkit.scopes import Kind, Scope
from codeken.languages.toolkit.typed import ITEM
from codeken.languages.toolkit.walk import children, first_child

_PATHS = ("identifier", "scoped_identifier", "self", "generic_function")
# What common macros put around their arguments: `=>`, `;`, `name:`, and the `%` and `?` of logging.
_SEPARATORS = re.compile(rb"=>|;|(?<=\w):(?=\s)")
_SIGILS = re.compile(rb"(?<=[=,(\s])[%?](?=[\w&])")
_WORD = re.compile(r"\w++")
_NEVER_RETURN = ("panic", "unreachable", "unimplemented", "todo", "bail")
_LONGEST_MACRO_CALL = 20_000


@NODES.on(
    "line_comment",
    "block_comment",
    "string_literal",
    "raw_string_literal",
    "label",
    "inner_attribute_item",
    *ITEMS,
)
def _nothing_to_read(walk: RustWalk, node: Node) -> None:
    return None


@NODES.on("block")
def _block(walk: RustWalk, node: Node) -> Expr:
    parts, value = children(node), NOTHING
    with walk.inside():
        for part in parts:
            _note_what_a_macro_may_define(walk, part)
        if items := [part for part in parts if part.type in ITEMS]:
            define_items(walk, items)
        for part in parts:
            value = walk.visit(part)
    return value


def _note_what_a_macro_may_define(walk: RustWalk, statement: Node) -> None:
    call = statement.child(0) if statement.type == "expression_statement" else statement
    if call is None or call.type != "macro_invocation" or walk.text(call.child(0)) in TAKE_EXPRESSIONS:
        return
    for word in _WORD.findall(walk.text(call.children[-1])):
        walk.bind(word + PASSED_TO_A_MACRO, UNKNOWN)


@NODES.on("expression_statement")
def _statement(walk: RustWalk, node: Node) -> Expr:
    value = walk.visit(node.child(0))
    return NOTHING if node.child_count > 1 else value


@NODES.on("let_declaration", "let_condition")
def _let(walk: RustWalk, node: Node) -> Expr:
    declared = walk.type_in(node)
    value = walk.visit_expecting(node.child_by_field_name("value"), declared)
    walk.visit_field(node, "alternative")
    # A name can be bound again, and a closure above must keep the one that it saw.
    walk.scope = Scope(walk.scope, Kind.BLOCK, walk.scope.key, walk.scope.symbol)
    bind_pattern(walk, node.child_by_field_name("pattern"), declared or value)
    return NOTHING


@NODES.on("if_expression", "while_expression")
def _if(walk: RustWalk, node: Node) -> Expr:
    with walk.inside():
        walk.visit_field(node, "condition")
        then = walk.visit(node.child_by_field_name("consequence") or node.child_by_field_name("body"))
    return walk.any_of([then, walk.visit_field(node, "alternative")])


@NODES.on("for_expression")
def _for(walk: RustWalk, node: Node) -> None:
    item = walk.facts.member(walk.visit_field(node, "value"), ITEM)
    with walk.inside():
        bind_pattern(walk, node.child_by_field_name("pattern"), item)
        walk.visit_field(node, "body")


@NODES.on("match_expression")
def _match(walk: RustWalk, node: Node) -> Expr:
    subject, values = walk.visit_field(node, "value"), []
    for arm in children(node.child_by_field_name("body")):
        with walk.inside():
            pattern = arm.child_by_field_name("pattern") or arm
            bind_pattern(walk, pattern.child(0), subject)
            walk.visit_field(pattern, "condition")
            values.append(walk.visit_field(arm, "value"))
    return walk.any_of(values)


@NODES.on("return_expression", "break_expression", "continue_expression")
def _leave(walk: RustWalk, node: Node) -> Expr:
    walk.visit_expecting(first_child(node), walk.scope.results.expected)
    return NOTHING


@NODES.on(*_PATHS)
def _path(walk: RustWalk, node: Node) -> Expr:
    value, is_definition = walk.lookup(walk.text(node)) if not node.child_count else (UNKNOWN, True)
    if not is_definition or node.type == "self":
        return value
    segments = walk.segments(node)
    named, name = walk.path(segments, Role.READ), walk.text(segments[-1])
    may_be_a_unit_struct = name[:1].isupper() and not name.isupper() and name != "None"
    return walk.any_of([walk.facts.instance(named), named]) if may_be_a_unit_struct else named


@NODES.on("field_expression")
def _field(walk: RustWalk, node: Node) -> Expr:
    owner, token = walk.visit(node.child(0)), node.children[-1]
    if token.type != "integer_literal" or not walk.text(token).isdigit():
        return walk.read_member(owner, token, mark=FIELD_MARK)
    field = walk.facts.member(owner, walk.text(token) + FIELD_MARK)
    return owner and walk.facts.add(e.Item(owner, int(walk.text(token)[:3]), field))


@NODES.on("call_expression")
def _call(walk: RustWalk, node: Node) -> Expr:
    function = node.children[0]
    type_arguments = walk.type_arguments(function)
    function = function.children[0] if function.type == "generic_function" else function
    token: Node | None = None
    if function.type == "field_expression":
        token = function.children[-1]
        callee = walk.facts.add(e.Member(walk.visit(function.child(0)), walk.text(token)))
    elif function.type == "scoped_identifier" or (
        function.type == "identifier" and walk.lookup(walk.text(function))[1]
    ):
        segments = walk.segments(function)
        callee, token = walk.path(segments, None), segments[-1]
    else:
        callee = walk.visit(function)
    given = [one for one in children(node.child_by_field_name("arguments")) if one.type != "attribute_item"]
    is_a_pattern = any(walk.text(one) == ".." for one in given)  # As in `matches!(kind, Kind::Data(..))`.
    return walk.record_call(
        e.Call(callee, tuple(map(walk.visit, given)), (), is_a_pattern, False, type_arguments), token
    )


@NODES.on("struct_expression")
def _struct(walk: RustWalk, node: Node) -> Expr:
    named = walk.path(walk.segments(node.children[0]), Role.TYPE, as_type=True)
    instance, fields = walk.facts.instance(named), children(node.child_by_field_name("body"))
    tokens = [field.child_by_field_name("field") or first_child(field) for field in fields]
    if all(
        field.type.endswith("field_initializer") and not field.type.startswith("base") for field in fields
    ):
        walk.refer_to_literal(node, named, [walk.text(token) for token in tokens])
    for field, token in zip(fields, tokens, strict=True):
        expected = (
            UNKNOWN
            if field.type.startswith(("base", "attr"))
            else walk.read_member(instance, token, Role.WRITE, FIELD_MARK)
        )
        walk.visit_expecting(field.child_by_field_name("value") or token, expected)
    return walk.any_of([instance, named])


@NODES.on("closure_expression")
def _closure(walk: RustWalk, node: Node) -> Expr:
    listed = node.child_by_field_name("parameters")
    written = [one for one in (listed.children if listed else ()) if one.type not in ("|", ",")]
    declared = [walk.type_in(one) if one.type == "parameter" else UNKNOWN for one in written]
    returns = walk.type_in(node, "return_type")

    def bind(place: int, value: Expr) -> None:
        one = written[place]
        bind_pattern(walk, one.child_by_field_name("pattern") if one.type == "parameter" else one, value)

    return walk.closure(declared, bind, lambda: walk.any_of([returns, walk.visit_field(node, "body")]))


@NODES.on("parenthesized_expression", "unary_expression", "reference_expression", "await_expression")
@NODES.on("unsafe_block", "async_block", "else_clause")
def _inner(walk: RustWalk, node: Node) -> Expr:
    return walk.visit(node.named_children[-1] if node.named_child_count else None)


@NODES.on("try_expression")
def _try(walk: RustWalk, node: Node) -> Expr:
    return walk.facts.member(walk.visit(node.child(0)), "__try__")


@NODES.on("type_cast_expression")
def _cast(walk: RustWalk, node: Node) -> Expr:
    walk.visit_field(node, "value")
    return walk.type_in(node)


@NODES.on("index_expression")
def _index(walk: RustWalk, node: Node) -> Expr:
    holder, index = node.named_children[0], node.named_children[-1]
    value = walk.visit(holder)
    walk.visit(index)
    return value if index.type == "range_expression" else walk.facts.member(value, INDEXED)


@NODES.on("tuple_expression")
def _tuple(walk: RustWalk, node: Node) -> Expr:
    return walk.facts.add(e.TupleOf(tuple(map(walk.visit, children(node)))))


@NODES.on("array_expression")
def _array(walk: RustWalk, node: Node) -> Expr:
    return walk.facts.builtin("Vec", [*map(walk.visit, children(node)), UNKNOWN][0])


@NODES.on("assignment_expression", "compound_assignment_expr")
def _assignment(walk: RustWalk, node: Node) -> Expr:
    walk.visit_expecting(
        node.child_by_field_name("right"), walk.mark_as(Role.WRITE, node.child_by_field_name("left"))
    )
    return NOTHING


@NODES.on("macro_invocation")
def _macro(walk: RustWalk, node: Node) -> Expr:
    token = walk.segments(node.children[0])[-1]
    name = walk.text(token)
    walk.record_call(e.Call(walk.macro(name), spreads_positions=True), token)
    is_plain = name in TAKE_EXPRESSIONS
    if node.children[-1].children[0].type == "{":  # The grammar may join it to the next statement.
        _note_what_a_macro_may_define(walk, node)
    first = [*_macro_arguments(walk, node.children[-1], is_plain), UNKNOWN][0]
    if name in _NEVER_RETURN:
        return NOTHING
    if name == "ready":
        return walk.facts.member(first, f"Ready.0{FIELD_MARK}")
    return walk.facts.builtin("Vec", first) if name == "vec" else first if name in ("dbg", "pin") else UNKNOWN


def _macro_arguments(walk: RustWalk, tokens: Node, is_plain: bool) -> list[Expr]:
    """The grammar leaves them as tokens, so they are parsed again, as the arguments of a call."""
    text = walk.source[tokens.start_byte + 1 : tokens.end_byte - 1]
    if len(text) > _LONGEST_MACRO_CALL:
        return []
    parser = Parser(grammar())
    for arguments in (text, _SIGILS.sub(b" ", _SEPARATORS.sub(b",", text))):
        source = b"_f(" + arguments + b"\n);"
        root = parser.parse(source).root_node
        if not root.has_error:
            break
    call = None if root.has_error else first_child(first_child(root))
    tolerant, walk.tolerant = walk.tolerant, walk.tolerant or root.has_error
    with walk.embedded(source, walk.line(tokens)), walk.inside():
        if not is_plain:
            walk.bind(IN_A_MACRO, UNKNOWN)
        given = children(call.child_by_field_name("arguments") if call else root)
        values = [walk.visit(_without_its_name(one) if is_plain else one) for one in given]
    walk.tolerant = tolerant
    return values if call else []


def _without_its_name(argument: Node) -> Node | None:
    """`width = 8` names an argument of a format, and assigns nothing."""
    is_named = argument.type == "assignment_expression" and argument.children[0].type == "identifier"
    return argument.child_by_field_name("right") if is_named else argument
