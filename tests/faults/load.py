"""Two servers, hooks, commands and forced reindexes on one repository, under edits and branch switches."""

import json
import os
import random
import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


class Server:
    def __init__(self, repo):
        self.process, self._lock = repo.spawn("mcp", "--profile", "full"), threading.Lock()
        self._send("initialize", HELLO, id=0)
        self.process.stdout.readline()
        self._send("notifications/initialized", {})

    def _send(self, method, params, **identity):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **identity}
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()

    def call(self, tool, ref):
        with self._lock:
            self._send("tools/call", {"name": tool, "arguments": {"ref": ref}}, id=1)
            return json.loads(self.process.stdout.readline())["result"]

    def ask(self, tool, ref):
        result = self.call(tool, ref)
        assert not result.get("isError"), result
        return result["content"][0]["text"]

    def megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024

    def open_files(self):
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))


class Sample(NamedTuple):
    seconds: float
    server_megabytes: list[float]
    open_files: list[int]
    log_megabytes: float


class Load:
    """The repository has the branches `a` and `b` of a chain. Each role repeats its step in a thread."""

    def __init__(self, repo, servers):
        self.repo, self.servers = repo, servers
        self.done, self.samples = Counter(), []
        self._edits, self._started = 0, time.monotonic()
        self._chance = random.Random(0)
        self._edit()

    def run(self, seconds, least_steps):
        """Until the time is up and every role has had its steps, however busy the machine is."""
        roles = {
            "edits": self._edit,
            "branch switches": self._switch,
            "forced reindexes": self._reindex,
            "hooks": self._hook,
            "commands": lambda: self._ask_for_the_edit(self._ken),
            "calls of server 1": lambda: self._ask_for_the_edit(self.servers[0].ask),
            "calls of server 2": lambda: self._ask_for_the_edit(self.servers[1].ask),
        }
        stop = threading.Event()
        self.done, self.samples, self._started = Counter(), [], time.monotonic()

        def repeat(name):
            while not stop.is_set():
                roles[name]()
                self.done[name] += 1

        with ThreadPoolExecutor(len(roles)) as threads:
            playing = [threads.submit(repeat, name) for name in roles]
            try:
                while not any(role.done() for role in playing):
                    self._sample()
                    have_played = all(self.done[name] >= least_steps for name in roles)
                    if have_played and self.samples[-1].seconds > seconds:
                        break
                    time.sleep(0.25)
            finally:
                stop.set()
        for role in playing:
            role.result()

    def _edit(self):
        number = self._edits + 1
        self.repo.write(".git/draft", f"def latest():\n    edit_{number}()\n\n\ndef edit_{number}(): ...\n")
        os.replace(self.repo.root / ".git/draft", self.repo.root / "live.py")
        self._edits = number
        time.sleep(self._chance.uniform(0, 0.1))

    def _ask_for_the_edit(self, ask):
        """An answer is stale if it lacks an edit that had ended before the question began."""
        ended = self._edits
        answer = ask("callees", "live.py#latest")
        assert int(re.search(r"edit_(\d+)", answer)[1]) >= ended, answer
        time.sleep(0.05)

    def _switch(self):
        branch = "ab"[self.done["branch switches"] % 2]
        self.repo.git("checkout", "--quiet", branch)
        ask = self._chance.choice([self._ken, *(server.ask for server in self.servers)])
        answer = ask("callers", f"step4_0_{branch}")
        assert f"step5_0_{branch}" in answer, answer
        time.sleep(0.3)

    def _reindex(self):
        self._ken("index", "--force")
        time.sleep(0.5)

    def _hook(self):
        edit = {"tool_name": "Edit", "tool_input": {"file_path": "live.py"}, "tool_response": {}}
        event = {"hook_event_name": "PostToolUse", "session_id": "one", "cwd": str(self.repo.root), **edit}
        self._ken("hook", given=json.dumps(event).encode())

    def _ken(self, *words, given=b""):
        process = self.repo.spawn(*words)
        output, complaint = process.communicate(given)
        assert (process.returncode, complaint.decode()) == (0, ""), words
        return output.decode()

    def _sample(self):
        log_bytes = 0
        with suppress(FileNotFoundError):
            log_bytes = (self.repo.root / ".ken/graph.db-wal").stat().st_size
        self.samples.append(
            Sample(
                time.monotonic() - self._started,
                [server.megabytes() for server in self.servers],
                [server.open_files() for server in self.servers],
                log_bytes / 2**20,
            )
        )
