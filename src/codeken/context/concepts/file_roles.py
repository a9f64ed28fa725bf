"""The role of a whole file, from its name, its folder and the names of its symbols."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from codeken.context.concepts.roots import root_of
from codeken.context.concepts.vocabulary import roles
from codeken.core.symbols import Symbol
from codeken.core.terms import split_words

_NAME, _FOLDER, _OUTER_FOLDER, _ALL_SYMBOLS = 1.0, 0.7, 0.5, 1.5
_ENOUGH = 0.5
# One symbol of two is no pattern.
_FEW_SYMBOLS = 5


_Roots = tuple[str, ...]


def role_of_file(path: str, symbols: Sequence[Symbol]) -> str | None:
    """A lone sign may mean something else, as `zip` does in a library of iterators, so it needs a second."""
    *folders, name = path.split("/")
    names = {symbol.short_name for symbol in symbols if symbol.parent}
    places = [
        (name.partition(".")[0], _NAME),
        *zip(reversed(folders), (_FOLDER, _OUTER_FOLDER), strict=False),
    ]
    places += [(name, _ALL_SYMBOLS / max(len(names), _FEW_SYMBOLS)) for name in sorted(names)]
    votes: dict[str, float] = defaultdict(float)
    signs: dict[str, set[_Roots]] = defaultdict(set)
    for text, weight in places:
        for role, sign in _signs_in(text).items():
            votes[role] += weight
            signs[role].add(sign)
    sure = [role for role in votes if len(signs[role]) > 1 or signs[role] & _own_words()[role]]
    best = min(sure, key=lambda role: (-round(votes[role], 6), role), default=None)
    return best if best and votes[best] >= _ENOUGH else None


def _signs_in(name: str) -> dict[str, _Roots]:
    roots = _roots(name)
    runs = (roots[start : start + length] for start in range(len(roots)) for length in (1, 2, 3))
    return {role: run for run in runs for role in _roles_by_sign().get(run, ())}


def _roots(name: str) -> _Roots:
    return tuple(map(root_of, split_words(name)))


@cache
def _own_words() -> dict[str, set[_Roots]]:
    """A role's name and first sign, and the first phrases that ask for it."""
    return {role.name: set(map(_roots, (role.name, role.signs[0], *role.asked[:4]))) for role in roles()}


@cache
def _roles_by_sign() -> dict[_Roots, list[str]]:
    found: dict[_Roots, list[str]] = {}
    for role in roles():
        for sign in set(map(_roots, (role.name, *role.signs))):
            found.setdefault(sign, []).append(role.name)
    return found
