"""Names, members and destructuring patterns: reading them, and the references that this makes."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import Role
from codeken.languages.toolkit.scopes import Local
from codeken.languages.toolkit.walk import first_child
from codeken.languages.typescript.walk import ITEM, NODES, NUMBERED, ScriptWalk, unwrapped

_NAMES_IN_PATTERNS = ("identifier", "shorthand_property_identifier_pattern")
_DEFAULTS = ("assignment_pattern", "object_assignment_pattern")


@NODES.on("identifier", "shorthand_property_identifier")
def read_name(walk: ScriptWalk, node: Node, role: Role = Role.READ) -> Expr:
    name = walk.text(node)
    if name == "exports" and walk.scope.find(name) is None:
        walk.facts.interface.open = True  # Whoever it is handed to may add to it.
        return walk.facts.add(e.Imported(""))
    value, is_definition = walk.lookup(name)
    if is_definition:
        walk.refer(walk.without_tests(value), role, name, node)
    if name == "window" and walk.scope.find(name) is None:
        # A project declares what it adds to the window in the global interface of that name.
        return walk.facts.add(e.AllOf((value, walk.facts.instance(walk.lookup_type("Window")))))
    return value


def read_owner(walk: ScriptWalk, node: Node | None) -> Expr:
    """Visit what stands before a dot."""
    return walk.facts.add(e.Imported("")) if is_exports(walk, node) else walk.visit(node)


def is_exports(walk: ScriptWalk, node: Node | None) -> bool:
    if node is None:
        return False
    if walk.exports_aliases and node.type == "identifier" and walk.scope.find(walk.text(node)):
        return walk.scope.find(walk.text(node)) in walk.exports_aliases
    if not walk.source.endswith(b"exports", node.start_byte, node.end_byte):
        return False
    text = walk.text(node)
    return text in ("exports", "module.exports") and walk.scope.find(text.partition(".")[0]) is None


@NODES.on("member_expression", "nested_identifier")
def read_property(walk: ScriptWalk, node: Node, role: Role = Role.READ) -> Expr:
    if is_exports(walk, node):
        walk.facts.interface.open = True
        return walk.facts.add(e.Imported(""))
    owner = read_owner(walk, node.child_by_field_name("object"))
    value = read_member(walk, owner, node.child_by_field_name("property"), role)
    return walk.flow.get(walk.text(node), value) if walk.tracks_paths else value


def read_member(walk: ScriptWalk, owner: Expr, name_node: Node | None, role: Role) -> Expr:
    if owner in walk.untyped or name_node is None:
        return UNKNOWN
    name = walk.property_name(name_node)
    if name == "prototype":
        return walk.facts.instance(owner)
    if name == "constructor":
        return walk.facts.add(e.ClassOf(owner))
    member = walk.facts.add(e.Member(owner, name))
    walk.refer(member, role, name, name_node)
    return member


@NODES.on("subscript_expression")
def _subscript(walk: ScriptWalk, node: Node) -> Expr:
    owner, index = walk.visit_field(node, "object"), node.child_by_field_name("index")
    if index is not None and index.type == "string":
        return read_member(walk, owner, index, Role.READ)
    walk.visit(index)
    return item_at(walk, owner, position_in(walk, index), NUMBERED)


def position_in(walk: ScriptWalk, index: Node | None) -> int | None:
    """The small number that an index spells, which may be a position in a tuple."""
    if index is None or index.end_byte - index.start_byte > 2:
        return None
    text = walk.text(index)
    return int(text) if text.isdecimal() else None


def item_at(walk: ScriptWalk, sequence: Expr, position: int | None, member: str) -> Expr:
    if sequence in walk.untyped:
        return UNKNOWN
    any_item = walk.facts.member(sequence, member)
    return any_item if position is None else walk.facts.add(e.Item(sequence, position, any_item))


@NODES.on("this")
def _this(walk: ScriptWalk, node: Node) -> Expr:
    return walk.flow.get("this", walk.scope.receiver) if walk.tracks_paths else walk.scope.receiver


@NODES.on("super")
def _super(walk: ScriptWalk, node: Node) -> Expr:
    scope = walk.scope
    return walk.facts.add(e.Super(scope.owner, scope.receiver)) if scope.owner and scope.receiver else UNKNOWN


def read(walk: ScriptWalk, node: Node | None, role: Role) -> Expr:
    """Visit an expression. If it is a name, its reference has this role."""
    if node is not None and node.type == "identifier":
        return read_name(walk, node, role)
    if node is not None and node.type in ("member_expression", "nested_identifier"):
        return read_property(walk, node, role)
    return walk.visit(node)


def place_of(walk: ScriptWalk, node: Node | None) -> Local | str | None:
    """Where a test of this expression is remembered."""
    node = unwrapped(node)
    if node is not None and node.type == "identifier":
        return walk.scope.find(walk.text(node))
    return walk.text(node) if node is not None and node.type in ("member_expression", "this") else None


def names_in(pattern: Node | None) -> Iterator[Node]:
    """The names that a pattern binds."""
    if pattern is None:
        return
    if pattern.type in _NAMES_IN_PATTERNS:
        yield pattern
    elif pattern.type == "pair_pattern":
        yield from names_in(pattern.child_by_field_name("value"))
    elif pattern.type in _DEFAULTS:
        yield from names_in(pattern.child_by_field_name("left"))
    elif pattern.type.endswith("_pattern"):
        for part in pattern.named_children:
            yield from names_in(part)


def destructure(
    walk: ScriptWalk,
    pattern: Node | None,
    value: Expr,
    bind: Callable[[Node, Expr], None],
    role: Role = Role.READ,
) -> None:
    """Call `bind` with each target of a pattern, and the part of the value that it gets."""
    kind = pattern.type if pattern else ""
    if pattern is None or pattern.is_extra:
        return
    if kind in _DEFAULTS:
        default = walk.visit_field(pattern, "right")
        says_more = default > NOTHING and role != Role.IMPORT
        filled = walk.facts.add(e.FirstKnown(value, default)) if says_more else value
        destructure(walk, pattern.child_by_field_name("left"), filled, bind, role)
    elif kind == "object_pattern":
        for part in pattern.named_children:
            _destructure_member(walk, part, value, bind, role)
    elif kind == "array_pattern":
        position = 0
        for part in pattern.children:
            position += part.type == ","
            if part.is_named:
                item = value if part.type == "rest_pattern" else item_at(walk, value, position, ITEM)
                destructure(walk, part, item, bind)
    elif kind == "rest_pattern":
        destructure(walk, first_child(pattern), value and walk.facts.add(e.FirstKnown(value, UNKNOWN)), bind)
    else:
        bind(pattern, value)


def _destructure_member(
    walk: ScriptWalk, part: Node, owner: Expr, bind: Callable[[Node, Expr], None], role: Role
) -> None:
    if part.type == "pair_pattern":
        key, target = part.child_by_field_name("key"), part.child_by_field_name("value")
    else:
        key, target = part.child_by_field_name("left") or part, part
    if key is None or part.type == "rest_pattern":
        destructure(walk, part, owner, bind)
    elif key.type == "computed_property_name":
        walk.visit(key)
        destructure(walk, target, UNKNOWN, bind)
    elif not part.is_extra:
        tolerant = walk.tolerant
        walk.tolerant |= target is not None and target.type in _DEFAULTS
        member = read_member(walk, owner, key, role)
        walk.tolerant = tolerant
        destructure(walk, target, member, bind, role)
