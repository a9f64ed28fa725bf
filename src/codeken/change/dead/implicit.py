"""Definitions that a language or a framework uses without naming them."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from codeken.change.dead.mentions import Mentions
from codeken.core.facts import Role
from codeken.core.symbols import CALLABLE_KINDS, Symbol
from codeken.index.views import View
from codeken.languages import registry

# A runtime, a host or a compiler looks for these.
_STARTS = frozenset(
    {"main", "Main", "init", "handler", "lambda_handler", "create_app", "make_app", "_", "IsExternalInit"}
)
# The standard libraries call these on any object that has them, with no base to show it.
_PROTOCOLS = frozenset(
    """
    read readline readinto write writelines flush close aclose seek tell fileno isatty keys items values get
    send throw default filter format toString toJSON valueOf then next dispose handleEvent render
    readObject writeObject readResolve writeReplace readObjectNoData serialVersionUID serialPersistentFields
    finalize Dispose GetEnumerator GetAwaiter Deconstruct Invoke InvokeAsync Configure ConfigureServices
    to_s to_str to_a to_h to_proc inspect each call hash eql? coerce method_missing respond_to_missing?
    included extended inherited prepended initialize_copy marshal_dump marshal_load begin end from_param
    readable writable seekable String GoString Error Unwrap Is As ServeHTTP Len Less Swap Read Write Close
    MarshalJSON UnmarshalJSON MarshalText UnmarshalText MarshalBinary UnmarshalBinary MarshalXML UnmarshalXML
    """.split()  # noqa: SIM905
)
_MARK = re.compile(r"(?m)(?:^|\s)(?:@|#?\[)(?:[\w.]+[.:])?(\w+)")
_REGISTERS_NOTHING = frozenset(
    """
    staticmethod classmethod property cached_property setter deleter cache lru_cache wraps contextmanager
    asynccontextmanager dataclass final total_ordering unique runtime_checkable abstractmethod
    inline derive cfg must_use cold doc track_caller repr Deprecated SafeVarargs Nullable NonNull param return
    """.split()  # noqa: SIM905
)
# A base from outside may call any member by its name, or register the class. These do neither.
_INERT_BASES = re.compile(r"object|Generic|ABC|NamedTuple|TypedDict|\w*(?:Error|Exception|Warning)")
_OUTSIDE_LINKAGE = re.compile(r"\b(?:override|extern|native|virtual|operator|partial)\b|^~| ~")
_DECLARES = re.compile(r"\s*(?:async )?(?:def|fn)\b")
_FINDS_HEIRS = re.compile(r"__init_subclass__|__subclasses__|metaclass=(?!(?:abc\.)?ABCMeta)|self\.inherited")
_NAME_PART = re.compile(
    r"""(?x)
      ["'`:] (\w{3,}?) (?: [$#]?\{ | %s | ["'`]\ *[+.] | (?<=_)["'`] )  # The start of a name,
    | (?: \} | %s | [+.]\ *["'`] ) (\w{3,}) ["'`]                       # or its end.
    """
)
_AS_AN_OPERAND = r"(?:[(,\[?|&!]|=>|\breturn)\s*(?:async\s+)?(?:function[\s*]+|class\s+)"
_CALLBACK = re.compile(r"(?:on|do|visit|handle|before|after)(?:_|[A-Z])")


class _Ancestry(NamedTuple):
    """A class with its ancestors."""

    classes: set[int]
    paths: list[str]
    is_open: bool
    """One of them has a base from outside."""


class Implicit:
    def __init__(self, view: View, mentions: Mentions) -> None:
        self._view, self._mentions = view, mentions
        self._ancestry = cache(self._read_ancestry)
        self._name_parts = cache(self._read_name_parts)
        self._symbols_in = cache(lambda path: {symbol.id: symbol for symbol in view.symbols_in(path)})
        self._is_loaded = cache(self._read_is_loaded)
        self._registers_heirs = cache(self._read_registers_heirs)

    def starts_anything(self, symbol: Symbol) -> bool:
        """Whether it may be used although nothing here uses it or its owner."""
        is_top_level = "." not in symbol.name
        if symbol.short_name in ("main", "Main") or (is_top_level and symbol.name in _STARTS):
            return True
        if is_top_level and (symbol.kind in ("method", "property") or symbol.name.startswith("__")):
            return True  # It is part of an unnamed object, or a flag that some tool reads.
        if (
            self._is_marked(symbol)
            or self._is_an_operand(symbol)
            or self._is_looked_up(symbol, [symbol.path])
        ):
            return True
        if symbol.kind not in ("class", "interface"):
            return is_top_level and self._is_special(symbol)
        _, paths, is_open = self._ancestry(symbol.id)
        return (is_open and symbol.exported) or any(map(self._registers_heirs, paths))

    def runs_with_its_owner(self, symbol: Symbol, owner: Symbol) -> bool:
        """Whether using a class is enough to use this member of it."""
        if owner.kind in CALLABLE_KINDS:
            # Anything but a statement may be a value: a member of an object literal, or a named closure.
            return not _DECLARES.match(self._mentions.lines(symbol.path)[symbol.line - 1])
        if self._symbols_in(symbol.path)[owner.parent].kind in CALLABLE_KINDS:
            return True  # A class that a function makes is for code that is handed it.
        if owner.kind not in ("class", "namespace") or self._is_special(symbol) or self._is_marked(owner):
            return True
        if symbol.short_name in _PROTOCOLS or _OUTSIDE_LINKAGE.search(symbol.signature):
            return True
        if symbol.kind == "method" and _CALLBACK.match(symbol.short_name):
            return True
        _, paths, is_open = self._ancestry(owner.id)
        return is_open or self._is_looked_up(symbol, paths) or (symbol.exported and self._is_loaded(owner.id))

    def _read_is_loaded(self, class_id: int) -> bool:
        """A class that a setting names in a string is for a framework, which calls what it expects."""
        heirs = [edge.source for edge in self._view.edges_to([class_id]) if edge.role == Role.INHERIT]
        return any(map(self._mentions.is_named_in_a_string, self._view.symbols([class_id, *heirs]).values()))

    def may_meet_an_outside_interface(self, symbol: Symbol) -> bool:
        """Go meets interfaces by shape, and Rust names a trait on the block, not on the type."""
        if symbol.kind not in ("method", "type", "constant"):
            return False
        language = registry.load(self._view.languages[symbol.path])
        if language.interface_scope:
            return symbol.kind == "method" and symbol.short_name[:1].isupper()
        above = (
            reversed(self._mentions.lines(symbol.path)[: symbol.line]) if not language.parts_override else []
        )
        block = next((line for line in above if re.match(r"\s*(?:unsafe )?impl\b|\}", line)), "")
        return " for " in block or block.rstrip().endswith(("for", ">"))

    def _is_special(self, symbol: Symbol) -> bool:
        language, name = registry.load(self._view.languages[symbol.path]), symbol.short_name
        is_constructor = name == language.constructor or symbol.name.endswith(f"{name}.{name}")
        is_a_hook = (name.startswith("_") and name.endswith("_")) or not re.fullmatch(r"[#$]?\w+[?!=]?", name)
        return is_constructor or is_a_hook or language.is_called_implicitly(name)

    def _is_marked(self, symbol: Symbol) -> bool:
        """A decorator, an annotation or an attribute may hand it to a framework."""
        lines = self._mentions.lines(symbol.path)
        first = symbol.first_line
        while first > 1 and lines[first - 2].lstrip().startswith(("#[", "//export ", "//go:")):
            first -= 1
        head = "\n".join([*lines[first - 1 : symbol.line - 1], *lines[symbol.line - 1 : symbol.line]])
        before_name = head[: head.rfind(symbol.short_name)]
        return "//export " in before_name or not _REGISTERS_NOTHING.issuperset(_MARK.findall(before_name))

    def _is_an_operand(self, symbol: Symbol) -> bool:
        """A function or class that is written where it is used, as in `listen(function ready() {})`."""
        head = "\n".join(self._mentions.lines(symbol.path)[max(symbol.line - 2, 0) : symbol.line])
        return re.search(rf"{_AS_AN_OPERAND}{re.escape(symbol.short_name)}\b", head) is not None

    def _is_looked_up(self, symbol: Symbol, paths: list[str]) -> bool:
        """Whether code near it builds names like its own, as `getattr(self, f"visit_{kind}")` does."""
        name = symbol.short_name
        parts = (part for path in paths for part in self._name_parts(path))
        return any(name.startswith(start) and name.endswith(end) for start, end in parts)

    def _read_name_parts(self, path: str) -> set[tuple[str, str]]:
        text = "\n".join(self._mentions.lines(path))
        return set(_NAME_PART.findall(text))

    def _read_registers_heirs(self, path: str) -> bool:
        return any(map(_FINDS_HEIRS.search, self._mentions.lines(path)))

    def is_related(self, owner: Symbol, other: int) -> bool:
        """Whether one object can be of both types: by descent, by an heir that mixes them, or by shape."""
        shape = self._view.symbols([other]).get(other)
        if shape and (shape.kind == "interface" or "Protocol" in shape.signature):
            return True
        heirs = [edge.source for edge in self._view.edges_to([owner.id]) if edge.role == Role.INHERIT]
        is_above = any(other in self._ancestry(one).classes for one in [owner.id, *heirs])
        return is_above or owner.id in self._ancestry(other).classes

    def _read_ancestry(self, class_id: int) -> _Ancestry:
        paths, is_open = [], False
        seen, waiting = {class_id}, list(self._view.symbols([class_id]).values())
        for symbol in waiting:
            paths.append(symbol.path)
            edges = [edge for edge in self._view.edges_from(symbol) if edge.role == Role.INHERIT]
            references = self._view.references(symbol.path)
            written = {one.name for one in references if one.role == Role.INHERIT and one.source == symbol.id}
            outside = written - {edge.name for edge in edges}
            is_open |= not all(map(_INERT_BASES.fullmatch, outside))
            waiting += self._view.symbols({edge.target for edge in edges} - seen).values()
            seen.update(edge.target for edge in edges)
        return _Ancestry(seen, paths, is_open)
