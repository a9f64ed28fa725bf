"""What to say of the repositories that opened, and then refused the question."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from codeken.core.config.remote_sources import SOURCE_SCOPE
from codeken.core.errors import KenError, NotFoundError

_LISTED_CANDIDATES = 10

Candidate = dict[str, Any]
"""A symbol that an ambiguous ref names, with its `repo`."""


class Unavailable(msgspec.Struct, frozen=True):
    repo: str
    error: str

    def __str__(self) -> str:
        return f"partial: {self.repo} was not asked: {self.error}"


def candidates_in(refusals: Mapping[str, KenError]) -> list[Candidate]:
    return [
        {"repo": name, **candidate}
        for name, error in refusals.items()
        if isinstance(error, NotFoundError)
        for candidate in msgspec.to_builtins(error.data.get("candidates", []))
    ]


def candidate_lines(candidates: list[Candidate]) -> list[str]:
    lines = [
        f"{one['handle']} {one['kind']} {one['repo']}:{one['path']}"
        + ("" if one["kind"] == "file" else f"#{one['name']}  :{one['line']}")
        for one in candidates[:_LISTED_CANDIDATES]
    ]
    if rest := len(candidates) - len(lines):
        lines.append(f"... {rest:,} more; --json lists them all")
    return lines


def with_repository(message: str, name: str) -> str:
    """A ref to a source in a repository's message is one that works from outside that repository."""
    return re.sub(rf"(?<![^\s`]){SOURCE_SCOPE}:", lambda ref: f"{name}:{ref[0]}", message)


def why_none(refusals: Mapping[str, KenError], unavailable: Iterable[Unavailable]) -> KenError:
    """An ambiguous ref says more than an unknown one, and either more than a repository's lack of git."""
    missing = list(unavailable)
    negative = {name: error for name, error in refusals.items() if isinstance(error, NotFoundError)}
    if not negative:
        reason = next(map(str, refusals.values()), "no repository could be asked")
        return KenError("\n".join([reason, *map(str, missing)]))
    if candidates := candidates_in(negative):
        headline = f"the ref names {len(candidates):,} symbols; pick one by its handle, or as repo:path#name"
        lines, data = [headline, *candidate_lines(candidates)], {"candidates": candidates}
        return NotFoundError("\n".join([*lines, *map(str, missing)]), {**data, "unavailable": missing})
    name, best = max(negative.items(), key=lambda pair: _suggests(pair[1]))
    reason, *rest = str(best).split("\n")
    reason += f" (in {name})" if _suggests(best) else ""
    return NotFoundError("\n".join([reason, *rest, *map(str, missing)]), best.data | {"unavailable": missing})


def _suggests(error: KenError) -> bool:
    return "did you mean" in str(error)
