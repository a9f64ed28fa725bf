"""Constants, spelt the same way in a type and in a test: `"circle"`, `1`, `true`, `Kind.Line`."""

from __future__ import annotations

from tree_sitter import Node

from codeken.languages.toolkit.walk import children, first_child
from codeken.languages.typescript.walk import ScriptWalk

_WRAPPERS = ("type_annotation", "literal_type", "parenthesized_type")
# A member with more options than this is no tag.
_LONGEST_TAG_TYPE = 600


def literal_of(walk: ScriptWalk, node: Node | None) -> str:
    """Empty where the node is no constant."""
    kind = node.type if node else ""
    if kind == "string":
        return f'"{walk.string_of(node)}"'
    if kind in ("number", "true", "false"):
        return walk.text(node)
    if kind in ("member_expression", "nested_type_identifier"):
        names = walk.text(node).split(".")[-2:]
        if all(name.isidentifier() and name[0].isupper() for name in names):
            return ".".join(names)
    return ""


def literals_in(walk: ScriptWalk, written: Node | None) -> tuple[str, ...]:
    """The constants that a type is made of. Empty where it allows anything else."""
    if written is None or written.end_byte - written.start_byte > _LONGEST_TAG_TYPE:
        return ()
    if written.type in _WRAPPERS:
        return literals_in(walk, first_child(written))
    if written.type == "union_type":
        options = [literals_in(walk, option) for option in children(written)]
        return tuple(literal for option in options for literal in option) if all(options) else ()
    literal = literal_of(walk, written)
    return (literal,) if literal else ()
