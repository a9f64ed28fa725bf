"""Asking a model which concept a question is about."""

from __future__ import annotations

import msgspec

from codeken.context.concepts.vocabulary import Concept
from codeken.context.enrichment.menu import NONE, menu_text, offered_concepts
from codeken.context.enrichment.questions import one_of
from codeken.index.repository import Repository
from codeken.models.client import Client

_INSTRUCTIONS = (
    "Someone is looking for code in a repository. Say which concept their question is about, whatever its "
    'language. Reply with one JSON object, such as {"concept": "logging"}.'
)


def concept_of(question: str, repository: Repository, client: Client) -> Concept | None:
    """None if the model finds that no concept fits. No code is sent."""
    concepts = offered_concepts(repository)
    form = msgspec.defstruct("Choice", [("concept", one_of([*concepts, NONE]))])
    (name,) = msgspec.structs.astuple(client.ask(f"{_INSTRUCTIONS}\n{menu_text(concepts)}", question, form))
    return concepts.get(name)
