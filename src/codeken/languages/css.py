"""CSS, SCSS and Less: rules, variables, mixins and keyframes, with imports and the uses of those names.

The CSS grammar cannot read the other two, and all three nest by braces.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import join, split
from typing import NamedTuple

from codeken.core import expressions as e
from codeken.core.facts import FileFacts, Role
from codeken.core.symbols import Symbol
from codeken.languages.language import ParseLimits
from codeken.languages.outlining import MAX_MINOR_SYMBOLS, Holders, Outline, Outlined, is_external
from codeken.languages.toolkit.syntax import blank

_STRING = rb""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|url\([^()\n"']*+\)"""
_COMMENT = re.compile(rb"(%s)|/\*.*?(?:\*/|\Z)|//[^\n]*+" % _STRING, re.S)
_STATEMENT = re.compile(
    rb"""\s*+((?:[^{};"'#@\\u]++|%s|[#@]\{[^{}]*+\}|\\.|[#@\\u])*+)([{};]|\Z)""" % _STRING, re.S
)
_VARIABLE = re.compile(rb"((?:--|[$@])[\w-]++)\s*+:")
_NAMED_RULE = re.compile(rb"@(mixin|function|keyframes|font-face)\s*+([\w-]*+)")
_IMPORT = re.compile(rb"""@(?:import|use|forward)\s*+(?:\(\w++\)\s*+)?(?:url\()?["']?([^\s"'();]++)""")
_USE = re.compile(rb"var\(\s*+(--[\w-]++)|(?<![\w.])(\$[\w-]++)(?!\s*+:)|@include\s++([\w-]++)(?!\.)")
_KINDS = {b"mixin": "macro", b"function": "macro"}
_PROPERTIES = "css:"


class _Statement(NamedTuple):
    head: bytes
    start: int
    end: int
    is_block: bool
    is_nested: bool
    """It lies in a rule or a mixin, and not only in conditions such as `@media`."""


class Css(Outlined):
    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        outline = Outline(path, text.encode())
        code = _COMMENT.sub(lambda found: found[1] or blank(found[0]), outline.source)
        spans: list[tuple[int, int, Symbol]] = []
        for statement in sorted(_statements(code), key=lambda statement: statement.start):
            if (imported := _IMPORT.match(statement.head)) and not statement.is_block:
                specifier = imported[1].decode(errors="replace")
                if not is_external(specifier):
                    outline.link_file(specifier, statement.start)
                    outline.interface.stars.append(outline.module(specifier))
            elif len(spans) < 2 * MAX_MINOR_SYMBOLS:
                within = spans[-1][2] if spans and spans[-1][1] > statement.start else None
                if symbol := _declare(outline, statement, within):
                    spans.append((statement.start, statement.end, symbol))
        holders = Holders(outline, spans)
        for use in _USE.finditer(code):
            name = use[use.lastindex or 0].decode()
            target = outline.add(e.Global(name))
            if use[1]:
                target = outline.first_of([target, outline.shared(_PROPERTIES, name)])
            outline.refer(target, Role.READ, name, use.start(), holders.at(use.start()))
        return outline.finish()

    def candidates(self, folder: str, specifier: str) -> list[str]:
        above, name = split(join(folder, specifier))
        forms = ("{}", "{}.scss", "_{}.scss", "_{}", "{}/_index.scss", "{}/index.scss", "{}.less", "{}.css")
        return [join(above, form.format(name)) for form in forms]


def _statements(code: bytes) -> Iterator[_Statement]:
    """A block comes when it ends. Of plain declarations only those that start like a name of ours come."""
    around: list[tuple[bytes, int, bool]] = []
    rules = 0
    for found in _STATEMENT.finditer(code):
        head, mark = found.groups()
        if mark == b"{":
            is_rule = not head.startswith(b"@") or _NAMED_RULE.match(head) is not None
            around.append((head, found.start(1), is_rule))
            rules += is_rule
            continue
        if head.startswith((b"--", b"$", b"@")):
            yield _Statement(head, found.start(1), found.end(1), False, rules > 0)
        while around and mark != b";":
            head, start, is_rule = around.pop()
            rules -= is_rule
            if is_rule:
                yield _Statement(head, start, found.end(), True, rules > 0)
            if mark:
                break


def _declare(outline: Outline, statement: _Statement, within: Symbol | None) -> Symbol | None:
    head, start, end, is_block, is_nested = statement
    signature = " ".join(head.decode(errors="replace").split())
    if variable := None if is_block else _VARIABLE.match(head):
        name = variable[1].decode()
        is_property = name.startswith("--")
        if name in outline.definitions or (is_nested and not is_property):
            return None
        symbol = outline.declare("variable", name, None, start, end, signature, within=within)
        outline.offer(symbol, scope=_PROPERTIES if is_property else "")
        return symbol
    if not is_block or is_nested or not signature:
        return None
    if (named := _NAMED_RULE.match(head)) and named[1] in _KINDS and named[2]:
        symbol = outline.declare(_KINDS[named[1]], named[2].decode(), None, start, end, signature)
        outline.offer(symbol)
        return symbol
    name = named[2].decode() if named and named[2] else signature
    return None if outline.is_full else outline.declare("selector", name, None, start, end, signature)


CSS = Css()
