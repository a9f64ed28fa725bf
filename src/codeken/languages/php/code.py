"""Expressions: variables, members, calls and assignments."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import Role, VariableDef
from codeken.languages.php.classes import define_anonymous_class
from codeken.languages.php.walk import (
    CONSTANT,
    FUNCTION,
    GLOBAL_CONSTANT,
    NAMES,
    NODES,
    PROPERTY,
    RELATIVE,
    PhpWalk,
    last_name,
)
from codeken.languages.toolkit.walk import children, first_child

PROPERTY_READS = ("member_access_expression", "nullsafe_member_access_expression")
_PROBES = frozenset(
    {"method_exists", "function_exists", "class_exists", "interface_exists", "property_exists", "defined"}
)
# A mock has these beside the members of the type that it is declared to have.
_OF_MOCKS = frozenset(
    {"expects", "method", "allows", "shouldReceive", "shouldNotReceive", "shouldHaveReceived"}
)
_NAME_A_TEST_METHOD = ("DataProvider", "Depends")


@NODES.on("null", "boolean", "integer", "float", "string", "nowdoc")
def _scalar(walk: PhpWalk, node: Node) -> Expr:
    return NOTHING


@NODES.on("named_label_statement", "goto_statement", "declare_directive", "heredoc_start", "heredoc_end")
def _ignored(walk: PhpWalk, node: Node) -> None:
    return None


@NODES.on("parenthesized_expression", "clone_expression", "error_suppression_expression", "by_ref")
def _inner(walk: PhpWalk, node: Node) -> Expr:
    return walk.visit(first_child(node))


@NODES.on("variable_name")
def _variable(walk: PhpWalk, node: Node) -> Expr:
    local = walk.variable(node)
    if walk.text(node) == "$this":
        return (walk.flow.get(local) if local else None) or walk.scope.receiver
    return walk.value_of(local) if local else UNKNOWN


@NODES.on("name", "qualified_name", "relative_name")
def _constant(walk: PhpWalk, node: Node) -> Expr:
    written = walk.text(node)
    if written.startswith(("__", "PHP_")):
        return NOTHING
    named = walk.resolve(written, GLOBAL_CONSTANT)
    walk.refer(named, Role.READ, last_name(written), node)
    return named


def _before_colons(walk: PhpWalk, node: Node | None) -> Expr:
    """What stands before `::`. Through `self` and `parent` it reaches the members of an instance too."""
    if node is None or node.type not in NAMES:
        return walk.visit(node)
    word = walk.text(node).lower()
    if word in RELATIVE:
        return walk.relative("parent" if word == "parent" else "static")
    return walk.read_class(node, Role.READ)


@NODES.on("class_constant_access_expression")
def _class_constant(walk: PhpWalk, node: Node) -> Expr:
    parts = children(node)
    if len(parts) != 2 or parts[1].named_child_count:
        _before_colons(walk, first_child(node))
        return UNKNOWN
    if walk.text(parts[1]) != "class":
        return walk.read_member(_before_colons(walk, parts[0]), parts[1], mark=CONSTANT)
    if parts[0].type in NAMES:
        return walk.read_class(parts[0])
    return walk.facts.add(e.ClassOf(walk.visit(parts[0])))


@NODES.on(*PROPERTY_READS, "scoped_property_access_expression")
def _property(walk: PhpWalk, node: Node, given: Expr | None = None) -> Expr:
    """With `given`, it is written."""
    facts, token, is_static = walk.facts, node.child_by_field_name("name"), node.type not in PROPERTY_READS
    owner = (
        _before_colons(walk, node.child_by_field_name("scope"))
        if is_static
        else walk.visit_field(node, "object")
    )
    if token is None or token.type != ("variable_name" if is_static else "name"):
        walk.visit(token)
        return UNKNOWN
    if not owner:
        return UNKNOWN
    name = walk.text(token).removeprefix("$")
    member = facts.member(owner, name + PROPERTY)
    if owner == walk.scope.receiver and walk.scope.owner:
        key = f"{walk.scope.owner}.{name}{PROPERTY}"
        if key not in facts.definitions:  # An ancestor declares it, or else an assignment makes it.
            key = f"{walk.scope.owner}<{name}"
            member = facts.first_of([member, facts.defined(key)], 0)
        if given is not None:
            _note_assignment(walk, key, given)
    walk.refer(member, Role.READ if given is None else Role.WRITE, name, token)
    if given is not None:
        walk.flow.pop(walk.text(node), None)
        return given
    return walk.flow.get(walk.text(node), member) if walk.tracks_paths else member


def _note_assignment(walk: PhpWalk, key: str, given: Expr) -> None:
    definition = walk.facts.definitions.setdefault(key, VariableDef(0, NOTHING))
    if type(definition) is VariableDef and not definition.declared:
        definition.value = walk.facts.either((definition.value, given))


@NODES.on("subscript_expression")
def _subscript(walk: PhpWalk, node: Node) -> Expr:
    values = [walk.visit(part) for part in children(node)]
    return walk.item_of(values[0]) if values else UNKNOWN


@NODES.on("array_creation_expression")
def _array(walk: PhpWalk, node: Node) -> Expr:
    elements = [parts for element in children(node) if (parts := children(element))]
    values = []
    for *key, written in elements:
        walk.visit(key[0] if key else None)
        values.append(walk.visit(written))
    if len(elements) == 2 and len(elements[0]) == len(elements[1]) == 1 and values[0] > NOTHING:
        name = walk.plain_string(elements[1][0])
        if name.isidentifier():  # A callable, as in `[$this, 'run']`.
            walk.refer(walk.facts.member(values[0], name), Role.READ, name, elements[1][0])
            return UNKNOWN
    # The entries of a record have a type each, so only a list says what its items are.
    is_list = all(len(parts) == 1 for parts in elements)
    return walk.array_of(walk.facts.either(values) if is_list else UNKNOWN)


@NODES.on("variadic_unpacking")
def _unpacked(walk: PhpWalk, node: Node) -> Expr:
    return walk.item_of(walk.visit(first_child(node)))


@NODES.on("assignment_expression", "reference_assignment_expression", "augmented_assignment_expression")
def _assignment(walk: PhpWalk, node: Node) -> Expr:
    left, operator = node.child_by_field_name("left"), walk.text_in(node, "operator")
    value = walk.visit_field(node, "right")
    if operator == "??=" and left is not None:
        if left.type != "variable_name":
            assign(walk, left, value)
            return walk.visit(left)
        value = walk.facts.either((walk.visit(left), value))
    elif operator:
        return walk.mark_as(Role.WRITE, left)
    assign(walk, left, value)
    return value


def assign(walk: PhpWalk, target: Node | None, value: Expr) -> None:
    if target is None:
        return
    if target.type == "variable_name":
        walk.set_local(walk.text(target), value)
    elif target.type in (*PROPERTY_READS, "scoped_property_access_expression"):
        _property(walk, target, value)
    elif target.type == "by_ref":
        assign(walk, first_child(target), value)
    elif target.type == "list_literal":
        for part in children(target):
            assign(walk, part, UNKNOWN)
    elif target.type == "subscript_expression" and (parts := children(target)):
        _assign_item(walk, parts, value)
    else:
        walk.visit(target)


def _assign_item(walk: PhpWalk, parts: list[Node], value: Expr) -> None:
    sequence, facts = parts[0], walk.facts
    walk.visit(parts[1] if len(parts) > 1 else None)
    if sequence.type != "variable_name":
        is_appended = len(parts) == 1 and sequence.type in PROPERTY_READS
        assign(walk, sequence, walk.array_of(value if is_appended else UNKNOWN))
    elif len(parts) == 1 and walk.text(sequence) != "$this":
        assign(walk, sequence, facts.either((walk.visit(sequence), walk.array_of(value))))


def _call(
    walk: PhpWalk, callee: Expr, listed: Node | None, token: Node | None, constructs: bool = False
) -> Expr:
    name, written = last_name(walk.text(token)), children(listed)
    if written and written[0].type == "variadic_placeholder":  # `run(...)` names a function.
        if token is not None:
            walk.refer(callee, Role.READ, name, token)
        return callee
    positional, named, spreads = [], {}, False
    for argument in written:
        inner = (children(argument) or [argument])[-1]
        value, keyword = walk.visit(inner), argument.child_by_field_name("name")
        if inner.type == "variadic_unpacking":
            spreads = True
        elif keyword is not None:
            named[walk.text(keyword)] = value
        else:
            positional.append(value)
    arguments = (*positional, *named.values())
    call = e.Call(callee, arguments, tuple(named), spreads, spreads, constructs=constructs)
    result = walk.record_call(call, None)
    if token is not None:
        with walk.tolerating(name in _OF_MOCKS):
            walk.refer(walk.facts.add(call), Role.CALL, name, token)
    return result


@NODES.on("function_call_expression")
def _function_call(walk: PhpWalk, node: Node) -> Expr:
    function, listed = node.child_by_field_name("function"), node.child_by_field_name("arguments")
    if function is None or function.type not in NAMES:
        callee = walk.visit(function)
        return _call(walk, callee, listed, function if callee and walk.variable(function) else None)
    name = last_name(walk.text(function))
    if name in _PROBES and (written := children(listed)):
        probed = walk.text(written[-1]).removesuffix("::class").strip("'\"")
        walk.probed.add(last_name(probed).rpartition(":")[2])
    result = _call(walk, walk.resolve(walk.text(function), FUNCTION), listed, function)
    call = walk.facts.nodes[result]
    if (
        name == "uses" and not walk.scope.owner and type(call) is e.Call
    ):  # Pest binds the file's tests to these.
        walk.scope.receiver = walk.all_of([*map(walk.facts.instance, call.arguments), UNKNOWN])
    return result


@NODES.on("member_call_expression", "nullsafe_member_call_expression", "scoped_call_expression")
def _method_call(walk: PhpWalk, node: Node) -> Expr:
    token, listed = node.child_by_field_name("name"), node.child_by_field_name("arguments")
    if node.type == "scoped_call_expression":
        owner = _before_colons(walk, node.child_by_field_name("scope"))
    else:
        owner = walk.visit_field(node, "object")
    if token is None or token.type != "name":
        walk.visit(token)
        return _call(walk, UNKNOWN, listed, None)
    return _call(walk, walk.facts.add(e.Member(owner, walk.text(token))), listed, token)


@NODES.on("object_creation_expression", "attribute")
def _construction(walk: PhpWalk, node: Node) -> Expr:
    written = next((part for part in children(node) if part.type != "attribute_list"), None)
    if written is None:
        return UNKNOWN
    holder = written if written.type == "anonymous_class" else node
    listed = next((part for part in children(holder) if part.type == "arguments"), None)
    if written.type == "anonymous_class":
        return _call(walk, define_anonymous_class(walk, written), listed, None, constructs=True)
    name = walk.text(written)
    if written.type not in NAMES:
        made = walk.facts.instance(walk.visit(written))
        callee = made and walk.facts.add(e.ClassOf(made))
        return _call(walk, callee, listed, written if callee and walk.variable(written) else None, True)
    names_a_method = node.type == "attribute" and last_name(name) in _NAME_A_TEST_METHOD
    if names_a_method and (method := walk.plain_string(first_child(first_child(listed)))):
        walk.refer(walk.facts.member(walk.scope.receiver, method), Role.READ, method, written)
    callee = walk.read_class(written) if name.lower() in RELATIVE else walk.resolve(name)
    return _call(walk, callee, listed, written, constructs=True)


@NODES.on("yield_expression")
def _yield(walk: PhpWalk, node: Node) -> None:
    inner = first_child(node)
    if inner is not None and inner.type == "array_element_initializer":
        walk.scope.results.yields += [walk.visit(part) for part in children(inner)][-1:]
    else:
        walk.scope.results.yields.append(walk.item_of(walk.visit(inner)))
