"""Methods: `def`, `alias`, parameters, and the instance variables that methods set."""

from __future__ import annotations

from dataclasses import replace

from tree_sitter import Node

from codeken.core.expressions import NOTHING, UNKNOWN, Call, Expr
from codeken.core.facts import (
    ANY_MEMBER,
    CALL_MARK,
    FunctionDef,
    Parameter,
    Passing,
    Role,
    Signature,
    VariableDef,
)
from codeken.core.symbols import Symbol
from codeken.languages.ruby import CONSTRUCTOR, TOP_LEVEL_METHOD
from codeken.languages.ruby.walk import NODES, Context, RubyWalk, method_key
from codeken.languages.toolkit.builder import one_line
from codeken.languages.toolkit.scopes import Kind, Local, Results, Scope
from codeken.languages.toolkit.walk import children

ANY_ARGUMENTS = (Parameter("", Passing.OTHER_POSITIONS), Parameter("", Passing.OTHER_KEYWORDS))
_COLLECTORS = {"splat_parameter": Passing.OTHER_POSITIONS, "hash_splat_parameter": Passing.OTHER_KEYWORDS}
_HOLDS = {"splat_parameter": "Array", "hash_splat_parameter": "Hash", "block_parameter": "Proc"}
SHORT_SIGNATURE = 120


def add_method(walk: RubyWalk, name: str, signature: Signature, is_singleton: bool | None = None) -> None:
    """A later definition replaces an earlier one, unless a condition decides between them."""
    facts, context = walk.facts, walk.context
    is_singleton = context.is_singleton if is_singleton is None else is_singleton
    keys = [context.key_of(name, is_singleton)]
    if context.visibility == "module_function":
        keys.append(context.key_of(name, is_singleton=True))
    for key in dict.fromkeys(keys):
        if key in facts.definitions and context.is_conditional:
            other = facts.new_key(f"{key}~")
            facts.interface.rebound[key] = (*facts.interface.rebound.get(key, (key,)), other)
            key = other
        facts.definitions[key] = FunctionDef(signature.symbol, (signature,))


def refer_to_overridden(walk: RubyWalk, name: str, token: Node, symbol: Symbol) -> None:
    context = walk.context
    if context.opening and not context.is_singleton and name != CONSTRUCTOR:
        walk.refer_to_overridden(context.opening.key, method_key(name), token, symbol)
        walk.facts.references[-1].name = name


def member_receiver(context: Context) -> Expr:
    """What `self` is inside a method that is defined here."""
    if context.opening is None:
        return UNKNOWN
    is_of_class = context.is_singleton or context.visibility == "module_function"
    return context.opening.itself if is_of_class else context.opening.instance


@NODES.on("method", "singleton_method")
def _method(walk: RubyWalk, node: Node) -> None:
    token, context = node.child_by_field_name("name"), walk.context
    if token is None:
        return
    holder, name = node.child_by_field_name("object"), walk.text(token)
    if holder is not None:
        own_names = ("self", context.opening.symbol.short_name) if context.opening and context.in_body else ()
        if walk.text(holder) in own_names:
            context = replace(context, is_singleton=True, visibility="public")
        else:  # A method of one object, which no call can be traced to.
            walk.visit(holder)
            context = Context(context.nesting, is_foreign=True)
    last = node.child_by_field_name("parameters") or token
    with walk.within(context):
        kind = "method" if context.opening else "function"
        head = walk.text_between(node.start_byte, last.end_byte)
        symbol = walk.define_symbol(kind, name, token, node, head, context.visibility != "private")
        signature = read_function(walk, node, name, symbol)
        if context.opening:
            _add_member(walk, name, signature)
            refer_to_overridden(walk, name, token, symbol)
        elif holder is None:
            _add_function(walk, name, signature)


def _add_member(walk: RubyWalk, name: str, signature: Signature) -> None:
    context = walk.context
    assert context.opening
    if name == "new" and context.is_singleton:
        signature.returns = context.opening.instance
    add_method(walk, name, signature)
    if name == "method_missing":
        context.opening.definition.open = True
        if not context.is_singleton:
            walk.facts.definitions[f"{context.opening.key}.{ANY_MEMBER}"] = VariableDef(
                0, UNKNOWN, declared=True
            )


def _add_function(walk: RubyWalk, name: str, signature: Signature) -> None:
    if name + CALL_MARK in walk.scope.names:
        define_helper(walk, name, signature)
    elif not walk.context.is_foreign:
        add_method(walk, name, signature)
        if walk.facts.path.endswith(".rb"):
            walk.facts.share(TOP_LEVEL_METHOD + name)


def declare_helper(walk: RubyWalk, name: str) -> None:
    """A method of a block, such as an example group, which all of that block sees."""
    walk.bind(name + CALL_MARK, walk.facts.defined(walk.unnamed_key(name)))


def define_helper(walk: RubyWalk, name: str, signature: Signature) -> None:
    local = walk.scope.names.get(name + CALL_MARK)
    if local is not None:
        key = getattr(walk.facts.nodes[local.declared], "key", "")
        walk.facts.definitions[key] = FunctionDef(signature.symbol, (signature,))


def read_function(
    walk: RubyWalk, node: Node, name: str, symbol: Symbol, kind: Kind = Kind.FUNCTION
) -> Signature:
    """Walk a method, or a block that becomes one."""
    context = walk.context
    inner = replace(context, receiver=member_receiver(context), method=name, in_body=False, is_foreign=False)
    scope = Scope(walk.scope, kind, walk.scope.key, symbol)
    scope.results = Results()
    with walk.apart(scope), walk.within(inner):
        parameters = bind_parameters(walk, node.child_by_field_name("parameters"))
        body = node.child_by_field_name("body")
        if body is not None:
            walk.visit_to_end(body, scope.results.returns)
    # A method that gives nothing but nil is there to be overridden.
    returns = walk.facts.either(scope.results.returns)
    return Signature(symbol.id, parameters, UNKNOWN if returns == NOTHING else returns)


def bind_parameters(walk: RubyWalk, listed: Node | None) -> tuple[Parameter, ...]:
    parameters: list[Parameter] = []
    for node in children(listed):
        name, default = walk.text(node.child_by_field_name("name") or node), node.child_by_field_name("value")
        if node.type == "destructured_parameter":
            bind_parameters(walk, node)
        walk.visit(default)
        walk.set_local(name, walk.core(_HOLDS[node.type]) if node.type in _HOLDS else UNKNOWN)
        if node.type in _COLLECTORS:
            parameters.append(Parameter(name, _COLLECTORS[node.type], True))
        elif node.type == "forward_parameter":
            parameters += ANY_ARGUMENTS
        elif node.type not in ("block_parameter", "hash_splat_nil"):
            passing = Passing.KEYWORD if node.type == "keyword_parameter" else Passing.POSITION
            parameters.append(Parameter(name, passing, default is not None))
    # Required parameters are filled first, even those that follow optional ones.
    return tuple(sorted(parameters, key=lambda one: (one.passing, one.optional)))


@NODES.on("alias")
def _alias(walk: RubyWalk, node: Node) -> None:
    new, old = node.child_by_field_name("name"), node.child_by_field_name("alias")
    if new is not None and old is not None and new.type != "global_variable":
        define_alias(walk, new, old, node)


def define_alias(walk: RubyWalk, new: Node, old: Node, whole: Node) -> None:
    facts, context = walk.facts, walk.context
    name, original = (walk.literal_name(token) or walk.text(token) for token in (new, old))
    if context.opening is None:
        return
    symbol = walk.define_symbol("method", name, new, whole, walk.text(whole), context.visibility != "private")
    member = facts.member(member_receiver(context), method_key(original))
    with walk.inside(symbol=symbol):
        walk.refer(member, Role.READ, original, old)
    known = facts.definitions.get(context.key_of(original, context.is_singleton))
    if type(known) is FunctionDef:
        signature = Signature(symbol.id, known.signatures[0].parameters, known.signatures[0].returns)
    else:
        signature = Signature(symbol.id, ANY_ARGUMENTS, facts.add(Call(member, spreads_positions=True)))
    add_method(walk, name, signature)


@NODES.on("instance_variable", "class_variable")
def read_field(walk: RubyWalk, token: Node, role: Role = Role.READ) -> Expr:
    context, name = walk.context, walk.text(token)
    if context.opening is None:  # In an example group, a hook sets it for the examples.
        local = walk.scope.find(name)
        return walk.value_of(local) if local else UNKNOWN
    with walk.tolerating():  # One that was never set is nil.
        return walk.read_member(context.opening.itself if name[1:2] == "@" else context.receiver, token, role)


def assign_field(walk: RubyWalk, token: Node, value: Expr, whole: Node) -> None:
    facts, context, name = walk.facts, walk.context, walk.text(token)
    opening = context.opening
    if opening is None:
        holder = walk.scope.parent if walk.scope.kind is Kind.BLOCK and walk.scope.parent else walk.scope
        walk.give(name, holder.names.setdefault(name, Local()), value)
        return
    if context.receiver in (opening.instance, opening.itself):
        key = context.key_of(name, name[1:2] == "@" or context.receiver == opening.itself)
        if key not in facts.definitions:
            signature = one_line(walk.text(whole), SHORT_SIGNATURE)
            symbol = walk.define_symbol("field", name, token, whole, signature, exported=False)
            facts.definitions[key] = VariableDef(symbol.id, NOTHING, per_instance=True)
        if type(field := facts.definitions[key]) is VariableDef:
            field.value = facts.either((field.value, value))
    read_field(walk, token, Role.WRITE)
