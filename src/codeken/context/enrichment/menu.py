"""The concepts that a model may choose among."""

from __future__ import annotations

from collections.abc import Iterable

from codeken.context.concepts.vocabulary import Concept, vocabulary
from codeken.index.repository import Repository

NONE = "none"
# Every request pays for the list, so it has only the largest of a repository's own.
_MOST_OF_AN_ORIGIN = 25


def offered_concepts(repository: Repository) -> dict[str, Concept]:
    by_origin: dict[str, list[Concept]] = {}
    for concept in vocabulary(repository):
        by_origin.setdefault(concept.origin, []).append(concept)
    return {
        concept.name: concept
        for origin, concepts in by_origin.items()
        for concept in concepts[: None if origin == "role" else _MOST_OF_AN_ORIGIN]
    }


def menu_text(names: Iterable[str]) -> str:
    return (
        f"The concepts: {', '.join(names)}. One with a colon is a framework, folder or package of this "
        f'repository; choose it only where no other fits. "{NONE}" is a good answer where none fits.'
    )
