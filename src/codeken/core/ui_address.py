"""Where a repository's `ken ui` is. Its token outlives the server, so an open page finds it again."""

from __future__ import annotations

import os
import secrets
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlencode

import msgspec
from msgspec.structs import replace

from codeken.core.places import user_folder
from codeken.core.settings_files import locked, read_settings_file, replace_privately

HOST = "127.0.0.1"
DEFAULT_PORT = 5360


class Address(msgspec.Struct, frozen=True):
    token: str
    port: int = DEFAULT_PORT
    repo: str = ""
    """The repository's name, on a server of several."""

    def url(self, screen: str = "", **state: str) -> str:
        query = state | ({"in": self.repo} if self.repo else {}) | {"token": self.token}
        return f"http://{HOST}:{self.port}/{screen}?{urlencode(query)}"


class _Record(msgspec.Struct, frozen=True):
    token: str
    served_at: Address | None = None


def token_of(root: Path, *, renew: bool = False) -> str:
    with locked(_file(root)):
        record = _read(root)
        if renew or not record.token:
            record = _Record(secrets.token_urlsafe(24))
            _write(root, record)
        return record.token


def served_at(root: Path) -> Address | None:
    """None unless a server has started for it, and has not ended."""
    return _read(root).served_at


def announce(root: Path, address: Address) -> None:
    with locked(_file(root)):
        _write(root, replace(_read(root), served_at=address))


def withdraw(root: Path, address: Address) -> None:
    """A later server's address stays."""
    with locked(_file(root)):
        if (record := _read(root)).served_at == address:
            _write(root, replace(record, served_at=None))


def _file(root: Path) -> Path:
    os.makedirs(user_folder(), mode=0o700, exist_ok=True)
    return Path(user_folder(), "ui", f"{sha256(os.fsencode(root)).hexdigest()[:32]}.json")


def _read(root: Path) -> _Record:
    try:
        return msgspec.json.decode(read_settings_file(_file(root)), type=_Record)
    except msgspec.DecodeError:
        return _Record("")


def _write(root: Path, record: _Record) -> None:
    replace_privately(_file(root), msgspec.json.encode(record).decode())
