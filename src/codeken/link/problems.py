"""Problems: why a reference fails in one tree. `check` decides which are new, and which are errors."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from codeken.core.facts import Reference, Role
from codeken.link.values import Missing

MISSING_SYMBOL = "missing-symbol"
BROKEN_IMPORT = "broken-import"
CALL_MISMATCH = "call-mismatch"
UNIMPLEMENTED = "unimplemented"
NOT_CALLABLE = "not-callable"
"""No rule of its own: an inferred type proves this only of what used to be a function."""
UNBOUND = "unbound"
"""No rule of its own: a name that the site starts from is in no scope."""
LACKING_FIELD = "lacking-field"
"""No rule of its own: a literal leaves out a field, if its type is the one that is built."""


class Proof(IntEnum):
    """How sure one tree alone makes a problem."""

    OUTSIDE = 0
    """The name may come from outside the repository. It matters only if it used to be ours."""
    ABSENT = 1
    """The name is not there, but code can add names as it runs."""
    LIKELY = 2
    CERTAIN = 3


class Problem(NamedTuple):
    rule: str
    source: int
    line: int
    name: str
    """The name as written at the site."""
    message: str
    proof: Proof
    missing: Missing | None = None
    role: Role = Role.READ
    callee: int = 0
    """The symbol of the function that a call does not fit, or of the type that a literal does not."""
    has_rival: bool = False
    """Code that cannot be read may make the site work: a namesake, a wrapper or a generated member."""

    @classmethod
    def at(cls, reference: Reference, rule: str, message: str, proof: Proof) -> Problem:
        return cls(
            rule, reference.source, reference.line, reference.name, message, proof, role=reference.role
        )
