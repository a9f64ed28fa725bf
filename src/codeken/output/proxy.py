"""Standing between an MCP client and a stdio server. Only the text of a tool's result is ever changed."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

import msgspec

from codeken.output.past import as_text, pieces_of
from codeken.output.plans import Plan, plan_for
from codeken.output.process import STDOUT, StartError, write_all
from codeken.output.request import Request
from codeken.output.runs import current_folder, record_run

# A larger message passes in pieces, unread.
_LARGEST_MESSAGE = 32 * 1024 * 1024
# How long a server gets to end once its input has, and again after it is told to.
_GRACE_SECONDS = 5.0

# Whatever is not changed keeps its bytes, such as a number that no float can hold.
_Object = dict[str, msgspec.Raw]
_UNREADABLE = (msgspec.MsgspecError, LookupError, TypeError, ValueError, RecursionError)


class _Call(msgspec.Struct):
    id: int | str | None = None
    method: str = ""
    params: _Object = {}


def serve(request: Request) -> int:
    """Until the server ends. Gives its exit code."""
    try:
        server = subprocess.Popen(request.words, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    except OSError as error:
        raise StartError(request.words[0], error) from None
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda number, frame: server.send_signal(number))
    proxy = _Proxy(request)
    threading.Thread(target=proxy.pass_requests, args=(server,), daemon=True).start()
    try:
        for message, is_whole in _messages(server.stdout):
            write_all(STDOUT, proxy.shortened(message) if is_whole else message)
    except BrokenPipeError:
        server.terminate()
    return server.wait()


class _Proxy:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._tools: dict[int | str | None, str] = {}
        """Of the calls that await their result, by id."""
        self._warnings: set[str] = set()

    def pass_requests(self, server: subprocess.Popen[bytes]) -> None:
        assert server.stdin is not None
        # A reader of its own, since the lock of `sys.stdin` would be held as Python ends.
        with suppress(OSError), server.stdin, open(os.dup(0), "rb") as client:
            for message, is_whole in _messages(client):
                if is_whole:
                    self._note_a_call(message)
                server.stdin.write(message)
                server.stdin.flush()
        for stop in (server.terminate, server.kill):
            try:
                server.wait(_GRACE_SECONDS)
            except subprocess.TimeoutExpired:
                stop()

    def shortened(self, message: bytes) -> bytes:
        try:
            reply = msgspec.json.decode(message, type=_Object)
            if "method" in reply:
                return message
            tool = self._tools.pop(msgspec.json.decode(reply["id"]))
            result = msgspec.json.decode(reply["result"], type=_Object)
            if bytes(result.get("isError", b"")) == b"true":
                return message
            parts = msgspec.json.decode(result["content"], type=list[_Object])
            changed: list[dict[str, Any]] = [self._shortened_part(part, tool) for part in parts]
        except _UNREADABLE:
            return message
        if all(new is old for new, old in zip(changed, parts, strict=True)):
            return message
        return msgspec.json.encode({**reply, "result": {**result, "content": changed}}) + b"\n"

    def _note_a_call(self, message: bytes) -> None:
        with suppress(*_UNREADABLE):
            call = msgspec.json.decode(message, type=_Call)
            if call.method == "tools/call":
                self._tools[call.id] = msgspec.json.decode(call.params["name"], type=str)

    def _shortened_part(self, part: _Object, tool: str) -> dict[str, Any]:
        if msgspec.json.decode(part["type"]) != "text":
            return part
        text = msgspec.json.decode(part["text"], type=str)
        plan = self._plan_for(tool)
        stream = None if _is_json(text) else plan.stream(STDOUT, masks=False)
        if stream is None:
            return part
        shown = b"".join([*map(stream.feed, pieces_of(text)), stream.finish(None)])
        record_run(plan.about.label, plan.about.root, "", len(text.encode()), len(shown))
        return part if as_text(shown) == text else {**part, "text": as_text(shown)}

    def _plan_for(self, tool: str) -> Plan:
        """Each time anew, since a server outlives edits of the settings."""
        plan = plan_for(Request(["mcp", tool], self._request.root), current_folder())
        if plan.warning and plan.warning not in self._warnings:
            self._warnings.add(plan.warning)
            print(f"ken: warning: {plan.warning}", file=sys.stderr, flush=True)
        return plan


def _messages(file: IO[bytes] | None) -> Iterator[tuple[bytes, bool]]:
    """Each with whether it is a whole line."""
    starts_a_line = True
    while file and (piece := file.readline(_LARGEST_MESSAGE)):
        yield piece, starts_a_line and piece.endswith(b"\n")
        starts_a_line = piece.endswith(b"\n")


def _is_json(text: str) -> bool:
    """A program may be about to parse it."""
    try:
        msgspec.json.decode(text, type=msgspec.Raw)
    except _UNREADABLE:
        return False
    return True
