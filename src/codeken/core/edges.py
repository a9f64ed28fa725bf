"""Edges: resolved references, and the rules that resolve them."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from codeken.core.facts import Role


class Rule(IntEnum):
    """How an edge was found. Each has a measured precision: see docs/benchmarks.md."""

    SCOPE = 0
    """A name that the file defines, or takes from a star import."""
    MODULE = 1
    """An imported name, or a member of a module."""
    SELF = 2
    """A member of the enclosing class, or of `super`."""
    STATIC = 3
    """A member of a class that the code names."""
    RECEIVER = 4
    """A member of a value whose type was declared or inferred."""
    UNION = 5
    """A member of one of several types that a value may have."""
    VALUE = 6
    """The function or class that a variable holds."""
    PAST_UNKNOWN_BASE = 7
    """An inherited member that a nearer base from outside the repository could hide."""
    OVERLOAD = 8
    """One of several overloads that the types of the arguments did not tell apart."""
    ROUTE = 9
    """A request whose method and whole path fit a route."""
    ROUTE_ASSUMED = 10
    """A request that fits a route, where the source does not show its base, its method or a prefix."""

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")

    @property
    def confidence(self) -> float:
        return _PRECISION[self]


_PRECISION = {
    Rule.SCOPE: 0.998,
    Rule.MODULE: 0.999,
    Rule.SELF: 0.999,
    Rule.STATIC: 0.999,
    Rule.RECEIVER: 0.998,
    Rule.UNION: 0.96,
    Rule.VALUE: 0.857,
    Rule.PAST_UNKNOWN_BASE: 0.666,
    Rule.OVERLOAD: 0.82,
    Rule.ROUTE: 0.93,
    Rule.ROUTE_ASSUMED: 0.92,
}

CALL_ROLES = (Role.CALL, Role.CONSTRUCT)
_KINDS = {
    Role.CALL: "calls",
    Role.CONSTRUCT: "calls",
    Role.IMPORT: "imports",
    Role.INHERIT: "inherits",
    Role.OVERRIDE: "overrides",
    Role.REQUEST: "requests",
}


class Edge(NamedTuple):
    source: int
    """The id of the symbol that holds the reference."""
    target: int
    path: str
    line: int
    name: str
    """The last identifier, as written at the site."""
    role: Role
    rule: Rule

    @property
    def kind(self) -> str:
        return _KINDS.get(self.role, "references")

    @property
    def confidence(self) -> float:
        return self.rule.confidence


class Guess(NamedTuple):
    """A call whose receiver is unknown. It is possibly a call of any member of that name."""

    source: int
    path: str
    line: int
    name: str


class Outside(NamedTuple):
    """An import or a call that leaves the repository."""

    source: int
    line: int
    role: Role
    package: str
    members: str
    """The way from the package to what is used, such as `Session().get`."""
    positions: int = 0
    keywords: tuple[str, ...] = ()
