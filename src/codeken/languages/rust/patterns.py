"""Patterns: each binds its names to the parts of a value."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import FIELD_MARK, Role
from codeken.languages.rust.walk import RustWalk
from codeken.languages.toolkit.typed import ITEM
from codeken.languages.toolkit.walk import children

_WRAPPERS = frozenset({"ref_pattern", "mut_pattern", "reference_pattern", "captured_pattern", "or_pattern"})


def bind_pattern(walk: RustWalk, pattern: Node | None, value: Expr) -> None:
    kind = pattern.type if pattern else ""
    if pattern is None:
        return
    if kind in ("identifier", "self") and not walk.text(pattern)[:1].isupper():
        walk.bind(walk.text(pattern), value)
    elif kind in ("identifier", "scoped_identifier"):
        walk.path(walk.segments(pattern), Role.READ)
    elif kind in _WRAPPERS or kind == "slice_pattern":
        for part in reversed(children(pattern)):
            bind_pattern(walk, part, walk.facts.member(value, ITEM) if kind == "slice_pattern" else value)
    elif kind == "tuple_pattern":
        for position, part in _positions(pattern):
            bind_pattern(walk, part, value and walk.facts.add(e.Item(value, position, UNKNOWN)))
    elif kind in ("tuple_struct_pattern", "struct_pattern"):
        _bind_fields(walk, pattern, value)


def _positions(pattern: Node) -> list[tuple[int, Node]]:
    """`_` is no named node, so positions are counted by commas."""
    found, position = [], 0
    for part in pattern.children:
        position += part.type == ","
        if part.is_named and part != pattern.child_by_field_name("type"):
            found.append((position, part))
    return found


def _bind_fields(walk: RustWalk, pattern: Node, subject: Expr) -> None:
    facts, segments = walk.facts, walk.segments(pattern.child_by_field_name("type"))
    named, variant = walk.path(segments, Role.READ), walk.text(segments[-1])
    is_tuple = pattern.type == "tuple_struct_pattern"
    made = (
        facts.add(e.Call(named, spreads_positions=True))
        if is_tuple
        else walk.any_of([facts.instance(named), named])
    )
    whole = walk.any_of([subject, made])
    parts = [part for _, part in _positions(pattern) if not part.is_extra]
    if not is_tuple and all(part.type == "field_pattern" for part in parts):
        walk.refer_to_literal(pattern, named, [walk.text_in(part, "name") for part in parts])

    def field(name: str) -> Expr:
        return facts.first_of(
            [facts.member(whole, f"{variant}.{name}{FIELD_MARK}"), facts.member(whole, name + FIELD_MARK)]
        )

    for position, part in _positions(pattern):
        token = part.child_by_field_name("name")
        if is_tuple:
            bind_pattern(walk, part, field(str(position)))
        elif token is not None:
            value, inner = field(walk.text(token)), part.child_by_field_name("pattern")
            walk.refer(value, Role.READ, walk.text(token), token)
            if inner is None:
                walk.bind(walk.text(token), value)
            bind_pattern(walk, inner, value)
