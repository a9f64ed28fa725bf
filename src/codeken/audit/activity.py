"""What the journal recorded. Reading it folds the new lines into the user's `state.db`, each exactly once."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from sqlite3 import Connection

import msgspec

from codeken.audit.selection import Selection
from codeken.core.errors import MendedError
from codeken.core.times import DAY
from codeken.store import journal
from codeken.store.state import StateError, activity, user_state
from codeken.store.state.activity import Entry
from codeken.store.state.locations import project_of

# A file opens with its first record's time, so these bytes tell it from a later one of the same name.
_OPENING_BYTES = 32
_LARGEST_COUNT = 2**40


def entries(selection: Selection) -> list[Entry]:
    """Oldest first. Where nothing can be written, the journal's new lines are read as they are."""
    state, since = user_state(), max(selection.since, _oldest())
    if journal.is_on() and _files():
        try:
            _fold()
        except MendedError:
            raise
        except StateError:
            pass
    with state.reading() as connection:
        stored = list(activity.since(connection, selection.project, since))
        unfolded = _unfolded(activity.folded(connection), {})
        new = [
            entry for entry in unfolded if entry.time >= since and selection.project in (None, entry.project)
        ]
    return sorted([*stored, *new], key=lambda entry: entry.time) if new else stored


def clear(selection: Selection) -> int:
    """How many records there were."""
    if not (_files() or user_state().exists):
        return 0
    with user_state().writing() as connection:
        _fold_into(connection)
        count = activity.clear(connection, selection.project, selection.since)
    for file in _files():
        file.unlink(missing_ok=True)
    return count


def _fold() -> None:
    with user_state().writing() as connection:
        _fold_into(connection)
    # Only now that they are safe, and only those to which no process is still adding.
    yesterday = time.strftime("%Y-%m-%d", time.gmtime(time.time() - DAY))
    for file in _files():
        if file.stem < yesterday:
            with suppress(OSError):
                file.unlink()


def _fold_into(connection: Connection) -> None:
    sizes: dict[bytes, int] = {}
    activity.add(connection, _unfolded(activity.folded(connection), sizes))
    activity.set_folded(connection, sizes)
    activity.expire(connection, _oldest())


def _unfolded(folded: dict[bytes, int], sizes: dict[bytes, int]) -> Iterator[Entry]:
    """It notes in `sizes` how far each file has been read. A torn line is passed over."""
    project = cache(lambda root: root and project_of(root))
    for path in _files():
        with suppress(FileNotFoundError), path.open("rb") as file:
            opening = file.read(_OPENING_BYTES)
            sizes[opening] = file.seek(folded.get(opening, 0))
            for line in file:
                if not line.endswith(b"\n"):
                    break
                sizes[opening] += len(line)
                if entry := _decoded(line, project):
                    yield entry


def _decoded(line: bytes, project: Callable[[str], str]) -> Entry | None:
    try:
        entry = msgspec.json.decode(line, type=Entry)
        is_sane = max(map(abs, (entry.tokens, entry.before, entry.after))) < _LARGEST_COUNT
        return msgspec.structs.replace(entry, project=project(entry.root)) if is_sane else None
    except ValueError:
        return None


def _files() -> list[Path]:
    return sorted(Path(journal.folder()).glob(f"*{journal.SUFFIX}"))


def _oldest() -> float:
    return time.time() - journal.KEPT_DAYS * DAY
