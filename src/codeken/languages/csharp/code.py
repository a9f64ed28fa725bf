"""Statements and expressions."""

from __future__ import annotations

from msgspec.structs import replace
from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import Role
from codeken.languages.csharp.declarations import INDEXER
from codeken.languages.csharp.walk import NODES, CSharpWalk, child_of_type, generic_name
from codeken.languages.toolkit.typed import ITEM
from codeken.languages.toolkit.walk import children, first_child, has_token

_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||", "!"})
_LITERALS = {
    **dict.fromkeys(("string_literal", "verbatim_string_literal", "raw_string_literal"), "string"),
    "character_literal": "char",
    "boolean_literal": "bool",
    "real_literal": "double",
    "sizeof_expression": "int",
}
_RECEIVER = "?."
"""The name under which the value before `?.`, or the object being initialised, is in scope."""

NODES.on("for_statement", "using_statement", "fixed_statement", "catch_clause", "switch_expression_arm")(
    CSharpWalk.visit_block
)


@NODES.on(
    "comment",
    "goto_statement",
    "preproc_if",
    "preproc_elif",
    "preproc_region",
    "preproc_pragma",
    "preproc_define",
)
def _nothing_to_read(walk: CSharpWalk, node: Node) -> None:
    """Where the grammar nests code in a conditional, that code is read, whatever the condition."""
    for part in node.named_children[1:] if node.type in ("preproc_if", "preproc_elif") else ():
        walk.visit(part)


@NODES.on("identifier")
def _name(walk: CSharpWalk, node: Node) -> Expr:
    return walk.read_name(node)


@NODES.on("generic_name", "alias_qualified_name", "qualified_name")
def _type_as_a_value(walk: CSharpWalk, node: Node) -> Expr:
    named, _, arguments = walk.type_name(node, Role.READ)
    return walk.facts.add(e.ClassOf(walk.facts.instance(named, *arguments))) if arguments else named


@NODES.on("predefined_type")
def _keyword(walk: CSharpWalk, node: Node) -> Expr:
    return walk.keyword_type(walk.text(node))


@NODES.on("this")
def _this(walk: CSharpWalk, node: Node) -> Expr:
    return walk.scope.receiver


@NODES.on("base")
def _base(walk: CSharpWalk, node: Node) -> Expr:
    return walk.facts.add(e.Super(walk.scope.owner, walk.scope.receiver)) if walk.scope.owner else UNKNOWN


@NODES.on("null_literal")
def _null(walk: CSharpWalk, node: Node) -> Expr:
    return NOTHING


@NODES.on(*_LITERALS, "integer_literal")
def _literal(walk: CSharpWalk, node: Node) -> Expr:
    return walk.keyword_type(_LITERALS.get(node.type) or ("long" if walk.text(node)[-1] in "lL" else "int"))


@NODES.on("interpolated_string_expression")
def _interpolated(walk: CSharpWalk, node: Node) -> Expr:
    walk.visit_children(node)
    return walk.keyword_type("string")


def _owner(walk: CSharpWalk, node: Node) -> Expr:
    if node.type == "member_binding_expression":
        return walk.lookup(_RECEIVER)[0]
    return walk.visit(node.child(0))


@NODES.on("member_access_expression", "member_binding_expression")
def _member(walk: CSharpWalk, node: Node) -> Expr:
    owner = _owner(walk, node)
    token, arguments = walk.name_parts(node.child_by_field_name("name") or node.children[-1])
    return walk.read_member(owner, token, mark=generic_name("", len(arguments)))


@NODES.on("conditional_access_expression")
def _conditional_access(walk: CSharpWalk, node: Node) -> Expr:
    owner = walk.visit(node.child(0))
    with walk.inside():
        walk.bind(_RECEIVER, owner)
        return walk.visit(node.children[-1])


def _call(
    walk: CSharpWalk, callee: Expr, listed: Node | None, type_arguments: tuple[Expr, ...] = ()
) -> e.Call:
    positions: list[Expr] = []
    keywords: dict[str, Expr] = {}
    if listed is not None and (listed.has_error or "\n#" in walk.text(listed)):
        walk.visit(listed)
        return e.Call(callee, spreads_positions=True, type_arguments=type_arguments)
    for argument in children(listed):
        value = walk.visit(argument.children[-1])
        if name := walk.text_in(argument, "name"):
            keywords[name] = value
        else:
            # A named argument may stand in its own position, before others that have no name.
            positions += [*keywords.values(), value]
            keywords.clear()
    return e.Call(callee, (*positions, *keywords.values()), tuple(keywords), type_arguments=type_arguments)


@NODES.on("invocation_expression")
def _invocation(walk: CSharpWalk, node: Node) -> Expr:
    function, listed = node.children[0], node.child_by_field_name("arguments")
    if function.type != "cast_expression":
        return _invoke(walk, function, listed)
    _invoke(walk, function.children[-1], listed)  # The grammar can read `(T)f(x)` as `((T)f)(x)`.
    return walk.type_in(function)


def _invoke(walk: CSharpWalk, function: Node, listed: Node | None) -> Expr:
    token: Node | None = None
    type_arguments: tuple[Expr, ...] = ()
    if function.type in ("member_access_expression", "member_binding_expression"):
        owner = _owner(walk, function)
        token, type_arguments = walk.name_parts(function.child_by_field_name("name") or function)
        callee = walk.facts.add(e.Member(owner, walk.text(token)))
    elif walk.text(function) == "nameof":
        walk.visit(listed)
        return walk.keyword_type("string")
    elif function.type in ("identifier", "generic_name"):
        token, type_arguments = walk.name_parts(function)
        callee, is_definition = walk.lookup(walk.text(token), is_called=True)
        token = token if is_definition else None
    else:
        callee = walk.visit(function)
    call = _call(walk, callee, listed, type_arguments)
    result = walk.record_call(call, token)
    _bind_out_variables(walk, result, listed)
    return result


def _bind_out_variables(walk: CSharpWalk, call: Expr, listed: Node | None) -> None:
    for position, argument in enumerate(children(listed) if call and "out var" in walk.text(listed) else ()):
        declared = argument.children[-1]
        if declared.type == "declaration_expression" and walk.text_in(declared, "type") == "var":
            walk.bind(walk.text_in(declared, "name"), walk.facts.add(e.Expected(call, position)))


@NODES.on("argument")
def _argument(walk: CSharpWalk, node: Node) -> Expr:
    return walk.visit(node.children[-1])


@NODES.on("constructor_initializer")
def _other_constructor(walk: CSharpWalk, node: Node) -> None:
    token = node.children[1]
    callee = _base(walk, node) if token.type == "base" else walk.facts.add(e.ClassOf(walk.scope.receiver))
    walk.record_call(_call(walk, callee, child_of_type(node, "argument_list")), token)


@NODES.on("object_creation_expression", "implicit_object_creation_expression")
def _creation(walk: CSharpWalk, node: Node, expected: Expr = UNKNOWN) -> Expr:
    written = node.child_by_field_name("type")
    if written is None or written.type in ("predefined_type", "nullable_type", "tuple_type"):
        instance = expected if written is None else walk.type_of(written)
        named, token, arguments = (
            instance and walk.facts.add(e.ClassOf(instance)),
            node.children[0],
            tuple[Expr, ...](),
        )
    else:
        named, token, arguments = walk.type_name(written, role=None)
    call = _call(walk, named, child_of_type(node, "argument_list"), arguments)
    created = walk.record_call(replace(call, constructs=True), token if named else None)
    _initialise(walk, created, child_of_type(node, "initializer_expression"))
    return created


def _initialise(walk: CSharpWalk, created: Expr, initialiser: Node | None) -> None:
    for entry in children(initialiser):
        left = entry.child_by_field_name("left") if entry.type == "assignment_expression" else None
        if left is not None and left.type == "identifier":
            member, right = walk.read_member(created, left, Role.WRITE), entry.child_by_field_name("right")
            if right is not None and right.type == "initializer_expression":
                _initialise(walk, member, right)
            else:
                visit_as(walk, right, member)
        else:
            walk.visit(entry)


@NODES.on("with_expression", "anonymous_object_creation_expression")
def _with(walk: CSharpWalk, node: Node) -> Expr:
    """The names before `=` belong to the new object, not to any scope."""
    parts = [child for child in node.children if child.is_named or child.type == "="]
    values = [
        walk.visit(p.children[-1] if p.type == "with_initializer" else p)
        for p, after in zip(parts, [*parts[1:], node], strict=True)
        if after.type != "="
    ]
    return values[0] if node.type == "with_expression" and values else UNKNOWN


def visit_as(walk: CSharpWalk, node: Node | None, expected: Expr) -> Expr:
    """Visit a value whose type the code around it gives, as `new()` needs."""
    if node is not None and node.type == "implicit_object_creation_expression":
        return _creation(walk, node, expected)
    return walk.visit_expecting(node, expected)


@NODES.on("variable_declaration")
def _locals(walk: CSharpWalk, node: Node) -> None:
    declared = walk.type_in(node)
    for declarator in children(node)[1:]:
        value = visit_as(walk, declarator.children[-1], declared) if has_token(declarator, "=") else UNKNOWN
        _bind(walk, declarator.children[0], declared or value)


def _bind(walk: CSharpWalk, target: Node | None, value: Expr) -> None:
    if target is not None and target.type == "identifier":
        walk.bind(walk.text(target), value)
    elif target is not None and target.type == "declaration_expression":
        _bind(walk, target.children[-1], walk.type_in(target) or value)
    for position, part in enumerate(
        children(target) if target and target.type != "declaration_expression" else ()
    ):
        _bind(
            walk,
            part.children[-1] if part.type == "argument" else part,
            value and walk.facts.add(e.Item(value, position, UNKNOWN)),
        )


@NODES.on(
    "declaration_expression", "declaration_pattern", "recursive_pattern", "catch_declaration", "var_pattern"
)
def _typed_name(walk: CSharpWalk, node: Node) -> Expr:
    declared = walk.type_in(node)
    for clause in node.named_children:
        for part in children(clause) if clause.type.endswith("_clause") else ():
            walk.visit(part.children[-1])
    for name in node.children_by_field_name("name") or [
        part for part in children(node) if "designation" in part.type
    ]:
        _bind(walk, name, declared)
    return declared


@NODES.on("foreach_statement")
def _for_each(walk: CSharpWalk, node: Node) -> None:
    with walk.inside():
        item = walk.facts.member(walk.visit_field(node, "right"), ITEM)
        _bind(walk, node.child_by_field_name("left"), walk.type_in(node) or item)
        walk.visit_field(node, "body")


@NODES.on("query_expression")
def _query(walk: CSharpWalk, node: Node) -> None:
    with walk.inside():
        for clause in children(node):
            parts = children(clause)
            if clause.type in ("from_clause", "let_clause") and len(parts) > 1:
                value = walk.visit(parts[-1])
                _bind(
                    walk, parts[-2], walk.facts.member(value, ITEM) if clause.type == "from_clause" else value
                )
            else:
                walk.visit(clause)


@NODES.on("return_statement", "arrow_expression_clause")
def _return(walk: CSharpWalk, node: Node) -> None:
    results = walk.scope.results
    results.returns.append(visit_as(walk, first_child(node), results.expected))


@NODES.on("labeled_statement")
def _labeled(walk: CSharpWalk, node: Node) -> None:
    walk.visit(node.children[-1])


@NODES.on("assignment_expression")
def _assignment(walk: CSharpWalk, node: Node) -> Expr:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if (
        left is not None
        and left.type in ("declaration_expression", "tuple_expression")
        and "var " in walk.text(left)
    ):
        _bind(walk, left, walk.visit(right))
        return UNKNOWN
    target = walk.mark_as(Role.WRITE, left)
    visit_as(walk, right, target)
    return target


@NODES.on(
    "cast_expression",
    "as_expression",
    "default_expression",
    "array_creation_expression",
    "stackalloc_expression",
)
def _typed(walk: CSharpWalk, node: Node) -> Expr:
    written = node.child_by_field_name("right" if node.type == "as_expression" else "type")
    wanted = walk.type_of(written)
    for part in children(node):
        if part != written:
            walk.visit_expecting(part, wanted)
    return wanted


@NODES.on("typeof_expression")
def _typeof(walk: CSharpWalk, node: Node) -> Expr:
    walk.type_in(node)
    return walk.facts.builtin("Type")


@NODES.on("implicit_array_creation_expression")
def _implicit_array(walk: CSharpWalk, node: Node) -> Expr:
    items = [walk.visit(item) for item in children(node.children[-1])]
    return walk.facts.builtin(generic_name("Array", 1), walk.facts.either(items))


@NODES.on("tuple_expression")
def _tuple(walk: CSharpWalk, node: Node) -> Expr:
    return walk.facts.add(e.TupleOf(tuple([walk.visit(item) for item in children(node)])))


@NODES.on("parenthesized_expression", "postfix_unary_expression", "checked_expression", "ref_expression")
def _inner(walk: CSharpWalk, node: Node) -> Expr:
    return walk.visit(first_child(node))


@NODES.on("await_expression")
def _await(walk: CSharpWalk, node: Node) -> Expr:
    return walk.facts.member(walk.visit(first_child(node)), "Result")


@NODES.on("conditional_expression")
def _ternary(walk: CSharpWalk, node: Node) -> Expr:
    walk.visit_field(node, "condition")
    return walk.facts.either([walk.visit_field(node, "consequence"), walk.visit_field(node, "alternative")])


@NODES.on("binary_expression", "prefix_unary_expression", "is_pattern_expression", "is_expression")
def _operation(walk: CSharpWalk, node: Node) -> Expr:
    operands = [walk.visit(operand) for operand in children(node)]
    operator = next((walk.text(part) for part in node.children if not part.is_named), "")
    if operator in _TESTS or operator == "is":
        return walk.keyword_type("bool")
    if len(operands) == 1 and operator in "*&":
        pointer = generic_name("Pointer", 1)
        return (
            walk.facts.member(operands[0], ITEM)
            if operator == "*"
            else walk.facts.builtin(pointer, operands[0])
        )
    text = walk.keyword_type("string")
    return text if text in operands and operator == "+" else operands[0] if operands else UNKNOWN


@NODES.on("element_access_expression", "element_binding_expression")
def _element(walk: CSharpWalk, node: Node) -> Expr:
    is_bound = node.type == "element_binding_expression"
    owner = walk.lookup(_RECEIVER)[0] if is_bound else walk.visit(node.child(0))
    call = _call(
        walk, walk.facts.member(owner, INDEXER), node if is_bound else node.child_by_field_name("subscript")
    )
    return walk.record_call(call, None)


@NODES.on("attribute")
def _attribute(walk: CSharpWalk, node: Node) -> None:
    """`[Route]` names the class `RouteAttribute`, or `Route`."""
    written = node.child_by_field_name("name") or node
    named, token, _ = walk.type_name(written, role=None)
    longer = walk.lookup(f"{walk.text(token)}Attribute", as_type=True)[0]
    walk.record_call(
        e.Call(walk.facts.first_of([longer, named]), spreads_positions=True, constructs=True), token
    )
    for argument in children(child_of_type(node, "attribute_argument_list")):
        value = argument.children[-1]
        walk.visit(value.children[-1] if value.type == "assignment_expression" else value)
