"""Classes, modules and constants. Each body is a part of the class that has its qualified name."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from posixpath import basename

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import SCOPE_MARK, STATIC, ClassDef, Form, Role, VariableDef
from codeken.languages.ruby import CONSTRUCTOR, scope_name
from codeken.languages.ruby.macros import define_attribute
from codeken.languages.ruby.methods import SHORT_SIGNATURE
from codeken.languages.ruby.walk import CONSTANT_NODES, NODES, Context, Opening, RubyWalk
from codeken.languages.toolkit.builder import one_line
from codeken.languages.toolkit.scopes import Kind, Scope
from codeken.languages.toolkit.walk import children, first_child

_CLASS_MAKERS = frozenset({"Class.new", "Struct.new", "Data.define"})
_CORE = frozenset(
    {"Object", "Kernel", "Module", "Class", "String", "Symbol", "Array", "Hash", "Range", "Regexp", "Proc"}
    | {"Numeric", "Integer", "Float", "Time", "Date", "DateTime", "NilClass", "TrueClass", "FalseClass"}
    | {"Enumerable", "Comparable", "Set", "File", "IO", "Dir", "Exception", "StandardError", "Thread"}
)


def _qualify(walk: RubyWalk, path: list[str]) -> str:
    """The full name of a constant that is defined here. `A::B` inside `A` is taken to mean that `A`."""
    nesting = walk.context.nesting
    if not path[0] or not nesting:
        return ".".join(path).lstrip(".")
    around = nesting[-1].qualified.split(".")
    if len(path) > 1 and path[0] in around:
        around = around[: around.index(path[0])]
    return ".".join([*around, *path])


def _key_for(walk: RubyWalk, path: list[str]) -> str:
    nesting, name = walk.context.nesting, STATIC.join(filter(None, path))
    return walk.facts.new_key(nesting[-1].key + STATIC + name if nesting else name)


@contextmanager
def _opened(
    walk: RubyWalk, name: Node, path: list[str], whole: Node, head: str, is_lexical: bool
) -> Iterator[Opening]:
    facts, kind = walk.facts, "module" if whole.type == "module" else "class"
    qualified, key = _qualify(walk, path), _key_for(walk, path)
    token = name.child_by_field_name("name") or name
    symbol = walk.define_symbol(kind, ".".join(filter(None, path)), token, whole, head, exported=True)
    definition = facts.definitions[key] = ClassDef(
        symbol.id, Form.INTERFACE if kind == "module" else Form.CLASS
    )
    instance = facts.add(e.SelfOf(key))
    opening = Opening(key, qualified, definition, symbol, instance, facts.add(e.ClassOf(instance)))
    walk.visit(name.child_by_field_name("scope"))
    definition.part_of = facts.instance(walk.shared_constant(qualified))
    if _only_nests(whole):
        # A namespace may be opened by thousands of files, which every use of it would then depend on.
        facts.share(scope_name(qualified) + SCOPE_MARK)
    else:
        definition.parts = scope_name(qualified)
        facts.share(definition.parts, key)
    nesting = (*walk.context.nesting, opening) if is_lexical else walk.context.nesting
    context = Context(nesting, opening.itself, opening, in_body=True)
    with walk.apart(Scope(walk.module, Kind.CLASS, key, symbol)), walk.within(context):
        yield opening


def _only_nests(node: Node) -> bool:
    statements = children(node.child_by_field_name("body"))
    is_plain = bool(statements) and node.child_by_field_name("superclass") is None
    return is_plain and all(statement.type in ("class", "module") for statement in statements)


@NODES.on("class", "module")
def _class(walk: RubyWalk, node: Node) -> None:
    name, superclass = node.child_by_field_name("name"), node.child_by_field_name("superclass")
    path, outer = walk.constant_path(name), walk.context
    if name is None:
        return
    path = path or [walk.text_in(name, "name")]
    head = walk.text_between(node.start_byte, (superclass or name).end_byte)
    with _opened(walk, name, path, node, head, is_lexical=True) as opening:
        definition = opening.definition
        with walk.within(outer):
            _inherit(walk, opening, first_child(superclass))
        _define_fields(walk, first_child(superclass))
        walk.visit_field(node, "body")
    if node.type == "module":
        definition.open |= opening.qualified in _CORE or _is_a_mixin(walk, opening, node)
        if (
            path == ["ClassMethods"] and outer.opening
        ):  # By convention, whoever includes the outer one extends this.
            held = outer.opening.definition
            held.metaclass = walk.all_of([*filter(None, [held.metaclass]), definition.part_of])
    elif superclass is None:
        definition.altered = _may_be_a_patch(walk, opening)


def _is_a_mixin(walk: RubyWalk, opening: Opening, node: Node) -> bool:
    """Its methods may call those of the class that takes them."""
    definitions = walk.facts.definitions
    methods = [part for part in children(node.child_by_field_name("body")) if part.type == "method"]
    return any(opening.key + STATIC + walk.text_in(one, "name") not in definitions for one in methods)


def _may_be_a_patch(walk: RubyWalk, opening: Opening) -> bool:
    """Whether it may reopen a class from outside. A class of one's own has its file, or a constructor."""
    if opening.qualified in _CORE:
        return True
    stem = basename(walk.facts.path).partition(".")[0].replace("_", "")
    has_its_file = stem.lower() == opening.symbol.short_name.lower()
    return not has_its_file and f"{opening.key}.{CONSTRUCTOR}" not in walk.facts.definitions


def _inherit(walk: RubyWalk, opening: Opening, base: Node | None) -> None:
    if base is None:
        return
    if base.type in CONSTANT_NODES:
        named = walk.constant(base, Role.INHERIT, but=opening.qualified)
    else:
        named = walk.visit(base)
    opening.definition.bases = (walk.facts.instance(named),)


def _maker(walk: RubyWalk, node: Node | None) -> str:
    if node is None or node.type != "call":
        return ""
    receiver = node.child_by_field_name("receiver")
    if receiver is None or receiver.type not in CONSTANT_NODES:
        return ""
    maker = f"{walk.text(receiver).removeprefix('::')}.{walk.text_in(node, 'method')}"
    return maker if maker in _CLASS_MAKERS else ""


def _define_fields(walk: RubyWalk, call: Node | None) -> None:
    """Those of `Struct.new(:x, :y)`."""
    if call is not None and (maker := _maker(walk, call)) and maker != "Class.new":
        for token in children(call.child_by_field_name("arguments")):
            if token.type == "simple_symbol":
                define_attribute(walk, token, token, reads=True, writes=maker == "Struct.new")


@NODES.on("singleton_class")
def _singleton_class(walk: RubyWalk, node: Node) -> None:
    context = walk.context
    if (
        context.opening
        and context.receiver == context.opening.itself
        and walk.text_in(node, "value") == "self"
    ):
        context = replace(context, is_singleton=True, visibility="public", in_body=True)
    else:
        walk.visit_field(node, "value")
        context = Context(context.nesting, is_foreign=True)
    with walk.within(context):
        walk.visit_field(node, "body")


def define_constant(walk: RubyWalk, name: Node, written: Node | None, whole: Node) -> Expr:
    facts, path = walk.facts, walk.constant_path(name)
    if path is None:
        return walk.visit(written)
    if written is not None and (maker := _maker(walk, written)):
        _define_made_class(walk, name, path, whole, written, maker)
        return UNKNOWN
    signature = one_line(walk.text(whole), SHORT_SIGNATURE)
    token, key = name.child_by_field_name("name") or name, _key_for(walk, path)
    symbol = walk.define_symbol("constant", ".".join(filter(None, path)), token, whole, signature, True)
    outer, walk.scope.symbol = walk.scope.symbol, symbol
    value = walk.visit(written)
    walk.scope.symbol = outer
    facts.definitions[key] = VariableDef(symbol.id, value, declared=True)
    facts.share(scope_name(_qualify(walk, path)), key)
    return value


def _define_made_class(
    walk: RubyWalk, name: Node, path: list[str], whole: Node, call: Node, maker: str
) -> None:
    block, listed = call.child_by_field_name("block"), call.child_by_field_name("arguments")
    head = walk.text_between(whole.start_byte, block.start_byte if block else whole.end_byte)
    with _opened(walk, name, path, whole, head, is_lexical=False) as opening:
        _inherit(
            walk,
            opening,
            first_child(listed) if maker == "Class.new" else call.child_by_field_name("receiver"),
        )
        _define_fields(walk, call)
        if block is not None:
            walk.visit_field(block, "body")
