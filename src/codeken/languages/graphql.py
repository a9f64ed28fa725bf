"""GraphQL: types and their fields, operations and fragments. A selection is a use of the schema's field."""

from __future__ import annotations

import re
from typing import NamedTuple

from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import FileFacts, Role, VariableDef
from codeken.core.symbols import Symbol
from codeken.languages.language import ParseLimits
from codeken.languages.outlining import Outline, Outlined

_TOKEN = re.compile(
    rb'#[^\n]*+|"""(?:[^"\\]++|\\"""|\\|"(?!""))*+(?:""")?|"(?:[^"\\\n]|\\.)*+"?|[$@]?\w++|\.\.\.|[^\s,]'
)
_IMPORT = re.compile(rb"""^#[ \t]*+import\b[^"'\n]*+["']([^"'\n]++)""", re.M)
_KINDS = {
    **dict.fromkeys(("type", "input", "union", "scalar"), "type"),
    **dict.fromkeys(("query", "mutation", "subscription"), "operation"),
    "interface": "interface",
    "enum": "enum",
    "fragment": "fragment",
    "directive": "macro",
    "schema": "key",
}
_BUILT_IN = frozenset({"Int", "Float", "String", "Boolean", "ID"})
_CLOSERS = {"{": "}", "(": ")", "[": "]"}
_TYPES, _FIELDS, _FRAGMENTS, _ROOTS = "graphql:", "graphql-field:", "graphql-fragment:", "graphql-root:"


class _Token(NamedTuple):
    text: str
    start: int
    end: int
    doc: str
    inside: list[_Token]
    """What a bracket holds."""


class Graphql(Outlined):
    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        outline = Outline(path, text.encode())
        for found in _IMPORT.finditer(outline.source):
            outline.link_file(found[1].decode(errors="replace"), found.start())
        for definition in _definitions(_tree(outline.source)):
            _Definition(outline, definition).read()
        return outline.finish()


def _tree(source: bytes) -> list[_Token]:
    """The tokens, with those in brackets under their opener, and each description on what follows it."""
    levels, doc = [_Token("", 0, 0, "", [])], ""

    def close(end: int) -> None:
        bracket = levels.pop()
        levels[-1].inside.append(bracket._replace(end=end))

    for found in _TOKEN.finditer(source):
        text, siblings = found[0].decode(errors="replace"), levels[-1].inside
        if text.startswith('"') and not (siblings and siblings[-1].text in ("=", ":")):
            doc = " ".join(text.strip('"').split())
        elif text in _CLOSERS:
            levels.append(_Token(text, *found.span(), "", []))
        elif text == _CLOSERS.get(levels[-1].text):
            close(found.end())
        elif not text.startswith("#"):
            siblings.append(_Token(text, *found.span(), doc, []))
            doc = ""
    while len(levels) > 1:
        close(len(source))
    return levels[0].inside


def _definitions(tokens: list[_Token]) -> list[list[_Token]]:
    found: list[list[_Token]] = []
    for token in tokens:
        last = found[-1][-1].text if found else "{"
        names_it = bool(found) and len(found[-1]) == 1 and last != "{"
        if last == "{" or ((token.text in _KINDS or token.text == "extend") and not names_it):
            found.append([])
        found[-1].append(token)
    return found


def _fields(tokens: list[_Token], is_enum: bool) -> list[list[_Token]]:
    """Each field or argument, from its name on."""
    found: list[list[_Token]] = []
    for place, token in enumerate(tokens):
        follows = tokens[place + 1].text if place + 1 < len(tokens) else ""
        is_value = place > 0 and tokens[place - 1].text in (":", "=")
        if token.text.isidentifier() and not is_value and (is_enum or follows in (":", "(")):
            found.append([token])
        elif found:
            found[-1].append(token)
    return found


def _type_after_colon(tokens: list[_Token]) -> list[_Token]:
    """The named type that follows each colon, out of any list."""
    found = [tokens[place + 1] for place in range(len(tokens) - 1) if tokens[place].text == ":"]
    for place, token in enumerate(found):
        while token.inside:
            token = found[place] = token.inside[0]
    return found


class _Definition:
    def __init__(self, outline: Outline, tokens: list[_Token]) -> None:
        self._outline, self._first, self._end = outline, tokens[0], tokens[-1].end
        self._extends = tokens[0].text == "extend"
        self._body = tokens[-1].inside if tokens[-1].text == "{" else []
        self._head = [token for token in tokens[self._extends :] if token.text != "{"]
        self._keyword = self._head[0].text if self._head else "query"

    def read(self) -> None:
        outline, head, kind = self._outline, self._head, _KINDS.get(self._keyword)
        if kind is None:
            return
        is_named = len(head) > 1 and head[1].text.lstrip("@").isidentifier()
        name = head[1].text.lstrip("@") if is_named else self._keyword
        signature = outline.text(self._first.start, head[-1].end) if head else name
        span, doc = (self._first.start, self._end), self._first.doc
        symbol = outline.declare(kind, name, None, *span, signature, doc=doc, exported=True)
        for variables in head[1:3]:
            self._use_types(_type_after_colon(variables.inside), symbol)
        if kind == "operation":
            roots = [outline.shared(_ROOTS, self._keyword), self._owner(self._keyword.title())]
            self._select(self._body, outline.first_of(roots), symbol)
        elif kind == "fragment" and len(head) > 3:
            outline.offer(symbol, f"...{name}", _FRAGMENTS)
            self._use_types([head[3]], symbol)
            self._select(self._body, self._owner(head[3].text), symbol)
        elif self._keyword == "schema":
            self._read_roots(symbol)
        elif kind != "macro" and is_named:
            self._read_type(symbol)

    def _owner(self, type_name: str) -> Expr:
        """The scope of a type's fields, which its extensions add to."""
        return self._outline.scope(_FIELDS + type_name)

    def _use_types(self, tokens: list[_Token], source: Symbol, role: Role = Role.TYPE) -> None:
        for name, start, *_ in tokens:
            if name.isidentifier() and name not in _BUILT_IN:
                self._outline.refer(self._outline.shared(_TYPES, name), role, name, start, source)

    def _share(self, scope: str, name: str, symbol: int, type_name: str) -> None:
        key = self._outline.new_key(f"{scope}.{name}")
        self._outline.define(key, VariableDef(symbol, self._owner(type_name) if type_name else UNKNOWN))
        self._outline.share(f"{scope}.{name}", key)

    def _read_roots(self, symbol: Symbol) -> None:
        for field in _fields(self._body, is_enum=False):
            for named in _type_after_colon(field):
                self._use_types([named], symbol)
                self._share(_ROOTS, field[0].text, 0, named.text)

    def _read_type(self, symbol: Symbol) -> None:
        outline, is_enum = self._outline, self._keyword == "enum"
        if self._extends:
            self._use_types([self._head[1]], symbol)
        else:
            self._share(_TYPES, symbol.name, symbol.id, "")
        related = [token for token in self._head[2:] if token.text != "implements"]
        self._use_types(related, symbol, Role.TYPE if self._keyword == "union" else Role.INHERIT)
        for field in _fields(self._body, is_enum):
            name, span = field[0], (field[0].start, field[-1].end)
            signature = _TOKEN.sub(_without_prose, outline.source[span[0] : span[1]]).decode(errors="replace")
            kind = "constant" if is_enum else "field"
            member = outline.declare(kind, name.text, symbol, *span, signature, doc=name.doc)
            types = _type_after_colon(field)
            self._share(_FIELDS + symbol.name, name.text, member.id, types[0].text if types else "")
            arguments = field[1].inside if len(field) > 1 and field[1].text == "(" else []
            self._use_types(types + _type_after_colon(arguments), member)

    def _select(self, tokens: list[_Token], owner: Expr, source: Symbol) -> None:
        outline, inner = self._outline, owner
        texts = ["", "", *(token.text for token in tokens), ""]
        for place, token in enumerate(tokens):
            earlier, before, text, after = texts[place : place + 4]
            if text == "{":
                self._select(token.inside, inner, source)
            elif text == "...":
                inner = owner
            elif not text.isidentifier() or after == ":" or (before, text) == ("...", "on"):
                continue
            elif (earlier, before) == ("...", "on"):
                self._use_types([token], source)
                inner = self._owner(text)
            elif before == "...":
                outline.refer(outline.shared(_FRAGMENTS, f"...{text}"), Role.READ, text, token.start, source)
            else:
                inner = outline.member(owner, text)
                outline.refer(inner, Role.READ, text, token.start, source)


def _without_prose(found: re.Match[bytes]) -> bytes:
    is_value = found.string[max(found.start() - 2, 0) : found.start()].strip() in (b"=", b":")
    return b"" if found[0].startswith((b"#", b'"')) and not is_value else found[0]


GRAPHQL = Graphql()
