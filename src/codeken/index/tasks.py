"""The work of indexing, in batches that this process or a worker can run."""

from __future__ import annotations

import time
from pathlib import Path

import msgspec

from codeken.index import reading
from codeken.index.sources import Overlaid
from codeken.index.stamps import may_hide_an_edit
from codeken.languages.frameworks.marks import marks_of
from codeken.link.linker import Linker
from codeken.store import database
from codeken.store.graph import Graph
from codeken.store.rows import (
    FileRecord,
    FileRows,
    LinkRows,
    decode_interface,
    decode_references,
    file_rows,
    link_rows,
)


class Wanted(msgspec.Struct, array_like=True):
    """A file to read."""

    id: int
    path: str
    size: int
    stamp: str
    changed_ns: int
    skipped: str
    known_blob: str
    """If it still has this content, only its stamp is new."""


class Extract(msgspec.Struct, tag=True):
    root: str
    rules: reading.Rules
    files: list[Wanted]


class PrepareLinking(msgspec.Struct, tag=True):
    database: str
    rules: reading.Rules
    languages: dict[str, str]
    uncommitted: dict[str, tuple[bytes, bytes]]
    """The interface and references of the files that the database does not show yet."""


class Link(msgspec.Struct, tag=True):
    files: list[tuple[int, str]]


Task = Extract | PrepareLinking | Link


class Done(msgspec.Struct):
    files: list[FileRows] = []
    """Those without symbols are unchanged."""
    links: list[LinkRows] = []


class Runner:
    def __init__(self) -> None:
        self._linking: _Linking | None = None

    def run(self, task: Task) -> Done:
        if isinstance(task, Extract):
            reading.make_room_for_recursion(task.rules)
            return Done(files=[_extract(Path(task.root), wanted, task.rules) for wanted in task.files])
        if isinstance(task, PrepareLinking):
            reading.make_room_for_recursion(task.rules)
            self._linking = _Linking(task)
            return Done()
        if self._linking is None:
            raise RuntimeError("linking was not prepared")
        return Done(links=[self._linking.link(file_id, path) for file_id, path in task.files])

    def close(self) -> None:
        if self._linking is not None:
            self._linking.graph.connection.close()


def _extract(root: Path, wanted: Wanted, rules: reading.Rules) -> FileRows:
    stamp = "" if may_hide_an_edit(wanted.changed_ns, time.time_ns()) else wanted.stamp
    data, skipped = b"", wanted.skipped
    if not skipped:
        (data, skipped), opened = reading.load_stamped(root, wanted.path, rules)
        # What was opened may not be the file that was listed, which could come back with its old stamp.
        stamp = stamp if opened == stamp else ""
    blob = "" if skipped else reading.blob_id(data)
    record = FileRecord(wanted.id, wanted.path, "", blob, "", 0, 0, wanted.size, stamp)
    if blob and blob == wanted.known_blob:
        return FileRows(record, b"", b"", [], [], [], b"")
    content = reading.skipped(wanted.path, skipped) if skipped else reading.read(wanted.path, data, rules)
    record.language, record.skipped = content.language, content.skipped
    record.lines = 0 if content.skipped else content.facts.symbols[0].end_line
    record.error_line = content.facts.error_line
    rows = file_rows(record, content.facts)
    rows.marks = 0 if content.skipped else marks_of(wanted.path, data)
    return rows


class _Linking:
    def __init__(self, task: PrepareLinking) -> None:
        self.graph = Graph(database.connect(Path(task.database)))
        self._uncommitted = task.uncommitted
        replaced = {path: decode_interface(packed[0]) for path, packed in task.uncommitted.items()}
        self._linker = Linker(Overlaid(self.graph, task.languages, replaced))

    def link(self, file_id: int, path: str) -> LinkRows:
        packed = self._uncommitted.get(path)
        links = self._linker.link(
            path, decode_references(packed[1]) if packed else self.graph.references(path)
        )
        return link_rows(file_id, links.edges, links.guesses, links.lookups, links.outside)
