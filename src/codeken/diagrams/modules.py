"""The diagram of folders and files, at one revision or as the difference between two."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterable, Mapping

from codeken.core.errors import NotFoundError
from codeken.core.symbols import FILE_KIND
from codeken.core.wording import counted
from codeken.diagrams.folders import Entry, Folders
from codeken.diagrams.model import FOLDER, GROUP, Change, Diagram, Edge, Node
from codeken.diagrams.request import Request
from codeken.diagrams.ties import IMPORTS, Tie, file_ties, is_among_tests
from codeken.index.repository import Repository
from codeken.navigate.scope import paths_matching

_SHORT_ID = 10


class Modules:
    """The source files within a request's ref, grouped. A lone file is shown among those of its folder."""

    def __init__(self, repository: Repository, request: Request, is_whole: bool = False) -> None:
        """With `is_whole`, a large folder's lightest entries are not drawn as one."""
        self._request = request
        kinds = request.kinds or [IMPORTS]
        with_tests = request.with_tests or is_among_tests(repository, request.ref or "")
        self._after = file_ties(repository, kinds, with_tests, request.at)
        self._before = file_ties(repository, kinds, with_tests, request.base) if request.base else self._after
        known = {*self._before.blobs, *self._after.blobs}
        self._seed = request.ref if request.ref in known else None
        paths = paths_matching(known, posixpath.dirname(self._seed) if self._seed else request.ref)
        if request.ref and not paths:
            raise NotFoundError(
                f'no source file matches "{request.ref:.200}"; `ken outline` lists the folders'
            )
        self._changed = {
            path for path in paths if self._before.blobs.get(path) != self._after.blobs.get(path)
        }
        self._tangled = {tie.source for tie in self._after.ties if tie.in_cycle}

        self._strays = set() if request.ref else self._strays_among(paths)
        paths -= self._strays
        folders = Folders(self._weights(paths), request.expand, request.collapse, is_whole)
        if request.depth:
            folders.open_to_depth(request.depth)
        else:
            folders.open_by_weight(request.limit)
        folders.open_as_asked()
        if request.expand or request.collapse:
            request.met.update(folders.names())
        self._root = folders.root
        ranked = sorted(folders.root.closed(), key=lambda entry: -folders.weight(entry))
        self._shown = {entry.id: entry for entry in ranked[: request.limit]}
        self.left_out = len(ranked) - len(self._shown)
        self._homes = {path: entry.id for entry in self._shown.values() for path in entry.files}

    def _strays_among(self, paths: set[str]) -> set[str]:
        """Scripts and settings: they have no tie, and nor has anything in their top folder."""
        tied = {path for tie in (*self._before.ties, *self._after.ties) for path in (tie.source, tie.target)}
        lively = {path.partition("/")[0] for path in tied | self._changed}
        return {path for path in paths if tied and path.partition("/")[0] not in lively}

    def _weights(self, paths: set[str]) -> dict[str, float]:
        """A changed file, or the one that was named, outweighs all others."""
        degrees = Counter(path for tie in self._after.ties for path in (tie.source, tie.target))
        heavy = degrees.total() + len(paths)
        striking = self._changed | {self._seed}
        return {path: 0.01 + degrees[path] + heavy * (path in striking) for path in sorted(paths)}

    def nodes(self) -> list[Node]:
        return [
            self._node(entry)
            for entry in self._root.walk()
            if any(path in self._homes for path in entry.files)
        ]

    def _node(self, entry: Entry) -> Node:
        label = entry.id.removeprefix(entry.parent or self._root.id)
        node = Node(
            entry.id, label, FILE_KIND, entry.id, entry.id, parent=entry.parent, size=len(entry.files)
        )
        node.change, node.in_cycle = self._change(entry.files), not self._tangled.isdisjoint(entry.files)
        if entry.is_file:
            node.is_seed = entry.id == self._seed
            return node
        node.kind, node.is_open, node.can_expand = FOLDER, bool(entry.inside), not entry.inside
        node.detail = counted(node.size, "file")
        if node.change == "edited":
            node.detail = f"{len(self._changed.intersection(entry.files)):,} of {node.detail}"
        if entry.is_rest:
            node.kind, node.label, node.ref, node.path = GROUP, "others", "", ""
        return node

    def _change(self, files: list[str]) -> Change | None:
        if self._changed.isdisjoint(files):
            return None
        if not any(path in self._before.blobs for path in files):
            return "added"
        return "edited" if any(path in self._after.blobs for path in files) else "removed"

    def edges(self) -> list[Edge]:
        before, after = (_between(revision.ties, self._homes) for revision in (self._before, self._after))
        for pair in after.keys() - before.keys():
            after[pair].change = "added"
        for pair in before.keys() - after.keys():
            after[pair] = before[pair]
            after[pair].change, after[pair].in_cycle = "removed", False
        return [after[pair] for pair in sorted(after)]

    def title(self) -> str:
        at, base = (commit and commit[:_SHORT_ID] for commit in (self._request.at, self._request.base))
        place = self._root.id or "the repository"
        if base:
            return f"{place}, from {base} to {at or 'the work tree'}"
        return f"{place} at {at}" if at else place

    def diagram(self) -> Diagram:
        what = " and ".join(self._request.kinds or [IMPORTS]).capitalize()
        is_the_same = self._request.base and not self._changed
        notes = ["no source file differs"] if is_the_same else []
        notes += [f"{counted(len(self._strays), 'unconnected file')} not drawn"] if self._strays else []
        return Diagram(f"{what} in {self.title()}", self.nodes(), self.edges(), self.left_out, notes)


def _between(ties: Iterable[Tie], homes: Mapping[str, str]) -> dict[tuple[str, str], Edge]:
    """One edge for each pair of nodes, which has the kind of most of its sites."""
    edges: dict[tuple[str, str], Edge] = {}
    kinds: dict[tuple[str, str], Counter[str]] = {}
    for tie in ties:
        source, target = homes.get(tie.source), homes.get(tie.target)
        if source is None or target is None or source == target:
            continue
        edge = edges.setdefault((source, target), Edge(source, target, tie.kind, 0, is_weak=True))
        kinds.setdefault((source, target), Counter())[tie.kind] += tie.sites
        edge.count += tie.sites
        edge.is_weak &= tie.is_lazy
        edge.in_cycle |= tie.in_cycle
    for pair, edge in edges.items():
        edge.kind = kinds[pair].most_common(1)[0][0]
    return edges
