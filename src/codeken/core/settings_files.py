"""Reading and replacing the small files that hold settings."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from codeken.core.errors import KenError
from codeken.core.places import MAX_SETTINGS_BYTES
from codeken.core.platforms.files import keep_owner
from codeken.core.text import decode


def read_settings_file(path: Path, inside: Path | None = None) -> str:
    """The text of a small file of settings, or "" if there is none. A link may not lead out of `inside`."""
    try:
        if not path.is_file():
            return ""
        if inside is not None and not path.resolve().is_relative_to(inside.resolve()):
            raise KenError(f"{path} is a link that leaves the repository; replace it with a file")
        if path.stat().st_size > MAX_SETTINGS_BYTES:
            raise KenError(f"{path} is over 1 MB, too large for settings; shorten it")
        text = decode(path.read_bytes())
    except OSError as error:
        raise KenError(f"cannot read {path} ({error.strerror}); check its permissions") from error
    if text is None:
        raise KenError(f"{path} is not a text file; save it as UTF-8")
    return text


def with_line_ends_of(path: Path, text: str) -> str:
    """A file's new text, with the line ends that it was saved with."""
    # Without its zero bytes, UTF-16 reads as ASCII.
    old = path.read_bytes().replace(b"\0", b"") if path.is_file() else b""
    line_end = next((end for end in ("\r\n", "\n", "\r") if end.encode() in old), "\n")
    return text.replace("\n", line_end)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Be the one writer of a file in the user's own folder."""
    from filelock import FileLock  # Slow to import, and showing the config needs no lock.

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        yield


def replace_privately(path: Path, text: str) -> None:
    """Write a file whole or not at all, readable by its owner alone."""
    import tempfile

    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=path.name)
    try:
        with open(descriptor, "w", encoding="utf-8", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        os.replace(temporary, path)
    finally:
        Path(temporary).unlink(missing_ok=True)


def replace_whole(target: Path, data: bytes) -> None:
    """Whole or not at all. A new file gets the usual mode, and an old one keeps its own."""
    exists = target.exists()
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{target.name}.{os.urandom(4).hex()}")
    descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if exists else 0o666)
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        if exists:
            _copy_standing(target, temporary)
        os.replace(temporary, target)
    finally:
        temporary.unlink(missing_ok=True)


def _copy_standing(old: Path, new: Path) -> None:
    status = old.stat()
    keep_owner(new, status)
    new.chmod(stat.S_IMODE(status.st_mode))
