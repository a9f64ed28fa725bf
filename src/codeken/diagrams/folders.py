"""Files, gathered into the folders that a diagram draws closed or open."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from codeken.navigate.file_graph import shared_folder

# Unasked, folders are opened while the picture has no more boxes than this.
_EASY_TO_READ = 28
# Nor is one with less than this share of the weight, unless there is room for every file.
_LEAST_SHARE = 0.2
# Of a folder with more entries than the first, all but the second are drawn as one.
_MOST_ENTRIES, _KEPT_ENTRIES = 24, 20
REST = "*"
"""After a folder's path, it names the entries that are drawn as one."""


@dataclass
class Entry:
    id: str
    """A file's path, a folder's with a last `/`, or a folder's and then `REST`."""
    files: list[str]
    parent: str | None = None
    inside: list[Entry] = field(default_factory=list)
    """Empty unless it is open."""

    @property
    def is_file(self) -> bool:
        return self.files == [self.id]

    @property
    def is_rest(self) -> bool:
        return self.id.endswith(REST) and not self.is_file

    def walk(self) -> Iterator[Entry]:
        """All that it shows, outer entries first."""
        for entry in self.inside:
            yield entry
            yield from entry.walk()

    def closed(self) -> list[Entry]:
        return [entry for entry in self.walk() if not entry.inside]


class Folders:
    def __init__(
        self,
        weights: Mapping[str, float],
        expand: Collection[str],
        collapse: Collection[str],
        is_whole: bool = False,
    ) -> None:
        """`weights` has every file, with how much it deserves to be seen. `is_whole` lists every entry."""
        self._weights, self._is_whole = weights, is_whole
        self._expand = {spelling for name in expand for spelling in (name, f"{name}/")}
        self._collapse = {spelling for name in collapse for spelling in (name, f"{name}/")}
        self.root = Entry(shared_folder(weights), sorted(weights))
        self.root.inside = self._entries(self.root, None)

    def open_by_weight(self, most: int) -> None:
        """The heaviest folders first, for as long as the picture stays easy to read."""
        room, tried = min(most, _EASY_TO_READ), set(self._collapse)
        least = self.weight(self.root) * _LEAST_SHARE if len(self.root.files) > room else 0
        while waiting := [entry for entry in self._closed_folders() if entry.id not in tried]:
            entry = max(waiting, key=self.weight)
            if self.weight(entry) < least:
                break
            tried.add(entry.id)
            inside = self._entries(entry, entry.id)
            if len(self.root.closed()) + len(inside) - 1 <= room:
                entry.inside = inside

    def open_to_depth(self, depth: int) -> None:
        for _ in range(depth - 1):
            for entry in self._closed_folders():
                if entry.id not in self._collapse:
                    entry.inside = self._entries(entry, entry.id)

    def open_as_asked(self) -> None:
        """A folder that is asked for opens those around it too."""

        def is_asked_for(folder: str) -> bool:
            return folder not in self._collapse and any(name.startswith(folder) for name in self._expand)

        while asked := [entry for entry in self._closed_folders() if is_asked_for(entry.id)]:
            for entry in asked:
                entry.inside = self._entries(entry, entry.id)

    def names(self) -> set[str]:
        """All that may be asked for: each file, each folder above one, and each folder's rest."""
        folders = {
            path[: place + 1] for path in self._weights for place, char in enumerate(path) if char == "/"
        }
        return {*self._weights, *folders, *(folder + REST for folder in ("", *folders))}

    def weight(self, entry: Entry) -> float:
        return sum(self._weights[path] for path in entry.files)

    def _closed_folders(self) -> list[Entry]:
        return [entry for entry in self.root.closed() if not entry.is_file and not entry.is_rest]

    def _entries(self, folder: Entry, parent: str | None) -> list[Entry]:
        """A folder that holds only one entry stands for that entry."""
        by_name = defaultdict(list)
        for path in folder.files:
            by_name[path.removeprefix(folder.id).partition("/")[0]].append(path)
        entries = [
            Entry(files[0] if len(files) == 1 else shared_folder(files), files, parent)
            for files in by_name.values()
        ]
        if len(entries) <= _MOST_ENTRIES or self._is_whole or folder.id + REST in self._expand:
            return entries
        entries.sort(key=lambda entry: -self.weight(entry))
        kept, rest = entries[:_KEPT_ENTRIES], entries[_KEPT_ENTRIES:]
        kept.sort(key=lambda entry: entry.id)
        return [*kept, Entry(folder.id + REST, [path for entry in rest for path in entry.files], parent)]
