"""The commands that are run most. Each scans the files at once and ends soon, which allows short cuts."""

from __future__ import annotations

import gc

from codeken.surfaces.resident.client import root_meant_by

QUERIES = frozenset(
    {
        *("bases", "callees", "callers", "check", "context", "deps", "find", "flow", "grep", "impact"),
        *("index", "locate", "map", "outline", "read", "refs", "show", "tests"),
    }
)
# With one of these a command may wait for its input, or scan other repositories, or none.
_OTHERWISE = frozenset(
    {"-", "-h", "--help", "--no-refresh", "--all", "--repo", "--project", "--workspace", "--cluster"}
)
# Nearly all that the imports allocate is kept, so frequent collections find nothing.
_COLLECT_AFTER = 200_000


def is_plain_query(words: list[str]) -> bool:
    return bool(words) and words[0] in QUERIES and _OTHERWISE.isdisjoint(w.partition("=")[0] for w in words)


def prepare_for_query(words: list[str]) -> None:
    gc.set_threshold(_COLLECT_AFTER)
    from pathlib import Path

    from codeken.core.places import is_too_wide, work_tree_of
    from codeken.index import head_start

    # Without git, listing needs imports of its own.
    if (root := root_meant_by(words)) and work_tree_of(root) == root and not is_too_wide(root):
        head_start.begin(Path(root))
