"""Writing one epoch: extract what changed, relink what depended on it, and commit."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from codeken.core.changes import Change, changes_between
from codeken.core.platforms.processes import core_count
from codeken.index import reading
from codeken.index.comparison import Comparison, compare
from codeken.index.reading import Rules
from codeken.index.sightings import Found
from codeken.index.stamps import may_hide_an_edit
from codeken.index.tasks import Extract, Link, PrepareLinking, Wanted
from codeken.index.workers import Workers
from codeken.languages.registry import TEXT, language_name
from codeken.link import lookups
from codeken.store import database
from codeken.store.graph import Graph
from codeken.store.rows import FileRecord, FileRows, LinkRows, decode_interface, symbols_of
from codeken.store.writer import Writer

T = TypeVar("T")
Progress = Callable[[str, int, int], None]

# Starting a worker takes about as long as indexing this much source.
_BYTES_PER_WORKER = 400_000
_BATCH_BYTES = 300_000
# A small job is still cut into enough batches to share evenly.
_FEWEST_BATCHES = 16
_BATCH_FILES = 100
_MOST_WORKERS = 8


class Outcome(NamedTuple):
    parsed: list[str]
    removed: list[str]
    linked: int


class Job(NamedTuple):
    root: Path
    rules: Rules
    found: Mapping[str, Found]
    jobs: int
    background: bool
    progress: Progress

    def workers_for(self, paths: Sequence[str]) -> Workers:
        code = [path for path in paths if language_name(path, self.rules.extensions) != TEXT]
        worth = sum(min(self.found[path].size, self.rules.file_bytes) for path in code) // _BYTES_PER_WORKER
        most = self.jobs or min(core_count(), _MOST_WORKERS)
        # A lone worker is worth having beside this process, or because it can run at a low priority.
        return Workers(min(most, worth) if most > 1 or self.background else 0, self.background)

    def batches(self, items: Sequence[T], paths: Sequence[str]) -> Iterator[list[T]]:
        batch: list[T] = []
        size = 0
        enough = min(_BATCH_BYTES, sum(self.found[path].size for path in paths) // _FEWEST_BATCHES)
        for item, path in zip(items, paths, strict=True):
            batch.append(item)
            size += self.found[path].size
            if size >= enough or len(batch) >= _BATCH_FILES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def extract(
        self, workers: Workers, ids: Mapping[str, int], stored: Mapping[str, FileRecord]
    ) -> Iterator[FileRows]:
        wanted = []
        for path, file_id in ids.items():
            found, known_blob = self.found[path], stored[path].blob if path in stored else ""
            stamp, changed = found.stamp, 0 if found.skipped else found.changed_ns
            wanted.append(Wanted(file_id, path, found.size, stamp, changed, found.skipped, known_blob))
        tasks = (Extract(str(self.root), self.rules, batch) for batch in self.batches(wanted, list(ids)))
        count = 0
        for done in workers.map(tasks):
            yield from done.files
            count += len(done.files)
            self.progress("Reading", count, len(wanted))

    def link(self, workers: Workers, prepare: PrepareLinking, ids: Mapping[str, int]) -> Iterator[LinkRows]:
        workers.tell_all(prepare)
        files = [(file_id, path) for path, file_id in ids.items()]
        count = 0
        for done in workers.map(map(Link, self.batches(files, list(ids)))):
            yield from done.links
            count += len(done.links)
            self.progress("Linking", count, len(files))


def build(job: Job, scratch: Path, fingerprint: str, epoch: int) -> Outcome:
    """Index every file into a new database."""
    ids = {path: file_id for file_id, path in enumerate(sorted(job.found), 1)}
    with (
        closing(job.workers_for(list(ids))) as workers,
        closing(database.create_scratch(scratch)) as connection,
    ):
        writer = Writer(connection, epoch)
        writer.begin()
        languages = {}
        for rows in job.extract(workers, ids, {}):
            writer.add_file(rows)
            languages[rows.record.path] = rows.record.language
        writer.index_shared()
        writer.commit()
        writer.share_with_readers()

        code = {path: ids[path] for path, language in languages.items() if language != TEXT}
        writer.begin()
        links = job.link(workers, PrepareLinking(str(scratch), job.rules, languages, {}), code)
        first = list(islice(links, 1))  # This sets the workers going, so that they are busy meanwhile.
        writer.index_symbols()
        for linked in chain(first, links):
            writer.add_links(linked)
        workers.close()
        writer.index_links()
        writer.mark_built(fingerprint)
        writer.commit()
    return Outcome(list(ids), [], len(code))


def catch_up(
    job: Job, graph: Graph, scratch: Path, fingerprint: str, epoch: int, unlinked: Sequence[str] = ()
) -> Outcome:
    """Finish a build that began with the graph of another tree. `unlinked` files came without their links."""
    writer = Writer(graph.connection, epoch)
    writer.share_with_readers()
    writer.begin()
    writer.disown()
    for record in _unchanged(job, graph):
        writer.restamp(record)
    writer.commit()
    outcome = Update(job, graph, scratch, unlinked).run()
    writer.mark_built(fingerprint)
    return outcome


def _unchanged(job: Job, graph: Graph) -> Iterator[FileRecord]:
    """With their new stamps. Hashing a whole tree takes less than starting workers for it would."""
    for path, record in graph.files().items():
        found = job.found.get(path)
        if (
            not found
            or found.skipped
            or not record.blob
            or may_hide_an_edit(found.changed_ns, time.time_ns())
        ):
            continue
        data, problem = reading.load(job.root, path, job.rules)
        if not problem and reading.blob_id(data) == record.blob:
            yield replace(record, stamp=found.stamp)


Build = Callable[[Job, Path, str, int], Outcome]
"""Makes a whole graph in a scratch file, as `build` does."""


class Update:
    """Brings a stored graph in line with the files."""

    def __init__(self, job: Job, graph: Graph, path: Path, unlinked: Sequence[str] = ()) -> None:
        self._job, self._graph, self._path = job, graph, path
        self._unlinked = unlinked
        self._writer = Writer(graph.connection, graph.epoch + 1)
        self._stored, self._stored_languages = graph.files(), graph.languages()
        self._new_languages: dict[str, str | None] = {}
        self._new_ids: dict[str, int] = {}
        self._changed_lookups: set[int] = set()
        self._uncommitted: dict[str, tuple[bytes, bytes]] = {}
        self._changes: list[Change] = []
        self._parsed: list[str] = []

    def run(self, last: Comparison | None = None) -> Outcome:
        stored = self._stored
        _, _, touched, removed = compare(self._job.found, self._graph.stamps(), last)
        if added := [path for path in touched if path not in stored]:
            last_id = max((record.id for record in stored.values()), default=0)
            self._new_ids = {path: number for number, path in enumerate(added, last_id + 1)}
        with self._graph.by_path.changing() as changed:
            linked = self._commit(touched, removed)
            changed.update(touched, removed, linked)
        database.shrink_log_if_long(self._graph.connection, self._path)
        return Outcome(self._parsed, removed, len(linked))

    def _commit(self, touched: list[str], removed: list[str]) -> list[str]:
        """Gives the files that were linked."""
        job, writer = self._job, self._writer
        writer.begin()
        try:
            for path in removed:
                self._changes += changes_between(self._graph.symbols_in(path), [])
                self._changed_lookups |= lookups.changed_by_sharing(self._graph.interface(path), None)
                self._new_languages[path] = None
                writer.remove_file(self._stored[path].id)
            with closing(job.workers_for(touched)) as workers:
                for rows in job.extract(workers, self._ids_of(touched), self._stored):
                    self._take(rows)
            linked = self._relink()
            if self._parsed or removed:
                writer.add_changes(self._changes)
                writer.set_meta(epoch=writer.epoch, updated=time.time())
            writer.commit()
        finally:
            self._graph.end_transaction()
        return linked

    def _ids_of(self, paths: list[str]) -> dict[str, int]:
        return {path: self._new_ids.get(path) or self._stored[path].id for path in paths}

    def _take(self, rows: FileRows) -> None:
        record, graph = rows.record, self._graph
        path = record.path
        before = self._stored.get(path)
        if not rows.symbols:
            self._writer.restamp(record)
            return
        self._changes += changes_between(graph.symbols_in(path), symbols_of(rows))
        interface = decode_interface(rows.interface)
        earlier = None if before is None else graph.interface(path)
        self._changed_lookups |= lookups.changed_by_sharing(earlier, interface)
        if before is not None and earlier is not None:
            if before.language != record.language:
                self._changed_lookups.add(lookups.of_file(path))
            self._changed_lookups |= lookups.changed_by_edit(path, earlier, interface)
            self._writer.remove_file(record.id)
        self._writer.add_file(rows)
        self._parsed.append(path)
        self._new_languages[path] = record.language
        self._uncommitted[path] = rows.interface, rows.references

    def _relink(self) -> list[str]:
        job, languages = self._job, self._stored_languages.revised(self._new_languages)
        self._changed_lookups |= lookups.changed_by_paths(self._stored_languages, languages)
        reached = self._graph.files_that_looked_up(self._changed_lookups).union(
            self._uncommitted, self._unlinked
        )
        ids = self._ids_of(sorted(path for path in reached if languages.get(path, TEXT) != TEXT))
        if not ids:
            return []
        for file_id in ids.values():
            self._writer.remove_links(file_id)
        prepare = PrepareLinking(str(self._path), job.rules, languages, self._uncommitted)
        with closing(job.workers_for(list(ids))) as workers:
            for rows in job.link(workers, prepare, ids):
                self._writer.add_links(rows)
        return list(ids)
