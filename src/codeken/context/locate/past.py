"""What history says of a file: how often and how lately it changed, and in commits of what words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from heapq import nlargest
from math import fsum, log1p, sqrt

import msgspec

from codeken.context.locate.search import rarity
from codeken.context.locate.units import Signals
from codeken.core.errors import KenError
from codeken.core.terms import terms
from codeken.index.history import SWEEPING, History
from codeken.index.repository import Repository

_LIKE_COMMITS = 30
# In commits, since a project's pace says more than the calendar.
_LATELY, _JUST_NOW = 300, 15


class _Digest(msgspec.Struct):
    """The commits that were about something. Each is known by its age, which is 0 for the newest."""

    subject_sizes: list[int] = []
    paths: list[list[str]] = []
    ages_by_path: dict[str, list[int]] = {}
    ages_by_term: dict[str, list[int]] = {}


def _digest_of(history: History) -> _Digest:
    digest = _Digest()
    for age, commit in enumerate(one for one in history.commits if 0 < len(one.changes) <= SWEEPING):
        subject, paths = terms(commit.subject), history.paths_in(commit)
        digest.subject_sizes.append(len(subject))
        digest.paths.append(paths)
        for term in subject:
            digest.ages_by_term.setdefault(term, []).append(age)
        for path in paths:
            digest.ages_by_path.setdefault(path, []).append(age)
    return digest


def _cached_digest(repository: Repository, history: History) -> _Digest:
    cache = repository.cache
    key = f"{repository.fingerprint} past {history.version}"
    with suppress(KeyError, msgspec.DecodeError):
        return msgspec.msgpack.decode(cache.read([key])[key], type=_Digest)
    digest = _digest_of(history)
    cache.write({key: msgspec.msgpack.encode(digest)})
    return digest


class Past:
    def __init__(self, repository: Repository) -> None:
        self._digest = _Digest()
        # Ranking goes on without a history that git cannot read.
        with suppress(KenError):
            if history := History.of(repository):
                self._digest = _cached_digest(repository, history)
        self._paths, self._ages = self._digest.paths, self._digest.ages_by_path

    def activity(self, path: str) -> Signals:
        shares = {age: 1 / sqrt(len(self._paths[age])) for age in self._ages.get(path, [])}

        def faded(half_life: int) -> float:
            return fsum(share * 0.5 ** (age / half_life) for age, share in shares.items())

        return {
            "history.changes": log1p(fsum(shares.values())),
            "history.lately": log1p(faded(_LATELY)),
            "history.just_now": faded(_JUST_NOW),
        }

    def in_like_commits(self, stress: Mapping[str, float]) -> dict[str, float]:
        """The files of the commits whose subjects are most like the task."""
        sizes = self._digest.subject_sizes
        likeness: dict[int, float] = defaultdict(float)
        for term, amount in stress.items():
            ages = self._digest.ages_by_term.get(term, [])
            worth = rarity(len(ages), len(sizes)) * amount
            for age in ages:
                likeness[age] += worth / sqrt(sizes[age] + 4)
        files: dict[str, float] = defaultdict(float)
        for age in nlargest(_LIKE_COMMITS, sorted(likeness), key=likeness.__getitem__):
            for path in self._paths[age]:
                files[path] += likeness[age] ** 2 / sqrt(len(self._paths[age]))
        return {path: sqrt(total) for path, total in files.items()}

    def said_of(self, paths: Iterable[str], stress: Mapping[str, float]) -> dict[str, float]:
        """BM25 over all the subjects of each file's commits."""
        ages_of = {term: set(ages) for term in stress if (ages := self._digest.ages_by_term.get(term))}
        worth = {term: rarity(len(ages), len(self._paths)) * stress[term] for term, ages in ages_of.items()}
        scores = {}
        for path in paths:
            own = set(self._ages.get(path, ()))
            counts = {term: len(own & ages) for term, ages in ages_of.items()}
            scores[path] = sum(
                worth[term] * count / (count + 0.7 + len(own) / 30) for term, count in counts.items()
            )
        return scores

    def partners(self, seeds: Mapping[str, float]) -> dict[str, float]:
        """The files that changed together with some others."""
        files: dict[str, float] = defaultdict(float)
        for seed, strength in seeds.items():
            ages = self._ages.get(seed, [])
            for age in ages:
                for path in self._paths[age]:
                    if path != seed:
                        files[path] += strength / (len(ages) + 2) / sqrt(len(self._paths[age]))
        return files
