"""A graph is outdated when the code or the settings that made it have changed."""

from __future__ import annotations

import os
import sys
from functools import cache
from zlib import crc32

import msgspec

from codeken.index.reading import Rules

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_MAKERS = ("core", "index", "languages", "link", "store")


def fingerprint(rules: Rules) -> str:
    return f"{_code():08x}-{crc32(msgspec.msgpack.encode(rules)):08x}"


@cache
def _code() -> int:
    """A checksum of the source itself, so that no release can forget to raise a version number.

    The interpreter counts too, since it supplies the names of the built-ins and the standard library.
    """
    checksum = crc32(f"{sys.version_info[:2]} {sys.byteorder}".encode())
    for maker in _MAKERS:
        for folder, folders, names in os.walk(os.path.join(_PACKAGE, maker)):
            folders[:] = sorted(name for name in folders if name != "__pycache__")
            for name in sorted(names):
                with open(os.path.join(folder, name), "rb", buffering=0) as file:
                    checksum = crc32(file.readall(), checksum)
    return checksum
