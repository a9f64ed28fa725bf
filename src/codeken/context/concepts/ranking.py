"""The code that a question or a concept asks for."""

from __future__ import annotations

from typing import NamedTuple

from codeken.context.concepts.blending import with_meaning
from codeken.context.concepts.needs import need_of_concept, needs_of_question
from codeken.context.concepts.questions import Fit, fits
from codeken.context.concepts.scoring import Match, Priors, score
from codeken.context.concepts.vocabulary import Concept, vocabulary
from codeken.index.repository import Repository
from codeken.navigate.scope import Scope

_JUDGED, _JUDGED_MEMBERS = 400, 5000
_MEMBER = 0.25
# Below these, a match is noise.
_LEAST, _OF_THE_BEST = 0.1, 0.45


class Answer(NamedTuple):
    fits: list[Fit]
    """How well the question fits each concept, best first."""
    matches: list[Match]
    """How well each symbol fits the question, best first."""
    notes: list[str]
    """What could not be taken into account."""


def answer(repository: Repository, question: str, scope: Scope, embed: bool = True) -> Answer:
    """With `embed`, an embedding model has its say too, if the user set one up."""
    concepts = vocabulary(repository)
    # As words, "folder:json" would ask about folders.
    if ":" in question and (named := [concept for concept in concepts if concept.name == question.strip()]):
        return Answer([Fit(named[0], 1.0, {})], members(repository, named[0], scope), [])
    fitting = fits(question, concepts)
    priors = Priors(repository, scope, question)
    matches, unmet = score(repository, needs_of_question(question, fitting), priors, _JUDGED)
    notes = [f"no words in the code for: {', '.join(unmet)}"] if unmet else []
    if embed:
        matches, remarks = with_meaning(repository, question, matches, scope, priors)
        notes += remarks
    return Answer(fitting, without_noise(matches), notes)


def without_noise(matches: list[Match]) -> list[Match]:
    """Of matches that come best first."""
    least = max(_LEAST, matches[0].fit * _OF_THE_BEST) if matches else 0
    return [match for match in matches if match.fit >= least]


def members(repository: Repository, concept: Concept, scope: Scope) -> list[Match]:
    """The symbols of one concept, best first."""
    scoring = score(
        repository, [need_of_concept(concept)], Priors(repository, scope, concept.name), _JUDGED_MEMBERS
    )
    return [match for match in scoring.matches if match.fit >= _MEMBER]
