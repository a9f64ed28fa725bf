"""What a process keeps of the revision that it last compared with, so that the next edit costs less."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from codeken.core.catalog import Catalog
from codeken.core.git import Git
from codeken.core.revisions import paths_revised_between
from codeken.store.graph import Graph
from codeken.store.rows import FileRecord

if TYPE_CHECKING:
    from codeken.index.repository import Repository
    from codeken.index.views import Overlay, View
    from codeken.link.linker import FileLinks

_MOST_KEPT_FILES = 20


class _Comparison(NamedTuple):
    commit: str
    tree: dict[str, str]
    differences: dict[str, str | None]
    files: Mapping[str, FileRecord]
    """The work tree that they hold for."""
    catalog: Catalog


class _Base(NamedTuple):
    blobs: Mapping[str, str | None]
    files: Mapping[str, FileRecord]
    overlay: Overlay
    links: dict[str, FileLinks]


class Bases:
    def __init__(self) -> None:
        self._last: _Comparison | None = None
        self._last_base: _Base | None = None

    def differences(self, git: Git, graph: Graph, revision: str, may_include: bool) -> dict[str, str | None]:
        """As `Git.differences`. While the commit stays, only what the graph saw change needs a look.

        With `may_include`, the graph may hold files that git ignores.
        """
        commit, last = git.resolve(revision), self._last
        files, catalog = graph.files(), graph.languages()
        if last is None or last.commit != commit or (may_include and catalog is not last.catalog):
            tree = git.tree(commit)
            differences = git.differences_from(tree)
        else:
            tree = last.tree
            known = [path for path in _changed(last.files, files) if not may_include or path in tree]
            differences = last.differences | {path: tree.get(path) for path in known}
        self._last = _Comparison(commit, tree, differences, files, catalog)
        return differences

    def view(self, repository: Repository, git: Git, blobs: Mapping[str, str | None]) -> View:
        """The work tree with other blobs for some files. Further edits to those leave that tree the same."""
        from codeken.index.views import View, overlay_from

        files, base = repository.graph.files(), self._last_base
        if base is None or base.blobs != blobs or not base.overlay.keys() >= set(_changed(base.files, files)):
            base = _Base(blobs, files, overlay_from(repository, git, blobs), {})
        # The next comparison is quick only against a table that the next one stems from.
        self._last_base = base._replace(files=files) if len(blobs) <= _MOST_KEPT_FILES else None
        return View(repository, base.overlay, base.links)


def _changed(before: Mapping[str, FileRecord], after: Mapping[str, FileRecord]) -> list[str]:
    suspects = paths_revised_between(before, after)
    return [
        path
        for path in ({*before, *after} if suspects is None else suspects)
        if _blob_of(before.get(path)) != _blob_of(after.get(path))
    ]


def _blob_of(record: FileRecord | None) -> str | None:
    return None if record is None else record.blob
