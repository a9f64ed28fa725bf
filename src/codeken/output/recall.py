"""The exact bytes behind `ken retrieve`, kept for a while where only their owner can look."""

from __future__ import annotations

import json
import os
import re
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO, NamedTuple

from codeken.core.config.settings import Filters
from codeken.core.errors import KenError, NotFoundError
from codeken.core.places import user_folder
from codeken.core.platforms.files import is_mine_alone, user_id

UNSTORED_KEY = "00000000"
"""Stands for a key where nothing is kept, as in a filter's cases."""

_KEY = r"[0-9a-f]{8}"
_SUFFIX = ".out"
_PIECE_BYTES = 256 * 1024
# The first byte of a file says whether the output is all there. Then comes a line about it, then the output.
_WHOLE, _PARTIAL = b"+", b"-"


class About(NamedTuple):
    label: str
    """The command's name, without its arguments."""
    root: str
    conversation: str


class Keeper:
    """Writes one original. It raises an OSError at once if no folder can be written."""

    def __init__(self, about: About, settings: Filters) -> None:
        self._room = settings.keep_megabytes * 1024 * 1024
        self._is_whole = True
        *preferred, last = _folders()
        for folder in preferred:
            with suppress(OSError):
                self._create(folder, about, settings)
                return
        self._create(last, about, settings)

    def add(self, data: bytes) -> None:
        """Past the limit, or on a full disk, the rest is left out, and the file says so."""
        if not self._is_whole:
            return
        written = 0
        with suppress(OSError):
            written = self._file.write(data[: self._room])
        self._room -= written
        if written < len(data):
            self._is_whole = False
            with suppress(OSError):
                self._file.seek(0)
                self._file.write(_PARTIAL)

    def close(self, *, is_needed: bool) -> None:
        with suppress(OSError):
            self._file.close()
            if not is_needed:
                os.unlink(self._path)

    def _create(self, folder: str, about: About, settings: Filters) -> None:
        for place in (os.path.dirname(folder), folder):
            os.makedirs(place, 0o700, exist_ok=True)
        if not _is_private(folder):
            raise PermissionError(f"others can open {folder}")
        _make_room(folder, settings)
        self.key = _new_key()
        self._path = os.path.join(folder, self.key + _SUFFIX)
        self._file = open(self._path, "xb", buffering=0, opener=_owner_only)  # noqa: SIM115
        try:
            self._file.write(_WHOLE + json.dumps(about).encode() + b"\n")
        except OSError:
            self.close(is_needed=False)
            raise


class Original:
    """One that is open for reading."""

    def __init__(self, key: str, settings: Filters) -> None:
        if not re.fullmatch(_KEY, key):
            raise KenError(f'"{key:.40}" is no key; give the one that follows `ken retrieve` in the output')
        self.file = _opened(key, settings)
        self.is_whole = self.file.read(1) == _WHOLE
        try:
            self.about = About(*json.loads(self.file.readline()))
        except (ValueError, TypeError):
            self.close()
            raise KenError(f"the output {key} is damaged; run the command again with KEN_RAW=1") from None

    def pieces(self, first: int = 1, last: int | None = None) -> Iterator[bytes]:
        """The bytes of those lines, in bounded memory however long a line is."""
        number = 1
        while (last is None or number <= last) and (piece := self.file.read(_PIECE_BYTES)):
            start = _after_lines(piece, first - number)
            end = len(piece) if last is None else _after_lines(piece, last + 1 - number)
            number += piece.count(b"\n")
            if start < end:
                yield piece[start:end]

    def close(self) -> None:
        self.file.close()


def line_range(text: str) -> tuple[int, int | None]:
    """Of `7`, `7-20`, `7-` or `-20`."""
    bounds = re.fullmatch(r"(\d{0,18})(?:(-|:|\.\.)(\d{0,18}))?", text.strip())
    if bounds and (bounds[1] or bounds[3]):
        first = int(bounds[1] or 1)
        last = int(bounds[3]) if bounds[3] else None if bounds[2] else first
        if first >= 1 and (last is None or last >= first):
            return first, last
    raise KenError(f'"{text:.40}" is no range of lines; give one such as 120-180, where the first line is 1')


def _after_lines(piece: bytes, count: int) -> int:
    if count > piece.count(b"\n"):
        return len(piece)
    return len(piece) - len(piece.split(b"\n", count)[-1]) if count > 0 else 0


def _new_key() -> str:
    return os.urandom(4).hex()


def _folders() -> list[str]:
    """An agent's sandbox may leave only the temporary folder to write to."""
    own = os.path.join(user_folder(), "outputs")
    if user_id() is None:
        return [own]
    return [own, os.path.join(os.environ.get("TMPDIR") or "/tmp", f"ken-outputs-{user_id()}")]


def _is_private(folder: str) -> bool:
    status = os.lstat(folder)
    return stat.S_ISDIR(status.st_mode) and is_mine_alone(status)


def _owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _has_expired(modified: float, settings: Filters) -> bool:
    return time.time() - modified > settings.keep_hours * 3600


def _make_room(folder: str, settings: Filters) -> None:
    files = []
    for entry in os.scandir(folder):
        with suppress(OSError):
            if entry.name.endswith(_SUFFIX):
                files.append((entry.stat().st_mtime, entry.stat().st_size, entry.path))
    room = settings.keep_megabytes * 1024 * 1024
    for place, (modified, size, path) in enumerate(sorted(files, reverse=True)):
        # One output that fills the store must outlast the next command, and not push out all the others.
        room -= size if place else 0
        if room < 0 or _has_expired(modified, settings):
            room += size if place else 0
            with suppress(OSError):
                os.unlink(path)


def _opened(key: str, settings: Filters) -> BinaryIO:
    for folder in _folders():
        path = os.path.join(folder, key + _SUFFIX)
        with suppress(OSError):
            if _is_private(folder) and _has_expired(os.path.getmtime(path), settings):
                os.unlink(path)
            elif _is_private(folder):
                return open(path, "rb")
    raise NotFoundError(
        f"no output has the key {key}, as each is kept for {settings.keep_hours} hours; "
        "run the command again with KEN_RAW=1"
    )
