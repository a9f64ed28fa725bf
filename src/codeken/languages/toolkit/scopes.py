"""Scopes, and what each of their names holds as the code runs."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import TypeAlias

from codeken.core.expressions import UNKNOWN, Expr, Guarded, Narrowed
from codeken.core.facts import STATIC
from codeken.core.symbols import Symbol
from codeken.languages.toolkit.builder import Builder


class Local:
    """A name that a scope binds."""

    __slots__ = ("declared", "is_definition", "symbol", "values")

    def __init__(self, declared: Expr = UNKNOWN, is_definition: bool = False) -> None:
        self.declared = declared
        self.values: list[Expr] = []
        """All that it has been given."""
        self.is_definition = is_definition
        """It names a definition or an import, so that reading it is a reference."""
        self.symbol: Symbol | None = None


Flow: TypeAlias = dict[Local | str, Expr]
"""What is known at one point of the code: the values of locals, and of paths such as `self.cart`."""


class Kind(Enum):
    MODULE = auto()
    CLASS = auto()
    FUNCTION = auto()
    BLOCK = auto()


_LOCAL_KINDS = (Kind.FUNCTION, Kind.BLOCK)


class Results:
    """What a function hands back."""

    __slots__ = ("expected", "returns", "yields")

    def __init__(self) -> None:
        self.returns: list[Expr] = []
        self.yields: list[Expr] = []
        self.expected = UNKNOWN


class Scope:
    __slots__ = (
        "is_local",
        "key",
        "kind",
        "names",
        "owner",
        "parent",
        "receiver",
        "results",
        "searched",
        "symbol",
    )

    def __init__(self, parent: Scope | None, kind: Kind, key: str, symbol: Symbol) -> None:
        self.parent = parent
        self.kind = kind
        self.is_local = kind in _LOCAL_KINDS
        """Nothing outside it can reach its names."""
        self.key = key
        """The key of the definition that it belongs to."""
        self.symbol = symbol
        """The nearest named definition, which owns its references."""
        self.names: dict[str, Local] = {}
        self.searched: tuple[Expr, ...] = ()
        """Values whose members are in scope without a prefix: a class's receiver, or a namespace."""
        self.owner: str = parent.owner if parent else ""
        """The key of the class that it lies in."""
        self.receiver: Expr = parent.receiver if parent else UNKNOWN
        self.results: Results = parent.results if parent and kind is Kind.BLOCK else Results()

    def find(self, name: str) -> Local | None:
        scope: Scope | None = self
        while scope is not None:
            local = scope.names.get(name)
            if local is not None:
                return local
            scope = scope.parent
        return None

    def key_for(self, name: str) -> str:
        if self.kind is Kind.MODULE:
            return name
        if self.is_local:
            # No member has a name with `<`, so nothing outside reaches the locals of a function.
            return f"{self.key}<{name}"
        return self.key + name if self.key.endswith(STATIC) else f"{self.key}.{name}"


def join(facts: Builder, flows: Sequence[Flow]) -> Flow:
    """What is known where several ways through the code meet."""
    joined = flows[0]
    for flow in flows[1:]:
        joined = {
            place: value if value == other else _merged(facts, value, other)
            for place, value in joined.items()
            if (other := flow.get(place)) is not None
        }
    return joined


def _merged(facts: Builder, one: Expr, other: Expr) -> Expr:
    """A test tells nothing once both of its outcomes are possible again."""
    first, first_outcome = _before_test(facts, one)
    second, second_outcome = _before_test(facts, other)
    if first == other or second == one:
        return other if first == other else one
    if first == second and first_outcome != second_outcome:
        return first
    return facts.either((one, other))


def _before_test(facts: Builder, expr: Expr) -> tuple[Expr, bool | None]:
    node = facts.nodes[expr]
    return (node.value, node.holds) if isinstance(node, Narrowed | Guarded) else (expr, None)
