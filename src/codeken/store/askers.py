"""Which files made a look-up. No index holds that, since it would slow the first build."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Mapping, Set

from codeken.core.revisions import history_of

# Searching the bytes for each of these is quicker than reading every file's look-ups as numbers.
_FEW_LOOKUPS = 24
_KEPT_SEARCHES = 1000


class Askers:
    """An edit, its check and the next edit seek the same look-ups, so each search of a table is kept."""

    def __init__(self) -> None:
        self._begin({})

    def _begin(self, origin: Mapping[str, bytes]) -> None:
        self._origin = origin
        self._everything = b"".join(origin.values())
        self._holders: dict[int, list[str]] = {}

    def of(self, lookups: Collection[int], by_path: Mapping[str, bytes]) -> set[str]:
        """`by_path` has each file's look-ups, packed."""
        wanted = frozenset(lookups)
        if len(wanted) > _KEPT_SEARCHES:
            return {path for path, packed in by_path.items() if not wanted.isdisjoint(_numbers(packed))}
        origin, changes = history_of(by_path)
        if origin is not self._origin:
            self._begin(origin)
        if len(self._holders) > _KEPT_SEARCHES:
            self._holders = {lookup: self._holders[lookup] for lookup in wanted & self._holders.keys()}
        self._holders |= self._search(wanted.difference(self._holders))
        unrevised = set[str]().union(*(self._holders[lookup] for lookup in wanted)).difference(changes)
        revised = (path for path, now in changes.items() if now and not wanted.isdisjoint(_numbers(now)))
        return unrevised.union(revised)

    def _search(self, lookups: Set[int]) -> dict[int, list[str]]:
        if len(lookups) <= _FEW_LOOKUPS:
            return {lookup: self._search_bytes(lookup) for lookup in lookups}
        holders: dict[int, list[str]] = {lookup: [] for lookup in lookups}
        sought = frozenset(lookups)
        for path, packed in self._origin.items():
            for lookup in sought.intersection(_numbers(packed)):
                holders[lookup].append(path)
        return holders

    def _search_bytes(self, lookup: int) -> list[str]:
        sought = array("I", [lookup]).tobytes()
        if sought not in self._everything:
            return []
        found = [(path, packed) for path, packed in self._origin.items() if sought in packed]
        # Its bytes may also lie across two numbers.
        return [
            path
            for path, packed in found
            if packed.find(sought) % len(sought) == 0 or lookup in _numbers(packed)
        ]


def _numbers(packed: bytes) -> memoryview:
    return memoryview(packed).cast("I")
