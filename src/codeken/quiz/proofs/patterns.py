"""What a changed regular expression now accepts or turns away. Both versions are run on each option."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from re import _parser  # type: ignore[attr-defined]
from string import ascii_letters, digits, punctuation
from typing import Any, NamedTuple

from tree_sitter import Node

from codeken.core.regexes import quiet_options
from codeken.languages.control.tokens import Token
from codeken.quiz.policy import BEHAVIOUR
from codeken.quiz.proofs.drafts import Candidate, Draft
from codeken.quiz.proofs.edits import Edit
from codeken.quiz.proofs.reach import Reach

_LONGEST_PATTERN, _LONGEST_TEXT = 200, 50
_SAMPLES, _MOST_OPTIONS = 30, 12
_PLAIN = frozenset(ascii_letters + digits + punctuation + " ") - {"`"}
_OF_A_CATEGORY = {"CATEGORY_DIGIT": "7", "CATEGORY_WORD": "a", "CATEGORY_SPACE": " "}
# Engines disagree on these.
_NOT_PORTABLE = re.compile(r"\\[^\W_dDwWsSbBnrt]|\\\d|\[:|\[\^?\]|\{,|\(\?[^:]")
_PYTHON_STRING = re.compile(r"""r["'](?P<raw>[^"'].*)["']|["'](?P<plain>[^"'\\]+)["']""")
# With the arguments that each takes before its flags.
_PYTHON_CALLS = {"re.compile": 1, "re.search": 2, "re.match": 2, "re.fullmatch": 2}


class _Pattern(NamedTuple):
    source: str
    line: int
    is_searched: bool
    """False where the code may ask for a match at the start, or of the whole text."""


def changed_patterns(edit: Edit, reach: Reach) -> Iterator[Draft]:
    olds, news = (list(filter(None, map(_pattern_at, tokens))) for tokens in (edit.erased, edit.written))
    if len(olds) != 1 or len(news) != 1:
        return
    outcomes = _outcomes(olds[0], news[0])
    words, line = {True: "matches", False: "does not match"}, news[0].line

    def option(text: str) -> Candidate:
        before, after = outcomes[text]
        return Candidate(
            f'`"{text}"`', f"The old pattern {words[before]} it, and the new one {words[after]}."
        )

    lesson = (
        f"The pattern was `{olds[0].source}`, and is now `{news[0].source}`. "
        "Try both on each text, in which a backslash stands for itself."
    )
    for wanted, what in (((False, True), "now, but not before"), ((True, False), "before, but no longer")):
        if rights := [option(text) for text in outcomes if outcomes[text] == wanted][:_MOST_OPTIONS]:
            wrongs = [option(text) for text in outcomes if outcomes[text] != wanted][:_MOST_OPTIONS]
            prompt = (
                f"The pattern on line {line} of `{edit.symbol.name}` changed. Which text is matched {what}?"
            )
            yield Draft("pattern", BEHAVIOUR, 1, prompt, edit.symbol.path, line, lesson, rights, wrongs)


def _pattern_at(token: Token) -> _Pattern | None:
    """A script's literal, or a string that is given to Python's `re` with no flags."""
    node, parent = token.node, token.node.parent
    if parent and node.type == "regex_pattern":
        source, flags = _written(node), _written(parent).rpartition("/")[2].replace("g", "")
        if flags in ("", "i") and _is_portable(source):
            return _Pattern("(?i)" * len(flags) + source, token.line, is_searched=True)
    elif parent and parent.parent and node.type == "string" and node == parent.named_children[0]:
        function, string = _written(parent.parent).partition("(")[0], _PYTHON_STRING.fullmatch(_written(node))
        is_plain = function in _PYTHON_CALLS and parent.named_child_count <= _PYTHON_CALLS[function]
        if is_plain and string and _is_portable(source := string["raw"] or string["plain"]):
            return _Pattern(source, token.line, is_searched=function == "re.search")
    return None


def _written(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _is_portable(source: str) -> bool:
    return len(source) <= _LONGEST_PATTERN and not _NOT_PORTABLE.search(source)


def _outcomes(old: _Pattern, new: _Pattern) -> dict[str, tuple[bool, bool]]:
    """Whether each matches a text. They run on RE2, which no pattern can make slow."""
    import re2

    outcomes = {}
    with suppress(re2.error, re.error, OverflowError):
        engines = [re2.compile(one.source, quiet_options()) for one in (old, new)]
        ways = ("search",) if old.is_searched and new.is_searched else ("search", "fullmatch")
        for text in _texts(old.source, new.source):
            before, after = ({bool(getattr(engine, way)(text)) for way in ways} for engine in engines)
            if len(before) == len(after) == 1:
                outcomes[text] = (before.pop(), after.pop())
    return outcomes


def _texts(*sources: str) -> list[str]:
    """Ones that the patterns may match, and then near misses."""
    chance = Random(0)
    with warnings.catch_warnings(action="ignore"):
        trees = [_parser.parse(source) for source in sources]
    samples = dict.fromkeys(_sample(tree, chance) for _ in range(_SAMPLES) for tree in trees)
    misses = (miss for text in samples for miss in (text[:-1], text.swapcase(), text + text[-1:]))
    texts = dict.fromkeys([*samples, *misses])
    return [text for text in texts if 0 < len(text) <= _LONGEST_TEXT and _PLAIN.issuperset(text)]


def _sample(parts: Any, chance: Random) -> str:
    text = ""
    for operation, value in parts:
        match operation.name:
            case "LITERAL":
                text += chr(value)
            case "RANGE":
                text += chr(chance.randint(*value))
            case "CATEGORY":
                text += _OF_A_CATEGORY.get(value.name, "-")
            case "IN" if value[0][0].name != "NEGATE":
                text += _sample([chance.choice(value)], chance)
            case "IN" | "ANY" | "NOT_LITERAL":
                text += "x"
            case "BRANCH":
                text += _sample(chance.choice(value[1]), chance)
            case "SUBPATTERN":
                text += _sample(value[-1], chance)
            case "MAX_REPEAT" | "MIN_REPEAT":
                least, most, inner = value
                count = chance.choice([least, least + 1, most if most < _LONGEST_TEXT else least + 2])
                text += _sample(inner, chance) * min(count, most, _LONGEST_TEXT + 1)
        text = text[: _LONGEST_TEXT + 1]
    return text
