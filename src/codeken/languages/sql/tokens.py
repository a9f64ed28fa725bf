"""The words and marks of a script, without its comments, strings and rows of data."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

BREAK = "<break>"
"""Ends any statement: `GO`, a lone `/`, or what `DELIMITER` names."""
BODY = "<body>"
"""Follows the tokens of a body in dollar quotes."""
QUOTED = "<quoted>"
INNER_END = "<end>"
"""Parts the statements within such a body."""
_ENDS = (";", BREAK, "CREATE", "ALTER")

_STANDARD_STRING = rb"\b[Ee]'(?:[^'\\]++|\\.|'')*+'?|'[^']*+'?"
_ESCAPING_STRING = rb"'(?:[^'\\]++|\\.)*+'?"
_IS_MYSQL = re.compile(rb"(?i)\b(?:TABLE|INTO|EXISTS) `|\bENGINE ?= ?\w|^DELIMITER ", re.M)
_END_OF_ROWS = re.compile(rb"^\\\.|\Z", re.M)


class Token(NamedTuple):
    word: str
    """A bare word in capitals, a mark, or one of the constants above."""
    name: str
    """An identifier as written, without its quotes; else empty."""
    start: int
    end: int


class Name(NamedTuple):
    schema: str
    name: str
    start: int
    after: int
    """The place of the next token."""


@cache
def _pattern(is_mysql: bool, delimiter: bytes) -> re.Pattern[bytes]:
    string = _ESCAPING_STRING if is_mysql else _STANDARD_STRING
    row = rb"\((?:[^()'Ee]++|%s|[Ee])*+\)" % string
    parts = [
        rb"^[ \t]*+DELIMITER[ \t]++(?P<delimiter>\S++)",
        rb"(?P<break>^[ \t]*+(?:GO|/)[ \t;]*+$%s)" % (b"|" + re.escape(delimiter) if delimiter else b""),
        # MySQL runs what stands in `/*!50001 ... */`, and dumps put views and triggers there.
        rb"/\*!\d*+|\*/|--[^\n]*+|/\*.*?(?:\*/|\Z)|\#%s[^\n]*+|^\\[^\n]*+" % (b"" if is_mysql else b"[ ]"),
        string,
        rb"VALUES(?:\s*+,?\s*+(?!\(\s*+SELECT)%s)++" % row,
        rb"(?P<rows>FROM[ ]stdin;)",
        rb"(?P<dollar>\$(?:[a-z_]\w*+)?\$)",
        rb'(?P<quoted>"(?:[^"\n]|"")++"|`[^`\n]++`|\[[^\[\]\n\'\d][^\[\]\n]*+\])',
        rb"(?P<word>[@#]*+[\w\x80-\xff](?:[\w\x80-\xff]|\$(?=\w))*+|[(),.;])",
    ]
    return re.compile(b"|".join(parts), re.I | re.M | re.S)


def tokens_of(source: bytes) -> list[Token]:
    return list(_tokens(source, 0, len(source), _IS_MYSQL.search(source) is not None))


def _tokens(source: bytes, at: int, end: int, is_mysql: bool) -> Iterator[Token]:
    pattern = _pattern(is_mysql, b"")
    while found := pattern.search(source, at, end):
        kind, at = found.lastgroup, found.end()
        if kind == "word":
            text = found[0].decode(errors="replace")
            yield Token(text.upper(), "" if text in "(),.;" else text, found.start(), at)
        elif kind == "quoted":
            yield Token(QUOTED, found[0][1:-1].decode(errors="replace"), found.start(), at)
        elif kind == "dollar":
            close = source.find(found[0], at, end)
            if close >= 0:
                inside = _tokens(source, at, close, is_mysql)
                yield from (
                    token._replace(word=INNER_END) if token.word in _ENDS else token for token in inside
                )
                at = close + len(found[0])
                yield Token(BODY, "", close, at)
        elif kind is not None:
            yield Token(BREAK, "", found.start(), at)
            if kind == "delimiter":
                pattern = _pattern(is_mysql, b"" if found[kind] == b";" else found[kind][:8])
            elif kind == "rows" and (rows := _END_OF_ROWS.search(source, at, end)):
                at = rows.end()


def word_at(tokens: Sequence[Token], place: int) -> str:
    return tokens[place].word if 0 <= place < len(tokens) else ""


def name_at(tokens: Sequence[Token], place: int) -> Name | None:
    """A name with any schema and database before it, after any words such as `IF NOT EXISTS`."""
    for word in ("CONCURRENTLY", "IF", "NOT", "EXISTS", "ONLY", "LATERAL"):
        place += word_at(tokens, place) == word
    if place >= len(tokens) or not tokens[place].name:
        return None
    parts = tokens[place].name.split(".")
    while word_at(tokens, place + 1) == "." and place + 2 < len(tokens):
        place += 3 if word_at(tokens, place + 2) == "." and place + 3 < len(tokens) else 2
        parts.append(tokens[place].name)
    schema = parts[-2] if len(parts) > 1 else ""
    return Name(schema, parts[-1], tokens[place].start, place + 1) if parts[-1] else None


def split_list(tokens: Sequence[Token], start: int) -> list[list[Token]]:
    """The items between commas, from `start` to the bracket that closes them or to the end."""
    items: list[list[Token]] = [[]]
    depth = 0
    for place in range(start, len(tokens)):
        word = tokens[place].word
        depth += (word == "(") - (word == ")")
        if depth < 0 or word == ";":
            break
        if word == "," and depth == 0:
            items.append([])
        else:
            items[-1].append(tokens[place])
    return [item for item in items if item]
