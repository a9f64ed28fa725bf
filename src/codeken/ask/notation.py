"""Reading the files of `grammar/`.

A rule is `name:` followed by its alternatives, each on a line of its own or after a `|`:

    call            that word in any inflection        "calls"         that spelling alone
    <rule>          a rule, whose meaning joins ours   <key:rule>      its meaning, kept under a key
    [a b]           optional                           (a | b c)       a choice
    <rule>*         any number of times                {key=value}     a part of the meaning
    {+2}            a cost; the cheapest reading wins

A rule that no file defines is a slot, which `slots.py` fills.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_PIECE = re.compile(r"<[^>]+>\*?|\{[^}]+\}|[][()|]|[^][()|\s]+")
_RULE = re.compile(r"(?m)^([a-z-]+):")


@dataclass(eq=False, slots=True)
class Literal:
    word: str
    """A spelling that must be met exactly keeps its quotes."""


@dataclass(eq=False, slots=True)
class Use:
    rule: str
    key: str
    repeats: bool


@dataclass(eq=False, slots=True)
class Tag:
    pairs: frozenset[tuple[str, str]]
    cost: float


@dataclass(eq=False, slots=True)
class Choice:
    alternatives: list[list[Node]]


Node = Literal | Use | Tag | Choice


@cache
def rules() -> dict[str, Choice]:
    found = {}
    for file in sorted(Path(__file__).with_name("grammar").glob("*.txt")):
        text = re.sub(r"(?m)(^| )#.*", "", file.read_text(encoding="utf-8"))
        _, *parts = _RULE.split(text)
        for name, body in zip(parts[::2], parts[1::2], strict=True):
            lines = filter(None, map(str.strip, body.splitlines()))
            found[name] = _choice(iter(_PIECE.findall(" | ".join(lines))))
    return found


@cache
def slots() -> frozenset[str]:
    used = (node.rule for rule in rules().values() for node in _leaves(rule) if isinstance(node, Use))
    return frozenset(used).difference(rules())


def literals(choice: Choice) -> Iterator[str]:
    """The words that a rule itself spells out."""
    return (node.word for node in _leaves(choice) if isinstance(node, Literal))


def _leaves(choice: Choice) -> Iterator[Node]:
    for alternative in choice.alternatives:
        for node in alternative:
            yield from _leaves(node) if isinstance(node, Choice) else [node]


@cache
def word_list(rule: str) -> frozenset[str]:
    return frozenset(literals(rules()[rule]))


def _choice(pieces: Iterator[str]) -> Choice:
    alternatives: list[list[Node]] = [[]]
    for piece in pieces:
        if piece in (")", "]"):
            break
        if piece == "|":
            alternatives.append([])
        else:
            alternatives[-1].append(_node(piece, pieces))
    return Choice(alternatives)


def _node(piece: str, rest: Iterator[str]) -> Node:
    if piece in ("(", "["):
        alternatives = _choice(rest).alternatives + [[]] * (piece == "[")
        return _group(tuple(map(tuple, alternatives)))
    return _leaf(piece)


@cache
def _group(alternatives: tuple[tuple[Node, ...], ...]) -> Choice:
    return Choice([list(alternative) for alternative in alternatives])


@cache
def _leaf(piece: str) -> Node:
    """Equal pieces are one node, so the parser matches them once at each place."""
    if piece.startswith("<"):
        key, _, rule = piece.strip("<>*").rpartition(":")
        return Use(rule, key, repeats=piece.endswith("*"))
    if piece.startswith("{"):
        items = piece.strip("{}").split()
        pairs = {(key, value) for key, is_pair, value in (item.partition("=") for item in items) if is_pair}
        return Tag(frozenset(pairs), sum(float(item) for item in items if "=" not in item))
    return Literal(piece)
