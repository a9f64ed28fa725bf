"""The life of the `ken mcp` process, seen from the wire and from the process table."""

import contextlib
import json
import os
import shutil
import signal
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

PATIENCE_SECONDS = 60
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


class Server:
    def __init__(self, repo):
        self.process = repo.spawn("mcp", start_new_session=True)
        self.send("initialize", HELLO, id=0)
        assert self.reply()["result"]["serverInfo"]["name"] == "ken"
        self.send("notifications/initialized", {})

    def send(self, method, params, **identity):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **identity}
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()

    def reply(self):
        return json.loads(self.process.stdout.readline())

    def ask_for(self, name):
        self.send("tools/call", {"name": "find", "arguments": {"query": name}}, id="find")

    def family(self):
        """The fields of /proc/PID/stat after the name, for each living process of the server's session."""
        members = {}
        for file in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                fields = file.read_text().rpartition(") ")[2].split()
                if fields[3:4] == [str(self.process.pid)] and fields[0] != "Z":
                    members[int(file.parent.name)] = fields
        return members

    def has_yielding_workers(self):
        own = os.nice(0)
        return sum(int(fields[16]) > own for fields in self.family().values()) >= 2

    def processor_ticks(self):
        return sum(int(fields[11]) + int(fields[12]) for fields in self.family().values())


@pytest.fixture
def start_server():
    servers = []

    def start(repo):
        servers.append(Server(repo))
        return servers[-1]

    yield start
    for server in servers:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(server.process.pid, signal.SIGKILL)
        server.process.wait()


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def test_the_handshake_does_not_wait_for_the_index_but_a_call_does(shop, folder, start_server, monkeypatch):
    asked, gate = folder.root / "asked", folder.root / "gate"
    waiting_git = f"""
        #!/bin/sh
        touch '{asked}'
        for _ in $(seq 1200); do [ -e '{gate}' ] || sleep 0.05; done
        touch '{gate}'
        exec '{shutil.which("git")}' "$@"
        """
    (folder.write("git", waiting_git).root / "git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder.root}{os.pathsep}{os.environ['PATH']}")

    server = start_server(shop)
    assert eventually(asked.exists)
    server.ask_for("checkout")
    server.send("tools/list", {}, id="list")
    assert server.reply()["id"] == "list"
    assert not gate.exists()
    gate.touch()
    assert "shop/orders.py" in server.reply()["result"]["content"][0]["text"]


def test_standard_output_carries_only_the_protocol(shop, start_server):
    server = start_server(shop.write("ken.toml", "exlude = []"))
    server.send("resources/list", {}, id="other")
    assert server.reply()["error"]["code"] == -32601
    server.ask_for("checkout")
    assert server.reply()["id"] == "find"
    rest, log = server.process.communicate(timeout=PATIENCE_SECONDS)
    assert (rest, server.process.returncode) == (b"", 0)
    assert log == b'ken: warning: unknown key "exlude" in ken.toml is ignored; did you mean exclude?\n'


def test_an_idle_server_has_no_workers_and_uses_no_processor(shop, start_server):
    server = start_server(shop)
    server.ask_for("checkout")
    server.reply()
    time.sleep(0.2)
    before = server.processor_ticks()
    time.sleep(1)
    assert server.processor_ticks() - before <= 1
    assert list(server.family()) == [server.process.pid]


def hang_up(process):
    """What a server sees when its client ends or is killed."""
    for pipe in (process.stdin, process.stdout, process.stderr):
        pipe.close()


@pytest.mark.parametrize(
    "end",
    [hang_up, lambda process: process.terminate(), lambda process: process.kill()],
    ids=["client gone", "terminated", "killed"],
)
def test_the_server_and_its_workers_end_in_the_middle_of_indexing(repo, start_server, monkeypatch, end):
    monkeypatch.setenv("KEN_JOBS", "2")
    body = "".join(f"def step_{number}(value):\n    return step_0(value)\n" for number in range(300))
    server = start_server(repo.write({f"module_{number}.py": body for number in range(400)}))
    server.ask_for("step_1")
    assert eventually(server.has_yielding_workers)
    end(server.process)
    assert eventually(lambda: not server.family())
    assert repo.write("ken.toml", 'exclude = ["module_??*.py"]').json("find", "step_1")["symbols"]
