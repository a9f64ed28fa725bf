"""A TypeScript or JavaScript file's facts."""

from __future__ import annotations

import re

from codeken.core.facts import FileFacts
from codeken.languages.language import ParseLimits
from codeken.languages.toolkit.syntax import Syntax, blank, parse

# Each of these registers the nodes that it reads.
from codeken.languages.typescript import calls, statements  # noqa: F401
from codeken.languages.typescript.declarations import hoist, walk_statements
from codeken.languages.typescript.imports import finish_exports
from codeken.languages.typescript.typedefs import declare_typedefs
from codeken.languages.typescript.walk import ScriptWalk, grammar

# Valid syntax that the grammar does not know. Each pattern's group can go without changing what is defined.
_UNKNOWN_SYNTAX = re.compile(
    rb"""(?x)
      (?<=[<,/\n]) [ \t]*+ ((?:in\s+out|in|out)\s+) (?=[A-Z]\w*\s*(?:[,>=]|extends\b))
    | \bexport\s+ (type\s+) (?=\*)
    | (\bimport\(\s*["'][^"'\n]*["']\s*\)\.) (?=[\w$.]+[<[])
    | (\baccessor\s+) (?=[\w$\#]+\s*[=:;!?])
    | (?<=["']) [ ]++ ((?:with|assert)\s*\{[^{}\n]*\})
    """
)
_EXPECTS_AN_ERROR = re.compile(rb"@ts-(?:expect-error|ignore)")


def extract(path: str, text: str, limits: ParseLimits, dialect: str) -> FileFacts:
    source = text.encode()
    syntax = _parse(source, limits, dialect)
    walk = ScriptWalk(path, source, syntax, typed=dialect != "javascript")
    hoist(walk, syntax.root.named_children)
    if not walk.typed:
        declare_typedefs(walk)
    walk_statements(walk, syntax.root)
    walk.walk_waiting_bodies()
    finish_exports(walk)
    _forgive_expected_errors(walk, source)
    return walk.facts.finish()


def _parse(source: bytes, limits: ParseLimits, dialect: str) -> Syntax:
    # Flow's annotations read well enough as TypeScript's.
    is_flow = dialect == "javascript" and b"@flow" in source[:2000]
    return parse(grammar("tsx" if is_flow else dialect), source, limits, _without_unknown_syntax)


def _without_unknown_syntax(source: bytes) -> bytes:
    def blank_group(found: re.Match[bytes]) -> bytes:
        start, end = found.span(found.lastindex or 0)
        return source[found.start() : start] + blank(source[start:end]) + source[end : found.end()]

    return _UNKNOWN_SYNTAX.sub(blank_group, source)


def _forgive_expected_errors(walk: ScriptWalk, source: bytes) -> None:
    lines = {source.count(b"\n", 0, found.start()) + 2 for found in _EXPECTS_AN_ERROR.finditer(source)}
    for reference in walk.facts.references if lines else ():
        reference.tolerant |= reference.line in lines
