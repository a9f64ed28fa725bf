"""What `CREATE` and `ALTER` define. Names match in any letter case, and across files."""

from __future__ import annotations

import re
from collections.abc import Iterable

from codeken.core.expressions import Expr
from codeken.core.facts import Role
from codeken.core.symbols import Symbol
from codeken.languages.outlining import Outline
from codeken.languages.sql.statements import object_place
from codeken.languages.sql.tokens import Name, Token, name_at, split_list, word_at
from codeken.languages.sql.uses import uses

_SCOPE = "sql:"
_KINDS = {
    **dict.fromkeys(("FUNCTION", "PROCEDURE", "PROC"), "function"),
    "TYPE": "type",
    "DOMAIN": "type",
    "PACKAGE": "namespace",
}
_HEADED_BY_NAME = ("table", "view", "sequence")
_DEFAULT_SCHEMAS = ("", "public", "dbo", "main")
_ANY_SCHEMA = "*"
_CONSTRAINTS = frozenset(
    {"CONSTRAINT", "PRIMARY", "FOREIGN", "UNIQUE", "CHECK", "FULLTEXT", "SPATIAL", "LIKE"}
)
# These start a constraint in one dialect, and are plain names in others.
_MAYBE_CONSTRAINTS = frozenset({"KEY", "INDEX", "EXCLUDE", "PERIOD"})
_AFTER_A_HEAD = frozenset({"AS", "IS", "BEGIN", "LANGUAGE", "EXECUTE", "WHEN", "DECLARE", ";"})


class Schema:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._tables: dict[str, Symbol] = {}
        self._own: dict[str, Expr] = {}
        self._uses: list[tuple[list[str], Role, Name, Symbol | None]] = []

    def read(self, statements: Iterable[list[Token]]) -> None:
        for tokens in statements:
            what = object_place(tokens, 0)
            name = name_at(tokens, what + 1 + (word_at(tokens, what + 1) == "BODY")) if what else None
            if name is None or name.name.startswith("#"):
                self._use_all(tokens, 0, None)
            elif tokens[0].word == "CREATE" or (tokens[what].word != "TABLE" and _has(tokens, "AS")):
                self._create(tokens, what, name)
            elif tokens[what].word == "TABLE" and word_at(tokens, name.after) != "OWNER":
                self._alter(tokens, name)
        self._link()

    def _create(self, tokens: list[Token], what: int, name: Name) -> None:
        outline, word = self._outline, tokens[what].word
        kind, table = _KINDS.get(word) or word.lower(), None
        if kind in ("index", "trigger"):
            on = next((place for place in range(what, len(tokens)) if tokens[place].word == "ON"), None)
            table = name_at(tokens, on + 1) if on else None
            if on == what + 1 and table:
                name = name._replace(name=f"{table.name}_index")
        is_listed = kind == "table" and word_at(tokens, name.after) == "("
        head_end = tokens[name.after - 1].end if kind in _HEADED_BY_NAME else _head_end(tokens, name.after)
        start, doc = tokens[0].start, outline.comment_above(tokens[0].start, (b"--",))
        head = re.sub(r"--[^\n]*+|/\*!\d*+|\*/", "", outline.text(start, head_end))
        symbol = outline.declare(
            kind, name.name, None, start, tokens[-1].end, head, name_at=name.start, doc=doc, exported=True
        )
        if kind in ("table", "view", "function"):
            self._offer(symbol, name, "()" if kind == "function" else "")
        if kind == "table":
            self._tables[_keys(name)[0]] = symbol
        if is_listed:
            for item in split_list(tokens, name.after + 1):
                self._read_column(item, name, symbol)
                self._read_foreign_key(item, symbol)
        elif table:
            self._use(table, Role.READ, symbol)
            self._use_all(tokens, table.after if kind == "trigger" else len(tokens), symbol)
        else:
            self._use_all(tokens, name.after, symbol)

    def _alter(self, tokens: list[Token], table: Name) -> None:
        """What is added stands under the table's name, wherever the table is."""
        own = self._tables.get(_keys(table)[0])
        source = own
        for item in split_list(tokens, table.after):
            words = [token.word for token in item]
            added = item[words.index("ADD") + 1 :] if "ADD" in words else []
            added = added[word_at(added, 0) == "COLUMN" :]
            source = self._read_column(added, table, None) or own
            if "REFERENCES" in words and source is None:
                source = self._declare_constraint(added or item, table)
            self._read_foreign_key(item, own or source)
            if source is not own:
                self._use(table, Role.WRITE, source)
        if source is None:
            self._use(table, Role.WRITE, None)

    def _declare_constraint(self, item: list[Token], table: Name) -> Symbol:
        name = name_at(item, 1) if item[0].word == "CONSTRAINT" else None
        span, own = (item[0].start, item[-1].end), name.name if name else "foreign_key"
        return self._outline.declare(
            "constraint", f"{table.name}.{own}", None, *span, self._outline.text(*span)
        )

    def _read_column(self, item: list[Token], table: Name, parent: Symbol | None) -> Symbol | None:
        name = name_at(item, 0)
        if name is None or _is_constraint(item):
            return None
        span, qualified = (name.start, item[-1].end), f"{table.name}.{name.name}"
        written = name.name if parent else qualified
        symbol = self._outline.declare("column", written, parent, *span, self._outline.text(*span))
        self._offer(symbol, table, f".{name.name.lower()}")
        return symbol

    def _read_foreign_key(self, item: list[Token], source: Symbol | None) -> None:
        for place, token in enumerate(item):
            if token.word == "REFERENCES" and (table := name_at(item, place + 1)):
                self._use(table, Role.READ, source)
                for first, *_ in (
                    split_list(item, table.after + 1) if word_at(item, table.after) == "(" else ()
                ):
                    keys = [f"{key}.{first.name.lower()}" for key in _keys(table)]
                    self._uses.append((keys, Role.READ, Name("", first.name, first.start, 0), source))

    def _offer(self, symbol: Symbol, name: Name, suffix: str) -> None:
        exact = _keys(name)[0]
        for key in [exact, f"{_ANY_SCHEMA}.{name.name.lower()}"] if "." in exact else [exact]:
            self._own.setdefault(key + suffix, self._outline.offer(symbol, key + suffix, _SCOPE))

    def _use_all(self, tokens: list[Token], start: int, source: Symbol | None) -> None:
        for name, role in uses(tokens, start):
            self._use(name, role, source)

    def _use(self, name: Name, role: Role, source: Symbol | None) -> None:
        self._uses.append(([key + "()" * (role == Role.CALL) for key in _keys(name)], role, name, source))

    def _link(self) -> None:
        """A script's own definition wins over those of other files. Rows of data make one edge a table."""
        outline, written = self._outline, set()
        for keys, role, name, source in self._uses:
            if source is None and role == Role.WRITE:
                if keys[0] in written:
                    continue
                written.add(keys[0])
            options = [self._own.get(key) or outline.shared(_SCOPE, key) for key in keys]
            outline.refer(outline.first_of(options), role, name.name, name.start, source)


def _keys(name: Name) -> list[str]:
    """The keys that a name may be defined under, its own first."""
    schema, bare = name.schema.lower(), name.name.lower()
    if schema not in _DEFAULT_SCHEMAS:
        return [f"{schema}.{bare}", bare]
    return [bare] if schema else [bare, f"{_ANY_SCHEMA}.{bare}"]


def _has(tokens: list[Token], word: str) -> bool:
    return any(token.word == word for token in tokens)


def _is_constraint(item: list[Token]) -> bool:
    if item[0].word not in _MAYBE_CONSTRAINTS:
        return item[0].word in _CONSTRAINTS
    lists_names = word_at(item, 2) == "(" and not word_at(item, 3).isdigit()
    return lists_names or word_at(item, 1) in ("(", "USING", "FOR")


def _head_end(tokens: list[Token], after_name: int) -> int:
    depth = 0
    for place in range(after_name, len(tokens)):
        word = tokens[place].word
        depth += (word == "(") - (word == ")")
        if depth == 0 and word in _AFTER_A_HEAD:
            return tokens[place - 1].end
    return tokens[-1].end
