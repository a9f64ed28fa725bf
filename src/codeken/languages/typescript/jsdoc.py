"""Types in JSDoc comments. Each is respelt as TypeScript, and then read like any other type."""

from __future__ import annotations

import re
from functools import lru_cache

from tree_sitter import Node, Parser

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import TYPE_MARK, Role, TypeParameterDef
from codeken.languages.typescript.comments import Comment, Tag
from codeken.languages.typescript.syntax import grammar
from codeken.languages.typescript.walk import ScriptWalk

_LONGEST_TYPE = 4000
_IMPORT = re.compile(r"""import\(\s*["']([^"'\n]*)["']\s*\)""")
_RESPELLINGS = (
    (re.compile(r"^\.\.\.|=$|(?<![\w\])>\s])\s*+[?!](?=[\w{(])"), ""),
    (re.compile(r"\.<"), "<"),
    (re.compile(r"(?<![\w\"'`/])\*(?![\w\"'`/])|^(?:\?|Object)$"), "any"),
    (re.compile(r"\b[Oo]bject<"), "Record<"),
)
_CLOSURE_FUNCTION = re.compile(r"function\s*\(([^()]*)\)(\s*:)?")
IMPORT_MARK = "$import$"
"""The grammar takes no type arguments after `import(...)`, so a name that spells the module stands in."""


def type_of_tag(walk: ScriptWalk, tag: Tag | None, role: Role = Role.TYPE) -> Expr:
    return type_in_text(walk, tag.type, tag.line, role) if tag else UNKNOWN


def type_in_text(walk: ScriptWalk, written: str, line: int, role: Role = Role.TYPE) -> Expr:
    parsed = _parsed(written) if 0 < len(written) < _LONGEST_TYPE else None
    if parsed is None:
        return UNKNOWN
    first_reference, tolerant, walk.tolerant = len(walk.facts.references), walk.tolerant, True
    with walk.embedded(parsed[0], line):
        value = walk.type_of(parsed[1])
    walk.tolerant = tolerant
    for reference in walk.facts.references[first_reference : first_reference + 1]:
        reference.role = role if reference.role == Role.TYPE else reference.role
    return value


def declared_by(walk: ScriptWalk, comment: Comment | None) -> Expr | None:
    """The type that a comment's `@type` gives, if it has one."""
    tag = comment.find("type") if comment else None
    return None if tag is None or tag.type == "const" else type_of_tag(walk, tag)


def declare_templates(walk: ScriptWalk, comment: Comment | None) -> tuple[Expr, ...]:
    declared = []
    for tag in comment.tags if comment else ():
        for name in tag.name.replace(",", " ").split() if tag.tag == "template" else ():
            key = walk.declare(name) + TYPE_MARK
            walk.facts.definitions[key] = TypeParameterDef(0, type_of_tag(walk, tag))
            declared.append(walk.facts.instance(walk.lookup_type(name)))
    return tuple(declared)


def marked_module(walk: ScriptWalk, name: str) -> Expr:
    """The module that a stand-in name spells."""
    try:
        return walk.facts.add(e.Imported(bytes.fromhex(name.removeprefix(IMPORT_MARK)).decode()))
    except ValueError:  # A mistyped comment has run other text into the name.
        return UNKNOWN


@lru_cache(maxsize=4096)
def _parsed(written: str) -> tuple[bytes, Node] | None:
    text = _IMPORT.sub(lambda found: IMPORT_MARK + found[1].encode().hex(), written.replace(IMPORT_MARK, ""))
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    source = f"type T = {_CLOSURE_FUNCTION.sub(_as_arrow, text)};".encode()
    root = Parser(grammar("typescript")).parse(source).root_node
    value = None if root.has_error else root.children[0].child_by_field_name("value")
    return None if value is None else (source, value)


def _as_arrow(found: re.Match[str]) -> str:
    types = [part.strip(" =.") for part in found[1].split(",") if part.strip() and ":" not in part]
    parameters = ", ".join(f"p{place}?: {written}" for place, written in enumerate(types))
    return f"({parameters}) =>" + ("" if found[2] else " void")
