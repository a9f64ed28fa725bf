"""Opening `state.db`: transactions, migrations, and failures as sentences.

It keeps a rollback journal rather than a write-ahead log, so it is one file to copy, and can be read in a
folder that cannot be written.
"""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec

from codeken.core.errors import KenError, MendedError
from codeken.core.platforms import IS_POSIX
from codeken.core.wording import counted
from codeken.store.database import is_damage, remove
from codeken.store.state import migrations

_APPLICATION_ID = int.from_bytes(b"ken!")
_WAIT_SECONDS = 30.0
_RUIN_MARK = ".damaged-"
_COUNTED = {"notes": "note", "memories": "memory", "repositories": "repository"}


class StateError(KenError):
    """The file cannot be used. A query that only adds to its answer from there goes on without it."""


class SetAsideError(MendedError, StateError):
    pass


class State:
    def __init__(
        self, path: Path, *, is_private: bool = False, migrations: tuple[tuple[str, ...], ...] | None = None
    ) -> None:
        """The registry is kept in the same way, with migrations of its own."""
        self._own_migrations = migrations
        self.path = path
        self._is_private = is_private

    @property
    def _migrations(self) -> tuple[tuple[str, ...], ...]:
        return self._own_migrations or migrations.MIGRATIONS

    @property
    def exists(self) -> bool:
        return os.path.lexists(self.path)

    @contextmanager
    def reading(self, *, mends: bool = True) -> Iterator[sqlite3.Connection]:
        """One snapshot. A file that is missing or older is not touched: a copy in memory is migrated."""
        with self._explained("read", mends), closing(self._connect(self.exists, _WAIT_SECONDS)) as connection:
            connection.execute("BEGIN")
            if self._version(connection) == len(self._migrations):
                yield connection
                return
            with closing(self._connect(False, 0)) as copy:
                connection.backup(copy)
                connection.execute("ROLLBACK")
                self._migrate(copy)
                yield copy

    @contextmanager
    def writing(self, wait_seconds: float = _WAIT_SECONDS) -> Iterator[sqlite3.Connection]:
        """One transaction, which is on the disk when the block ends, or else left no trace."""
        with self._explained("write"):
            self._create()
            with closing(self._connect(True, wait_seconds)) as connection:
                connection.execute("BEGIN IMMEDIATE")
                self._migrate(connection)
                yield connection
                connection.execute("COMMIT")

    def compact(self) -> None:
        with self._explained("write"), closing(self._connect(True, _WAIT_SECONDS)) as connection:
            self._version(connection)
            connection.execute("VACUUM")

    def reminders(self) -> list[str]:
        """Of the ruins that were set aside, since a hook or an agent may have been the one that was told."""
        ruins = sorted(self.path.parent.glob(f"{self.path.name}{_RUIN_MARK}*"))
        return [
            f"a damaged {self.path.name} is kept as {ruin}; delete it once you know that nothing is missing"
            for ruin in ruins
        ]

    def _create(self) -> None:
        if self.exists:
            return
        self.path.parent.mkdir(mode=0o700 if self._is_private else 0o777, parents=True, exist_ok=True)
        os.close(os.open(self.path, os.O_CREAT | os.O_RDONLY, 0o600 if self._is_private else 0o666))

    def _connect(self, on_disk: bool, wait_seconds: float) -> sqlite3.Connection:
        uri = f"{self.path.absolute().as_uri()}?mode=rw" if on_disk else ":memory:"
        connection = sqlite3.connect(uri, timeout=wait_seconds, isolation_level=None, uri=True)
        for setting in ("trusted_schema = OFF", "foreign_keys = ON", "secure_delete = ON"):
            connection.execute(f"PRAGMA {setting}")
        return connection

    def _version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        is_ours = connection.execute("PRAGMA application_id").fetchone()[0] == _APPLICATION_ID
        if not is_ours and (version or connection.execute("SELECT 1 FROM sqlite_master").fetchone()):
            raise StateError(f"{self.path} is another program's database; move it aside")
        if version > len(self._migrations):
            raise StateError(
                f"{self.path} is from a newer ken (version {version}; this one reads up to "
                f"{len(self._migrations)}); upgrade ken to use it"
            )
        return version

    def _migrate(self, connection: sqlite3.Connection) -> None:
        done = self._version(connection)
        for version, statements in enumerate(self._migrations[done:], done + 1):
            for statement in statements:
                connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {version}")

    @contextmanager
    def _explained(self, verb: str, mends: bool = True) -> Iterator[None]:
        identity = self._identity()
        try:
            yield
        except (sqlite3.Error, msgspec.DecodeError, OSError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            if is_damage(error):
                news = ""
                with suppress(sqlite3.Error, OSError, StateError):
                    news = self._set_aside(identity) if mends else ""
                if news:
                    raise SetAsideError(f"{self.path} was damaged, and {news}") from error
                raise StateError(
                    f"{self.path} is damaged ({reason}), and was left as it is; "
                    "restore it from a backup, or move it aside to start anew"
                ) from error
            raise StateError(
                f"cannot {verb} {self.path} ({reason}); check its permissions and the free space"
            ) from error

    def _identity(self) -> int | None:
        with suppress(OSError):
            return self.path.stat().st_ino
        return None

    def _set_aside(self, identity: int | None) -> str:
        """What was done, or "" if the file is whole. There is no moment at which the path has no file."""
        from filelock import FileLock

        from codeken.store.state import salvage

        with FileLock(f"{self.path}.lock"):
            if self._identity() != identity:
                return "another process has set it aside"
            if not salvage.is_ruined(self.path):
                return ""
            path = self.path.resolve()
            new = State(path.with_suffix(".new"), is_private=self._is_private, migrations=self._migrations)
            remove(new.path)
            kept = salvage.keep_copy(self.path, _RUIN_MARK)
            try:
                with salvage.held_still(path) as ruin:
                    with new.writing() as connection:
                        counts = salvage.carry_over(ruin, connection)
                        if not any(counts.values()):
                            with salvage.with_new_header(kept) as mended:
                                counts = salvage.carry_over(mended, connection)
                    if not IS_POSIX:
                        ruin.close()  # Windows cannot replace an open file.
                    os.replace(new.path, path)
            except BaseException:
                remove(new.path)
                if self._identity() == identity:
                    kept.unlink()
                raise
        saved = [counted(counts[table], noun, table) for table, noun in _COUNTED.items() if table in counts]
        return f"is kept as {kept}; a new one holds what could be read of it ({', '.join(saved)})"
