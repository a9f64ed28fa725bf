"""Which files made a look-up. No index holds that, since it would slow the first build."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache, partial

from codeken.core.revisions import history_of

# Searching the bytes for each of these is quicker than reading every file's look-ups as numbers.
_FEW_LOOKUPS = 24
_KEPT_SEARCHES = 1000


class Askers:
    """An edit and its check seek the same look-ups, so each search of a table is kept for its revisions."""

    def __init__(self) -> None:
        self._begin({})

    def _begin(self, origin: Mapping[str, bytes]) -> None:
        self._origin = origin
        self._search = lru_cache(_KEPT_SEARCHES)(partial(_holders, origin, b"".join(origin.values())))

    def of(self, lookups: Collection[int], by_path: Mapping[str, bytes]) -> set[str]:
        """`by_path` has each file's look-ups, packed."""
        wanted = frozenset(lookups)
        candidates: Iterable[tuple[str, bytes]]
        if len(wanted) > _FEW_LOOKUPS:
            candidates = by_path.items()
        else:
            origin, changes = history_of(by_path)
            if origin is not self._origin:
                self._begin(origin)
            paths = set(changes).union(*map(self._search, wanted))
            candidates = [(path, by_path[path]) for path in paths if path in by_path]
        return {path for path, packed in candidates if not wanted.isdisjoint(memoryview(packed).cast("I"))}


def _holders(by_path: Mapping[str, bytes], everything: bytes, lookup: int) -> list[str]:
    """The files that have its bytes, be it across two numbers."""
    sought = array("I", [lookup]).tobytes()
    return [path for path, packed in by_path.items() if sought in packed] if sought in everything else []
