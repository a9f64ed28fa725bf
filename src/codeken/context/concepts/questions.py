"""Reading a question: the words that say what it is about, and the concepts that they ask for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from codeken.context.concepts.roots import root_of
from codeken.context.concepts.vocabulary import Concept
from codeken.core.terms import split_words, terms, without_filler

# These say that code is wanted, and nothing of which.
_ASKING = """
    add again all anything around away before after between code codebase deal decide done during else every
    everything feature gets going happen handle handling implement implementation improve live logic made
    many may much must off once one other out over own part place project put rather related responsible same
    someone something stuff support sure take taken thing through two under until up use used using via
    whether within without work
"""
# The words of a phrase may stand apart, as in "limit the rate", but then they may also be about two things.
_SCATTERED, _NEAR = 0.8, 4
# How well a word asks for a concept whose code uses it, and one that is part of a longer phrase for another.
_SIGN, _OUTRANKED = 0.6, 0.3
# A folder or a package may share an everyday word by chance.
_OWN_NAME = 0.9
_MOST_WORDS = 24
_PLURAL_ACRONYM = re.compile(r"(?<=[A-Z]{2})s\b")


class Word(NamedTuple):
    text: str
    term: str
    """As the index spells it."""


class Fit(NamedTuple):
    concept: Concept
    fit: float
    """The share of the question that asks for the concept, from 0 to 1."""
    strengths: dict[Word, float]
    """How surely each of its words does."""
    is_phrase: bool = False
    """They do so only together, as in "give up"."""


def topic_words(text: str) -> list[Word]:
    """Without those that any question has, unless it has no others."""
    words = {term: Word(word, term) for word in _written(text) for term in terms(word)[:1]}
    telling = [
        term for term in without_filler(list(words)) if root_of(words[term].text) not in _asking_terms()
    ]
    return [words[term] for term in telling or words][:_MOST_WORDS]


def fits(text: str, concepts: Iterable[Concept], by_signs: bool = True) -> list[Fit]:
    """The concepts that some of the text asks for, best first. With `by_signs`, their signs ask too."""
    written = _written(text)
    keys = [root_of(word) for word in written]
    starts = {word[:length] for word in written for length in (1, 2)}
    found = [(concept, list(_phrases_in(keys, starts, concept, by_signs))) for concept in concepts]
    longest = [0] * len(keys)
    for places, _ in (phrase for _, phrases in found for phrase in phrases):
        for place in places:
            longest[place] = max(longest[place], len(places))

    topic = topic_words(text)
    fitting = []
    for concept, phrases in found:
        strengths: dict[Word, float] = {}
        for places, strength in phrases:
            strength *= _OUTRANKED if len(places) < max(longest[place] for place in places) else 1
            for word in _words_at(places, written, topic):
                strengths[word] = max(strengths.get(word, 0), strength)
        if strengths:
            share = sum(strengths.values()) / len({*topic, *strengths})
            is_phrase = all(len(places) > 1 for places, _ in phrases)
            fitting.append(Fit(concept, round(share, 2), strengths, is_phrase))
    return sorted(fitting, key=lambda fit: (-fit.fit, fit.concept.origin != "role", fit.concept.name))


def _written(text: str) -> list[str]:
    """A plural such as "URLs" is one word, though as a name it would split before the L."""
    return split_words(_PLURAL_ACRONYM.sub("", text))


def _phrases_in(
    keys: Sequence[str], starts: set[str], concept: Concept, by_signs: bool
) -> Iterator[tuple[Sequence[int], float]]:
    """The places of each phrase's words, and how surely they ask for the concept."""
    present, is_role = set(keys), concept.origin == "role"
    sureness = 1 if concept.origin in ("role", "flavor") else _OWN_NAME
    for phrases, strength in ((concept.asked, sureness), (concept.signs if by_signs else (), _SIGN)):
        for phrase in phrases:
            # Stemming every phrase of every role would take longer than all the rest.
            if is_role and phrase[:2].rstrip(" _0123456789") not in starts and phrase[0].isalpha():
                continue
            wanted = _phrase_keys(phrase)
            if not wanted or not present.issuperset(wanted):
                continue
            if not is_role and not _telling(phrase):
                continue
            runs = (at for at in range(len(keys)) if tuple(keys[at : at + len(wanted)]) == wanted)
            places = [keys.index(key) for key in wanted]
            if (start := next(runs, None)) is not None:
                yield range(start, start + len(wanted)), strength
            elif max(places) - min(places) <= _NEAR and len(_telling(phrase)) == len(wanted):
                yield places, strength * _SCATTERED


def _words_at(places: Sequence[int], written: Sequence[str], topic: Sequence[Word]) -> list[Word]:
    """A phrase such as "all at once" has no word that counts by itself, so the whole of it is one."""
    phrase = " ".join(written[place] for place in places)
    words = [word for word in topic if word.term in terms(phrase)]
    return words if words or len(places) == 1 else [Word(phrase, "")]


def _telling(phrase: str) -> list[str]:
    # The sentence keeps `without_filler` from giving back a phrase that is all filler.
    return [term for term in without_filler(terms(f"{phrase} code")) if term not in _asking_terms()]


@cache
def _phrase_keys(phrase: str) -> tuple[str, ...]:
    return tuple(map(root_of, split_words(phrase)))


@cache
def _asking_terms() -> frozenset[str]:
    return frozenset(terms(_ASKING))
