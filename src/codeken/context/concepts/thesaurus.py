"""Other words for those of a question: synonyms, and the words that code has for an idiom."""

from __future__ import annotations

import os
from functools import cache

from codeken.context.concepts.questions import Fit, fits
from codeken.context.concepts.roots import root_of
from codeken.context.concepts.vocabulary import Concept


def synonyms(word: str) -> list[str]:
    root = root_of(word)
    others = (other for group in _synonym_groups().get(root, []) for other in group)
    return list(dict.fromkeys(other for other in others if root_of(other) != root))


def idioms_in(text: str) -> list[Fit]:
    return fits(text, _idioms(), by_signs=False)


@cache
def _synonym_groups() -> dict[str, list[list[str]]]:
    groups: dict[str, list[list[str]]] = {}
    for group in map(str.split, _lines("synonyms.txt")):
        for word in group:
            groups.setdefault(root_of(word), []).append(group)
    return groups


@cache
def _idioms() -> list[Concept]:
    pairs = (line.split(": ") for line in _lines("idioms.txt"))
    return [Concept(said, "role", "", tuple(said.split(", ")), tuple(words.split())) for said, words in pairs]


def _lines(name: str) -> list[str]:
    with open(os.path.join(os.path.dirname(__file__), name), encoding="utf-8") as file:
        return [line for line in file if line.strip() and not line.startswith("#")]
