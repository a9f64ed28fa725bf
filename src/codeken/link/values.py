"""Values: what an expression evaluates to."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from typing import Final, TypeAlias, final

from msgspec import Struct

from codeken.core.edges import Rule
from codeken.link.tree import Declaration, File

# A value that may be more things than this says nothing useful about any of them.
MAX_OPTIONS = 48


class _Value(Struct, frozen=True):
    """Values lead back to the memo that holds them, so the collector must see them, or it frees no linker."""


class Anything(_Value, frozen=True):
    pass


@final
class Union(_Value, frozen=True):
    options: tuple[Value, ...]


class Intersection(_Value, frozen=True):
    parts: tuple[Value, ...]


class Module(_Value, frozen=True):
    file: File


class Namespace(_Value, frozen=True):
    """A scope that spans files."""

    name: str
    seen_from: str
    """The folder of the code that names it, which prefers the nearest of several namesakes."""
    closed: bool = False


class Asset(_Value, frozen=True):
    """An imported file that is no code."""

    path: str


class Class(_Value, frozen=True):
    declaration: Declaration
    bindings: Bindings = ()


class Instance(_Value, frozen=True):
    declaration: Declaration
    bindings: Bindings = ()


class Tuple(_Value, frozen=True):
    items: tuple[Value, ...]


class Function(_Value, frozen=True):
    declaration: Declaration
    bindings: Bindings = ()
    bound: bool = False
    """Its first parameter is filled."""
    wrapped: bool = False
    """A decorator may have changed its parameters."""
    overload: int = -1
    """The place of the one signature that is meant, where a call has settled that."""


class Variable(_Value, frozen=True):
    """A type parameter, or the argument for a parameter without a type."""

    identity: Declaration | str


class Receiver(_Value, frozen=True):
    """`self` or `this` inside a class. It becomes the real receiver when a member is reached."""

    declaration: Declaration


class TypeOf(_Value, frozen=True):
    """The class of a `Variable` or a `Receiver`."""

    instance: Value


class Projection(_Value, frozen=True):
    """A member's type, of an owner that is not known yet."""

    owner: Value
    name: str


class Parent(_Value, frozen=True):
    """`super`: a receiver whose members are looked up past a class."""

    declaration: Declaration
    receiver: Value


class External(_Value, frozen=True):
    """Something from outside the repository."""

    package: str
    members: str = ""
    opaque: bool = False
    """It was handed back by outside code, so it may well be one of the repository's own objects."""


class Lack(Enum):
    MODULE = "module"
    EXPORT = "export"
    NAME = "name"
    MEMBER = "member"


class Missing(_Value, frozen=True):
    """A name that its owner does not have."""

    lack: Lack
    name: str
    owner: str
    closed: bool
    """Nothing that the linker cannot see could supply it."""
    stem: str = ""
    """Where a file would supply it, if there were one."""
    owner_symbol: int = 0
    """The class that lacks a member."""


Value: TypeAlias = (
    Anything
    | Union
    | Intersection
    | Module
    | Namespace
    | Asset
    | Class
    | Instance
    | Tuple
    | Function
    | Variable
    | Receiver
    | TypeOf
    | Projection
    | Parent
    | External
    | Missing
)
Bindings: TypeAlias = tuple[tuple[Declaration | str, Value], ...]
"""What type parameters stand for. The key `RECEIVER` binds every `Receiver`."""

RECEIVER: Final = "<receiver>"
ANYTHING: Final = Anything()
NONE: Final = Union(())


@final
class Found(_Value, frozen=True):
    """A definition that a name leads to. Its value is worked out only if someone needs it."""

    declaration: Declaration
    rule: Rule
    receiver: Value | None = None
    bindings: Bindings = ()
    one_of_several: bool = False
    """Another part of an intersection has the name too, which may be called in other ways."""
    overload: int = -1
    has_rival: bool = False
    """Code from outside may have a member of this name, which a call that does not fit is meant for."""


Target: TypeAlias = Found | Value
Targets: TypeAlias = tuple[Target, ...]


def options_of(value: Value) -> tuple[Value, ...]:
    return value.options if type(value) is Union else (value,)


def union(values: Iterable[Value]) -> Value:
    options: list[Value] = []
    for value in values:
        for option in options_of(value):
            if option not in options:
                options.append(option)
        if len(options) > MAX_OPTIONS:
            # The steps of a builder give one class with ever more type arguments. The class still counts.
            plain = [Instance(one.declaration) if type(one) is Instance else one for one in options]
            options = list(dict.fromkeys(plain))
            if len(options) > MAX_OPTIONS:
                return ANYTHING
    return options[0] if len(options) == 1 else Union(tuple(options))


def is_known(value: Value) -> bool:
    """Whether the value says what its members are."""
    if type(value) is Union:
        return any([is_known(option) for option in value.options])  # noqa: C419
    if type(value) is Variable:
        return not isinstance(value.identity, str)
    if type(value) is External:
        return not value.opaque
    return value is not ANYTHING and type(value) is not Missing
