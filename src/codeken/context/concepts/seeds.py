"""The symbols that start the context of a task about a role. Every task asks, so this is kept quick."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeken.context.concepts.questions import fits, topic_words
from codeken.context.concepts.vocabulary import roles
from codeken.index.repository import Repository
from codeken.navigate.scope import Scope

if TYPE_CHECKING:
    from codeken.context.concepts.scoring import Match

# The share of a task's first line that must ask for roles.
_CLEAR = 0.6
# Phrases cover too little of a longer line, so the roles need not even be read.
_MOST_WORDS, _MOST_CHARACTERS = 5, 200
# Fainter clues are common words, which cost the most to look up.
_TELLING_CLUE = 0.5
_JUDGED = 50


def seeds(repository: Repository, task: str, scope: Scope, limit: int = 8) -> list[Match]:
    """Strong matches only, best first. Most tasks have none."""
    title = task.strip().partition("\n")[0]
    words = topic_words(title) if len(title) <= _MOST_CHARACTERS else []
    fitting = fits(title, roles()) if 0 < len(words) <= _MOST_WORDS else []
    asked = [max((fit.strengths.get(word, 0) for fit in fitting), default=0) for word in words]
    if not fitting or sum(asked) < _CLEAR * len(words):
        return []
    from codeken.context.concepts.needs import needs_of_question
    from codeken.context.concepts.scoring import STRONG, Priors, score

    needs = [
        need._replace(clues={clue: worth for clue, worth in need.clues.items() if worth >= _TELLING_CLUE})
        for need in needs_of_question(title, fitting)
    ]
    matches = score(repository, needs, Priors(repository, scope, title), _JUDGED).matches
    return [match for match in matches if match.fit >= STRONG][:limit]
