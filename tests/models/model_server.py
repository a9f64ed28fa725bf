"""A server on loopback that speaks OpenAI's chat protocol from a script."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

USAGE = {"prompt_tokens": 100, "completion_tokens": 20, "prompt_tokens_details": {"cached_tokens": 30}}


class Request(NamedTuple):
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def schema(self):
        return self.body["response_format"]["json_schema"]["schema"]


class Raw(NamedTuple):
    body: object = b""
    status: int = 200
    headers: tuple = ()


STALL = object()
"""No reply comes."""
DRIP = object()
"""Blanks come, and never an end."""


def says(content, usage=USAGE, finish="stop", **message):
    text = content if isinstance(content, str | None) else json.dumps(content)
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish}
    return Raw({"choices": [choice], "usage": usage})


def calls(name, arguments, **message):
    call = {"id": "c1", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return says(None, finish="tool_calls", tool_calls=[call], **message)


class ModelServer:
    def __init__(self, tls=None):
        self.script = []
        """Each step is a reply, or a function from the request to one."""
        self.otherwise = Raw({"error": {"message": "the script has ended"}}, 500)
        self.requests = []
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        owner = self.server.owner
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, dict(self.headers), body)
        owner.requests.append(request)
        step = owner.script.pop(0) if owner.script else owner.otherwise
        step = step(request) if callable(step) else step
        if step is STALL:
            owner.closing.wait()
            return
        reply = Raw() if step is DRIP else step
        self.send_response(reply.status)
        for header in reply.headers:
            self.send_header(*header)
        self.end_headers()
        try:
            self.wfile.write(reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode())
            while step is DRIP and not owner.closing.wait(0.01):
                self.wfile.write(b" ")
        except OSError:
            pass  # The client gave up.

    def log_message(self, *arguments):
        pass
