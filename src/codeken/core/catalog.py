"""The files of one tree, with what follows from their names alone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from hashlib import sha1
from posixpath import dirname

from codeken.core.revisions import revised


class Catalog(dict[str, str]):
    """The language of every file. It is never changed, so trees with the same files can share one."""

    @classmethod
    def of(cls, languages: Mapping[str, str]) -> Catalog:
        return languages if isinstance(languages, Catalog) else cls(languages)

    def revised(self, changes: Mapping[str, str | None]) -> Catalog:
        revision = revised(self, changes)
        return self if revision is self else Catalog(revision.items())

    @cached_property
    def folders(self) -> set[str]:
        return folders_of(self)

    def named(self, name: str) -> list[str]:
        """The paths that end in this name, which may have folders before it. They are sorted."""
        if "/" in name and name not in self._by_name:
            namesakes = self.named(name.rpartition("/")[2])
            self._by_name[name] = [path for path in namesakes if f"/{path}".endswith(f"/{name}")]
        return self._by_name.get(name, [])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in sorted(self):
            paths[path.rpartition("/")[2]].append(path)
        return dict(paths)

    @cached_property
    def digest(self) -> str:
        """Of the paths."""
        return sha1("\0".join(sorted(self)).encode(), usedforsecurity=False).hexdigest()


def folders_above(path: str) -> Iterator[str]:
    while "/" in path:
        path = path.rpartition("/")[0]
        yield path


def folders_up(folder: str) -> Iterator[str]:
    """A folder and all above it, up to the root."""
    while folder:
        yield folder
        folder = dirname(folder)
    yield ""


def folders_of(paths: Collection[str]) -> set[str]:
    parents = {path.rpartition("/")[0] for path in paths}
    return parents.union(*map(folders_above, parents))
