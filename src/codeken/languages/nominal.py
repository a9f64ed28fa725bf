"""Names in outlined languages that have types and overloads: what a file declares, and what it asks for.

Nothing here knows the type of a value. A call is linked where its name and its shape leave one candidate
in the types around it, in a type that it names, or at the top level. A call on any other receiver is a guess.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import Role, VariableDef
from codeken.core.symbols import Symbol
from codeken.languages.outlining import Outline

# A function with endless parameters is found by calls with up to this many more arguments.
MOST_EXTRA_ARGUMENTS = 6


class Use(NamedTuple):
    keys: list[str]
    """What it may mean, nearest first, each as a scope, a dot and a name."""
    role: Role
    name: str
    at: int
    source: Symbol | None


def qualified(*parts: str) -> str:
    return ".".join(filter(None, parts))


def owners_outwards(owner: str) -> list[str]:
    """`A.B`, `A` and the top level, for `A.B`."""
    parts = owner.split(".") if owner else []
    return [".".join(parts[:length]) for length in range(len(parts), -1, -1)]


def counts(required: int, total: int, is_endless: bool) -> range:
    """The numbers of arguments that a function takes."""
    return range(required, total + 1 + MOST_EXTRA_ARGUMENTS * is_endless)


class Nominal:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._own: dict[str, Expr] = {}
        self._uses: list[Use] = []

    def offer(self, symbol: Symbol, keys: Iterable[str], is_private: bool = False) -> None:
        """A key that two overloads fit leads to neither."""
        outline = self._outline
        target = outline.offer(symbol, str(symbol.id))
        for key in dict.fromkeys(keys):
            is_taken = key in self._own
            own_key = key if is_taken else str(symbol.id)
            self._own[key] = outline.define(key, VariableDef(0, UNKNOWN)) if is_taken else target
            if not is_private:
                outline.interface.shared[key] = (own_key,)

    def use(self, keys: Iterable[str], role: Role, name: str, at: int, source: Symbol | None) -> None:
        self._uses.append(Use(list(dict.fromkeys(keys)), role, name, at, source))

    def guess(self, name: str, at: int, source: Symbol | None) -> None:
        self._outline.refer(self._outline.add(e.Member(UNKNOWN, name)), Role.CALL, name, at, source)

    def link(self) -> None:
        outline = self._outline
        for keys, role, name, at, source in self._uses:
            options = []
            for key in keys:
                scope, _, member = key.rpartition(".")
                options.append(self._own.get(key) or outline.shared(scope, member))
                if key in self._own:
                    break
            if options:
                outline.refer(outline.first_of(options), role, name, at, source)
