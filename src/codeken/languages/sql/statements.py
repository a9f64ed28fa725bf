"""Where each statement ends. A routine's body holds semicolons, and some dialects need none at all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from codeken.languages.sql.tokens import BODY, BREAK, Token, word_at

ROUTINES = ("FUNCTION", "PROCEDURE", "PROC", "TRIGGER", "PACKAGE")
_OBJECTS = (*ROUTINES, "TABLE", "VIEW", "INDEX", "TYPE", "DOMAIN", "SEQUENCE")
_OTHER_OBJECTS = ("ON", "AS", "FOR", "SCHEMA", "DATABASE", "POLICY", "RULE", "CAST", "AGGREGATE", ";", BREAK)
# As in `CREATE OR REPLACE ALGORITHM=MERGE DEFINER=a@b SQL SECURITY DEFINER VIEW`.
_MOST_MODIFIERS = 14
_ENDS_NO_BLOCK = ("IF", "LOOP", "WHILE", "REPEAT", "FOR")


def object_place(tokens: Sequence[Token], start: int) -> int:
    """The place of the word that says what a `CREATE` or an `ALTER` is about, or 0."""
    if word_at(tokens, start) in ("CREATE", "ALTER"):
        for place in range(start + 1, start + _MOST_MODIFIERS):
            if word_at(tokens, place) in _OTHER_OBJECTS:
                break
            if word_at(tokens, place) in _OBJECTS:
                return place
    return 0


def statements(tokens: list[Token]) -> Iterator[list[Token]]:
    last_break = max((place for place, token in enumerate(tokens) if token.word == BREAK), default=0)
    start = 0
    while start < len(tokens):
        what = object_place(tokens, start)
        if what and tokens[what].word in ROUTINES:
            end = _routine_end(tokens, what, waits_for_break=what < last_break)
        else:
            end = _plain_end(tokens, start)
        if end > start:
            yield tokens[start:end]
        start = end + (word_at(tokens, end) == BREAK)


def _plain_end(tokens: list[Token], start: int) -> int:
    for place in range(start, len(tokens)):
        word = tokens[place].word
        if word == ";":
            return place + 1
        defines = word == "CREATE" or (word == "ALTER" and word_at(tokens, place + 1) == "TABLE")
        is_a_right = word_at(tokens, place - 1) in ("GRANT", "REVOKE", "DENY", ",")
        if word == BREAK or (defines and not is_a_right and place > start):
            return place
    return len(tokens)


def _routine_end(tokens: list[Token], what: int, waits_for_break: bool) -> int:
    depth, is_whole = 0, not waits_for_break
    for place in range(what, len(tokens)):
        word, after = tokens[place].word, word_at(tokens, place + 1)
        if word == BREAK:
            return place
        if word == "CREATE":
            other = word_at(tokens, object_place(tokens, place) or -1)
            if other in (*ROUTINES, "VIEW") or (depth == 0 and is_whole):
                return place
        elif word == BODY or (word == "EXECUTE" and after in ROUTINES):
            depth, is_whole = 0, True
        elif word in ("BEGIN", "CASE") and tokens[place - 1].word != "END":
            depth += after not in ("TRAN", "TRANSACTION")
        elif word == "END" and after not in _ENDS_NO_BLOCK:
            depth = max(depth - 1, 0)
        elif word == ";" and depth == 0 and is_whole:
            return place + 1
    return len(tokens)
