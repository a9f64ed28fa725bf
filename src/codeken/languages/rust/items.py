"""The items of a module or a block. Each is in scope throughout it, above its own line too."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import dirname, join, normpath
from typing import NamedTuple

from tree_sitter import Node, Parser, Range

from codeken.core import expressions as e
from codeken.core.facts import TYPE_MARK, ClassDef, Form, ForwardDef, Parameter, Passing, Role, Signature
from codeken.languages.rust import definitions, standard
from codeken.languages.rust.definitions import FUNCTIONS, Item, new_symbol
from codeken.languages.rust.modules import DECLARED_BY_PATH, MACROS
from codeken.languages.rust.walk import MACRO_MARK, RustWalk, grammar
from codeken.languages.toolkit.scopes import Kind
from codeken.languages.toolkit.walk import children, first_child

_DATA_TYPES = ("struct_item", "enum_item", "union_item")
_MARKS = {"mod_item": TYPE_MARK, "macro_definition": MACRO_MARK}
_NAMED = frozenset(
    {*FUNCTIONS, *_DATA_TYPES, *_MARKS, "trait_item", "type_item", "const_item", "static_item"}
)
ITEMS = _NAMED | {
    "impl_item",
    "use_declaration",
    "extern_crate_declaration",
    "foreign_mod_item",
    "attribute_item",
}
_PATH_ATTRIBUTE = re.compile(r'#\[path\s*=\s*"([^"]*)\.rs"')


class Use(NamedTuple):
    segments: list[Node]
    name: str
    """What it binds; `*` for all."""


def define_items(walk: RustWalk, nodes: list[Node]) -> None:
    items = list(_items(walk, nodes))
    uses = [use for item in items for use in _uses_in(walk, item.node)]
    names = [
        walk.text_in(one.node, "name") + _MARKS.get(one.node.type, "")
        for one in items
        if one.node.type in _NAMED
    ]
    types = [walk.text_in(one.node, "name") for one in items if one.node.type in (*_DATA_TYPES, "type_item")]
    # Each is for another build, and a use that fits one need not fit the other.
    walk.facts.interface.unchecked |= len(set(types)) < len(types)
    keys = {}
    # `use rand::rand` must not find itself, so such a name is bound only once its path has been read.
    for name in dict.fromkeys(names + [use.name for use in uses if use.name not in ("*", "_")]):
        key = walk.scope.key_for(name)
        keys[name] = walk.facts.new_key(key) if walk.scope.is_local else key
        if name in names or all(walk.text(use.segments[0]) != name for use in uses if use.name == name):
            walk.bind(name, walk.facts.defined(keys[name]), is_definition=True)
    if all(use.name != "*" for use in uses):
        walk.crates_in_use = {
            name for name in keys if not (walk.scope.find(name) or walk.scope.find(name + TYPE_MARK))
        }
    for use in sorted(uses, key=lambda use: use.name != "*"):
        _define_use(walk, use, keys.get(use.name, ""))
    walk.crates_in_use = set()
    for name, key in keys.items():
        walk.bind(name, walk.facts.defined(key), is_definition=True)
    for item in items:
        name = walk.text_in(item.node, "name") + _MARKS.get(item.node.type, "")
        _define(walk, item, keys.get(name, ""))


def _items(walk: RustWalk, nodes: list[Node]) -> Iterator[Item]:
    attributes: list[Node] = []
    for node in nodes:
        if node.type == "attribute_item":
            attributes.append(node)
        elif node.type in ("foreign_mod_item", "ERROR", "expression_statement"):
            yield from _items(walk, (node.child_by_field_name("body") or node).named_children)
        elif node.type == "macro_invocation":
            yield from _items(walk, _items_in_macro(walk, node))
        elif node.type in ITEMS:
            yield Item(node, attributes)
            attributes = []


def _items_in_macro(walk: RustWalk, invocation: Node) -> list[Node]:
    """Many macros only wrap plain items. Any other may define names that the text does not show."""
    tree = invocation.children[-1]
    opening, closing = tree.children[0], tree.children[-1]
    walk.facts.interface.open = True
    if walk.is_embedded or opening.end_byte >= closing.start_byte:
        return []
    inside = Range(opening.end_point, closing.start_point, opening.end_byte, closing.start_byte)
    root = Parser(grammar(), included_ranges=[inside]).parse(walk.source).root_node
    return [] if root.has_error else root.named_children


def _uses_in(walk: RustWalk, item: Node) -> Iterator[Use]:
    if item.type == "extern_crate_declaration" and (name := item.child_by_field_name("name")):
        yield Use([name], walk.text_in(item, "alias") or walk.text(name))
    elif item.type == "use_declaration":
        yield from _flattened(walk, item.child_by_field_name("argument"), [])


def _flattened(walk: RustWalk, node: Node | None, prefix: list[Node]) -> Iterator[Use]:
    if node is None:
        return
    if node.type in ("use_list", "scoped_use_list"):
        prefix = prefix + walk.segments(node.child_by_field_name("path"))
        for part in children(node.child_by_field_name("list") or node):
            yield from _flattened(walk, part, prefix)
        return
    is_plain = node.type not in ("use_wildcard", "use_as_clause")
    segments = prefix + walk.segments(node if is_plain else first_child(node))
    segments = segments[:-1] if len(segments) > 1 and segments[-1].type == "self" else segments
    if segments:
        yield Use(
            segments,
            "*" if node.type == "use_wildcard" else walk.text_in(node, "alias") or walk.text(segments[-1]),
        )


def _define_use(walk: RustWalk, use: Use, key: str) -> None:
    facts, last = walk.facts, walk.text(use.segments[-1])
    is_whole_module = use.name == "*" or len(use.segments) == 1
    target = walk.path(use.segments, None, as_type=is_whole_module)
    named = target if is_whole_module else facts.first_of([target, walk.macro(last)], fallback=0)
    walk.refer(named, Role.IMPORT, last, use.segments[-1])
    if use.name != "*":
        walk.original_names[use.name] = last
        if key:
            walk.has_varying_imports |= key in facts.definitions
            facts.definitions.setdefault(key, ForwardDef(0, target))
    elif walk.scope is walk.module:
        facts.interface.stars.append(target)
    else:
        module = facts.definitions.get(walk.scope.key) if walk.scope.kind is Kind.CLASS else None
        if type(module) is ClassDef:
            module.bases += (target,)
        # The scopes of this file are searched anyway.
        walk.scope.searched += () if target in [value for _, value in walk.modules] else (target,)


def _define(walk: RustWalk, item: Item, key: str) -> None:
    node, kind = item.node, item.node.type
    if kind in FUNCTIONS:
        definitions.define_function(walk, node, key, new_symbol(walk, "function", node))
    elif kind in _DATA_TYPES:
        definitions.define_data_type(walk, item, key)
    elif kind == "trait_item":
        definitions.define_trait(walk, node, key)
    elif kind == "impl_item":
        definitions.define_impl(walk, node)
    elif kind == "type_item":
        definitions.define_alias(walk, node, key)
    elif kind in ("const_item", "static_item"):
        definitions.define_value(
            walk, node, key, new_symbol(walk, "constant" if kind == "const_item" else "variable", node)
        )
    elif kind == "mod_item":
        _define_module(walk, item, key)
    elif kind == "macro_definition":
        token = node.child_by_field_name("name") or node
        symbol = walk.new_symbol(
            "macro", token, node, f"macro_rules! {walk.text(token)}", item.has(walk, "macro_export")
        )
        walk.add_overload(key, Signature(symbol.id, (Parameter("", Passing.OTHER_POSITIONS),)))
        # One that is named like a standard macro, or lies among tests, seldom leaves its own module.
        is_private = walk.text(token) in standard.MACROS or walk.modules[-1][0] in ("test", "tests")
        if not walk.scope.is_local and (item.has(walk, "macro_export") or not is_private):
            walk.facts.share(f"{MACROS}.{walk.text(token)}{MACRO_MARK}", key)


def _define_module(walk: RustWalk, item: Item, key: str) -> None:
    facts, token, body = (
        walk.facts,
        item.node.child_by_field_name("name"),
        item.node.child_by_field_name("body"),
    )
    name = walk.text(token)
    if body is None:
        given = _PATH_ATTRIBUTE.search(" ".join(map(walk.text, item.attributes)))
        beside = join(dirname(facts.path), given[1] if given else name.removeprefix("r#"))
        places = beside if given else f"{join(walk.folder_of_children, name.removeprefix('r#'))}|{beside}"
        if given and len(walk.modules) == 1:
            facts.share(f"{DECLARED_BY_PATH}{normpath(beside)}.rs")
        module = facts.add(e.Imported(f"mod:{places}"))
        tolerant, walk.tolerant = walk.tolerant, item.has(walk, "cfg")
        walk.refer(module, Role.IMPORT, name, token or item.node)
        walk.tolerant = tolerant
        facts.definitions.setdefault(key, ForwardDef(0, module))
        return
    symbol = new_symbol(walk, "namespace", item.node)
    module = facts.define(key, ClassDef(symbol.id, Form.OBJECT, altered=True))
    with walk.inside(Kind.CLASS, key, symbol):
        walk.module_scopes[walk.scope] = name, module
        define_items(walk, body.named_children)
