"""The part of the tree that a search keeps to."""

from __future__ import annotations

from codeken.core.errors import NotFoundError
from codeken.core.patterns import Patterns, tidy
from codeken.store.graph import Graph
from codeken.store.names import paths_under


class Scope:
    """A folder, a file, or a glob in the style of .gitignore. Without one it is the whole tree."""

    def __init__(self, graph: Graph, glob: str | None = None) -> None:
        self._paths = None if glob is None or glob.strip() in ("", ".", "./") else _matching(graph, glob)

    def __contains__(self, path: str) -> bool:
        return self._paths is None or path in self._paths


def _matching(graph: Graph, glob: str) -> frozenset[str]:
    # A real path comes first, since one such as `app/[id]` would read as a pattern.
    paths = [glob] if graph.file(glob) else paths_under(graph, glob.rstrip("/"))
    if not paths:
        patterns = Patterns([tidy(glob)])
        is_exclusion = glob.startswith("!")
        wanted = (True, None) if is_exclusion else (True,)
        paths = [path for path in paths_under(graph, "") if patterns.verdict(path) in wanted]
    if not paths:
        raise NotFoundError(f'no indexed file matches "{glob:.200}"; `ken outline` lists the folders')
    return frozenset(paths)
