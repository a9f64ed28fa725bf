"""Asking the resident, if there is one. It imports `_socket`, since `socket` alone would double the time."""

from __future__ import annotations

import os

from codeken.core.places import root_around
from codeken.surfaces.resident import wire

# A resident that is stopped or swamped must not cost much more than doing without it.
_ACCEPT_SECONDS = 1.0
_PIECE_BYTES = 1 << 20


def ask(root: str, kind: bytes, words: list[bytes]) -> tuple[int, bytes, bytes] | None:
    """The exit code, standard output and standard error. None if the caller must do the work itself."""
    try:
        path = wire.socket_path(root)
        if not os.path.exists(path):
            return None
        return wire.unpacked_answer(_exchange(path, b"\0".join([kind, os.getcwdb(), *words])))
    except (OSError, ValueError):
        return None


def ask_for_command(words: list[str]) -> tuple[int, bytes, bytes] | None:
    root = root_meant_by(words)
    return ask(root, wire.COMMAND, [os.fsencode(word) for word in words]) if root else None


def root_meant_by(words: list[str]) -> str | None:
    root = None
    for place, word in enumerate(words[: words.index("--")] if "--" in words else words):
        if word.startswith("--root="):
            root = word.removeprefix("--root=")
        elif word == "--root" and words[place + 1 :]:
            root = words[place + 1]
    try:
        return os.path.realpath(os.path.expanduser(root)) if root else root_around(os.getcwd())
    except OSError:
        return None


def _exchange(path: str, request: bytes) -> bytes:
    import _socket

    folder = wire.open_private(os.path.dirname(path))
    connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
    try:
        connection.settimeout(_ACCEPT_SECONDS)
        connection.connect(wire.address(path, folder))
        connection.sendall(request)
        connection.shutdown(_socket.SHUT_WR)
        if connection.recv(1) != wire.ACCEPTED:
            return b""
        connection.settimeout(None)
        return b"".join(iter(lambda: connection.recv(_PIECE_BYTES), b""))
    finally:
        connection.close()
        os.close(folder)
