"""Calls in a class's body that give it members: `attr_*`, mixins, visibility, and a few from libraries."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from tree_sitter import Node

from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import Parameter, Passing, Role, Signature
from codeken.core.symbols import Symbol
from codeken.languages.ruby.methods import (
    ANY_ARGUMENTS,
    SHORT_SIGNATURE,
    add_method,
    define_alias,
    member_receiver,
    read_function,
    refer_to_overridden,
)
from codeken.languages.ruby.walk import CONSTANT_NODES, Opening, RubyWalk, method_key
from codeken.languages.toolkit.builder import one_line
from codeken.languages.toolkit.scopes import Kind
from codeken.languages.toolkit.walk import children

Macro = Callable[[RubyWalk, Opening, str, list[Node], Node], bool]
"""Given its name, its arguments and the whole call. It says whether it has dealt with the call."""
MACROS: dict[str, Macro] = {}
_CALLBACKS = ("before_", "after_", "around_", "skip_before_", "prepend_before_")
_NAME_METHODS = ("validate", "helper_method", "setup", "teardown")


def _macro(*names: str) -> Callable[[Macro], Macro]:
    def register(macro: Macro) -> Macro:
        MACROS.update(dict.fromkeys(names, macro))
        return macro

    return register


def run_macro(walk: RubyWalk, name: str, call: Node) -> bool:
    opening, arguments = walk.context.opening, children(call.child_by_field_name("arguments"))
    assert opening
    if name in MACROS and MACROS[name](walk, opening, name, arguments, call):
        return True
    opening.definition.open = True  # Any other call may define methods.
    if name.startswith(_CALLBACKS) or name in _NAME_METHODS:
        conditions = [_option(walk, arguments, key) for key in ("if", "unless")]
        for token in (*arguments, *conditions):
            if token is not None and token.type == "simple_symbol":
                _refer_to_method(walk, opening.instance, token)
    return False


def _option(walk: RubyWalk, arguments: list[Node], key: str) -> Node | None:
    pairs = [one for one in arguments if walk.literal_name(one.child_by_field_name("key")) == key]
    return pairs[0].child_by_field_name("value") if pairs else None


def _refer_to_method(walk: RubyWalk, owner: Expr, token: Node) -> None:
    if name := walk.literal_name(token):
        walk.refer(walk.facts.member(owner, name), Role.READ, name, token)


def _define(walk: RubyWalk, kind: str, name: str, token: Node, whole: Node) -> Symbol:
    """One call may define many members, so each signature keeps only its own name of them."""
    arguments = children(whole.child_by_field_name("arguments"))
    kept = [walk.text(one) for one in arguments if one.type == "pair"]
    written = f"{walk.text_in(whole, 'method')} {', '.join([walk.text(token), *kept])}"
    signature = one_line(written.strip(), SHORT_SIGNATURE)
    return walk.define_symbol(kind, name, token, whole, signature, walk.context.visibility != "private")


def define_attribute(walk: RubyWalk, token: Node, whole: Node, reads: bool, writes: bool) -> None:
    name = walk.literal_name(token)
    symbol = _define(walk, "property", name if reads else f"{name}=", token, whole)
    if reads:
        value = walk.facts.member(member_receiver(walk.context), f"@{name}")
        # Through a writer it may be given anything.
        add_method(
            walk, name, Signature(symbol.id, (), walk.facts.either((value, UNKNOWN)) if writes else value)
        )
        refer_to_overridden(walk, name, token, symbol)
    if writes:
        add_method(walk, f"{name}=", Signature(symbol.id, (Parameter("value", Passing.POSITION),)))


@_macro("attr", "attr_reader", "attr_writer", "attr_accessor")
def _attributes(walk: RubyWalk, opening: Opening, name: str, arguments: list[Node], call: Node) -> bool:
    for token in arguments:
        if walk.literal_name(token):
            define_attribute(
                walk, token, call, name != "attr_writer", name in ("attr_writer", "attr_accessor")
            )
    return all(map(walk.literal_name, arguments))


@_macro("include", "extend", "prepend")
def _mix_in(walk: RubyWalk, opening: Opening, name: str, arguments: list[Node], call: Node) -> bool:
    facts, definition = walk.facts, opening.definition
    is_extension = name == "extend" or walk.context.is_singleton
    mixins = tuple(
        facts.instance(walk.constant(one, Role.INHERIT) if one.type in CONSTANT_NODES else walk.visit(one))
        for one in arguments
    )
    if is_extension:
        definition.metaclass = walk.all_of([*mixins, *filter(None, [definition.metaclass])])
    elif name == "prepend":
        definition.prepended = (*mixins, *definition.prepended)
    else:
        definition.bases = (*mixins, *definition.bases)
    definition.open = True  # A mixin's hook may add anything.
    return True


@_macro("public", "protected", "private", "module_function", "private_class_method", "public_class_method")
def _visibility(walk: RubyWalk, opening: Opening, name: str, arguments: list[Node], call: Node) -> bool:
    context, definitions = walk.context, walk.facts.definitions
    is_of_class = name.endswith("_class_method")
    if not arguments and not is_of_class:
        context.visibility = name
    for argument in arguments:
        with walk.within(context if is_of_class else replace(context, visibility=name)):
            walk.visit(argument)
        _refer_to_method(walk, opening.itself if is_of_class else member_receiver(context), argument)
        method = walk.literal_name(argument)
        if name != "module_function" and not context.is_conditional:
            key = context.key_of(
                method or walk.text_in(argument, "name"), is_of_class or context.is_singleton
            )
            _set_privacy(walk, key, name.startswith("private"))
        if name == "module_function" and context.key_of(method, False) in definitions:
            definitions[context.key_of(method, True)] = definitions[context.key_of(method, False)]
    return True


def _set_privacy(walk: RubyWalk, key: str, is_private: bool) -> None:
    definition = walk.facts.definitions.get(key)
    symbol = walk.members.get(definition.symbol) if definition else None
    # A reader and its writer are one symbol, which goes by the reader.
    if symbol and key.endswith(method_key(symbol.short_name)):
        symbol.exported = not is_private


@_macro("private_constant")
def _harmless(walk: RubyWalk, opening: Opening, name: str, arguments: list[Node], call: Node) -> bool:
    return True


@_macro("alias_method")
def _alias_method(walk: RubyWalk, opening: Opening, name: str, arguments: list[Node], call: Node) -> bool:
    is_literal = len(arguments) == 2 and all(map(walk.literal_name, arguments))
    if is_literal:
        define_alias(walk, arguments[0], arguments[1], call)
    return is_literal


@_macro("define_method", "define_singleton_method", "scope")
def _define_method(walk: RubyWalk, opening: Opening, name: str, arguments: list[Node], call: Node) -> bool:
    method, block = walk.literal_name(arguments[0] if arguments else None), call.child_by_field_name("block")
    if block is None and arguments[1:] and arguments[1].type == "lambda":
        block = arguments[1]
    if block is None or not arguments:
        return False
    with walk.within(
        replace(walk.context, is_singleton=walk.context.is_singleton or name != "define_method")
    ):
        if not method:
            opening.definition.open = True
            walk.visit(arguments[0])
            read_function(walk, block, "", walk.scope.symbol, Kind.BLOCK)
            return True
        head = walk.text_between(
            call.start_byte, (block.child_by_field_name("parameters") or arguments[0]).end_byte
        )
        symbol = walk.define_symbol("method", method, arguments[0], call, head, exported=True)
        signature = read_function(walk, block, method, symbol, Kind.BLOCK)
        if name == "scope":
            signature.returns = UNKNOWN
        add_method(walk, method, signature)
        refer_to_overridden(walk, method, arguments[0], symbol)
    return True


@_macro("class_methods")
def _class_methods(walk: RubyWalk, opening: Opening, name: str, arguments: list[Node], call: Node) -> bool:
    block = call.child_by_field_name("block")
    if block is not None:
        with walk.within(replace(walk.context, is_singleton=True, visibility="public")):
            walk.visit_field(block, "body")
    return block is not None


@_macro("delegate", "def_delegators", "def_delegator")
def _delegate(walk: RubyWalk, opening: Opening, name: str, arguments: list[Node], call: Node) -> bool:
    if _option(walk, arguments, "prefix") is None:
        tokens = {"delegate": arguments, "def_delegators": arguments[1:], "def_delegator": arguments[1:][-1:]}
        for token in tokens[name]:
            if method := walk.literal_name(token):
                add_method(
                    walk, method, Signature(_define(walk, "method", method, token, call).id, ANY_ARGUMENTS)
                )
    return False


@_macro("belongs_to", "has_one", "has_many", "has_and_belongs_to_many")
def _association(walk: RubyWalk, opening: Opening, name: str, arguments: list[Node], call: Node) -> bool:
    if not arguments or not (method := walk.literal_name(arguments[0])):
        return False
    model = walk.literal_name(_option(walk, arguments, "class_name")) or method.title().replace("_", "")
    value = UNKNOWN
    if name in ("belongs_to", "has_one") and not any(
        _option(walk, arguments, key) for key in ("polymorphic", "source")
    ):
        model = model.replace("::", ".").lstrip(".")
        beside = f"{opening.qualified.rpartition('.')[0]}.{model}".lstrip(".")
        value = walk.facts.instance(walk.facts.first_of([*map(walk.shared_constant, (beside, model))]))
    symbol = _define(walk, "property", method, arguments[0], call)
    add_method(walk, method, Signature(symbol.id, (), value))
    add_method(walk, f"{method}=", Signature(symbol.id, (Parameter("value", Passing.POSITION),)))
    return False
