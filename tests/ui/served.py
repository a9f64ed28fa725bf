"""A real `ken ui`, for the tests of its API and of its pages."""

import json
import time
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest


class Reply(NamedTuple):
    status: int
    headers: dict
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Server:
    def __init__(self, repo, *flags):
        self.process = repo.spawn("ui", *flags, text=True)
        self.url = self.process.stdout.readline().strip()
        assert self.url, self.process.stderr.read()
        address = urlsplit(self.url)
        self.port, self.token = address.port, parse_qs(address.query)["token"][0]

    def wait_until_indexed(self):
        while not all(one["epoch"] for one in self.get("/api/server").json["repositories"]):
            time.sleep(0.02)
        return self

    def address_of(self, screen="/", **state):
        return f"http://127.0.0.1:{self.port}{screen}?{urlencode(state | {'token': self.token})}"

    def open(self, method, path, body=None, headers=None):
        """A header that is None is not sent."""
        headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(method, path, body, {name: value for name, value in headers.items() if value})
        return connection.getresponse()

    def send(self, method, path, body=None, headers=None):
        with self.open(method, path, body, headers) as response:
            return Reply(response.status, response.headers, response.read().decode())

    def get(self, route, headers=None, **query):
        return self.send("GET", f"{route}?{urlencode(query, doseq=True)}", headers=headers)

    def post(self, route, **arguments):
        return self.send("POST", route, json.dumps(arguments))

    def stop(self):
        if self.process.poll() is None:
            self.process.terminate()
            assert "Traceback" not in self.process.communicate(timeout=30)[1]


@pytest.fixture
def serve():
    """Call it with a repository and flags. By default, the port is any free one."""
    servers = []

    def start(repo, *flags):
        servers.append(Server(repo, *(flags if "--port" in flags else ("--port", "0", *flags))))
        return servers[-1].wait_until_indexed()

    yield start
    for server in servers:
        server.stop()
