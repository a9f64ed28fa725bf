"""Facts: all that one file says by itself. A language writes them, and the linker reads them.

Definitions sit in one table under keys:

    total           a top-level name          Cart.total      a member
    Cart::create    a static member           Cart%           a type that a value may share its name with
    export::total   an export, where a language keeps those apart from top-level names

Where a scope spans files, as a package or a namespace does, each file also *shares* its definitions under
names that the whole repository sees, such as `java:shop.Cart`.

Definitions hold no line numbers, so moving code leaves them equal.
"""

from __future__ import annotations

from enum import IntEnum
from typing import Any, Final, TypeAlias

from msgspec import Struct

from codeken.core.documents import DocumentFacts
from codeken.core.expressions import UNKNOWN, Expr, Node, Nothing, Unknown
from codeken.core.symbols import Symbol

STATIC: Final = "::"
TYPE_MARK: Final = "%"
LOCAL_MARK: Final = "<"
"""Stands before the part of a key that no code outside a function can name."""
ANY_MEMBER: Final = "[]"
"""The member that answers for every name that a type does not define."""
WHOLE_MODULE: Final = "="
"""The export that stands for the module itself, as `module.exports = f` makes."""
CALL_MARK: Final = "()"
"""Follows the name of a method, in a language where a field may have the same name."""
FIELD_MARK: Final = "#"
"""The same for the name of a field, where methods keep their plain names."""
LITERAL_MARK: Final = "{}"
"""Follows the key of a type, in that of a function whose keywords are the fields that a literal must name."""
DELEGATE: Final = "*"
"""The member that holds what a pointer or a wrapper stands for. Members that it lacks are looked up there."""
SCOPE_MARK: Final = "."
"""A file shares the name of its package or namespace with this after it, to say that it exists."""
AMBIENT: Final = "ambient::"
"""What the name of an export starts with when other files see it without an import."""
GUARDS_RECEIVER: Final = -2
"""The position that stands for the receiver, in a type guard."""


class Passing(IntEnum):
    """How an argument reaches a parameter."""

    POSITION = 0
    EITHER = 1
    KEYWORD = 2
    OTHER_POSITIONS = 3
    OTHER_KEYWORDS = 4


class Parameter(Struct, array_like=True, gc=False):
    name: str
    passing: Passing
    optional: bool = False
    value: Expr = UNKNOWN
    """For a parameter that collects the other arguments, the value of one of them."""
    declared: str = ""
    """Its type as written."""


class Signature(Struct, array_like=True, gc=False):
    symbol: int
    parameters: tuple[Parameter, ...]
    returns: Expr = UNKNOWN
    declared: str = ""
    """The return type as written."""
    type_parameters: tuple[Expr, ...] = ()
    guards: int = -1
    """The position of the argument that has the type `guard` when the call comes out true."""
    guard: Expr = UNKNOWN
    declares_only: bool = False
    """Its body is elsewhere, and calls are calls of that."""
    is_hidden: bool = False
    """It implements an interface's member, but no call can name it."""


class Binding(IntEnum):
    """What a function does when it is reached as a member."""

    NONE = 0
    INSTANCE = 1
    """An instance fills its first parameter."""
    CLASS = 2
    """The class fills its first parameter."""
    GETTER = 3
    """It is called."""


class FunctionDef(Struct, array_like=True, gc=False, tag=0):
    symbol: int
    signatures: tuple[Signature, ...]
    """The ways to call it: its overloads, or else its one signature."""
    binding: Binding = Binding.NONE
    decorators: tuple[Expr, ...] = ()
    """Those that may replace it, innermost first."""
    generated: bool = False
    """A constructor made of its class's fields, which follow those of its bases."""
    implementation: Signature | None = None
    """What runs, where `signatures` holds overloads."""


class Form(IntEnum):
    CLASS = 0
    INTERFACE = 1
    OBJECT = 2
    """An object literal, an unnamed type or a namespace: naming it gives its one instance."""
    PRIMITIVE = 3
    """A number or its like, which is never null. Its bases are the types that it widens to."""
    PART = 4
    """Members for a class that is declared elsewhere: an `impl`, or methods written apart from their type."""


class ClassDef(Struct, array_like=True, gc=False, tag=1):
    symbol: int
    form: Form
    bases: tuple[Expr, ...] = ()
    interfaces: tuple[Expr, ...] = ()
    """Types that it must satisfy, but takes no members from."""
    type_parameters: tuple[Expr, ...] = ()
    required: tuple[str, ...] = ()
    """The members that it declares and leaves for others to implement."""
    abstract: bool = False
    metaclass: Expr = UNKNOWN
    altered: bool = False
    """A decorator or metaclass may have given it members or another constructor."""
    parts: str = ""
    """The shared name under which any file may give it more members."""
    part_of: Expr = UNKNOWN
    """The type that it gives its members to. A class that can be reopened is a part of its first opening."""
    enforced: bool = False
    """Being abstract keeps it from being instantiated. Without a compiler, that holds for its heirs too."""
    conforms_to: Expr = UNKNOWN
    """For an object literal that spells out all of its members, the type that it was declared to have."""
    open: bool = False
    """It may have members that its text does not show, as a mixin has those of its host."""
    prepended: tuple[Expr, ...] = ()
    """Mixins whose members come before its own."""


class VariableDef(Struct, array_like=True, gc=False, tag=2):
    symbol: int
    value: Expr
    declared: bool = False
    per_instance: bool = False
    """Set on the receiver by a method, rather than written in the class's body."""
    literals: tuple[str, ...] = ()
    """The constants that its type limits it to, which tell the members of a union apart."""


class AliasDef(Struct, array_like=True, gc=False, tag=3):
    """Another name for a type."""

    symbol: int
    value: Expr
    type_parameters: tuple[Expr, ...] = ()


class TypeParameterDef(Struct, array_like=True, gc=False, tag=4):
    symbol: int
    bound: Expr = UNKNOWN
    default: Expr = UNKNOWN


class ForwardDef(Struct, array_like=True, gc=False, tag=5):
    """An import or a re-export: whoever names it reaches its target."""

    symbol: int
    target: Expr


Definition: TypeAlias = FunctionDef | ClassDef | VariableDef | AliasDef | TypeParameterDef | ForwardDef


class Role(IntEnum):
    """What a reference does with its target."""

    READ = 0
    WRITE = 1
    CALL = 2
    TYPE = 3
    IMPORT = 4
    INHERIT = 5
    OVERRIDE = 6
    FIXTURE = 7
    CONSTRUCT = 8
    """Reaches a constructor through a call of its class. A reference with this role is a literal."""
    REQUEST = 9
    """Reaches a handler over HTTP. Only edges have this role, and they are worked out when asked for."""

    @property
    def label(self) -> str:
        return self.name.lower()


class Reference(Struct, array_like=True, gc=False):
    expr: Expr
    """What is named. For a call it is the `Call`, and for an override the member of the own class."""
    role: Role
    name: str
    """The last identifier, as written."""
    line: int
    source: int
    """The id of the nearest enclosing symbol."""
    tolerant: bool = False
    """The code expects that it may fail, or it stands in a comment: it never makes a finding."""


class Interface(Struct, array_like=True):
    """The part of a file's facts that other files can depend on."""

    nodes: list[Node]
    definitions: dict[str, Definition]
    rebound: dict[str, tuple[str, ...]]
    """Names that were bound more than once, with the keys that they may end up as."""
    stars: list[Expr]
    """Modules whose names it takes over."""
    listed: list[str] | None = None
    """The names that a star import of this file gives, where the file lists them."""
    open: bool = False
    """It may have top-level names that its text does not show."""
    broken: bool = False
    """It has a syntax error, so that a name it lacks proves nothing."""
    manifest: dict[str, Any] | None = None
    """What it says about finding modules, if it is a file such as `tsconfig.json`."""
    ambient: tuple[str, ...] = ()
    """The globals that it declares for other files, and in quotes the packages that it describes."""
    unchecked: bool = False
    """It tells its compiler not to check it, or defines one type in several ways for several builds."""
    alternative: bool = False
    """An ordinary build leaves it out, so what another file shares under the same name comes first."""
    shared: dict[str, tuple[str, ...]] = {}
    """The keys of its definitions, by the names under which other files find them."""
    document: DocumentFacts | None = None
    """For Markdown, the code that it claims to describe. Linking never reads it, so it may hold lines."""

    @classmethod
    def empty(cls) -> Interface:
        return cls([Unknown(), Nothing()], {}, {}, [], open=True)


class FileFacts(Struct):
    symbols: list[Symbol]
    """The file's own symbol comes first."""
    interface: Interface
    references: list[Reference]
    texts: list[bytes]
    """Each symbol's own text, without its members, for search."""
    error_line: int = 0
    """The line of the first syntax error, if there is one."""


def bare_name(key: str) -> str:
    """A member's name without its marks."""
    return key.removesuffix(CALL_MARK).removesuffix(FIELD_MARK).removesuffix(TYPE_MARK) or key


def main_part_first(path: str) -> tuple[int, str]:
    """Orders the files of a class that is written in parts: `Cart.cs` stands for `Cart.Totals.cs` too."""
    return len(path), path
