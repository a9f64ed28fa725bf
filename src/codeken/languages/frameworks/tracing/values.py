"""What a term can stand for. Strings, lists, tables, booleans and None are Python's own."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Final, NamedTuple, TypeAlias

from codeken.languages.frameworks.records import Place
from codeken.languages.frameworks.sketch import terms as t

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer

Value: TypeAlias = object

UNKNOWN: Final = object()
ABSENT: Final = object()
OPEN: Final = "<open>"
"""The key that a table has when it may have others than those known."""
DECLARED: Final = "<declared>"
"""The keyword that tells a model that only its type was named, and the object was made elsewhere."""
OBJECT: Final = "="
"""Stands before the name of a model that is an object already, rather than something to call."""


class External(NamedTuple):
    """Something from outside the repository. A global's package is its own name."""

    package: str
    name: str
    """The last name on the way to it; empty for what a call gave, and for that value's members."""


class Unpacked(NamedTuple):
    """Stands in a list for the items of another."""

    value: Value


@dataclass(eq=False)
class Module:
    path: str
    marks: int
    names: dict[str, Value] = field(default_factory=dict)
    exports: dict[str, Value] = field(default_factory=dict)
    stars: list[Value] = field(default_factory=list)
    is_loading: bool = True


@dataclass(eq=False, slots=True)
class Scope:
    module: Module
    parent: Scope | None
    names: dict[str, Value] = field(default_factory=dict)

    def home_of(self, name: str) -> Scope | None:
        scope: Scope | None = self
        while scope is not None and name not in scope.names:
            scope = scope.parent
        return scope


@dataclass(eq=False)
class Class:
    term: t.Class
    scope: Scope
    bases: list[Value]
    decorators: list[Value] = field(default_factory=list)
    methods: list[Function] = field(default_factory=list)
    """With every overload."""
    sample: Instance | None = None
    """The instance that stands for all."""

    @property
    def place(self) -> Place:
        return Place(self.scope.module.path, self.term.line, self.term.name, self.term.end_line)


@dataclass(eq=False)
class Function:
    term: t.Function
    scope: Scope
    owner: Class | None = None
    decorators: list[Value] = field(default_factory=list)
    receiver: Value = ABSENT

    @property
    def place(self) -> Place:
        return Place(self.scope.module.path, self.term.line, self.term.name, self.term.end_line)


@dataclass(eq=False)
class Instance:
    of: Class
    fields: dict[str, Value] = field(default_factory=dict)
    base: Modelled | None = None
    """What it is to the framework whose class it extends."""


class Parent(NamedTuple):
    """What `super` names."""

    of: Class
    receiver: Value


class Arguments(NamedTuple):
    positional: list[Value]
    keywords: dict[str, Value]
    site: Place

    def get(self, position: int | None, *names: str) -> Value:
        """An argument by its position or by any of its names; None if it was not given."""
        if position is not None and position < len(self.positional):
            return self.positional[position]
        return next((self.keywords[name] for name in names if name in self.keywords), None)


class Modelled:
    """An object of a framework, such as a router or a client."""

    def call(self, method: str, arguments: Arguments) -> Value:
        """`method` is empty where the object itself is called."""
        return UNKNOWN

    def member(self, name: str) -> Value:
        return Method(self, name)

    def assign(self, name: str, value: Value) -> None:
        """Most assignments to its members mean nothing for routes."""

    def extend(self, subclass: Class) -> None:
        """It was made through a class of the repository."""

    def call_inherited(self, above: Class, method: str, arguments: Arguments) -> Value:
        """A call through `super`, in a method of the class `above`."""
        return UNKNOWN


class Method(NamedTuple):
    owner: Value
    name: str


Model: TypeAlias = Callable[["Tracer", Arguments], Value]
"""Says what a call of a framework's function or class gives."""


class Deferred:
    """A value that is yet to be worked out. It keeps the way in which it was written."""

    result: Value = ABSENT
    is_busy = False


@dataclass(eq=False)
class Imported(Deferred):
    importer: str
    specifier: str


@dataclass(eq=False)
class Global(Deferred):
    """A name that no scope of its file defines."""

    module: Module
    name: str


@dataclass(eq=False)
class Member(Deferred):
    owner: Value
    key: Value


@dataclass(eq=False)
class Called(Deferred):
    callee: Value
    arguments: Arguments
    variable: Place | None = None
    """The first one that it was assigned to."""
    callers: tuple[int, ...] = ()
    """The tracer's `callers` where it was written."""


@dataclass(eq=False)
class Joined(Deferred):
    parts: list[Value]


@dataclass(eq=False)
class Chosen(Deferred):
    options: list[Value]


@dataclass(eq=False)
class Declared(Deferred):
    """Some value of a type."""

    type: Value
    site: Place
