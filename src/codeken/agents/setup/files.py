"""Reading and writing an agent's settings file, without loss and without leaving the repository."""

from __future__ import annotations

import codecs
import os
import stat
from dataclasses import dataclass
from pathlib import Path

from codeken.agents.setup.pieces import Place, UneditableError
from codeken.core.settings_files import replace_whole
from codeken.core.text import decode

# Claude Code keeps its history in the file that also lists its servers.
_LARGEST_FILE = 32_000_000

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass(frozen=True)
class SettingsFile:
    target: Path
    """Past any links, which stay as they are."""
    exists: bool
    mark: bytes
    text: str

    def write(self, text: str) -> None:
        replace_whole(self.target, self.mark + text.encode(*_codec(self.mark)))


def read(place: Place, path: Path) -> SettingsFile:
    target = _target(place, path)
    try:
        status = target.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UneditableError("it is not a regular file")
        if status.st_size > _LARGEST_FILE:
            raise UneditableError(f"it is over {_LARGEST_FILE:,} bytes")
        data = target.read_bytes()
    except FileNotFoundError:
        return SettingsFile(target, False, b"", "")
    except OSError as error:
        raise UneditableError(f"it cannot be read ({error.strerror})") from None
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    try:
        text = data.removeprefix(mark).decode(*_codec(mark))
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise UneditableError("it is not text in UTF-8")
    return SettingsFile(target, True, mark, text)


def clean_text(place: Place, path: Path) -> str:
    """For a reader that writes nothing back: the same however the file was saved."""
    file = read(place, path)
    return decode(file.mark + file.text.encode(*_codec(file.mark))) or ""


def _target(place: Place, path: Path) -> Path:
    """The user's own links, as to a folder of dotfiles, are followed. A checkout's may lead anywhere."""
    target = Path(os.path.realpath(path))
    if place.root is None:
        return target
    if not target.is_relative_to(place.root) or ".git" in target.relative_to(place.root).parts:
        raise UneditableError("a link leads from it out of the work tree")
    if target.suffix != path.suffix:
        raise UneditableError("it is a link to another kind of file")
    return target


def _codec(mark: bytes) -> tuple[str, str]:
    """Bytes of a legacy encoding pass through unchanged."""
    encoding = _MARKS.get(mark, "utf-8")
    return encoding, "surrogateescape" if encoding == "utf-8" else "surrogatepass"
