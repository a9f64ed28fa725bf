"""Look-ups: the questions that linking asks of a tree, as numbers, and which of them an edit changes.

A file is relinked when the answer to one of its look-ups changes. Two questions may share a number,
which costs a needless relink and never a stale edge.
"""

from __future__ import annotations

from functools import cache
from typing import Any
from zlib import crc32

from msgspec import Struct
from msgspec.structs import astuple

from codeken.core.catalog import Catalog, folders_above
from codeken.core.facts import Interface

HEADER = "<header>"
"""The key that stands for all of an interface but its definitions and its list."""
LISTED = "<listed>"
"""That of the names that it lists. Most users of a file read its header, but only star imports these."""

_DEEPEST = 40


def of_definition(path: str, key: str) -> int:
    return crc32(f"{path}\0{key}".encode())


def of_file(path: str) -> int:
    """Whether a file exists. Its extension is left out, since an import tries many of them."""
    folder, _, name = path.rpartition("/")
    return crc32(f"file\0{folder}/{name.partition('.')[0]}".encode())


def of_folder(path: str) -> int:
    return crc32(f"folder\0{path}".encode())


def of_name(name: str) -> int:
    """Which files have this name."""
    return crc32(f"name\0{name}".encode())


def last_extensions(path: str) -> str:
    """`.d.ts` for `env.d.ts`, and nothing for a name with fewer than two extensions."""
    parts = path.rpartition("/")[2].rsplit(".", 2)
    return f".{parts[1]}.{parts[2]}" if len(parts) == 3 else ""


def of_ending(extensions: str) -> int:
    """Which files end in these extensions."""
    return of_name(f"*{extensions}")


def of_shared(name: str) -> int:
    """Which files share something under this name, and what."""
    return crc32(f"shared\0{name}".encode())


def changed_by_paths(before: Catalog, after: Catalog) -> set[int]:
    """The look-ups that change when the set of files does."""
    moved = before.keys() ^ after.keys() if before is not after else ()
    folders = before.folders ^ after.folders if moved else ()
    return {*map(of_folder, folders), *(lookup for path in moved for lookup in _of_existence(path))}


def about_path(path: str) -> set[int]:
    """All the look-ups that can change when one file comes or goes."""
    return {*_of_existence(path), *map(of_folder, ["", *folders_above(path)])}


def _of_existence(path: str) -> tuple[int, ...]:
    return of_file(path), of_name(path.rpartition("/")[2]), of_ending(last_extensions(path))


def changed_by_sharing(before: Interface | None, after: Interface | None) -> set[int]:
    """The look-ups that change with what a file shares. None stands for a file that is not there."""
    old, new = before.shared if before else {}, after.shared if after else {}
    return {of_shared(name) for name in old.keys() | new.keys() if old.get(name) != new.get(name)}


def changed_by_edit(path: str, before: Interface, after: Interface) -> set[int]:
    """The look-ups that change when a file's interface does."""
    numbers: dict[Any, int] = {}
    old, new = _Shapes(before, numbers), _Shapes(after, numbers)
    keys = {HEADER} if old.header() != new.header() else set()
    if before.listed != after.listed:
        keys.add(LISTED)
    for key in {*before.definitions, *before.rebound, *after.definitions, *after.rebound}:
        if old.definition(key) != new.definition(key):
            keys.add(key)
    return {of_definition(path, key) for key in keys}


class _Shapes:
    """An interface with its expressions renumbered, so that equal ones of another get equal numbers."""

    def __init__(self, interface: Interface, numbers: dict[Any, int]) -> None:
        self._interface, self._numbers = interface, numbers
        self._renumbered: dict[int, int] = {}
        self._depth = 0
        self._done_in_order = 0

    def definition(self, key: str) -> Any:
        found = self._interface.definitions.get(key)
        return None if found is None else self._of_struct(found), self._interface.rebound.get(key)

    def header(self) -> Any:
        interface = self._interface
        flags = interface.open, interface.broken, interface.unchecked, interface.alternative
        stars = [self._number(star) for star in interface.stars]
        return stars, interface.ambient, flags, repr(interface.manifest)

    def _number(self, expression: int) -> int:
        """Most expressions are those of bodies, which no definition leads to."""
        if expression not in self._renumbered:
            if self._depth == _DEEPEST:
                self._number_all_before(expression)
            self._add(expression)
        return self._renumbered[expression]

    def _number_all_before(self, end: int) -> None:
        """Each statement can add a link to a chain. Operands come first, so this order needs no recursion."""
        for expression in range(self._done_in_order, end):
            if expression not in self._renumbered:
                self._add(expression)
        self._done_in_order = max(self._done_in_order, end)

    def _add(self, expression: int) -> None:
        self._depth += 1
        shape = self._of_value(self._interface.nodes[expression], is_expr=False)
        self._depth -= 1
        self._renumbered[expression] = self._numbers.setdefault(shape, len(self._numbers))

    def _of_struct(self, struct: Struct) -> Any:
        kind = type(struct)
        values = list(astuple(struct))
        for place, is_expr in _nested_fields(kind):
            values[place] = self._of_value(values[place], is_expr)
        return kind, *values

    def _of_value(self, value: Any, is_expr: bool) -> Any:
        if type(value) is tuple:
            return value and tuple([self._of_value(item, is_expr) for item in value])
        if isinstance(value, Struct):
            return self._of_struct(value)
        return self._number(value) if is_expr else value


@cache
def _nested_fields(kind: type[Struct]) -> list[tuple[int, bool]]:
    """The places of the fields that are no plain values, with whether they hold expressions."""
    annotations = [kind.__annotations__[name] for name in kind.__struct_fields__]
    return [
        (place, "Expr" in text)
        for place, text in enumerate(annotations)
        if text not in ("str", "int", "bool")
    ]
