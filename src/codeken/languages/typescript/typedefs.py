"""Types that JSDoc comments declare or import: `@typedef`, `@callback` and `@import`."""

from __future__ import annotations

import re

from codeken.core import expressions as e
from codeken.core.expressions import Expr
from codeken.core.facts import (
    TYPE_MARK,
    AliasDef,
    ClassDef,
    Form,
    ForwardDef,
    FunctionDef,
    Parameter,
    Passing,
    Reference,
    Role,
    Signature,
    VariableDef,
)
from codeken.core.symbols import Symbol
from codeken.languages.toolkit.builder import Span
from codeken.languages.toolkit.scopes import Kind, Scope
from codeken.languages.typescript.comments import Comment, Tag, declaring_comments
from codeken.languages.typescript.jsdoc import declare_templates, type_of_tag
from codeken.languages.typescript.walk import ScriptWalk

_ONLY_AN_IMPORT = re.compile(r"""import\(\s*["']([^"'\n]*)["']\s*\)((?:\.[\w$]+)*)""")
_IMPORT_CLAUSE = re.compile(r"""(.*?)\bfrom\s*["']([^"'\n]*)["']""", re.DOTALL)
_DECLARING = ("typedef", "callback")
_PROPERTY = ("property", "prop")


def declare_typedefs(walk: ScriptWalk) -> None:
    """Wherever they stand, they are taken to belong to the module."""
    comments = list(declaring_comments(walk.source))
    for comment in comments:
        for tag in comment.tags:
            if tag.tag in _DECLARING and tag.name:
                walk.export(tag.name + TYPE_MARK, walk.facts.defined(walk.declare(tag.name)))
            elif tag.tag == "import":
                _import(walk, tag)
    for comment in comments:
        starts = [place for place, tag in enumerate(comment.tags) if tag.tag in _DECLARING]
        for start, end in zip(starts, [*starts[1:], None], strict=False):
            if comment.tags[start].name:
                _define(walk, comment, comment.tags[start], comment.tags[start + 1 : end])


def _forward(walk: ScriptWalk, name: str, specifier: str, members: list[str], line: int) -> None:
    target = walk.facts.add(e.Imported(specifier))
    for member in members:
        target = walk.facts.member(target, member)
    walk.facts.references.append(Reference(target, Role.TYPE, name, line, walk.facts.file.id, tolerant=True))
    walk.facts.definitions[walk.declare(name) + TYPE_MARK] = ForwardDef(0, target)


def _import(walk: ScriptWalk, tag: Tag) -> None:
    clause = _IMPORT_CLAUSE.match(tag.text)
    if clause is None:
        return
    outside, _, inside = clause[1].partition("{")
    for words in (part.split() for part in outside.split(",") if part.strip()):
        _forward(walk, words[-1], clause[2], [] if words[0] == "*" else ["default"], tag.line)
    for words in (part.split() for part in inside.replace("}", "").split(",") if part.strip()):
        _forward(walk, words[-1], clause[2], words[:1], tag.line)


def _define(walk: ScriptWalk, comment: Comment, head: Tag, details: list[Tag]) -> None:
    facts = walk.facts
    if imported := _ONLY_AN_IMPORT.fullmatch(head.type):
        _forward(walk, head.name, imported[1], imported[2].split(".")[1:], head.line)
        return
    key = walk.declare(head.name) + TYPE_MARK
    span = Span(comment.start, comment.end, comment.line, comment.end_line, head.name_line)
    signature = f"@{head.tag} {{{head.type}}} {head.name}" if head.type else f"@{head.tag} {head.name}"
    symbol = facts.symbol("type", head.name, facts.file, span, signature, comment.prose, exported=True)
    walk.scope = Scope(walk.module, Kind.BLOCK, key, symbol)
    parameters = declare_templates(walk, comment)
    properties = [tag for tag in details if tag.tag in _PROPERTY and tag.name and "." not in tag.name]
    if head.tag == "callback":
        facts.definitions[key] = AliasDef(symbol.id, _callback(walk, details), parameters)
    elif properties:
        facts.definitions[key] = ClassDef(symbol.id, Form.INTERFACE, type_parameters=parameters, altered=True)
        for tag in properties:
            _property(walk, key, symbol, comment, tag)
    else:
        facts.definitions[key] = AliasDef(symbol.id, type_of_tag(walk, head), parameters)
    walk.scope = walk.module


def _property(walk: ScriptWalk, key: str, parent: Symbol, comment: Comment, tag: Tag) -> None:
    span = Span(comment.end, comment.end, tag.line, tag.name_line, tag.name_line)
    symbol = walk.facts.symbol("field", tag.name, parent, span, f"{tag.name}: {tag.type}", exported=True)
    walk.facts.definitions[f"{key}.{tag.name}"] = VariableDef(
        symbol.id, type_of_tag(walk, tag), declared=True
    )


def _callback(walk: ScriptWalk, details: list[Tag]) -> Expr:
    taken = [tag for tag in details if tag.tag == "param" and "." not in tag.name]
    parameters = [Parameter(tag.name, Passing.POSITION, True, type_of_tag(walk, tag)) for tag in taken]
    result = type_of_tag(walk, next((tag for tag in details if tag.tag in ("returns", "return")), None))
    signature = Signature(0, (*parameters, Parameter("", Passing.OTHER_POSITIONS)), result)
    return walk.facts.define(walk.unnamed_key("callback"), FunctionDef(0, (signature,)))
