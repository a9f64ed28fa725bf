"""Tables with an entry for every file, which are never changed but revised.

A revision holds only the paths that were revised. So it is made, and two are compared, in the time of an
edit, whatever the size of the repository.
"""

from __future__ import annotations

from collections.abc import ItemsView, Iterator, KeysView, Mapping, Set, ValuesView
from functools import cached_property
from typing import Any, TypeVar

T = TypeVar("T")

# Past this many paths a revision starts afresh, at the cost of one whole comparison.
_MOST_REMEMBERED = 1000


class _Revision(Mapping[str, T]):
    def __init__(self, origin: Mapping[str, T], changes: Mapping[str, T | None]) -> None:
        self.origin, self.changes = origin, changes

    def __getitem__(self, path: str) -> T:
        value = self.changes[path] if path in self.changes else self.origin[path]
        if value is None:
            raise KeyError(path)
        return value

    def __len__(self) -> int:
        gained = sum((value is not None) - (path in self.origin) for path, value in self.changes.items())
        return len(self.origin) + gained

    def __iter__(self) -> Iterator[str]:
        return iter(self.whole)

    def keys(self) -> KeysView[str]:
        return self.whole.keys()

    def values(self) -> ValuesView[T]:
        return self.whole.values()

    def items(self) -> ItemsView[str, T]:
        return self.whole.items()

    @cached_property
    def whole(self) -> dict[str, T]:
        """For whoever reads every entry, which a plain table gives far more quickly."""
        entries = dict(self.origin)
        for path, value in self.changes.items():
            if value is None:
                entries.pop(path, None)
            else:
                entries[path] = value
        return entries


def revised(by_path: Mapping[str, T], changes: Mapping[str, T | None]) -> Mapping[str, T]:
    """The same object if nothing changes. None takes an entry away."""
    if all(by_path.get(path) == value for path, value in changes.items()):
        return by_path
    origin, earlier = history_of(by_path)
    revision = _Revision(origin, {**earlier, **changes})
    return revision if len(revision.changes) <= _MOST_REMEMBERED else revision.whole


def paths_revised_between(one: Mapping[str, Any], other: Mapping[str, Any]) -> Set[str] | None:
    """The only paths at which two tables may differ. None if they do not stem from the same one."""
    if one is other:
        return set()
    (origin, changes), (other_origin, other_changes) = history_of(one), history_of(other)
    return changes.keys() | other_changes.keys() if origin is other_origin else None


def history_of(by_path: Mapping[str, T]) -> tuple[Mapping[str, T], Mapping[str, T | None]]:
    """The table that it stems from, and all that was revised since."""
    return (by_path.origin, by_path.changes) if isinstance(by_path, _Revision) else (by_path, {})
