"""What a question needs of a symbol: for each of its words, the clues that would show it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from codeken.context.concepts.questions import Fit, Word, topic_words
from codeken.context.concepts.thesaurus import idioms_in, synonyms
from codeken.context.concepts.vocabulary import Concept

_SYNONYM, _SIGN, _HINT, _USE, _FOLDER = 0.7, 0.85, 0.35, 0.9, 0.6
# "long" in "too long" is a poor word to search for.
_IN_PHRASE = 0.6
# A word that the vocabulary knows is likelier than others to be the point of a question.
_STRESS = 1.7
# Whoever asks for "kafka" wants that, more than the rest of messaging. An idiom is narrower too.
_SIBLING = 0.6


class Clue(NamedTuple):
    kind: Literal["word", "use", "package", "folder"]
    text: str


class Need(NamedTuple):
    label: str
    clues: dict[Clue, float]
    """How much each shows, from 0 to 1."""
    synonyms: frozenset[str] = frozenset()
    """The words among them that only rephrase the label. Two of them show no more than one."""
    stress: float = 1


def needs_of_question(text: str, fitting: Sequence[Fit]) -> list[Need]:
    idioms = idioms_in(text)
    words = dict.fromkeys(
        [*topic_words(text), *(word for fit in (*fitting, *idioms) for word in fit.strengths)]
    )
    return [_need_of_word(word, _asked_by(word, fitting), _asked_by(word, idioms)) for word in words]


def need_of_concept(concept: Concept) -> Need:
    clues = {Clue("word", hint): _HINT for hint in concept.hints}
    clues |= {Clue("word", sign): _SIGN for sign in concept.signs}
    clues |= {Clue("use" if concept.origin == "role" else "package", use): _USE for use in concept.uses}
    clues |= {Clue("folder", folder): _FOLDER for folder in concept.folders}
    return Need(concept.name, clues)


def _asked_by(word: Word, fitting: Sequence[Fit]) -> list[Fit]:
    return [fit for fit in fitting if word in fit.strengths]


def _need_of_word(word: Word, concepts: Sequence[Fit], idioms: Sequence[Fit]) -> Need:
    clues: dict[Clue, float] = {}
    if word.term:
        is_in_phrase = any(fit.is_phrase and fit.strengths[word] == 1 for fit in (*concepts, *idioms))
        worth = _IN_PHRASE if is_in_phrase else 1
        clues = {Clue("word", other): worth * _SYNONYM for other in synonyms(word.text)}
        clues[Clue("word", word.text)] = worth
    rephrasing = {clue.text for clue in clues} - {word.text}
    strengths = [(fit, fit.strengths[word]) for fit in idioms]
    for fit in concepts:
        is_narrower = bool(idioms) or (word.text in fit.concept.signs[1:] and not fit.is_phrase)
        strengths.append((fit, fit.strengths[word] * (_SIBLING if is_narrower else 1)))
    for fit, strength in strengths:
        for clue, worth in need_of_concept(fit.concept).clues.items():
            if strength * worth > clues.get(clue, 0):
                clues[clue] = strength * worth
                rephrasing.discard(clue.text)
    return Need(word.text, clues, frozenset(rephrasing), _STRESS if concepts or idioms else 1)
