"""The tables and routines that a statement names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from codeken.core.facts import Role
from codeken.languages.sql.tokens import INNER_END, Name, Token, name_at, word_at

_WRITES = ("INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE")
_AFTER_TABLES = frozenset(
    {"WHERE", "GROUP", "ORDER", "HAVING", "LIMIT", "UNION", "EXCEPT", "INTERSECT", "SET", "WINDOW", "INTO"}
    | {"RETURNING", "SELECT", "FOR", "LOOP", "END", "DECLARE", "EXEC", "EXECUTE", "RETURN", ";"}
    | {INNER_END, *_WRITES}
)
_BEFORE_NO_CALL = frozenset({"TABLE", "INTO", "REFERENCES", "KEY", "INDEX", "VIEW", "EXISTS"})
_NO_ROUTINE = frozenset({"IN", "AS", "AND", "OR", "NOT", "ON", "KEY", "VALUES", "FROM", "JOIN", "EXISTS"})


class _Level:
    """What is known within one pair of brackets."""

    __slots__ = ("in_tables", "verb")

    def __init__(self, in_tables: bool = False) -> None:
        self.verb = ""
        self.in_tables = in_tables


def uses(tokens: Sequence[Token], start: int = 0) -> Iterator[tuple[Name, Role]]:
    own = _names_of_subqueries(tokens)
    levels, skip_to = [_Level()], start
    for place in range(start, len(tokens)):
        word, level = tokens[place].word, levels[-1]
        role = _role_after(tokens, place, level)
        if word == "(":
            opens_joins = level.in_tables and word_at(tokens, place - 1) in ("FROM", "JOIN", "(")
            levels.append(_Level(opens_joins))
            role = Role.READ if opens_joins and word_at(tokens, place + 1) != "SELECT" else None
        elif word == ")" and len(levels) > 1:
            levels.pop()
        if role is not None and (name := name_at(tokens, place + 1)):
            skip_to = name.after
            is_function = role == Role.READ and word_at(tokens, name.after) == "(" and level.in_tables
            if name.schema or name.name.lower() not in own:
                yield name, Role.CALL if is_function else role
        elif place >= skip_to and word not in _NO_ROUTINE and (name := name_at(tokens, place)):
            skip_to = name.after
            if word_at(tokens, name.after) == "(" and word_at(tokens, place - 1) not in _BEFORE_NO_CALL:
                yield name, Role.CALL


def _role_after(tokens: Sequence[Token], place: int, level: _Level) -> Role | None:
    """What the statement does with the name that follows this token, if it is a table's or a routine's."""
    before, word, after = (word_at(tokens, place + step) for step in (-1, 0, 1))
    if word in _AFTER_TABLES:
        level.in_tables = False
    if word in ("SELECT", *_WRITES):
        level.verb = word
    elif word in (";", INNER_END, "FETCH", "REVOKE"):
        level.verb = ""
    # `EXTRACT(YEAR FROM day)` has no verb within its brackets.
    if word == "JOIN" or (word == "FROM" and level.verb and before != "DISTINCT"):
        level.in_tables = True
        return Role.WRITE if before == "DELETE" else Role.READ
    if word == "REFERENCES" or (word == "," and level.in_tables):
        return Role.READ
    if word == "USING" and level.verb in ("MERGE", "DELETE"):
        return Role.READ
    if word == "INTO" and before in (*_WRITES, "IGNORE"):
        return Role.WRITE
    if word in ("INSERT", "UPDATE", "TRUNCATE", "COPY") and before not in (
        "ON",
        "FOR",
        "KEY",
        "DO",
        "OR",
        ",",
    ):
        return None if after in ("INTO", "TABLE", "ON", "OR", "OF", "IGNORE", "SET") else Role.WRITE
    if word in ("TABLE", "VIEW") and before in ("DROP", "TRUNCATE", "MATERIALIZED"):
        return Role.WRITE
    if word in ("CALL", "EXEC", "EXECUTE", "PERFORM") and after not in ("FUNCTION", "PROCEDURE"):
        return Role.CALL
    return None


def _names_of_subqueries(tokens: Sequence[Token]) -> set[str]:
    """Those that `WITH` gives, which hide a table of the same name."""
    names, depth, with_depths = set(), 0, set()
    for place, token in enumerate(tokens):
        depth += (token.word == "(") - (token.word == ")")
        before = word_at(tokens, place - 1)
        if token.word == "WITH":
            with_depths.add(depth)
        elif token.word in ("SELECT", *_WRITES):
            with_depths.discard(depth)
        elif depth in with_depths and before in ("WITH", "RECURSIVE", ","):
            names.add(token.name.lower())
    return names
