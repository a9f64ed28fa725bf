"""The listening socket and the server's thread. The main thread is left to watch the files."""

from __future__ import annotations

import errno
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import uvicorn
from msgspec.structs import replace

from codeken.core.errors import KenError
from codeken.core.ui_address import DEFAULT_PORT, HOST, Address, announce, withdraw
from codeken.surfaces.web.application import application
from codeken.surfaces.web.site import Site

_PORTS_TRIED = 100
_LAST_PORT = 65535
_FAREWELL_SECONDS = 1.0


@contextmanager
def served(site: Site, port: int | None, token: str) -> Iterator[Address]:
    with _listening(_port_from_environment() if port is None else port) as listener, ExitStack() as stack:
        address = Address(token, listener.getsockname()[1])
        for name, root in site.roots.items():
            announce(root, replace(address, repo=name))
            stack.callback(withdraw, root, replace(address, repo=name))
        config = uvicorn.Config(
            application(site, token), log_level="error", lifespan="off", ws="none", server_header=False
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), name="web", daemon=True)
        thread.start()
        try:
            yield address
        finally:
            site.pulse.end()
            server.should_exit = True
            thread.join(_FAREWELL_SECONDS)


def _port_from_environment() -> int | None:
    text = os.environ.get("PORT", "").strip()
    if not text:
        return None
    if not (text.isdecimal() and len(text) < 10 and int(text) <= _LAST_PORT):
        raise KenError(f'$PORT cannot be "{text:.60}"; give a number up to {_LAST_PORT}, or use --port')
    return int(text)


def _listening(port: int | None) -> socket.socket:
    """A port that was asked for is never swapped for another."""
    for tried in [*range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TRIED), 0] if port is None else [port]:
        try:
            listener = socket.create_server((HOST, tried))
        except OSError as error:
            if port is None and tried and error.errno in (errno.EADDRINUSE, errno.EACCES):
                continue
            reason = os.strerror(error.errno or errno.EINVAL)
            raise KenError(f"cannot listen on port {tried} ({reason}); --port 0 picks a free one") from error
        # Accepted connections inherit it. Without it, each small reply waits 40 ms for an acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    raise AssertionError("the last port that is tried gives a listener or an error")
