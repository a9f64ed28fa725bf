"""Expressions: how a file says what a name stands for, without knowing any other file.

`self.repo.find(x).save` is `Member(Call(Member(Member(SelfOf("Cart"), "repo"), "find"), x), "save")`.
A file keeps its expressions in one table, each once, and an `Expr` is a position in that table. Locals
never appear: the extractor puts in their place the expression that they hold at that point.

A type is written as a value of that type, so the annotation `list[Item]` and the literal `[Item()]`
are the same kind of thing.
"""

from __future__ import annotations

from typing import Final, TypeAlias

from msgspec import Struct

Expr: TypeAlias = int

UNKNOWN: Final[Expr] = 0
NOTHING: Final[Expr] = 1


class _Node(Struct, frozen=True, array_like=True, gc=False, tag_field="node"):
    pass


class Unknown(_Node, frozen=True, tag=0):
    """Anything at all."""


class Nothing(_Node, frozen=True, tag=1):
    """`None`, `null` and their like, which drop out of a union."""


class Defined(_Node, frozen=True, tag=2):
    """A definition of this file."""

    key: str


class Global(_Node, frozen=True, tag=3):
    """A name that no scope binds: star imports, enclosing files or the prelude may have it."""

    name: str
    outside: bool = False
    """Skip this file, as a fixture does that asks for the one it overrides."""


class Builtin(_Node, frozen=True, tag=4):
    """A name of the language's prelude, which the file cannot shadow."""

    name: str


class Imported(_Node, frozen=True, tag=5):
    """A module, as the file spells it. The empty specifier is the file itself."""

    specifier: str


class Member(_Node, frozen=True, tag=6):
    owner: Expr
    name: str


class Call(_Node, frozen=True, tag=7):
    callee: Expr
    arguments: tuple[Expr, ...] = ()
    keywords: tuple[str, ...] = ()
    """The names of the last arguments."""
    spreads_positions: bool = False
    spreads_keywords: bool = False
    type_arguments: tuple[Expr, ...] = ()
    constructs: bool = False
    """Written with `new`."""
    bundles_keywords: bool = False
    """A callee that takes no keywords gets them all as one more argument."""


class InstanceOf(_Node, frozen=True, tag=8):
    """A value of a named type."""

    type: Expr
    arguments: tuple[Expr, ...] = ()


class ClassOf(_Node, frozen=True, tag=9):
    instance: Expr


class SelfOf(_Node, frozen=True, tag=10):
    """The receiver inside the class with this key: an instance of it, or of a subclass."""

    key: str


class Super(_Node, frozen=True, tag=11):
    """The receiver, with members looked up past the class with this key."""

    key: str
    receiver: Expr


class Either(_Node, frozen=True, tag=12):
    options: tuple[Expr, ...]


class AllOf(_Node, frozen=True, tag=13):
    parts: tuple[Expr, ...]


class FirstKnown(_Node, frozen=True, tag=14):
    preferred: Expr
    otherwise: Expr


class TupleOf(_Node, frozen=True, tag=15):
    items: tuple[Expr, ...]


class Item(_Node, frozen=True, tag=16):
    """One position of a tuple, or `otherwise` when the sequence is no tuple."""

    sequence: Expr
    position: int
    otherwise: Expr


class Expected(_Node, frozen=True, tag=17):
    """The type that a call expects of one argument, which gives a callback its parameters."""

    call: Expr
    position: int
    result: Expr = UNKNOWN
    """The type that is expected of the call itself."""


class ParameterOf(_Node, frozen=True, tag=18):
    function: Expr
    position: int


class Narrowed(_Node, frozen=True, tag=19):
    """A value after a test has shown that it has a type, or that it has not."""

    value: Expr
    type: Expr
    holds: bool = True


class Guarded(_Node, frozen=True, tag=20):
    """An argument after its call came out true or false, in case the callee is a type guard."""

    value: Expr
    call: Expr
    position: int
    holds: bool = True


class Projected(_Node, frozen=True, tag=21):
    """The type of a member, as in `T["shape"]`. It waits until `T` is known."""

    owner: Expr
    name: str


class Argument(_Node, frozen=True, tag=22):
    """Whatever a caller passes for a parameter that has no declared type."""

    key: str


class Assigned(_Node, frozen=True, tag=23):
    """A variable with a declared type, just after it was given a value."""

    declared: Expr
    value: Expr


class Having(_Node, frozen=True, tag=24):
    """A type to narrow by: all that has this member, with this constant in it if one is given."""

    name: str
    literal: str = ""


class FirstOf(_Node, frozen=True, tag=25):
    """A name that several scopes may have, nearest first: the first that has it decides."""

    options: tuple[Expr, ...]
    fallback: int = -1
    """The option that says what the name is when none has it."""


Node: TypeAlias = (
    Unknown
    | Nothing
    | Defined
    | Global
    | Builtin
    | Imported
    | Member
    | Call
    | InstanceOf
    | ClassOf
    | SelfOf
    | Super
    | Either
    | AllOf
    | FirstKnown
    | TupleOf
    | Item
    | Expected
    | ParameterOf
    | Narrowed
    | Guarded
    | Projected
    | Argument
    | Assigned
    | Having
    | FirstOf
)
