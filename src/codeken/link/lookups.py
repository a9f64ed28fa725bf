"""Look-ups: the questions that linking asks of a tree, as numbers, and which of them an edit changes.

A file is relinked when the answer to one of its look-ups changes. Two questions may share a number,
which costs a needless relink and never a stale edge.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cache
from typing import Any
from zlib import crc32

from msgspec import Struct

from codeken.core.facts import Interface

HEADER = "<header>"
"""The key that stands for all of an interface but its definitions."""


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


def folders_above(path: str) -> Iterator[str]:
    while "/" in path:
        path = path.rpartition("/")[0]
        yield path


def folders_of(paths: Collection[str]) -> set[str]:
    parents = {path.rpartition("/")[0] for path in paths}
    return parents.union(*map(folders_above, parents))


def changed_by_paths(before: Collection[str], after: Collection[str]) -> set[int]:
    """The look-ups that change when the set of files does."""
    moved = set(before).symmetric_difference(after)
    if not moved:
        return set()
    changed = {of_folder(folder) for folder in folders_of(before) ^ folders_of(after)}
    for path in moved:
        changed |= {of_file(path), of_name(path.rpartition("/")[2]), of_ending(last_extensions(path))}
    return changed


def changed_by_sharing(before: Interface | None, after: Interface | None) -> set[int]:
    """The look-ups that change with what a file shares. None stands for a file that is not there."""
    old, new = before.shared if before else {}, after.shared if after else {}
    return {of_shared(name) for name in old.keys() | new.keys() if old.get(name) != new.get(name)}


def changed_by_edit(path: str, before: Interface, after: Interface) -> set[int]:
    """The look-ups that change when a file's interface does."""
    shapes = _Shapes()
    old, new = shapes.of(before), shapes.of(after)
    return {of_definition(path, key) for key in old.keys() | new.keys() if old.get(key) != new.get(key)}


class _Shapes:
    """Renumbers the expressions of several interfaces, so that equal ones get equal numbers."""

    def __init__(self) -> None:
        self._numbers: dict[Any, int] = {}
        self._renumbered: list[int] = []

    def of(self, interface: Interface) -> dict[str, Any]:
        self._renumbered = []
        for node in interface.nodes:  # A node only refers to earlier ones.
            self._renumbered.append(self._numbers.setdefault(self._shape(node), len(self._numbers)))
        shapes = {key: self._shape(definition) for key, definition in interface.definitions.items()}
        for name, keys in interface.rebound.items():
            shapes[name] = (shapes.get(name), keys)
        stars = [self._renumbered[star] for star in interface.stars]
        flags = interface.open, interface.broken, interface.unchecked, interface.alternative
        shapes[HEADER] = (stars, interface.listed, interface.ambient, flags, repr(interface.manifest))
        return shapes

    def _shape(self, value: Any, is_expr: bool = False) -> Any:
        if isinstance(value, Struct):
            kind: type = type(value)
            return (kind, *[self._shape(getattr(value, name), flag) for name, flag in _fields(kind)])
        if isinstance(value, tuple):
            return tuple([self._shape(item, is_expr) for item in value])
        return self._renumbered[value] if is_expr else value


@cache
def _fields(kind: type[Struct]) -> list[tuple[str, bool]]:
    """Each field, with whether its annotation says that it holds expressions."""
    return [(name, "Expr" in kind.__annotations__[name]) for name in kind.__struct_fields__]
