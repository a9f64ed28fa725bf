"""The terms of a sketch: as much of a file as it takes to follow strings, lists and routers through it."""

from __future__ import annotations

from typing import Final, TypeAlias

from msgspec import Struct

CONSTRUCTOR: Final = "<constructor>"
FIELDS: Final = "<fields>"
"""The method that sets the fields of a new instance, before its constructor runs."""
EXPORTS: Final = "<exports>"
"""The name that holds a script's exports."""
SUPER: Final = "<super>"
OTHER_KEYWORDS: Final = "**"
HOLE: Final = "\0"
"""Stands in a string for a part that the source does not show. No decoded file holds it."""


class _Term(Struct, array_like=True, gc=False):
    pass


class Literal(_Term, tag=0):
    value: str | bool | int | None


class Name(_Term, tag=1):
    name: str


class Attribute(_Term, tag=2):
    owner: Term
    name: str


class Index(_Term, tag=3):
    owner: Term
    key: Term


class Call(_Term, tag=4):
    callee: Term
    arguments: list[Term]
    keywords: dict[str, Term]
    line: int


class Join(_Term, tag=5):
    """A template string, or the sum of strings or of lists."""

    parts: list[Term]


class Items(_Term, tag=6):
    items: list[Term]


class Spread(_Term, tag=7):
    value: Term


class Table(_Term, tag=8):
    entries: list[tuple[Term, Term]]
    """An entry whose value is a `Spread` has no key."""


class Choice(_Term, tag=9):
    options: list[Term]


class Import(_Term, tag=10):
    specifier: str
    whole: bool = False
    """It gives what the module exports, as `require` does."""


class Star(_Term, tag=11):
    """Takes over the names of a module or a class."""

    source: Term


class Typed(_Term, tag=12):
    """Some value of a declared type."""

    declared: Term


class Parameter(_Term):
    name: str
    fallback: Term
    """Its default or its type, for when no argument is known."""
    collects: str = ""
    """`*` or `**`, or `this` for the receiver of an extension method."""


class Function(_Term, tag=13):
    name: str
    parameters: list[Parameter]
    body: list[Term]
    decorators: list[Term]
    line: int
    end_line: int
    takes_receiver: bool = False


class Class(_Term, tag=14):
    name: str
    bases: list[Term]
    body: list[Term]
    decorators: list[Term]
    line: int
    end_line: int
    encloses: bool = False
    """Its methods see its members as plain names."""
    abstract: bool = False


class Assign(_Term, tag=15):
    target: Term
    value: Term
    line: int = 0
    declares: bool = True


class Loop(_Term, tag=16):
    """Its value is the list of what the last term of its body gave."""

    name: str
    items: Term
    body: list[Term]


class Branch(_Term, tag=17):
    """Code that runs under a condition."""

    body: list[Term]
    tested: str = ""
    """The name that the condition is about, if it only asks whether that has a value."""
    wants_a_value: bool = True
    equal_to: str | None = None
    """The text that it compares the name with instead."""


class Return(_Term, tag=18):
    value: Term


class Block(_Term, tag=19):
    """Any other syntax. Its value is unknown, but the calls within it count."""

    body: list[Term]


Term: TypeAlias = (
    Literal | Name | Attribute | Index | Call | Join | Items | Spread | Table | Choice | Import | Star | Typed
    | Function | Class | Assign | Loop | Branch | Return | Block
)  # fmt: skip

OPAQUE: Final = Block([])
