"""Tables with an entry for every file, which are never changed but revised.

A revision remembers which paths were revised, so that two are compared in the time of an edit, whatever the
size of the repository.
"""

from __future__ import annotations

from collections.abc import Mapping, Set
from typing import Any, TypeVar

T = TypeVar("T")

# Past this many paths a revision starts afresh, at the cost of one whole comparison.
_MOST_REMEMBERED = 1000


class _Revision(dict[str, T]):
    origin: Mapping[str, T]
    revised_paths: Set[str]


def revised(by_path: Mapping[str, T], changes: Mapping[str, T | None]) -> Mapping[str, T]:
    """The same object if nothing changes. None takes an entry away."""
    if all(by_path.get(path) == value for path, value in changes.items()):
        return by_path
    revision = _Revision(by_path)
    for path, value in changes.items():
        if value is None:
            revision.pop(path, None)
        else:
            revision[path] = value
    revision.origin, earlier = _history(by_path)
    revision.revised_paths = earlier | set(changes)
    return revision if len(revision.revised_paths) <= _MOST_REMEMBERED else dict(revision)


def paths_revised_between(one: Mapping[str, Any], other: Mapping[str, Any]) -> Set[str] | None:
    """The only paths at which two tables may differ. None if they do not stem from the same one."""
    if one is other:
        return set()
    (origin, paths), (other_origin, other_paths) = _history(one), _history(other)
    return paths | other_paths if origin is other_origin else None


def _history(by_path: Mapping[str, T]) -> tuple[Mapping[str, T], Set[str]]:
    return (by_path.origin, by_path.revised_paths) if isinstance(by_path, _Revision) else (by_path, set())
