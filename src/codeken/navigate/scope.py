"""The part of the tree that a search keeps to."""

from __future__ import annotations

from collections.abc import Iterable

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
    paths = paths or list(paths_matching(paths_under(graph, ""), glob))
    if not paths:
        raise NotFoundError(f'no indexed file matches "{glob:.200}"; `ken outline` lists the folders')
    return frozenset(paths)


def paths_matching(paths: Iterable[str], glob: str | None) -> set[str]:
    """The same choice among any paths, such as those of history, which the graph need not hold."""
    paths = set(paths)
    if glob is None or glob.strip() in ("", ".", "./"):
        return paths
    folder = glob.rstrip("/") + "/"
    named = {path for path in paths if path == glob or path.startswith(folder)}
    patterns = Patterns([] if named else [tidy(glob)])
    wanted = (True, None) if glob.startswith("!") else (True,)
    return named or {path for path in paths if patterns.verdict(path) in wanted}
