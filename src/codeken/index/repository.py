"""A repository and its graph, which is brought up to date before each answer."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from codeken.core.config import Config
from codeken.core.errors import KenError
from codeken.core.places import derived_folder, make_derived_folder
from codeken.core.symbols import Symbol
from codeken.core.text import decode
from codeken.index import reading
from codeken.index.bases import Bases
from codeken.index.comparison import Comparison, compare
from codeken.index.discover import scan
from codeken.index.fingerprint import fingerprint
from codeken.index.sightings import Found
from codeken.store import database, health
from codeken.store.graph import Graph

if TYPE_CHECKING:
    from codeken.index.update import Build
    from codeken.index.views import View
    from codeken.store.facts_cache import FactsCache

T = TypeVar("T")
Progress = Callable[[str, int, int], None]

_CONTRADICTIONS = (LookupError, TypeError, ValueError, AttributeError, sqlite3.IntegrityError)

Scan = Callable[[Path, Config], Mapping[str, Found]]


class BusyError(KenError):
    def __init__(self) -> None:
        super().__init__("another process is still writing the graph; try again when it has ended")


class Refresh(NamedTuple):
    epoch: int
    files: int
    parsed: list[str]
    removed: list[str]
    linked: int
    rebuilt: bool


class Source(NamedTuple):
    """A file's text, with the symbols of exactly that text."""

    text: str
    symbols: list[Symbol]


class Repository:
    """For one thread at a time. Any number of processes may have the same repository open."""

    def __init__(self, root: Path, config: Config, scan: Scan = scan, folder: Path | None = None) -> None:
        """A process that watches the files has a quicker `scan`."""
        self._scan = scan
        self.bases = Bases()
        self.root = root
        self.config = config
        self.rules = reading.Rules.of(config)
        self.folder = folder or Path(derived_folder(str(root)))
        self.path = self.folder / "graph.db"
        self.fingerprint = fingerprint(self.rules)
        self._graph: Graph | None = None
        self._identity: tuple[int, int] | None = None
        self._compared: Comparison | None = None

    @property
    def graph(self) -> Graph:
        """Only valid inside `answer`, or after `refresh`."""
        if self._graph is None:
            raise RuntimeError("the graph is not open")
        return self._graph

    @property
    def cache(self) -> FactsCache:
        """For what is worked out when asked for, and is no part of an epoch."""
        from codeken.store.facts_cache import FactsCache

        return FactsCache(self.folder / "facts.db")

    def answer(self, ask: Callable[[], T], refresh: bool = True, progress: Progress | None = None) -> T:
        """Call `ask` on one snapshot of the graph. If that turns out damaged, rebuild it and ask again."""
        with self._disk_errors_explained():
            if refresh or not self.is_built():
                self.refresh(progress=progress)
            try:
                return self._in_snapshot(ask)
            except Exception as error:
                if not self._shows_damage(error):
                    raise
            with self.locked():
                self._rebuild(self._scan(self.root, self.config), progress, background=False, damaged=True)
            return self._in_snapshot(ask)

    def _shows_damage(self, error: Exception) -> bool:
        """Rows that contradict each other can cause errors of any type."""
        if database.is_damage(error):
            return True
        if self._graph is None or not isinstance(error, _CONTRADICTIONS):
            return False
        return bool(health.damage(self._graph.connection) or self._graph.meta("is_a_strangers"))

    def _in_snapshot(self, ask: Callable[[], T]) -> T:
        graph = self.graph
        graph.begin_snapshot()
        try:
            return ask()
        finally:
            graph.end_transaction()

    def refresh(
        self,
        force: bool = False,
        progress: Progress | None = None,
        background: bool = False,
        patience: float | None = None,
        rehash: bool = False,
    ) -> Refresh:
        """Bring the graph in line with the files.

        background: Heavy work runs at a low priority.
        patience: The longest wait for another writer, in seconds.
        rehash: Files whose size and times are as stored are read too.
        """
        if not os.path.isdir(self.root):
            raise KenError(f"{self.root} is gone; start ken in a folder that exists")
        with self._disk_errors_explained():
            is_built = self.is_built()
            if is_built:
                # They are kept, and reading them now fills the wait for a scan that had a head start.
                with suppress(sqlite3.DatabaseError):
                    self.graph.stamps()
            look = self._rehashed if rehash and is_built else self._scan
            found = look(self.root, self.config)
            if not force and self.is_built() and self._matches(found):
                return Refresh(self.graph.epoch, len(found), [], [], 0, False)
            with self.locked(patience) as waited:
                found = look(self.root, self.config) if waited else found
                if force:
                    return self._rebuild(found, progress, background, damaged=False)
                if not self.is_built():
                    from codeken.index.snapshots.siblings import build_from_sibling

                    return self._rebuild(found, progress, background, damaged=False, build=build_from_sibling)
                try:
                    return self._update(found, progress, background)
                except Exception as error:
                    if not self._shows_damage(error):
                        raise
                return self._rebuild(found, progress, background, damaged=True)

    def replace_graph(self, build: Build, progress: Progress | None = None) -> Refresh:
        """Put the graph that `build` makes in place of this one, which stays if that fails."""
        with self._disk_errors_explained(), self.locked():
            found = self._scan(self.root, self.config)
            return self._rebuild(found, progress, background=False, damaged=False, build=build)

    def stale_paths(self) -> list[str]:
        """The files whose content differs from what the graph holds."""
        found, stored = self._scan(self.root, self.config), self.graph.files()

        def is_stale(path: str) -> bool:
            if path not in found or path not in stored:
                return True
            if stored[path].stamp == found[path].stamp:
                return False
            data = b"" if found[path].skipped else reading.load(self.root, path, self.rules).data
            return reading.blob_id(data) != stored[path].blob

        return sorted(filter(is_stale, found.keys() | stored.keys()))

    def source(self, path: str) -> Source | None:
        """An indexed file as it is on disk now, even if the graph is behind. None if it has no text."""
        record = self.graph.file(path)
        if record is None or not record.blob:
            return None
        data, problem = reading.load(self.root, path, self.rules)
        text = None if problem else decode(data)
        if text is None:
            return None
        if reading.blob_id(data) == record.blob:
            return Source(text, self.graph.symbols_in(path))
        reading.make_room_for_recursion(self.rules)
        return Source(text, reading.read(path, data, self.rules).facts.symbols)

    def work_tree(self) -> View:
        from codeken.index.views import View

        return View(self, {})

    def work_tree_of(self, path: str) -> Path:
        """Where git has the other revisions of a file."""
        return self.root

    def empty_view(self) -> View:
        """A tree with no files, against which everything is new."""
        from codeken.index.views import View

        return View(self, dict.fromkeys(self.graph.languages()))

    def view(self, revision: str | None) -> View:
        """The graph of a revision, or of the git index for None."""
        from codeken.index.views import View, overlay_of

        return View(self, overlay_of(self, revision))

    def close(self) -> None:
        if self._graph is not None:
            self._graph.connection.close()
        self._graph = None

    def is_built(self) -> bool:
        """Open the graph, anew if the file was replaced, and say whether this version made it."""
        self._refuse_links()
        try:
            status = os.stat(self.path)
            if self._graph is None or self._identity != (status.st_dev, status.st_ino):
                self.close()
                self._graph, self._identity = (
                    Graph(database.connect(self.path)),
                    (status.st_dev, status.st_ino),
                )
            return bool(self._graph.meta("fingerprint") == self.fingerprint)
        except (FileNotFoundError, NotADirectoryError):
            self.close()
        except sqlite3.DatabaseError as error:
            self.close()
            if not database.is_damage(error):
                raise
        return False

    def _rehashed(self, root: Path, config: Config) -> Mapping[str, Found]:
        """A scan, in which a file whose content belies its stamp has another."""
        found = dict(scan(root, config))
        for path, record in self.graph.files().items():
            if record.blob and path in found and found[path].stamp == record.stamp:
                data = reading.load(root, path, self.rules).data
                if reading.blob_id(data) != record.blob:
                    found[path] = found[path]._replace(stamp=f"{record.stamp} rehashed")
        return found

    def _matches(self, found: Mapping[str, Found]) -> bool:
        try:
            self._compared = compare(found, self.graph.stamps(), self._compared)
            return not self._compared.differs
        except sqlite3.DatabaseError as error:
            if not database.is_damage(error):
                raise
            return False

    def _update(self, found: Mapping[str, Found], progress: Progress | None, background: bool) -> Refresh:
        from codeken.index.update import Job, Update

        job = Job(self.root, self.rules, found, self.config.jobs, background, progress or _silent)
        outcome = Update(job, self.graph, self.path).run(self._compared)
        return Refresh(self.graph.epoch, len(found), *outcome, rebuilt=False)

    def _rebuild(
        self,
        found: Mapping[str, Found],
        progress: Progress | None,
        background: bool,
        damaged: bool,
        build: Build | None = None,
    ) -> Refresh:
        from codeken.index import update

        self.is_built()
        healthy = self._graph is not None and not damaged
        epoch = (self.graph.epoch if self._graph else 0) + 1
        self.close()
        job = update.Job(self.root, self.rules, found, self.config.jobs, background, progress or _silent)
        scratch = self.folder / "building.db"
        try:
            outcome = (build or update.build)(job, scratch, self.fingerprint, epoch)
            database.publish(scratch, self.path, over_healthy=healthy)
        finally:
            database.remove(scratch)
        self.is_built()
        return Refresh(epoch, len(found), *outcome, rebuilt=True)

    def is_being_written(self) -> bool:
        try:
            with self.locked(patience=0):
                return False
        except BusyError:
            return True

    @contextmanager
    def locked(self, patience: float | None = None) -> Iterator[bool]:
        """Be the one writer. Gives whether another was at work first."""
        from filelock import FileLock, Timeout

        lock, waited = FileLock(self.prepared_folder() / "lock"), False
        try:
            lock.acquire(blocking=False)
        except Timeout:
            waited = True
            try:
                lock.acquire(-1 if patience is None else patience, poll_interval=0.02)
            except Timeout:
                raise BusyError from None
        try:
            yield waited
        finally:
            lock.release()

    def prepared_folder(self) -> Path:
        """The folder of derived data, which git ignores."""
        with self._disk_errors_explained():
            self._refuse_links()
            make_derived_folder(str(self.root))
        return self.folder

    def _refuse_links(self) -> None:
        """A checkout must not be able to send ken's writes elsewhere."""
        folder = str(self.folder)
        if folder != os.path.join(self.root, ".ken"):
            return
        if os.path.islink(folder):
            raise KenError(f"{folder} is a link; remove it, or set KEN_DIR to keep the index elsewhere")
        if os.path.isdir(folder):
            for entry in os.scandir(folder):
                if entry.is_symlink():
                    raise KenError(f"{entry.path} is a link; remove it")

    @contextmanager
    def _disk_errors_explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            if not self._is_about_the_index(error):
                raise
            reason = error.strerror if isinstance(error, OSError) else error
            raise KenError(
                f"cannot keep the index in {self.folder} ({reason}); "
                "set KEN_DIR to a folder on a local, writable disk"
            ) from error

    def _is_about_the_index(self, error: sqlite3.OperationalError | OSError) -> bool:
        if isinstance(error, OSError):
            return bool(error.filename) and str(error.filename).startswith(str(self.folder))
        return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) != sqlite3.SQLITE_ERROR


def _silent(stage: str, done: int, total: int) -> None:
    return None
