"""Racket: definitions, structs and classes, `require` of files, and the uses of top-level names.

Any macro may bind a name, so a name that stands where one could is not followed within that definition.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from codeken.core import expressions as e
from codeken.core.facts import FileFacts, Role
from codeken.core.symbols import Symbol
from codeken.languages.language import ParseLimits
from codeken.languages.outlining import Outline, Outlined

_TOKEN = re.compile(
    rb"""(?P<gap>;[^\n]*+|\#lang[^\n]*+|\#![ /][^\n]*+|\#<<(?P<tag>[^\n]++)\n.*?(?:^(?P=tag)$|\Z))|\#\||\#;"""
    rb"""|(?:\#[rp]x)?\#?"(?:[^"\\]++|\\.)*+"?|\#\\.\w*+|[()\[\]{}]|\#?['`]|\#?,@?"""
    rb"""|(?:\|[^|\n]*+\||[^\s()\[\]{}"'`,;])++""",
    re.S | re.M,
)
# Each level looks through those below it for names, and real code stays far above this.
_DEEPEST = 100
_COMMENT_MARK = re.compile(rb"#\||\|#")
_NAME = re.compile(r"""[^\d"#'`,.].*""")
_PREFIXES = {"'": "quote", "`": "quasiquote", ",": "unquote", ",@": "unquote", "#;": "#;"}
_STRUCTS = ("struct", "define-struct", "serializable-struct")
_MODULES = ("module", "module+", "module*")
_BINDING = re.compile(r"let|for\b|for\*|do$|match|with-|syntax-|case-lambda|lambda$|λ$|define|init|field$")


@dataclass(slots=True)
class _Form:
    atom: str
    """Empty for a list."""
    start: int
    end: int
    items: list[_Form] = field(default_factory=list)
    prefix: str = ""

    @property
    def head(self) -> str:
        return self.items[0].atom if self.items else ""

    def atoms(self) -> Iterator[str]:
        yield self.atom
        for item in self.items:
            yield from item.atoms()


class Racket(Outlined):
    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        outline = Outline(path, text.encode())
        reader = _Reader(outline)
        reader.read(_forms(outline.source, min(limits.nesting, _DEEPEST)), None)
        reader.finish()
        return outline.finish()


def _forms(source: bytes, nesting: int) -> list[_Form]:
    around, prefix, at = [_Form("", 0, 0)], "", 0
    while token := _TOKEN.search(source, at):
        text, at = token[0].decode(errors="replace"), token.end()
        if text == "#|":
            at = _comment_end(source, token.start())
        elif token["gap"] or text[:2] in ("#'", "#`", "#,"):
            continue
        elif text in _PREFIXES:
            prefix = prefix or _PREFIXES[text]
        elif text in ")]}":
            if len(around) > 1:
                around.pop().end = at
        else:
            is_list = text in "([{"
            form = _Form("" if is_list else text, token.start(), len(source) if is_list else at, [], prefix)
            if prefix != "#;" and len(around) <= nesting:
                around[-1].items.append(form)
            around += [form] * is_list
            prefix = ""
    return around[0].items


def _comment_end(source: bytes, start: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(source, start):
        depth += 1 if mark[0] == b"#|" else -1
        if depth == 0:
            return mark.end()
    return len(source)


def _bound_in(form: _Form) -> Iterator[str]:
    if _BINDING.match(form.head):
        if form.head.startswith(("define", "lambda", "λ")):
            yield from (atom for part in form.items[1:2] for atom in part.atoms())
        elif form.head.startswith(("let", "for", "do", "with-", "match-let")):
            for bindings in form.items[
                1 : 3 if "fold" in form.head or (form.items[1:2] and form.items[1].atom) else 2
            ]:
                yield bindings.atom
                yield from (a for one in bindings.items for name in one.items[:1] for a in name.atoms())
        else:
            yield from (
                a for clause in form.items[1:] for name in clause.items[:1] or [clause] for a in name.atoms()
            )
    for item in form.items:
        yield from _bound_in(item)


class _Reader:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._top_level: list[Symbol] = []
        self._provided: set[str] = set()

    def finish(self) -> None:
        gives_all = "all-defined-out" in self._provided
        self._outline.interface.listed = None if gives_all else sorted(self._provided)
        for symbol in self._top_level:
            symbol.exported = gives_all or symbol.name in self._provided

    def read(self, forms: list[_Form], parent: Symbol | None) -> None:
        for form in forms:
            head, rest = form.head, form.items[1:]
            if head == "require":
                self._require(rest)
            elif head.startswith("provide"):
                self._provided.update(filter(_NAME.fullmatch, form.atoms()))
            elif head == "begin":
                self.read(rest, parent)
            elif head in _MODULES and rest and rest[0].atom:
                self.read(rest[1:], self._declare("namespace", rest[0], form, parent))
            elif (head.startswith("define") or head in _STRUCTS) and rest:
                self._define(form, parent)
            else:
                self._use(form, parent, set(_bound_in(form)))

    def _require(self, specifications: list[_Form]) -> None:
        outline = self._outline
        for form in specifications:
            files = [form, *form.items]
            for file in (one for one in files if one.atom.startswith('"')):
                path = file.atom.strip('"')
                outline.link_file(path, file.start)
                if form.head not in ("prefix-in", "submod"):
                    outline.interface.stars.append(outline.module(path))

    def _define(self, form: _Form, parent: Symbol | None) -> None:
        head, named, value = form.head, form.items[1], form.items[-1]
        if head == "define-values":
            symbols = [self._declare("variable", name, form, parent) for name in named.items if name.atom]
            self._use(value, next(iter(symbols), parent), set(_bound_in(value)))
            return
        name = named
        while name.items:
            name = name.items[0]
        if not name.atom:
            return
        is_class = value.head in ("class", "class*")
        if head in _STRUCTS or is_class:
            kind = "class"
        elif "syntax" in head or "macro" in head:
            kind = "macro"
        elif named.items or value.head in ("lambda", "λ", "case-lambda"):
            kind = "method" if parent and parent.kind == "class" else "function"
        else:
            kind = "field" if parent and parent.kind == "class" else "variable"
        symbol = self._declare(kind, name, form, parent)
        if is_class:
            self.read(value.items[1:], symbol)
        elif head not in _STRUCTS:
            hidden = set(_bound_in(form)) - {name.atom}
            for part in form.items[2:]:
                self._use(part, symbol, hidden)

    def _declare(self, kind: str, name: _Form, form: _Form, parent: Symbol | None) -> Symbol:
        outline = self._outline
        head_end = form.end if form.head in _STRUCTS else form.items[1].end
        head, doc = outline.text(form.start + 1, head_end), outline.comment_above(form.start, (b";",))
        head = head.removesuffix(")") if form.head in _STRUCTS else head
        symbol = outline.declare(
            kind, name.atom, parent, form.start, form.end, head, name_at=name.start, doc=doc
        )
        if parent is None and kind != "namespace":
            self._top_level.append(symbol)
            outline.offer(symbol)
        return symbol

    def _use(self, form: _Form, source: Symbol | None, hidden: set[str], is_called: bool = False) -> None:
        if form.prefix == "quote" or form.head == "quote":
            return
        if form.prefix == "quasiquote":
            self._use_unquoted(form, source, hidden)
        elif form.atom not in hidden and _NAME.fullmatch(form.atom):
            target, role = self._outline.add(e.Global(form.atom)), Role.CALL if is_called else Role.READ
            self._outline.refer(target, role, form.atom, form.start, source)
        else:
            is_call = self._outline.source.startswith(b"(", form.start)
            for place, item in enumerate(form.items):
                if place != 2 or form.head != "send":
                    self._use(item, source, hidden, is_call and place == 0)

    def _use_unquoted(self, form: _Form, source: Symbol | None, hidden: set[str]) -> None:
        for item in form.items:
            (self._use if item.prefix == "unquote" else self._use_unquoted)(item, source, hidden)


RACKET = Racket()
