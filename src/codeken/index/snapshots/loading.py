"""Loading a snapshot, which is a stranger's data.

Its records go through fixed types into tables that ken made itself. Its paths are only compared with those
of a scan, and never opened. The old graph stays until the new one is complete and up to date.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable
from contextlib import closing
from pathlib import Path
from typing import IO, NamedTuple

import msgspec

from codeken import __version__
from codeken.core.collector import collector_paused
from codeken.index.fingerprint import makers
from codeken.index.repository import Progress, Refresh, Repository
from codeken.index.snapshots import archive
from codeken.index.snapshots.archive import Header, RefusedError
from codeken.index.update import Job, Outcome, catch_up
from codeken.languages import registry
from codeken.store import database, portable
from codeken.store.graph import Graph
from codeken.store.portable import PortableFile
from codeken.store.writer import Writer

# Unrelated repositories have a few paths in common, such as README.md.
_LEAST_SHARED = 0.25
# What well-typed records can still cause, if they contradict each other.
_INCONSISTENT = (sqlite3.IntegrityError, msgspec.DecodeError, ValueError, LookupError, RecursionError)


class Loaded(NamedTuple):
    refresh: Refresh
    cold_start: str | None
    """Why the snapshot's graph was not used, if it was not."""


def load(repository: Repository, stream: IO[bytes], progress: Progress | None = None) -> Loaded:
    limits = repository.config.limits
    header = archive.read_header(stream)
    if header.files > limits.files:
        raise RefusedError(f"holds over {limits.files:,} files", "raise limits.files, or run `ken index`")
    if difference := _difference(header, makers(repository.rules)):
        archive.check_whole(stream, limits.snapshot_bytes)
        return Loaded(repository.refresh(progress=progress), difference)

    def build(job: Job, scratch: Path, fingerprint: str, epoch: int) -> Outcome:
        with closing(database.create_scratch(scratch)) as connection, collector_paused():
            graph = Graph(connection)
            files = archive.read_files(stream, header, limits.snapshot_bytes)
            try:
                unlinked = _fill(Writer(connection, epoch), files, header.files, job)
                _check_same_repository(graph.languages().keys(), job.found.keys())
                outcome = catch_up(job, graph, scratch, fingerprint, epoch, unlinked)
            except _INCONSISTENT as error:
                raise RefusedError("is damaged") from error
            if portable.has_loose_edges(graph):
                raise RefusedError("has edges that lead nowhere")
            Writer(connection, epoch).set_meta(is_a_strangers=True)
            return outcome

    return Loaded(repository.replace_graph(build, progress), None)


def _difference(header: Header, own: dict[str, str]) -> str | None:
    if (header.format, header.release) != (archive.FORMAT, __version__):
        return f"it is from ken {header.release}, and this is {__version__}"
    if differing := [name for name, value in own.items() if header.makers.get(name) != value]:
        return f"it differs from this installation in its {' and '.join(differing)}"
    return None


def _fill(writer: Writer, files: Iterable[PortableFile], count: int, job: Job) -> list[str]:
    """Gives the files that came without links."""
    unlinked = []
    writer.begin()
    for file_id, file in enumerate(files, 1):
        if file.language != registry.TEXT and file.language not in registry.entries():
            raise RefusedError("names a language that is not installed")
        portable.add_file(writer, file_id, file)
        if file.links is None:
            unlinked.append(file.path)
        if file_id % 100 == 0 or file_id == count:
            job.progress("Loading", file_id, count)
    writer.index_shared()
    writer.index_symbols()
    writer.index_links()
    writer.commit()
    return unlinked


def _check_same_repository(saved: Collection[str], present: Collection[str]) -> None:
    shared = sum(path in present for path in saved)
    if shared < _LEAST_SHARED * min(len(saved), len(present)):
        raise RefusedError(
            f"is of another repository (only {shared:,} of its {len(saved):,} files are here)",
            "load it where it belongs, or run `ken index`",
        )
