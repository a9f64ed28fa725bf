"""The names that a misspelt one may have meant."""

from __future__ import annotations

from codeken.store.graph import Graph
from codeken.store.names import names_holding_any

# Below this, a slip of one letter reaches too many unrelated names.
_SHORTEST = 3
_LONGEST = 200
_SHORT = 4
_PIECES = 4
_LEAST_LIKENESS = 0.75


def similar_names(graph: Graph, name: str) -> dict[str, float]:
    """Short names in lower case with their likeness, from 0 to 1, most alike first."""
    if not _SHORTEST <= len(name) <= _LONGEST:
        return {}
    from difflib import SequenceMatcher

    slack = 1 + len(name) // 6
    lengths = range(len(name) - slack, len(name) + slack + 1)
    matcher = SequenceMatcher(b=name.lower(), autojunk=False)
    alike = {}
    for known in map(str.lower, names_holding_any(graph, _pieces(name), lengths)):
        if len(name) <= _SHORT and known[0] != name[0].lower():
            continue
        matcher.set_seq1(known)
        letters = matcher.quick_ratio()
        # Counting shared letters too puts a swap of two above a different letter.
        if (
            letters >= _LEAST_LIKENESS
            and (likeness := (2 * matcher.ratio() + letters) / 3) >= _LEAST_LIKENESS
        ):
            alike[known] = likeness
    return dict(sorted(alike.items(), key=lambda item: (-item[1], item[0])))


def _pieces(name: str) -> list[str]:
    """A few slips leave one of these whole, so SQLite can pass over nearly every other name."""
    if len(name) <= _SHORT:
        return [name[0]]
    size = max(2, len(name) // _PIECES)
    return [*(name[start : start + size] for start in range(0, len(name) - size, size)), name[-size:]]
