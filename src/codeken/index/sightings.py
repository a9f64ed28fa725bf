"""What the file system says of listed paths. This runs before every query, so it builds no Path per file."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from codeken.core.secrets import is_credential_file
from codeken.index.listing import is_utf8
from codeken.index.stamps import stamp_of

_READABLE_BY_ALL = stat.S_IRUSR | stat.S_IRGRP | stat.S_IROTH
_KIND_BITS = 0o170000
_ORDINARY, _ORDINARY_BITS = stat.S_IFREG | _READABLE_BY_ALL, _KIND_BITS | _READABLE_BY_ALL


class Found(NamedTuple):
    size: int
    changed_ns: int
    stamp: str
    """While it stays, the file is unchanged. It holds the change time, which no program can set back."""
    skipped: str
    """Why the file must never be opened, or "" if it may be."""


# As `Found._make`, without a Python call for each file.
as_found: Callable[[Any], Found] = partial(tuple.__new__, Found)


def name_of(path: str) -> str:
    """The path, with escapes for any bytes that are not UTF-8."""
    return path if path.isascii() or is_utf8(path) else os.fsencode(path).decode("utf-8", "backslashreplace")


def sightings(root: Path, paths: Iterable[str], secrets: tuple[str, ...]) -> Iterator[tuple[str, Found]]:
    """Those of the paths that are files, each by its name."""
    prefix = f"{root}/"
    real_folders = _RealFolders(prefix)
    for path in paths:
        if real_folders[path.rpartition("/")[0]] and (file := found_at(prefix, path, secrets)):
            yield name_of(path), file


def found_at(prefix: str, path: str, secrets: tuple[str, ...]) -> Found | None:
    """`prefix` is the root and a slash."""
    try:
        status = os.lstat(prefix + path)
    except PermissionError:
        return Found(0, 0, "unreadable", "unreadable")
    except OSError:
        return None
    mode, modified, changed = status.st_mode, status.st_mtime_ns, status.st_ctime_ns
    if mode & _ORDINARY_BITS == _ORDINARY and path.isascii() and not is_credential_file(path, secrets):
        skipped = ""
    elif stat.S_ISDIR(mode):  # A submodule or a nested repository.
        return None
    else:
        skipped = _reason_to_skip(prefix, path, mode, secrets)
    latest = modified if modified > changed else changed
    return as_found((status.st_size, latest, skipped or stamp_of(status), skipped))


def _reason_to_skip(prefix: str, path: str, mode: int, secrets: tuple[str, ...]) -> str:
    if not is_utf8(path):
        return "name is not UTF-8"
    if is_credential_file(path, secrets):
        return "credential file"
    if stat.S_ISREG(mode):
        readable = mode & _READABLE_BY_ALL == _READABLE_BY_ALL or os.access(prefix + path, os.R_OK)
        return "" if readable else "unreadable"
    if stat.S_ISLNK(mode):
        try:
            inside = Path(os.path.realpath(prefix + path)).is_relative_to(os.path.realpath(prefix))
        except OSError:  # It was replaced just now, and the next scan sees by what.
            return "link"
        return "link" if inside else "link that leaves the repository"
    return "not a regular file"


class _RealFolders(dict[str, bool]):
    """Whether a folder is reached through no link. Git still lists a folder's files once it is one."""

    def __init__(self, prefix: str) -> None:
        super().__init__({"": True})
        self._prefix = prefix

    def __missing__(self, folder: str) -> bool:
        real = self[folder] = self[folder.rpartition("/")[0]] and not os.path.islink(self._prefix + folder)
        return real
