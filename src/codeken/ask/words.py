"""From a question's text to its words, each with the words of the grammar that it may stand for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from codeken.ask.notation import literals, rules

PAUSE = ","
Quote = Literal["", "code", "text"]

_WORD = re.compile(
    r"""`+(?P<code>[^`]+)`+ | (?<!\w)"(?P<double>[^"]+)" | (?<![\w`)])'(?P<single>[^']+)'(?!\w) | [^\s`]+""",
    re.VERBOSE,
)
_EDGES = re.compile(r"(?s)(\(?)(.*?)([.,;:?!\u2026]*)")
_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d\u2014\u2013\uff1f", "''\"\",,?")
_ENDINGS = {"n't": "not", "'re": "are", "'ve": "have", "'d": "would", "'ll": "will", "'m": "am"}
_BEFORE_IS = {"what", "who", "where", "how", "when", "that", "there", "it", "here", "which"}
_SHORTHAND = {
    **{f"{word}s": f"{word} is" for word in ("what", "who", "where", "how", "when")},
    **{f"{word}nt": f"{word} not" for word in ("do", "does", "is", "are", "has", "have", "did")},
    "can't": "can not",
    "cannot": "can not",
    "cant": "can not",
    "wont": "will not",
    "ive": "i have",
    "won't": "will not",
    "let's": "let us",
    "im": "i am",
    "gimme": "give me",
    "wanna": "want to",
    "gonna": "going to",
    "lemme": "let me",
    "&": "and",
    "teh": "the",
    "hte": "the",
    "wat": "what",
    "wht": "what",
    "wut": "what",
    "hwo": "who",
    "u": "you",
    "r": "are",
    "pls": "please",
    "plz": "please",
    "w/": "with",
    "-": PAUSE,
    "--": PAUSE,
    "->": "to",
    "\u2192": "to",
    "whereabouts": "where",
    "dose": "does",
    "brakes": "breaks",
    "woh": "who",
    "fo": "of",
}
_PAST = {
    "write": "wrote written",
    "override": "overrode overridden overriden",
    "break": "broke broken",
    "make": "made",
    "build": "built",
    "throw": "threw thrown",
    "catch": "caught",
    "run": "ran",
    "know": "knew known",
    "find": "found",
    "keep": "kept",
    "hold": "held",
    "leave": "left",
    "rewrite": "rewrote rewritten",
    "take": "took taken",
    "go": "went gone",
    "show": "shown showed",
    "read": "read",
    "set": "set",
    "hit": "hit",
    "lay": "laid",
    "give": "given",
    "do": "done",
}
_PARTICIPLES = frozenset(" ".join(_PAST.values()).split())
# In a shorter word, one wrong letter too often makes another word.
_SHORTEST_TYPO = 4
_SHORTEST_WRONG_LETTER = 6


class Word(NamedTuple):
    text: str
    quote: Quote = ""

    @property
    def lower(self) -> str:
        """Empty for a quoted word, which is never one of the grammar's."""
        return "" if self.quote else self.text.lower()

    @property
    def is_code(self) -> bool:
        """Whether it is written as no English word is."""
        if self.quote:
            return True
        is_marked = re.search(r"[_./\\#@$*(]|:.|.[A-Z][a-z]|[a-z][A-Z]|[A-Za-z]\d", self.text)
        return bool(is_marked) and self.lower not in spellings()

    @property
    def is_participle(self) -> bool:
        return (
            self.lower.endswith("ed") and not self.lower.endswith(("eed", "embed"))
        ) or self.lower in _PARTICIPLES


def split(text: str) -> list[Word]:
    words: list[Word] = []
    for match in _WORD.finditer(text.translate(_STRAIGHT).replace(", ", " , ")):
        if match.lastgroup:
            quoted = match[match.lastgroup].replace(" , ", ", ")
            words.append(Word(quoted, "code" if match.lastgroup == "code" else "text"))
        else:
            words += map(Word, _unquoted(match[0]))
    while words and words[-1].lower == PAUSE:
        words.pop()
    return words


@cache
def spellings() -> dict[str, set[str]]:
    """Each spelling that the grammar knows, with the literals that it meets."""
    known = defaultdict(set)
    for literal in {literal for rule in rules().values() for literal in literals(rule)}:
        for spelling in [literal.strip('"')] if literal.startswith('"') else _inflections(literal):
            known[spelling].add(literal)
    return dict(known)


@lru_cache(maxsize=1024)
def corrections(word: str) -> set[str]:
    """The known spellings that one slip of the finger would have turned into this word."""
    if len(word) < _SHORTEST_TYPO or not word.isalpha() or not word.isascii():
        return set()
    letters = "abcdefghijklmnopqrstuvwxyz"
    swaps = {word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1)}
    near: set[str] = set()
    for at in range(1, len(word) + 1):
        head, tail = word[:at], word[at:]
        near.update(head + letter + tail for letter in letters)
        if len(word) >= _SHORTEST_WRONG_LETTER and len(tail) > 1:  # Another last letter makes another word.
            near.update(head + letter + tail[1:] for letter in ("", *letters))
        elif tail.startswith(head[-1]):
            near.add(head + tail[1:])
    return (swaps & spellings().keys()) or (near & spellings().keys())


def _unquoted(chunk: str) -> Iterator[str]:
    edges = _EDGES.fullmatch(chunk)
    assert edges is not None
    opened, word, closed = edges.groups()
    if word.count(")") > word.count("(") and word.endswith(")"):
        word, closed = word[:-1].rstrip(".?!"), PAUSE
    if opened:
        yield PAUSE
    yield from _expanded(word)
    if closed:
        yield PAUSE


def _expanded(word: str) -> list[str]:
    lower = word.lower()
    if lower in _SHORTHAND:
        return _SHORTHAND[lower].split()
    if lower.endswith(("'s", "s'")):
        stem = word[:-2] if lower.endswith("'s") else word[:-1]
        return [*filter(None, [stem]), "is" if stem.lower() in _BEFORE_IS else "'s"]
    for ending, meaning in _ENDINGS.items():
        if lower.endswith(ending) and lower != ending:
            return [word[: -len(ending)], meaning]
    pieces = lower.split("-")
    if lower not in spellings() and pieces[0] in ("most", "recently", "frequently", "well"):
        return list(filter(None, pieces))
    return [word] if word else []


def _inflections(word: str) -> list[str]:
    forms = [word, *_PAST.get(word, "").split()]
    if len(word) < 3 or not word.isalpha():
        return forms
    if re.search(r"[^aeiou]y$", word):
        return [*forms, f"{word[:-1]}ies", f"{word[:-1]}ied", f"{word}ing"]
    plural = word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")
    stems = [word.removesuffix("e")] if word != "the" else []
    if re.search(r"[^aeiou][aeiou][bglmnprt]$", word):
        stems.append(word + word[-1])
    endings = ["ing"] if word in _PAST else ["ed", "ing"]
    return [*forms, plural, *(stem + ending for stem in stems for ending in endings)]
