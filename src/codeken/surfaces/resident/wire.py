"""Where a resident listens, and what is said there. A client imports this before anything else of ken's.

A request is its kind, the client's folder and its words, with a zero byte after each but the last. The
resident sends `ACCEPTED` once it has set to work, and then the answer. If it hangs up instead, the client
does the work itself.
"""

from __future__ import annotations

import os
import sys
from zlib import crc32

import codeken
from codeken.core.places import resident_folder
from codeken.core.platforms.files import is_mine_alone

HOOK, COMMAND = b"hook", b"command"
ACCEPTED = b"+"

# What an answer may depend on.
_VARIABLES = (
    "KEN_",
    "GIT_CONFIG",
    "GIT_INDEX_FILE",
    "HOME",
    "XDG_CONFIG_HOME",
    "TZ",
    "GH_HOST",
    "GITHUB_REF",
)
_WITHOUT_EFFECT = ("KEN_DEBUG", "KEN_DISABLED")
_LONGEST_ADDRESS = 100


def socket_path(root: str) -> str:
    """Its name sums up the installation and the environment, so a client never meets a resident unlike it."""
    variables = sorted(
        f"{name}={os.environ[name]}"
        for name in os.environ
        if name.startswith(_VARIABLES) and name not in _WITHOUT_EFFECT
    )
    installed = (
        f"{codeken.__version__} {codeken.__file__} {os.stat(codeken.__file__).st_mtime_ns} {sys.prefix}"
    )
    identity = os.fsencode("\0".join([root, installed, *variables]))
    return os.path.join(resident_folder(root), f"{crc32(identity):08x}")


def open_private(folder: str) -> int:
    """A descriptor of a folder that nobody else can enter. Raises OSError for any other."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    if not is_mine_alone(os.fstat(descriptor)):
        os.close(descriptor)
        raise PermissionError(f"{folder} is not yours alone")
    return descriptor


def address(path: str, folder_descriptor: int) -> str:
    """A socket's path must be short. Linux can spell any folder by its descriptor."""
    if len(os.fsencode(path)) <= _LONGEST_ADDRESS:
        return path
    return f"/proc/self/fd/{folder_descriptor}/{os.path.basename(path)}"


def packed_answer(exit_code: int, output: bytes, remarks: bytes) -> bytes:
    return b"%d %d %d\n%b%b" % (exit_code, len(output), len(remarks), output, remarks)


def unpacked_answer(data: bytes) -> tuple[int, bytes, bytes] | None:
    """None if the resident died before the end."""
    header, line_end, body = data.partition(b"\n")
    if not line_end:
        return None
    exit_code, length, rest = map(int, header.split())
    return (exit_code, body[:length], body[length:]) if len(body) == length + rest else None
