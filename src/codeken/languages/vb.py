"""Visual Basic: types and their members, read statement by statement. Names match in any letter case."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from codeken.core.facts import FileFacts, Role
from codeken.core.symbols import Symbol
from codeken.languages.language import ParseLimits
from codeken.languages.nominal import Nominal, counts, owners_outwards, qualified
from codeken.languages.outlining import Outline, Outlined
from codeken.languages.toolkit.syntax import blank

_SCOPE = "vb:"
_NO_CODE = re.compile(rb'"[^"]*+"|\'[^\n]*+|^[ \t]*+(?:REM\b|#)[^\n]*+', re.I | re.M)
_STATEMENT = re.compile(rb"(?:[ \t]_[ \t]*+\n|[,({][ \t]*+\n|\n(?=[ \t]*+[)}])|[^\n])++")
_MODIFIERS = (
    "public private protected friend shared shadows overloads overrides overridable notoverridable "
    "mustoverride mustinherit notinheritable partial readonly writeonly default async iterator widening "
    "narrowing withevents static custom delegate declare auto ansi unicode ptrsafe dim const global"
)
_DECLARATION = re.compile(
    rb"\s*+(?:<[^<>]*+>[\s_]*+)*+(?P<head>(?P<modifiers>(?:(?:%s)\s++)*+)"
    % _MODIFIERS.replace(" ", "|").encode()
    + rb"(?:(?P<keyword>class|module|structure|interface|enum|type|sub|function|operator|property|event)"
    + rb"(?:\s++(?:get|let|set)(?=\s++\w))?\s++)?\[?(?P<name>[\w\x80-\xff]++|(?<=operator )[^\s(]++)\]?)",
    re.I,
)
_END = re.compile(
    rb"\s*+end\s++(class|module|structure|interface|enum|type|sub|function|operator|property)\b", re.I
)
_BASES = re.compile(rb"\s*+(?:inherits|implements)\s", re.I)
_ACCESSOR = re.compile(rb"\s*+(?:(?:private|protected|friend)\s++)*+(?:get|set)\b", re.I)
_LOCAL = re.compile(rb"\b(\w++)(?:\([, ]*+\))?\s++as\b|\b(?:dim|each|for|using|of)\s++(\w++)", re.I)
_NAME = re.compile(
    rb"(?:\b(as\s++new|new|as|of|addressof)\s++)?(?<![\w.])(\.?[A-Za-z_][\w.]*+)(\()?|\)(\.[\w.]++)\(", re.I
)
_LAMBDA = re.compile(rb"\b(?:sub|function) ?\((?:[^()]|\([^()]*+\))*+\)(?: ++as [^\n]*+)?\s*+$", re.I)
_BRACKETS = re.compile(rb"[(){},]")
_LONGEST_CALL, _DEEPEST_CALL = 4000, 12
_TYPES = {"class": "class", "module": "class", "structure": "class", "type": "class"}
_TYPES |= {"interface": "interface", "enum": "enum"}
_ROUTINES = ("sub", "function", "operator")


@dataclass
class _Block:
    keyword: str
    head: re.Match[bytes] | None
    end: int
    lambdas: int = 0
    """How many are open. They end in the same words as the routine that holds them."""
    members: list[_Block] = field(default_factory=list)
    statements: list[tuple[int, int]] = field(default_factory=list)


class VisualBasic(Outlined):
    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        outline = Outline(path, text.encode())
        code = _NO_CODE.sub(_masked, outline.source)
        reader = _Reader(outline, code)
        reader.read(_blocks(code), None, "")
        reader.names.link()
        return outline.finish()


def _masked(found: re.Match[bytes]) -> bytes:
    """A string still counts as an argument."""
    return b"0" + b" " * (len(found[0]) - 1) if found[0].startswith(b'"') else blank(found[0])


def _blocks(code: bytes) -> _Block:
    around = [_Block("", None, len(code))]
    spans = [found.span() for found in _STATEMENT.finditer(code) if not found[0].isspace()]
    for place, (start, end) in enumerate(spans):
        block = around[-1]
        if closing := _END.match(code, start, end):
            keyword = closing[1].decode().lower()
            if keyword in _ROUTINES and block.lambdas:
                block.lambdas -= 1
                continue
            while any(outer.keyword == keyword for outer in around[-2:]):
                around[-1].end = end
                if around.pop().keyword == keyword:
                    break
            continue
        head = _DECLARATION.match(code, start, end)
        keyword = (head["keyword"] or b"").decode().lower() if head else ""
        in_body = block.keyword in (*_ROUTINES, "property")
        if not head or not (
            keyword or (not in_body and (head["modifiers"] or block.keyword in ("enum", "type")))
        ):
            block.statements.append((start, end))
            block.end = max(block.end, end)
            block.lambdas += _LAMBDA.search(code, start, end) is not None
            continue
        if in_body:
            around.pop()
        member = _Block(keyword, head, end, statements=[(head.end(), end)])
        around[-1].members.append(member)
        if _opens_a_block(head, keyword, around[-1], code, spans[place + 1 : place + 2]):
            around.append(member)
    return around[0]


def _opens_a_block(
    head: re.Match[bytes], keyword: str, around: _Block, code: bytes, following: list[tuple[int, int]]
) -> bool:
    if keyword in _TYPES:
        return True
    if around.keyword == "interface" or {b"mustoverride", b"declare", b"delegate"} & _modifiers(head):
        return False
    if keyword == "property":
        is_classic = head["head"].lower().split()[-2] != b"property"
        return is_classic or any(_ACCESSOR.match(code, *span) for span in following)
    return keyword in _ROUTINES


def _modifiers(head: re.Match[bytes]) -> set[bytes]:
    return set(head["modifiers"].lower().split())


def _arguments(code: bytes, opener: int) -> list[bytes]:
    """What stands between the commas of a pair of brackets, past any `(Of T)`."""
    found, depth, start = [], 0, opener + 1
    for mark in _BRACKETS.finditer(code, opener, opener + _LONGEST_CALL):
        depth += (mark[0] in b"({") - (mark[0] in b")}")
        if depth == 0 or (depth == 1 and mark[0] == b","):
            found.append(code[start : mark.start()].strip().lower())
            start = mark.end()
        if not 0 < depth < _DEEPEST_CALL:
            break
    if found and found[0].startswith(b"of "):
        return _arguments(code, start) if code.startswith(b"(", start) else []
    return found if any(found) else []


class _Reader:
    def __init__(self, outline: Outline, code: bytes) -> None:
        self._outline, self._code = outline, code
        self.names = Nominal(outline)

    def read(self, block: _Block, symbol: Symbol | None, owner: str) -> None:
        text = b"\n".join(self._code[start:end] for start, end in block.statements)
        hidden = {(found[1] or found[2]).decode().lower() for found in _LOCAL.finditer(text)}
        for start, end in block.statements:
            bases = _BASES.match(self._code, start, end) if block.keyword in _TYPES else None
            for found in _NAME.finditer(self._code, bases.end() if bases else start, end):
                self._use(found, bases is not None, symbol, owner, hidden)
        for member in block.members:
            declared = self._declare(member, block, symbol)
            self.read(member, declared, declared.name.lower() if member.keyword in _TYPES else owner)

    def _declare(self, block: _Block, around: _Block, parent: Symbol | None) -> Symbol:
        outline, head = self._outline, block.head
        assert head is not None
        name, modifiers = head["name"].decode(errors="replace"), _modifiers(head)
        start = head.end() - len(head[0].lstrip())
        head_end = head.end() + len(self._code[head.end() : block.statements[0][1]].rstrip())
        symbol = outline.declare(
            _kind(block.keyword, modifiers, around.keyword),
            name,
            parent,
            start,
            block.end,
            outline.text(head.start("head"), head_end if block.keyword else block.statements[0][1]).strip(),
            name_at=head.start("name"),
            doc=re.sub(r"</?\w[^<>]*+>", "", outline.comment_above(start, (b"'",))).strip(),
            exported=not modifiers & {b"private", b"dim"},
        )
        # The members of a module need no qualifier.
        names = [symbol.name, name] if around.keyword == "module" else [symbol.name]
        shapes = [""] if symbol.kind in (*_TYPES.values(), "type") else self._shapes(block, head.end())
        keys = [f"{_SCOPE}.{one.lower()}{shape}" for one in names for shape in shapes]
        self.names.offer(symbol, keys, is_private=b"private" in modifiers and around.keyword != "class")
        return symbol

    def _shapes(self, block: _Block, after_name: int) -> list[str]:
        if block.keyword not in _ROUTINES:
            return []
        opener = self._code.find(b"(", after_name, block.statements[0][1])
        parameters = _arguments(self._code, opener) if opener >= 0 else []
        is_endless = any(b"paramarray" in parameter.split() for parameter in parameters)
        optional = sum(b"optional" in parameter.split() for parameter in parameters) + is_endless
        return ["/", *(f"/{n}" for n in counts(len(parameters) - optional, len(parameters), is_endless))]

    def _use(
        self, found: re.Match[bytes], is_base: bool, source: Symbol | None, owner: str, hidden: set[str]
    ) -> None:
        before, written = (found[1] or b"").lower(), (found[2] or found[4]).decode()
        name, at = written.rpartition(".")[2], found.end(2 if found[2] else 4) - 1
        path = written.lower().removeprefix("me.")
        is_value = path.partition(".")[0] in ("", "mybase", *hidden)
        if before == b"addressof" and not is_value:
            role, shape = Role.READ, "/"
        elif is_base or (before and before != b"addressof"):
            role, shape = Role.INHERIT if is_base else Role.CALL if before.endswith(b"new") else Role.TYPE, ""
        elif not (found[3] or found[4]) or not name:
            return
        elif is_value:
            if "." in path:
                self.names.guess(name, at, source)
            return
        else:
            role, shape = Role.CALL, f"/{len(_arguments(self._code, found.end() - 1))}"
        keys = [f"{_SCOPE}.{qualified(outer, path)}{shape}" for outer in owners_outwards(owner)]
        self.names.use(keys, role, name, at, source)


def _kind(keyword: str, modifiers: set[bytes], around: str) -> str:
    if keyword in _TYPES:
        return _TYPES[keyword]
    if b"delegate" in modifiers:
        return "type"
    if keyword in _ROUTINES:
        return "method" if around else "function"
    if keyword == "property":
        return "property"
    return "constant" if b"const" in modifiers or around == "enum" else "field" if around else "variable"


VB = VisualBasic()
