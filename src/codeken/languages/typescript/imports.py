"""Imports, lists of exports, and what an importer of the file can count on."""

from __future__ import annotations

import re

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import STATIC, TYPE_MARK, WHOLE_MODULE, ClassDef, ForwardDef, Role
from codeken.languages.toolkit.walk import children, first_child, has_token
from codeken.languages.typescript import EXPORT
from codeken.languages.typescript.walk import ScriptWalk

# A script that has none of these words has no way to export anything.
_MAY_EXPORT = re.compile(rb"\b(?:exports|module|define|this)\b")
_MAY_EXPORT_TYPED = re.compile(rb"\b(?:exports|module)\b")


def import_module(walk: ScriptWalk, source: Node | None) -> Expr:
    specifier = walk.string_of(source)
    if not specifier or source is None:
        return UNKNOWN
    module = walk.facts.add(e.Imported(specifier))
    walk.refer(module, Role.IMPORT, specifier, source)
    # With a query such as `?raw` or `?worker`, a bundler gives something other than the file's exports.
    return UNKNOWN if "?" in specifier else module


def read_import(walk: ScriptWalk, node: Node) -> None:
    clause = first_child(node)
    if clause is not None and clause.type == "import_require_clause":
        _bind(walk, first_child(clause), import_module(walk, clause.child_by_field_name("source")))
        return
    walk.is_es_module |= walk.scope is walk.module
    module = import_module(walk, node.child_by_field_name("source"))
    for part in children(clause) if clause is not None and clause.type == "import_clause" else ():
        if part.type == "identifier":
            _bind(walk, part, _member(walk, module, "default", part))
        elif part.type == "namespace_import":
            _bind(walk, first_child(part), module)
        else:
            for name, alias in _specifiers(part):
                _bind(walk, alias, _member(walk, module, walk.property_name(name), name))


def read_export_list(walk: ScriptWalk, node: Node) -> None:
    """`export { a as b }` and `export *`, with or without `from`."""
    source = node.child_by_field_name("source")
    module = import_module(walk, source)
    if has_token(node, "*"):
        walk.facts.interface.stars.append(module)
    for part in children(node):
        if part.type == "namespace_export":
            walk.export(walk.property_name(part.children[-1]), module)
        for name, alias in _specifiers(part) if part.type == "export_clause" else ():
            text = walk.property_name(name)
            if source is None:
                target = walk.lookup_type(text)
                walk.refer(target, Role.READ, text, name)
            else:
                target = _member(walk, module, text, name)
            walk.export(walk.property_name(alias), target)


def finish_exports(walk: ScriptWalk) -> None:
    facts = walk.facts
    if not walk.is_es_module:
        for name in walk.module.names if walk.is_ambient and not walk.has_common_exports else ():
            export_global(walk, name)
        may_export = walk.is_ambient or (_MAY_EXPORT_TYPED if walk.typed else _MAY_EXPORT).search(walk.source)
        facts.interface.open |= bool(may_export) and not walk.has_common_exports
        if EXPORT + WHOLE_MODULE not in facts.definitions:
            facts.definitions.setdefault(EXPORT + "default", ForwardDef(0, facts.add(e.Imported(""))))
    elif walk.is_ambient:
        for name in walk.module.names:
            facts.definitions.setdefault(EXPORT + name, ForwardDef(0, walk.lookup_type(name)))
    # `export { name }` and `module.exports = { name }` come after the symbol that they export.
    whole = facts.definitions.get(EXPORT + WHOLE_MODULE)
    starts = (EXPORT, f"{walk.key_of(whole.target)}.") if type(whole) is ForwardDef else EXPORT
    keys = [_behind(walk, key) for key in facts.definitions if key.startswith(starts)]
    symbols = [walk.symbols.get(key + mark) for key in keys for mark in ("", TYPE_MARK)]
    exported = {symbol.id for symbol in symbols if symbol and symbol.parent == facts.file.id}
    facts.export(exported | _members_of_functions(walk, exported))


def _members_of_functions(walk: ScriptWalk, functions: set[int]) -> set[int]:
    """The public statics and prototype members of these symbols, as opposed to their locals."""
    members = set()
    for key, symbol in walk.symbols.items():
        is_member = key.endswith((f"{TYPE_MARK}.{symbol.short_name}", STATIC + symbol.short_name))
        is_private = symbol.short_name.startswith(("_", "#")) or symbol.signature.startswith("private ")
        if is_member and not is_private and symbol.parent in functions and not walk.typed:
            members.add(symbol.id)
    return members


def export_global(walk: ScriptWalk, name: str) -> None:
    """Make a name of the current scope a global. An interface may only add to one of the platform's."""
    facts, value = walk.facts, walk.lookup_type(name)
    walk.export_ambient(name, value)
    interface = facts.definitions.get(walk.key_of(value) + TYPE_MARK)
    if type(interface) is ClassDef:
        interface.altered = True


def _behind(walk: ScriptWalk, key: str) -> str:
    seen = set()
    while type(definition := walk.facts.definitions.get(key)) is ForwardDef and key not in seen:
        seen.add(key)
        key = walk.key_of(definition.target)
    return key


def _specifiers(clause: Node) -> list[tuple[Node, Node]]:
    """Each name, with the one that it gets."""
    pairs = [
        (part.child_by_field_name("name"), part.child_by_field_name("alias")) for part in children(clause)
    ]
    return [(name, alias or name) for name, alias in pairs if name is not None]


def _member(walk: ScriptWalk, module: Expr, name: str, node: Node) -> Expr:
    member = walk.facts.member(module, name)
    walk.refer(member, Role.IMPORT, walk.property_name(node), node)
    return member


def _bind(walk: ScriptWalk, name: Node | None, target: Expr) -> None:
    walk.facts.definitions[walk.declare(walk.text(name))] = ForwardDef(0, target)
