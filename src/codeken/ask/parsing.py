"""Every reading that the grammar gives to all the words of a question, cheapest first."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from codeken.ask.meaning import NOTHING, Meaning, UnreadableError, depth_of_detail, joined
from codeken.ask.notation import Choice, Literal, Node, Tag, Use, rules, slots
from codeken.ask.slots import Sentence

# Enough to prefer a reading that uses a small word to one that passes over it.
_SKIPPED = 0.01
# Phrases can nest in many ways. Real questions stay far below this.
_MOST_STEPS = 150_000

Matches = dict[tuple[int, Meaning], float]
"""The cost of each way to read on: where it ends, and what it means."""


class Reading(NamedTuple):
    cost: float
    meaning: Meaning


def readings(sentence: Sentence) -> list[Reading]:
    best: dict[Meaning, float] = {}
    for (end, meaning), cost in _Parser(sentence).match(rules()["utterance"], 0).items():
        for start, skipping in sentence.starts(end):
            if start == len(sentence.words):
                total = cost + skipping * _SKIPPED - depth_of_detail(meaning) / 1000
                best[meaning] = min(total, best.get(meaning, total))
    found = [Reading(round(cost, 6), meaning) for meaning, cost in best.items()]
    return sorted(found, key=lambda reading: reading.cost)


class _Parser:
    def __init__(self, sentence: Sentence) -> None:
        self._sentence = sentence
        self._known: dict[tuple[Node, int], Matches] = {}
        self._steps = 0
        places = range(len(sentence.words) + 1)
        self._fillings = [{slot: list(sentence.fill(slot, at)) for slot in slots()} for at in places]
        here = [
            {*sentence.literals[at], *(f"<{k}>" for k, v in self._fillings[at].items() if v)} for at in places
        ]
        self._ahead = [set().union(*(here[start] for start, _ in sentence.starts(at))) for at in places]

    def match(self, node: Node, at: int) -> Matches:
        found = self._known.get((node, at))
        if found is None:
            found = self._known[node, at] = {}
            for end, meaning, cost in self._ways(node, at):
                found[end, meaning] = min(cost, found.get((end, meaning), cost))
        return found

    def _ways(self, node: Node, at: int) -> Iterator[tuple[int, Meaning, float]]:
        if isinstance(node, Choice):
            for openers, alternative in _with_openers(node):
                if openers is None or not openers.isdisjoint(self._ahead[at]):
                    yield from ((*way, cost) for way, cost in self._sequence(alternative, at).items())
        elif isinstance(node, Literal):
            for start, skipping in self._sentence.starts(at):
                if (cost := self._sentence.literals[start].get(node.word)) is not None:
                    yield start + 1, NOTHING, cost + skipping * _SKIPPED
        elif isinstance(node, Tag):
            yield at, node.pairs, node.cost
        elif node.rule not in rules():
            for start, skipping in self._sentence.starts(at):
                for end, value, cost in self._fillings[start][node.rule]:
                    meaning = frozenset({(node.key, value)}) if node.key else NOTHING
                    yield end, meaning, cost + skipping * _SKIPPED
        elif node.repeats:
            yield from self._repeated(node, at)
        else:
            for (end, meaning), cost in self.match(rules()[node.rule], at).items():
                yield end, frozenset({(node.key, meaning)}) if node.key else meaning, cost

    def _repeated(self, node: Use, at: int) -> Iterator[tuple[int, Meaning, float]]:
        yield at, NOTHING, 0
        once = {way: cost for way, cost in self.match(rules()[node.rule], at).items() if way[0] > at}
        yield from ((*way, cost) for way, cost in self._followed_by(once, node).items())

    def _sequence(self, nodes: list[Node], at: int) -> Matches:
        ways: Matches = {(at, NOTHING): 0}
        for node in nodes:
            if not (ways := self._followed_by(ways, node)):
                break
        return ways

    def _followed_by(self, ways: Matches, node: Node) -> Matches:
        longer: Matches = {}
        openers, may_be_empty = _openers_of(node)
        for (at, meaning), cost in ways.items():
            if not may_be_empty and openers.isdisjoint(self._ahead[at]):
                continue
            following = self.match(node, at)
            self._steps += len(following)
            for (end, more), extra in following.items():
                if (both := joined(meaning, more)) is not None:
                    longer[end, both] = min(cost + extra, longer.get((end, both), cost + extra))
            if self._steps > _MOST_STEPS:
                raise UnreadableError("it can be read in too many ways, so ask one thing at a time")
        return longer


@cache
def _with_openers(choice: Choice) -> list[tuple[frozenset[str] | None, list[Node]]]:
    """Each alternative, with the words and slots that can start it. None if it may be empty."""
    found = ((_openers(alternative), alternative) for alternative in choice.alternatives)
    return [(None if may_be_empty else words, alternative) for (words, may_be_empty), alternative in found]


def _openers(nodes: list[Node]) -> tuple[frozenset[str], bool]:
    words: frozenset[str] = frozenset()
    for node in nodes:
        more, may_be_empty = _openers_of(node)
        words = words | more if words else more
        if not may_be_empty:
            return words, False
    return words, True


@cache
def _openers_of(node: Node) -> tuple[frozenset[str], bool]:
    if isinstance(node, Literal):
        return frozenset({node.word}), False
    if isinstance(node, Tag):
        return frozenset(), True
    if isinstance(node, Choice):
        each = [_openers(alternative) for alternative in node.alternatives]
        return frozenset().union(*(words for words, _ in each)), any(is_empty for _, is_empty in each)
    if node.rule not in rules():
        return frozenset({f"<{node.rule}>"}), False
    words, may_be_empty = _openers_of(rules()[node.rule])
    return words, may_be_empty or node.repeats
