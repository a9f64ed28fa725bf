"""What a question needs of a symbol: for each of its words, the clues that would show it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from codeken.context.concepts.questions import Fit, Word, synonyms, topic_words
from codeken.context.concepts.vocabulary import Concept

_SYNONYM, _SIGN, _HINT, _USE, _FOLDER = 0.7, 0.85, 0.35, 0.9, 0.6
# "long" in "too long" is a poor word to search for.
_IN_IDIOM = 0.6
# Whoever asks for "kafka" wants that, more than the rest of messaging.
_SIBLING = 0.6


class Clue(NamedTuple):
    kind: Literal["word", "use", "folder"]
    text: str


class Need(NamedTuple):
    label: str
    clues: dict[Clue, float]
    """How much each shows, from 0 to 1."""
    synonyms: frozenset[str] = frozenset()
    """The words among them that only rephrase the label. Two of them show no more than one."""


def needs_of_question(text: str, fitting: Sequence[Fit]) -> list[Need]:
    words = dict.fromkeys([*topic_words(text), *(word for fit in fitting for word in fit.strengths)])
    return [_need_of_word(word, [fit for fit in fitting if word in fit.strengths]) for word in words]


def need_of_concept(concept: Concept) -> Need:
    clues = {Clue("word", hint): _HINT for hint in concept.hints}
    clues |= {Clue("word", sign): _SIGN for sign in concept.signs}
    clues |= {Clue("use", use): _USE for use in concept.uses}
    clues |= {Clue("folder", folder): _FOLDER for folder in concept.folders}
    return Need(concept.name, clues)


def _need_of_word(word: Word, fitting: Sequence[Fit]) -> Need:
    clues: dict[Clue, float] = {}
    if word.term:
        worth = _IN_IDIOM if any(fit.is_idiom and fit.strengths[word] == 1 for fit in fitting) else 1
        clues = {Clue("word", other): worth * _SYNONYM for other in synonyms(word)}
        clues[Clue("word", word.text)] = worth
    rephrasing = {clue.text for clue in clues} - {word.text}
    for fit in fitting:
        is_one_sign = word.text in fit.concept.signs[1:] and not fit.is_idiom
        strength = fit.strengths[word] * (_SIBLING if is_one_sign else 1)
        for clue, worth in need_of_concept(fit.concept).clues.items():
            if strength * worth > clues.get(clue, 0):
                clues[clue] = strength * worth
                rephrasing.discard(clue.text)
    return Need(word.text, clues, frozenset(rephrasing))
