"""All the code that a request asks for: by its text, working set, concept, artifacts and mode."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from codeken.context.artifacts import artifacts
from codeken.context.concepts.seeds import seeds
from codeken.context.favours import favoured, working_set
from codeken.context.locate import Located
from codeken.context.modes import Mode
from codeken.core.symbols import FILE_KIND, Symbol, file_symbol_id
from codeken.index.repository import Repository
from codeken.navigate.scope import Scope

# What each source shares out among its symbols, where the matches of the text share 1.
_WORKING_SET, _CONCEPT, _ARTIFACT = 1.0, 0.8, 0.3
_LEAST_DOUBT = 0.3
_FAVOURED_TIMES = 12
_MOST_MATCHES = 150
_ARTIFACT_PARTS = 3
# How well a part of an artifact must match, beside the best of the source, to come unasked.
_ARTIFACT_MATCH = 0.6


class Request(NamedTuple):
    text: str
    scope: Scope
    mode: Mode
    has_working_set: bool = False
    base: str | None = None


class Want(NamedTuple):
    symbol: Symbol
    score: float
    reason: str
    is_named: bool = False
    """It is wanted whole, even if it is a class or a file."""


class Wanted(NamedTuple):
    wants: list[Want]
    """Best first."""
    term_weights: dict[str, float]


def wanted_by(repository: Repository, request: Request) -> Wanted:
    wants: list[Want] = []
    term_weights: dict[str, float] = {}
    if request.has_working_set:
        changed = [symbol for symbol in working_set(repository, request.base) if symbol.path in request.scope]
        wants += _sharing(_WORKING_SET, [(symbol, 1.0) for symbol in changed], "changed")
    if request.text.strip() or not request.has_working_set:
        located = Located(repository, request.text, request.scope)
        term_weights = located.term_weights
        matches = [m for place, m in enumerate(located.matches) if place < _MOST_MATCHES or m.is_named]
        wants += [
            Want(symbol, score, "named" if named else "match", named) for symbol, score, named in matches
        ]
        if not any(match.is_named for match in matches):
            wants += _of_concept(repository, request, doubt=1 - (matches[0].score if matches else 0))
        wants += _of_artifacts(repository, located, request.scope)
    return Wanted(_merged(_leaning(repository, request, wants)), term_weights)


def _sharing(total: float, strengths: list[tuple[Symbol, float]], reason: str) -> list[Want]:
    everything = sum(strength for _, strength in strengths)
    return [Want(symbol, total * strength / everything, reason) for symbol, strength in strengths]


def _of_concept(repository: Repository, request: Request, doubt: float) -> list[Want]:
    """A concept counts for less where the words are sure of their match."""
    matches = seeds(repository, request.text, request.scope)
    return _sharing(
        _CONCEPT * max(doubt, _LEAST_DOUBT) ** 2,
        [(match.symbol, match.fit**2) for match in matches],
        "concept",
    )


def _of_artifacts(repository: Repository, located: Located, scope: Scope) -> Iterable[Want]:
    for artifact in artifacts(repository):
        paths = [path for path in artifact.paths if path in scope]
        is_asked = artifact.is_asked_for(set(located.task.term_counts))
        matching = located.best_in(paths)[:_ARTIFACT_PARTS]
        parts = [(one.symbol, one.score) for one in matching if is_asked or one.score >= _ARTIFACT_MATCH]
        if is_asked and all(symbol.kind == FILE_KIND for symbol, _ in parts):
            files = repository.graph.symbols(map(file_symbol_id, paths[:_ARTIFACT_PARTS])).values()
            parts = parts or [(file, 1.0) for file in files]
        yield from (
            want._replace(is_named=True) for want in _sharing(_ARTIFACT, parts, f"artifact {artifact.name}")
        )


def _leaning(repository: Repository, request: Request, wants: list[Want]) -> list[Want]:
    favour = favoured(repository, request.mode, {want.symbol.path for want in wants}, request.scope)

    def times(symbol: Symbol) -> float:
        keys = (symbol.id, symbol.parent, file_symbol_id(symbol.path))
        return 1 + (_FAVOURED_TIMES - 1) * max(favour.get(key, 0) for key in keys)

    return [want._replace(score=want.score * times(want.symbol)) for want in wants] if favour else wants


def _merged(wants: list[Want]) -> list[Want]:
    """Scores add up, and are scaled to a sum of 1. The strongest reason is told."""
    merged: dict[int, Want] = {}
    total = sum(want.score for want in wants) or 1
    for want in sorted(wants, key=lambda want: -round(want.score, 9)):
        first = merged.get(want.symbol.id, want._replace(score=0))
        score, is_named = first.score + want.score / total, first.is_named or want.is_named
        merged[want.symbol.id] = first._replace(score=score, is_named=is_named)
    return sorted(merged.values(), key=lambda want: -round(want.score, 9))
