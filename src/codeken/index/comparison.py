"""Which files are not as the graph has them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from codeken.core.revisions import paths_revised_between
from codeken.index.sightings import Found


class Comparison(NamedTuple):
    found: Mapping[str, Found]
    stamps: Mapping[str, str]
    """Those that the graph has."""
    touched: list[str]
    """The files that are new, or have another stamp."""
    removed: list[str]

    @property
    def differs(self) -> bool:
        return bool(self.touched or self.removed)


def compare(
    found: Mapping[str, Found], stamps: Mapping[str, str], last: Comparison | None = None
) -> Comparison:
    """If both tables are revisions of those that were compared last, most files need no look."""
    suspects = _suspects(found, stamps, last) if last else None
    if suspects is None:
        touched = [path for path, file in found.items() if stamps.get(path) != file.stamp]
        lacks_some = len(stamps) + sum(path not in stamps for path in touched) > len(found)
        removed: Iterable[str] = stamps.keys() - found.keys() if lacks_some else ()
    else:
        touched = [path for path in suspects if path in found and stamps.get(path) != found[path].stamp]
        removed = [path for path in suspects if path in stamps and path not in found]
    return Comparison(found, stamps, sorted(touched), sorted(removed))


def _suspects(found: Mapping[str, Found], stamps: Mapping[str, str], last: Comparison) -> set[str] | None:
    on_disk, in_graph = paths_revised_between(last.found, found), paths_revised_between(last.stamps, stamps)
    if on_disk is None or in_graph is None:
        return None
    return {*on_disk, *in_graph, *last.touched, *last.removed}
