"""One user's connection to one repository: a command, a Python handle or an MCP client."""

from __future__ import annotations

import io
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO, TypeVar
from zlib import crc32

from msgspec.structs import replace

from codeken.core.config import Config, load_config
from codeken.core.errors import KenError, MendedError, NotFoundError
from codeken.core.git import checked_root, find_root
from codeken.core.places import derived_folder
from codeken.core.platforms.processes import release_free_memory
from codeken.core.redact import redact
from codeken.knowledge.ledger import Ledger, ledger_of
from codeken.operations._operation import Group, Operation, Surface

if TYPE_CHECKING:
    from codeken.federation.links.neighbours import Neighbours
    from codeken.federation.members import Member
    from codeken.index.repository import Refresh, Repository
    from codeken.index.sightings import Found
    from codeken.index.watch import Watcher

T = TypeVar("T")

# One busy repository must not hold up the answers of the others for long.
_PATIENCE_SECONDS = 5.0
_RELEASE_SECONDS = 5.0

Progress = Callable[[str, int, int], None]
"""Takes a stage's name, how much of it is done, and its total."""


class Session:
    """The root, config and graph are opened on first use, so an operation pays only for what it needs."""

    def __init__(
        self,
        root: Path | None,
        surface: Surface,
        *,
        refresh: bool = True,
        progress: Progress | None = None,
        remarks: TextIO | None = None,
    ) -> None:
        """Warnings go to `remarks`, or else to standard error, which no surface uses for answers."""
        self.given_root = root
        self.surface = surface
        self.refresh = refresh
        """False if the user asked for the graph as it is."""
        self.progress = progress
        self._next_release = 0.0
        self.state: dict[str, Any] = {}
        """What operations remember between the calls of one connection, each under its own name."""
        self.first_epoch: int | None = None
        """The epoch at which a server's connection began."""
        self.ledger = Ledger()
        """For the call at hand: the bodies that its conversation has."""
        self.ref_prefix = ""
        """`NAME:` while it answers as one repository of many. Refs to its sources start with it."""
        self.neighbours: Neighbours | None = None
        """For the call at hand: the other repositories that use this one, if the question is for many."""
        self.is_a_member = False
        self.is_watched = False
        self.watch_problem: str | None = None
        """Why its watcher cannot bring the graph up to date, for as long as that lasts."""
        self._members: dict[Member, Session] = {}
        self._also_excluded: tuple[str, ...] = ()
        self._remarks = remarks
        self._folder: Path | None = None
        self._watcher: Watcher | None = None
        self._overrides: dict[str, object] = {}
        self._config: Config | None = None
        self._fixed_config: Config | None = None
        self._repository: Repository | None = None
        self._warned: set[str] = set()
        self._lock = threading.RLock()

    @property
    def folder(self) -> Path:
        """Where the user is."""
        return self._folder or Path.cwd()

    @cached_property
    def root(self) -> Path:
        return find_root(self.folder) if self.given_root is None else checked_root(self.given_root)

    @property
    def root_if_any(self) -> Path | None:
        """None in a folder that can be no root, such as the home folder. A bad `--root` is still an error."""
        try:
            return self.root
        except KenError:
            if self.given_root is not None:
                raise
            return None

    @property
    def config(self) -> Config:
        """The config as of this call."""
        if self._config is None:
            self._config = self._fixed_config or load_config(self.root_if_any, self._overrides)
            if self._also_excluded:
                self._config = replace(self._config, exclude=(*self._config.exclude, *self._also_excluded))
            for warning in self._config.warnings:
                self.warn(warning)
        return self._config

    @property
    def repository(self) -> Repository:
        from codeken.index.repository import Repository

        if self._repository is not None and self._repository.config != self.config:
            self.close()
        if self._repository is None:
            self._repository = Repository(self.root, self.config, self._scan, self._folder_of_its_graph())
        return self._repository

    @property
    def watcher(self) -> Watcher:
        """While its changes are being read, this session's answers need no scan of the files."""
        from codeken.index.watch import Watcher

        if self._watcher is None:
            self._watcher = Watcher(self.root, self.reload_config, self.warn)
        return self._watcher

    @classmethod
    def on(cls, repository: Repository, surface: Surface) -> Session:
        """One for a graph that its caller made, whose config is not read from any file. It warns nobody."""
        session = cls(repository.root, surface, refresh=False, remarks=io.StringIO())
        session._repository, session._fixed_config = repository, repository.config
        return session

    def twin(self) -> Session:
        """One for another thread, with a graph connection of its own. They share a watcher, and warn once."""
        twin = Session(self.root, Surface.CLI)
        self._watcher, twin._warned, twin._members = twin.watcher, self._warned, self._members
        return twin

    def sibling(self, surface: Surface) -> Session:
        """One for calls beside this one's, with a graph connection of its own. This one watches."""
        sibling = Session(self.root_if_any, surface)
        sibling._watcher, sibling._members = self.watcher if self.root_if_any else None, self._members
        sibling._warned, sibling._also_excluded = self._warned, self._also_excluded
        sibling.is_a_member = self.is_a_member
        return sibling

    @contextmanager
    def lent(self, folder: Path, remarks: TextIO, patience: float) -> Iterator[Session | None]:
        """A new session for another process's call, on this one's open graph. None if that stays in use."""
        if not self._lock.acquire(timeout=patience):
            yield None
            return
        guest = Session(self.root, Surface.CLI, remarks=remarks)
        guest._folder, guest._watcher, guest._repository = folder, self._watcher, self._repository
        guest._members = self._members
        try:
            yield guest
        finally:
            self._repository = guest._repository
            self._lock.release()

    def member(self, member: Member) -> Session:
        """That of one repository of a workspace. It stays open for the next question."""
        if member not in self._members:
            session = Session(member.root, self.surface)
            session.is_a_member, session._also_excluded = True, member.exclude
            self._members.setdefault(member, session)
        return self._members[member]

    def fronts(self) -> dict[Path, Callable[[], Session]]:
        """For each watched root, what makes the session that answers other processes there."""
        if not self._members:
            return {self.root: lambda: self}
        watched = [member for member in list(self._members.values()) if member.is_watched]
        return {member.root: partial(self._front_of, member) for member in watched}

    def _front_of(self, member: Session) -> Session:
        """It has a lock of its own, so two questions for all cannot each hold what the other needs."""
        front = Session(member.root, Surface.CLI)
        front._watcher, front._members = member.watcher, self._members
        return front

    @contextmanager
    def visiting(self, member: Member, *, refresh: bool) -> Iterator[Session]:
        """A member's session, set up for this one's call. Raises a KenError if it is gone or busy."""
        if not member.root.is_dir():
            raise KenError(
                f"{member.root} is gone; mend its entry with `ken repo`, or under [estate] in ken.toml"
            )
        session = self.member(member)
        with session.reserved():
            session.surface, session.progress, session._remarks = self.surface, self.progress, self._remarks
            session.refresh, session.ledger = self.refresh and refresh, self.ledger.within(member.name)
            session._folder = self.folder if self.surface is Surface.CLI else self.root_if_any
            if refresh:
                session._config, session._overrides = None, {}
            yield session

    @contextmanager
    def reserved(self) -> Iterator[None]:
        if not self._lock.acquire(timeout=_PATIENCE_SECONDS):
            raise KenError("it is busy with a long refresh; ask again")
        try:
            yield
        finally:
            self._lock.release()

    def bring_up_to_date(self) -> None:
        """Once for this call, and without a long wait for another writer."""
        if self.refresh or not self.repository.is_built():
            self.repository.refresh(progress=self.progress, patience=_PATIENCE_SECONDS)
        self.refresh = False

    def consult(self, ask: Callable[[], T]) -> T:
        """Call a function on one snapshot of the graph."""
        return self.repository.answer(ask, refresh=self.refresh, progress=self.progress)

    def run(
        self, operation: Operation, given: Mapping[str, object], finish: Callable[[Any, dict[str, Any]], Any]
    ) -> Any:
        """Run an operation, and return what `finish` makes of its result and its checked arguments.

        `finish` runs inside the graph's snapshot, where a stream is still being read.
        """
        # An endless one takes its turns step by step, or it would never let go.
        with nullcontext() if operation.is_endless else self._lock:
            arguments = self._prepared(operation, given)

            def ask() -> Any:
                try:
                    return finish(operation.function(self, **arguments), arguments)
                except NotFoundError as error:
                    error.data = operation.empty_lists() | error.data
                    raise

            answer = partial(self.consult, ask) if operation.needs_graph else ask
            try:
                return answer()
            except MendedError as error:
                # Other operations may have spent money by now, and an agent never sees a warning.
                if operation.group is not Group.KNOWLEDGE or self.surface is Surface.MCP:
                    raise
                self.warn(error.news)
            return answer()

    @contextmanager
    def conversing(self, conversation: str | None, resends: bool = False) -> Iterator[Ledger]:
        """Around `run`, for an agent's conversation. Tell the ledger what was sent, and that is recorded."""
        with self._lock:
            minutes = self.reload_config().hooks.ledger_minutes if conversation else 0
            try:
                if conversation and minutes:
                    folder = str(self.repository.prepared_folder())
                    with ledger_of(folder, conversation, minutes * 60, resends) as self.ledger:
                        yield self.ledger
                else:
                    yield Ledger()
            finally:
                self.ledger = Ledger()

    def warm_up(self) -> None:
        """Bring the graph up to date at low priority, ahead of the first question."""
        self.first_epoch = self.refresh_in_background().epoch

    def refresh_in_background(self) -> Refresh:
        with self._lock:
            self.reload_config()
            refresh = self.repository.refresh(progress=self.progress, background=True)
        if time.monotonic() > self._next_release:
            self._next_release = time.monotonic() + _RELEASE_SECONDS
            release_free_memory()
        return refresh

    def reload_config(self) -> Config:
        with self._lock:
            self._config = None
            return self.config

    def budget(self, asked: int | None) -> int:
        """The tokens that a text answer may take."""
        try:
            return asked or self.config.limits.answer_tokens
        except KenError:
            # The operation itself succeeded, so it needs no config. It may be the one that mends it.
            return Config().limits.answer_tokens

    def warn(self, message: str) -> None:
        """Tell the person once."""
        if message not in self._warned:
            self._warned.add(message)
            print(f"ken: warning: {redact(message)}", file=self._remarks or sys.stderr, flush=True)

    def close(self) -> None:
        with self._lock:
            if self._repository is not None:
                self._repository.close()
                self._repository = None

    def close_all(self) -> None:
        """With the members' graphs."""
        for session in (self, *self._members.values()):
            session.close()

    def _folder_of_its_graph(self) -> Path | None:
        """None for the usual one. Graphs with an estate's exclusions, or under one KEN_DIR, lie apart."""
        is_crowded = self.is_a_member and os.path.isabs(os.path.expanduser(os.environ.get("KEN_DIR", "")))
        if not self._also_excluded and not is_crowded:
            return None
        identity = os.fsencode("\0".join([str(self.root), *self._also_excluded]))
        return Path(derived_folder(str(self.root)), f"member-{crc32(identity):08x}")

    def _scan(self, root: Path, config: Config) -> Mapping[str, Found]:
        from codeken.index.discover import scan

        return (self._watcher.scan if self._watcher else scan)(root, config)

    def _prepared(self, operation: Operation, given: Mapping[str, object]) -> dict[str, Any]:
        arguments = operation.bind(given, self.surface)
        parameters = [item for item in operation.parameters.values() if given.get(item.name) is not None]
        self._overrides = {
            item.declared.setting: arguments[item.name] for item in parameters if item.declared.setting
        }
        self._config = None
        for item in parameters:
            value = arguments[item.name]
            if item.declared.is_path:
                arguments[item.name] = [*map(self._from_root, value)] if item.many else self._from_root(value)
            if item.declared.is_prose and len(value.encode()) > self.config.limits.task_bytes:
                raise KenError(
                    f"the text is over {self.config.limits.task_bytes:,} bytes; "
                    "shorten it, or raise limits.task_bytes"
                )
        return arguments

    def _from_root(self, text: str) -> str:
        """Respell a path that is absolute or starts at the current folder. Any other text is left alone."""
        path, suffix = text, ""
        if not os.path.lexists(self.root / text) and (match := re.search(r"#.*|:\d+$", text)):
            path, suffix = text[: match.start()], match[0]
        path = path.replace("\\", "/") if not os.path.lexists(self.root / path) else path
        if not re.search(r"[./]", path):
            return text
        is_explicit = os.path.isabs(path) or path.partition("/")[0] in (".", "..")
        here = self._folder or (self.folder if self.surface is Surface.CLI else self.root)
        bases = [here, self.root] if is_explicit else [self.root, here]
        for base in bases:
            full = Path(os.path.abspath(base / path))
            # The root is known by its real path, but the file itself may be a link.
            for spelling in (full, Path(os.path.realpath(full))):
                if spelling.is_relative_to(self.root) and (is_explicit or os.path.lexists(spelling)):
                    return spelling.relative_to(self.root).as_posix() + suffix
        return text
