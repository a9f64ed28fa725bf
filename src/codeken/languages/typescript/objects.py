"""Object literals, and the values that are definitions in their own right once something names them."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import ClassDef, Form, ForwardDef, VariableDef
from codeken.core.symbols import Symbol
from codeken.languages.toolkit.builder import one_line
from codeken.languages.toolkit.scopes import Kind, Scope
from codeken.languages.toolkit.walk import children, first_child
from codeken.languages.typescript.classes import define_class
from codeken.languages.typescript.functions import This, define_function
from codeken.languages.typescript.interfaces import SHORT_SIGNATURE
from codeken.languages.typescript.walk import (
    FUNCTION_NODES,
    NODES,
    UNNAMED_OBJECT,
    Naming,
    ScriptWalk,
    unwrapped,
)

# The entries of a longer object are data, which would only crowd an outline.
_MOST_NAMED_ENTRIES = 100
_NAMES = ("identifier", "shorthand_property_identifier", "member_expression")


@NODES.on("object")
def _object(walk: ScriptWalk, node: Node) -> Expr:
    return define_object(walk, node, walk.unnamed_key(UNNAMED_OBJECT), None)


def define_object(
    walk: ScriptWalk, node: Node, key: str, named: Symbol | None, declared: Expr | None = None
) -> Expr:
    """`named` is the symbol that stands for it, if any. Otherwise only its functions become symbols."""
    definition = ClassDef(
        named.id if named and named is not walk.facts.file else 0, Form.OBJECT, altered=True
    )
    value = walk.facts.define(key, definition)
    definition.bases = define_entries(walk, node, key, named, declared)
    if declared and walk.typed and _spells_out_its_members(node):
        definition.conforms_to = declared
    return value


def _spells_out_its_members(literal: Node) -> bool:
    entries = children(literal)
    names = [
        entry.child_by_field_name("key") or entry.child_by_field_name("name") or entry for entry in entries
    ]
    is_open = any(name.type in ("spread_element", "computed_property_name") for name in names)
    return not is_open and len(entries) <= _MOST_NAMED_ENTRIES


def define_entries(
    walk: ScriptWalk, node: Node, key: str, named: Symbol | None, declared: Expr | None = None
) -> tuple[Expr, ...]:
    """Make an object's entries members of the definition with this key. Gives what it spreads."""
    holder, entries = walk.facts.defined(key), children(node)
    parent = named or walk.scope.symbol
    exported = named is not None and (named.exported or named is walk.facts.file)
    this = This(key, walk.facts.add(e.SelfOf(key)) if declared is None else declared)
    spread: list[Expr] = []
    for entry in entries:
        if entry.type == "spread_element":
            spread.insert(0, walk.visit(first_child(entry)))
            continue
        name_node = entry.child_by_field_name("key") or entry.child_by_field_name("name") or entry
        name = walk.property_name(name_node)
        if name_node.type == "computed_property_name":
            walk.visit(name_node)
        naming = Naming(name, f"{key}.{name}", name_node, entry, parent, exported)
        written = entry.child_by_field_name("value") or entry
        code = unwrapped(written) or written
        if code.type == "method_definition" or code.type in FUNCTION_NODES:
            naming = naming._replace(kind="function" if named is walk.facts.file else "method")
            value = define_function(walk, code, naming, None if code.type == "arrow_function" else this).value
        elif named is not None and len(entries) <= _MOST_NAMED_ENTRIES:
            value = define_value(walk, written, naming, "field")
        else:
            value = walk.visit(written)
            if value > NOTHING and value not in (walk.text_value, walk.number_value):
                walk.facts.definitions[naming.key] = VariableDef(0, value)
        walk.contexts.hold(holder, name, value)
    return tuple(spread)


def define_value(
    walk: ScriptWalk,
    written: Node | None,
    naming: Naming,
    kind: str,
    declared: Expr | None = None,
    forwards: bool = True,
) -> Expr:
    """Define a variable, an export or a member by the value that it is given.

    With `forwards`, a value that only names another definition is one more way to reach that definition.
    """
    facts, code = walk.facts, unwrapped(written)
    if code is not None and code.type in FUNCTION_NODES:
        return define_function(walk, code, naming, declared=declared).value
    if code is not None and code.type == "class":
        return define_class(walk, code, naming)
    if code is not None and forwards and declared is None and _names_a_definition(walk, code):
        return facts.define(naming.key, ForwardDef(0, walk.visit(code)))

    outer = walk.scope
    symbol = walk.new_symbol(kind, naming, one_line(walk.head(naming.whole, None), SHORT_SIGNATURE))
    walk.scope = Scope(outer, Kind.BLOCK, naming.key, symbol)
    literal = _object_in(walk, written) if outer.symbol.kind != "field" else None
    is_table = walk.text(code) == "Object.create(null)" if code and code.type == "call_expression" else False
    prototype = None if walk.typed or is_table or declared is not None else created_from(walk, code)
    if literal is not None:
        key = naming.key if declared is None else f"{naming.key}<{naming.name}"
        value = define_object(walk, literal, key, symbol, declared)
    elif prototype is not None:
        value = facts.define(
            naming.key, ClassDef(symbol.id, Form.OBJECT, (walk.visit(prototype),), altered=True)
        )
    else:
        value = walk.visit(written) if written else NOTHING
    walk.scope = outer
    walk.contexts.expect(value, declared or UNKNOWN)
    if value == facts.defined(naming.key) and (literal or prototype):
        return value
    facts.definitions[naming.key] = VariableDef(
        symbol.id, value if declared is None else declared, declared is not None
    )
    return value


def created_from(walk: ScriptWalk, node: Node | None) -> Node | None:
    """The prototype in `Object.create(prototype)`. It is left for the caller to visit."""
    if node is None or node.type != "call_expression":
        return None
    if walk.text(node.child_by_field_name("function")) != "Object.create":
        return None
    arguments = children(node.child_by_field_name("arguments"))
    for descriptors in arguments[1:]:
        walk.visit(descriptors)
    return arguments[0] if arguments else None


def _names_a_definition(walk: ScriptWalk, node: Node) -> bool:
    while node.type == "member_expression":
        node = node.child_by_field_name("object") or node.children[0]
    if node.type == "call_expression":
        return walk.text(node.child_by_field_name("function")) == "require"
    local = walk.scope.find(walk.text(node)) if node.type in _NAMES else None
    return node.type in _NAMES and (local is None or local.is_definition)


def _object_in(walk: ScriptWalk, node: Node | None) -> Node | None:
    """The literal in `{...}`, `{...} as const` or `Object.freeze({...})`."""
    if node is None or node.type == "object":
        return node
    if node.type == "as_expression" and walk.text(node).endswith(" const"):
        return _object_in(walk, first_child(node))
    if node.type == "call_expression" and walk.text(node.child_by_field_name("function")) == "Object.freeze":
        return _object_in(walk, first_child(node.child_by_field_name("arguments")))
    return None
