"""Expressions other than calls: literals, assignments, conditions and loops."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from tree_sitter import Node

from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.languages.ruby.calls import OF_BROKEN_CODE, Arguments, read_arguments, send
from codeken.languages.ruby.classes import define_constant
from codeken.languages.ruby.methods import assign_field
from codeken.languages.ruby.walk import CONSTANT_NODES, NODES, RubyWalk
from codeken.languages.toolkit.dynamic import UNDECIDED
from codeken.languages.toolkit.scopes import Local
from codeken.languages.toolkit.walk import Outcomes, children, first_child

_LITERALS = {
    **dict.fromkeys(("string", "chained_string", "heredoc_beginning", "subshell"), "String"),
    **dict.fromkeys(("array", "string_array", "symbol_array", "right_assignment_list"), "Array"),
    **dict.fromkeys(("simple_symbol", "delimited_symbol"), "Symbol"),
    "hash": "Hash",
    "integer": "Integer",
    "float": "Float",
    "range": "Range",
    "regex": "Regexp",
}
_TYPE_TESTS = ("is_a?", "kind_of?", "instance_of?")


@NODES.on(*_LITERALS)
def _literal(walk: RubyWalk, node: Node) -> Expr:
    walk.visit_children(node)
    return walk.core(_LITERALS[node.type])


@NODES.on("nil", "true", "false", "undef")
def _nothing(walk: RubyWalk, node: Node) -> Expr:
    return NOTHING


@NODES.on("self")
def _self(walk: RubyWalk, node: Node) -> Expr:
    return walk.context.receiver


@NODES.on(*CONSTANT_NODES)
def _constant(walk: RubyWalk, node: Node) -> Expr:
    return walk.constant(node)


@NODES.on("parenthesized_statements", "then", "else", "do", "block_body", "ensure", "interpolation")
def _statements(walk: RubyWalk, node: Node) -> Expr:
    return walk.visit_all(node.named_children)


@NODES.on("body_statement", "begin")
def _body(walk: RubyWalk, node: Node) -> Expr:
    parts = node.named_children
    rescues = [part for part in parts if part.type == "rescue"]
    main = [part for part in parts if part.type not in ("rescue", "ensure")]
    before, values = dict(walk.flow) if rescues else walk.flow, []
    with walk.tolerating(any(OF_BROKEN_CODE.search(walk.text_in(one, "exceptions")) for one in rescues)):
        value = walk.visit_all(main)
    if rescues:
        values = [value] if walk.reachable else []
        ends = [walk.flow if walk.reachable else None]
        walk.meet(
            ends + [walk.branch(dict(before), partial(walk.visit_to_end, one, values)) for one in rescues]
        )
        value = walk.facts.either(values)
    walk.visit_all([part for part in parts if part.type == "ensure"])
    return value


@NODES.on("rescue")
def _rescue(walk: RubyWalk, node: Node) -> Expr:
    caught = [
        walk.facts.instance(walk.visit(one)) for one in children(node.child_by_field_name("exceptions"))
    ]
    if variable := first_child(node.child_by_field_name("variable")):
        _assign(walk, variable, walk.facts.either(caught) if caught else UNKNOWN, variable)
    with walk.within(replace(walk.context, is_conditional=True)):
        return walk.visit_field(node, "body")


@NODES.on("rescue_modifier")
def _rescue_modifier(walk: RubyWalk, node: Node) -> Expr:
    with walk.tolerating():
        value = walk.visit_field(node, "body")
    return walk.value_of_choice(UNDECIDED, lambda: value, partial(walk.visit_field, node, "handler"))


@NODES.on("element_reference")
def _element(walk: RubyWalk, node: Node) -> Expr:
    receiver = walk.visit_field(node, "object")
    return _operate(walk, receiver, "[]", node, read_arguments(walk, children(node)[1:]))


def _operate(walk: RubyWalk, receiver: Expr, operator: str, token: Node, arguments: Arguments) -> Expr:
    """An operator is a call too, but far too common to be worth a guess."""
    return send(walk, receiver, operator, token, arguments) if receiver > NOTHING else UNKNOWN


@NODES.on("assignment", "operator_assignment")
def _assignment(walk: RubyWalk, node: Node) -> Expr:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is None:
        return walk.visit(right)
    if left.type in CONSTANT_NODES:
        return define_constant(walk, left, right, node)
    if left.type == "identifier" and walk.local(walk.text(left)) is None:
        walk.set_local(walk.text(left), NOTHING)  # It is a variable from here on, even on the right.
    if node.type == "assignment":
        value = walk.visit(right)
        _assign(walk, left, value, node)
        return value
    old, reachable = walk.visit(left), walk.reachable
    given = walk.visit(right)
    walk.reachable = reachable
    if walk.text_in(node, "operator") not in ("||=", "&&="):
        given = UNKNOWN
    is_field = left.type in ("instance_variable", "class_variable")
    value = walk.facts.either((old, given))
    _assign(walk, left, given if is_field else value, node)
    return old or given if is_field else value


def _assign(walk: RubyWalk, target: Node, value: Expr, whole: Node) -> None:
    if target.type == "identifier":
        walk.assign_local(walk.text(target), value)
    elif target.type in ("instance_variable", "class_variable"):
        assign_field(walk, target, value, whole)
    elif target.type == "call" and (token := target.child_by_field_name("method")):
        send(walk, walk.visit_field(target, "receiver"), f"{walk.text(token)}=", token, Arguments([value]))
    elif target.type == "element_reference":
        receiver, arguments = walk.visit_field(target, "object"), read_arguments(walk, children(target)[1:])
        arguments.positional.append(value)
        _operate(walk, receiver, "[]=", target, arguments)
    elif target.type in CONSTANT_NODES:
        define_constant(walk, target, None, whole)
    else:
        for part in children(target):
            _assign(walk, part, UNKNOWN, whole)


def _variable(walk: RubyWalk, node: Node | None) -> Local | None:
    return walk.local(walk.text(node)) if node is not None and node.type == "identifier" else None


def condition(walk: RubyWalk, node: Node | None) -> Outcomes:
    while node is not None and node.type == "parenthesized_statements" and len(children(node)) == 1:
        node = first_child(node)
    if node is None:
        return UNDECIDED
    if node.type == "unary":
        return _unary(walk, node)
    if node.type == "binary":
        return _binary(walk, node)
    value = walk.visit(node)
    if node.type == "call" and walk.text_in(node, "method") in _TYPE_TESTS:
        local = _variable(walk, node.child_by_field_name("receiver"))
        tested = first_child(node.child_by_field_name("arguments"))
        if local and tested is not None and tested.type in CONSTANT_NODES:
            return walk.type_test(
                local, walk.value_of(local), walk.facts.instance(walk.constant(tested, None))
            )
    return Outcomes(value, {}, {})


def _unary(walk: RubyWalk, node: Node) -> Outcomes:
    operator, operand = walk.text_in(node, "operator"), node.child_by_field_name("operand")
    if operator == "defined?":
        walk.probed.add(walk.text(operand).strip("()").rpartition(":")[2].rpartition(".")[2])
    with walk.tolerating(operator == "defined?"):
        outcomes = condition(walk, operand)
    return outcomes.negated() if operator in ("!", "not") else UNDECIDED


def _binary(walk: RubyWalk, node: Node) -> Outcomes:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    token = node.child_by_field_name("operator") or node
    operator = walk.text(token)
    if operator in ("&&", "and", "||", "or"):
        first, reachable = condition(walk, left), walk.reachable
        outcomes = (walk.both if operator in ("&&", "and") else walk.one_of)(
            first, partial(condition, walk, right)
        )
        walk.reachable = reachable  # As in `found or return`.
        return outcomes
    receiver = walk.visit(left)
    return Outcomes(_operate(walk, receiver, operator, token, Arguments([walk.visit(right)])), {}, {})


@NODES.on("unary", "binary")
def _operation(walk: RubyWalk, node: Node) -> Expr:
    return condition(walk, node).value


@NODES.on("if", "elsif", "unless", "conditional", "if_modifier", "unless_modifier")
def _if(walk: RubyWalk, node: Node) -> Expr:
    then = node.child_by_field_name("consequence") or node.child_by_field_name("body")
    otherwise = node.child_by_field_name("alternative")
    outcomes = condition(walk, node.child_by_field_name("condition"))
    with walk.within(replace(walk.context, is_conditional=True)):
        return walk.value_of_choice(
            outcomes.negated() if node.type.startswith("unless") else outcomes,
            lambda: walk.visit(then) if then else NOTHING,
            lambda: walk.visit(otherwise) if otherwise else NOTHING,
        )


@NODES.on("case", "case_match")
def _case(walk: RubyWalk, node: Node) -> Expr:
    subject = node.child_by_field_name("value")
    value, local = walk.visit(subject), _variable(walk, subject)
    arms = [arm for arm in children(node) if arm.type in ("when", "in_clause", "else")]
    before, ends = walk.flow, []
    values: list[Expr] = []
    with walk.within(replace(walk.context, is_conditional=True)):
        for arm in arms:
            walk.flow = dict(before)
            patterns = arm.children_by_field_name("pattern")
            tested = [
                _pattern(walk, one) if arm.type == "in_clause" else _when(walk, one) for one in patterns
            ]
            walk.visit_field(arm, "guard")
            known = (
                walk.type_test(local, value, walk.facts.either(tested)).if_true
                if tested and all(tested)
                else {}
            )
            body = arm if arm.type == "else" else arm.child_by_field_name("body")
            ends.append(walk.branch(walk.flow | known, partial(walk.visit_to_end, body, values)))
    walk.meet([*ends, None if arms and arms[-1].type == "else" else before])
    return walk.facts.either(values)


def _when(walk: RubyWalk, pattern: Node) -> Expr:
    """An instance of the class that it names, if it names one."""
    inner = first_child(pattern)
    value = walk.visit(inner)
    is_class = inner is not None and inner.type in CONSTANT_NODES
    return walk.facts.instance(value) if is_class else UNKNOWN


def _pattern(walk: RubyWalk, node: Node | None) -> Expr:
    """Bind the variables of a pattern, and give the type that it tests for."""
    if node is None:
        return UNKNOWN
    if node.type in CONSTANT_NODES:
        return walk.facts.instance(walk.visit(node))
    if node.type == "as_pattern":
        tested = _pattern(walk, node.child_by_field_name("value"))
        walk.assign_local(walk.text_in(node, "name"), tested)
        return tested
    if node.type == "identifier" or (node.type == "keyword_pattern" and node.named_child_count == 1):
        walk.assign_local(walk.text(node).rstrip(":"), UNKNOWN)
    elif node.type.endswith("reference_pattern"):
        walk.visit_children(node)
    else:
        for part in children(node):
            _pattern(walk, part)
    return UNKNOWN


@NODES.on("match_pattern", "test_pattern")
def _match(walk: RubyWalk, node: Node) -> None:
    walk.visit_field(node, "value")
    _pattern(walk, node.child_by_field_name("pattern"))


@NODES.on("while", "until", "while_modifier", "until_modifier")
def _while(walk: RubyWalk, node: Node) -> None:
    walk.visit_field(node, "condition")
    walk.loop(UNDECIDED, partial(walk.visit_field, node, "body"))


@NODES.on("for")
def _for(walk: RubyWalk, node: Node) -> None:
    walk.visit_field(node, "value")
    if target := node.child_by_field_name("pattern"):
        _assign(walk, target, UNKNOWN, target)
    walk.loop(UNDECIDED, partial(walk.visit_field, node, "body"))


@NODES.on("return")
def _return(walk: RubyWalk, node: Node) -> Expr:
    values = [walk.visit(one) for one in children(first_child(node))]
    walk.scope.results.returns.append(walk.core("Array") if values[1:] else values[0] if values else NOTHING)
    walk.reachable = False
    return NOTHING


@NODES.on("break", "next", "redo", "retry")
def _jump(walk: RubyWalk, node: Node) -> Expr:
    walk.visit_children(node)
    walk.jump()
    return NOTHING
