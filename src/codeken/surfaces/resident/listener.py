"""The socket. Of several residents in one work tree one listens, and the next takes over when it ends."""

from __future__ import annotations

import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from codeken.core.platforms import IS_POSIX
from codeken.surfaces.resident import wire

Serve = Callable[[bytes, Callable[[], None]], bytes | None]
"""Takes a request and a function that accepts it. Gives the answer, or None to leave it to the client."""

_LARGEST_REQUEST = 33 * 1024 * 1024
_CLIENT_SECONDS = 10.0


class Listener:
    def __init__(self, root: str, serve: Serve) -> None:
        self._path, self._serve = wire.socket_path(root), serve
        self._lock_identity: int | None = None
        self._socket: socket.socket | None = None

    def ensure(self) -> None:
        """Listen, or wait in line to. Call it again at times: `git clean` takes the socket away."""
        if not IS_POSIX:
            return
        lock_path, folder = f"{self._path}.lock", os.path.dirname(self._path)
        with suppress(OSError):
            if os.stat(lock_path).st_ino == self._lock_identity:
                return
        self._stop_listening()
        with suppress(OSError):  # Without a socket, each command does its own work.
            # Not its parents: the work tree may have been removed.
            with suppress(FileExistsError):
                os.mkdir(folder, 0o700)
            private = wire.open_private(folder)
            try:
                lock = os.open(lock_path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
            except OSError:
                os.close(private)
                raise
            self._lock_identity = os.fstat(lock).st_ino
            threading.Thread(target=self._listen, args=(private, lock), name="resident", daemon=True).start()

    def close(self) -> None:
        self._lock_identity = None
        if self._socket is not None:
            with suppress(OSError):
                os.unlink(self._path)
        self._stop_listening()

    def _stop_listening(self) -> None:
        listening, self._socket = self._socket, None
        if listening is not None:
            with suppress(OSError):
                listening.shutdown(socket.SHUT_RDWR)

    def _listen(self, folder: int, lock: int) -> None:
        import fcntl  # Unlike `filelock`, it waits without waking.

        with suppress(OSError), socket.socket(socket.AF_UNIX) as listening:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if os.fstat(lock).st_ino == self._lock_identity:
                with suppress(FileNotFoundError):
                    os.unlink(self._path)
                listening.bind(wire.address(self._path, folder))
                listening.listen()
                self._socket = listening
                while True:
                    connection, _ = listening.accept()
                    threading.Thread(target=self._answer, args=(connection,), daemon=True).start()
        # After a failure that may pass, such as a lack of descriptors, `ensure` tries again.
        if os.fstat(lock).st_ino == self._lock_identity:
            self._lock_identity = None
        os.close(lock)
        os.close(folder)

    def _answer(self, connection: socket.socket) -> None:
        with suppress(OSError), connection, connection.makefile("rb") as stream:
            connection.settimeout(_CLIENT_SECONDS)
            answer = self._serve(stream.read(_LARGEST_REQUEST), lambda: connection.sendall(wire.ACCEPTED))
            connection.sendall(answer or b"")
