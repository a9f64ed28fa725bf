"""A TypeScript or JavaScript file's facts."""

from __future__ import annotations

import re

from codeken.core.facts import FileFacts
from codeken.languages.language import ParseLimits

# Each of these registers the nodes that it reads.
from codeken.languages.typescript import calls, expressions, statements  # noqa: F401
from codeken.languages.typescript.declarations import hoist, walk_statements
from codeken.languages.typescript.imports import finish_exports
from codeken.languages.typescript.syntax import parse_script
from codeken.languages.typescript.typedefs import declare_typedefs
from codeken.languages.typescript.walk import ScriptWalk

# The directive covers the next line of code, which may come after more comments.
_EXPECTS_AN_ERROR = re.compile(rb"@ts-(?:expect-error|ignore)[^\n]*+(?:\s*+//[^\n]*+)*+\s*+")
_UNCHECKED = re.compile(rb"(?://|/\*)[ \t]*+@ts-nocheck\b")


def extract(path: str, text: str, limits: ParseLimits, dialect: str) -> FileFacts:
    source = text.encode()
    syntax = parse_script(source, limits, dialect)
    walk = ScriptWalk(path, source, syntax, typed=dialect != "javascript")
    hoist(walk, syntax.root.named_children)
    if not walk.typed:
        declare_typedefs(walk)
    walk_statements(walk, syntax.root)
    walk.walk_waiting_bodies()
    finish_exports(walk)
    _forgive_expected_errors(walk, source)
    walk.facts.interface.unchecked = _UNCHECKED.search(source) is not None
    return walk.facts.finish()


def _forgive_expected_errors(walk: ScriptWalk, source: bytes) -> None:
    lines, line, counted = set(), 1, 0
    for found in _EXPECTS_AN_ERROR.finditer(source):
        line, counted = line + source.count(b"\n", counted, found.end()), found.end()
        lines.add(line)
    for reference in walk.facts.references if lines else ():
        reference.tolerant |= reference.line in lines
