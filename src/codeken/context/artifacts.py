"""Artifacts: the key files that `[artifacts]` in ken.toml names, such as schemas and API specs."""

from __future__ import annotations

from typing import NamedTuple

from codeken.core.errors import NotFoundError
from codeken.core.suggest import did_you_mean
from codeken.core.terms import terms, without_filler
from codeken.index.repository import Repository
from codeken.navigate.scope import paths_matching


class Artifact(NamedTuple):
    name: str
    about: str
    patterns: tuple[str, ...]
    paths: list[str]
    """Only indexed files, so never a credential file or one outside the repository."""

    def is_asked_for(self, task_terms: set[str]) -> bool:
        """By its name, or by two words of what it is about."""
        name, about = terms(self.name.replace("_", " ")), without_filler(terms(self.about))
        return bool(name and task_terms.issuperset(name)) or len(task_terms.intersection(about)) >= 2


def artifacts(repository: Repository) -> list[Artifact]:
    declared = repository.config.artifacts
    indexed = repository.graph.languages() if declared else {}
    found = []
    for name, entry in declared.items():
        paths: set[str] = set()
        for pattern in entry["paths"]:
            matching = paths_matching(indexed, pattern.removeprefix("!"))
            paths = paths - matching if pattern.startswith("!") else paths | matching
        found.append(Artifact(name, entry["about"], entry["paths"], sorted(paths)))
    return found


def artifact_named(repository: Repository, name: str) -> Artifact:
    known = artifacts(repository)
    for artifact in sorted(known, key=lambda artifact: artifact.name != name):
        if artifact.name.lower() == name.strip().lower():
            return artifact
    otherwise = "`ken artifacts list` lists them" if known else "name some under [artifacts] in ken.toml"
    hint = did_you_mean(name, [artifact.name for artifact in known], otherwise)
    raise NotFoundError(f'there is no artifact "{name:.60}"; {hint}')
