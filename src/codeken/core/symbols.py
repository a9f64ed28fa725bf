"""Symbols: the definitions that a user can name, with ids that survive edits and rebuilds."""

from __future__ import annotations

from hashlib import blake2b

from msgspec import Struct

FILE_KIND = "file"
KINDS = (
    *("class", "interface", "enum", "type", "namespace"),
    *("function", "method", "property", "macro", "declaration"),
    *("field", "constant", "variable"),
    *("table", "view", "column", "constraint", "trigger", "index", "sequence"),
    *("resource", "data", "module", "output", "operation", "fragment", "component"),
    *("key", "section", "selector", "element"),
    FILE_KIND,
)
MINOR_KINDS = frozenset({"key", "section", "selector", "element", "column"})
"""Parts of data and prose. Their names are everyday words, so code of the same name comes first."""
CALLABLE_KINDS = frozenset({"function", "method"})
TYPE_KINDS = ("class", "interface", "enum", "type")

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
HANDLE_LENGTH = 7
# A handle spells the top 36 of an id's 63 bits, so it stands for a range of ids.
_UNSPELT_BITS = 27


class Symbol(Struct, array_like=True, gc=False):
    """One definition. Every file has one too, of kind `file`, which owns its top-level code."""

    id: int
    path: str
    kind: str
    name: str
    """Qualified within the file, as in `Cart.total`. A file's name is its path."""
    line: int
    """The line of the name."""
    first_line: int
    """Where the text starts, decorators included."""
    end_line: int
    signature: str
    doc: str
    parent: int
    """The id of the enclosing symbol, which is the file at the top level; 0 for a file."""
    exported: bool
    """Whether code outside the file is meant to use it."""
    body: int = 0
    """A checksum of its own text, without its name and its members."""

    @property
    def handle(self) -> str:
        return handle_of(self.id)

    @property
    def short_name(self) -> str:
        return self.name.rpartition("/" if self.kind == FILE_KIND else ".")[2]

    @property
    def ref(self) -> str:
        """How a user would name it."""
        return self.path if self.kind == FILE_KIND else f"{self.path}#{self.name}"


class SymbolData(Struct, frozen=True):
    """A symbol as every answer prints it."""

    handle: str
    kind: str
    name: str
    path: str
    line: int
    end_line: int
    signature: str

    @classmethod
    def of(cls, symbol: Symbol) -> SymbolData:
        return cls(
            symbol.handle,
            symbol.kind,
            symbol.name,
            symbol.path,
            symbol.line,
            symbol.end_line,
            symbol.signature,
        )


def symbol_id(path: str, kind: str, name: str, place: int = 0) -> int:
    """`place` counts the earlier symbols of the file with the same kind and name."""
    digest = blake2b(f"{path}\0{kind}\0{name}\0{place}".encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 1


def file_symbol_id(path: str) -> int:
    return symbol_id(path, FILE_KIND, path)


def file_symbol(path: str, lines: int) -> Symbol:
    return Symbol(file_symbol_id(path), path, FILE_KIND, path, 1, 1, max(lines, 1), "", "", 0, False)


def handle_of(identifier: int) -> str:
    number = identifier >> _UNSPELT_BITS
    digits = []
    for _ in range(HANDLE_LENGTH):
        number, digit = divmod(number, len(_DIGITS))
        digits.append(_DIGITS[digit])
    return "@" + "".join(reversed(digits))


def ids_of_handle(handle: str) -> range:
    """The ids that a handle stands for; empty when the text is no handle."""
    digits = handle[1:].lower()
    if not handle.startswith("@") or len(digits) != HANDLE_LENGTH or set(digits) - set(_DIGITS):
        return range(0)
    first = int(digits, len(_DIGITS)) << _UNSPELT_BITS
    return range(first, first + (1 << _UNSPELT_BITS)) if first < 1 << 63 else range(0)
