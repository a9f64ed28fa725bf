"""Time `ken hook` on a checkout, with and without a resident, in starts of a bare interpreter.

    python benchmarks/speed/time_hooks.py CHECKOUT

It edits source files of the checkout and restores them. Run it on an idle machine, with a scratch HOME.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from checkout import add_definition, definition, files_to_edit, restored, sources_by_size
from costs import BARE_START, KEN

from codeken.surfaces.resident import client, wire

# An agent thinks between two steps.
PAUSE_SECONDS = 0.3


class Hooks:
    def __init__(self, root: Path, runs: int) -> None:
        self.root, self.runs = root, runs
        self.files = files_to_edit(root, runs)
        self._session = str(time.time())

    def seconds(self, *command: str, send: str = "") -> float:
        start = time.perf_counter()
        subprocess.run(command, cwd=self.root, input=send.encode(), stdout=subprocess.PIPE, check=True)
        return time.perf_counter() - start

    def event(self, name: str, **details: object) -> float:
        who = {"session_id": self._session, "cwd": str(self.root), "hook_event_name": name}
        return self.seconds(KEN, "hook", send=json.dumps(who | details))

    def hook(self, event: str, tool: str, **given: object) -> float:
        return self.event(event, tool_name=tool, tool_input=given)

    def first_in_a_conversation(self, number: int, event: str, **details: object) -> float:
        """Much is said to a conversation only once."""
        return self.event(event, session_id=f"{time.time()}-{number}", **details)

    def edit(self, file: Path, number: int) -> float:
        add_definition(file, f"BenchProbe{number}")
        return self.hook("PostToolUse", "Edit", file_path=str(file))

    def row(self, name: str, measure: Callable[[int], float], pause: float = PAUSE_SECONDS) -> None:
        with restored(self.root, self.files):
            bare, times = [], []
            for number in range(self.runs):
                time.sleep(pause)
                times.append(measure(number))
                # The machine's speed drifts, so each run has a start of its own to compare with.
                time.sleep(pause)
                bare.append(self.seconds(*BARE_START))
        took = statistics.median(times)
        print(f"{name:44}{took * 1000:7.0f} ms{took / statistics.median(bare):7.1f} starts", flush=True)


def time_hooks(root: Path, runs: int) -> None:
    hooks = Hooks(root, runs)
    row, hook, first, files = hooks.row, hooks.hook, hooks.first_in_a_conversation, hooks.files
    file, largest = files[0], sources_by_size(root)[-1]
    read = {"tool_name": "Read", "tool_input": {"file_path": str(largest)}}
    search = {"tool_name": "Grep", "tool_input": {"pattern": file.stem}}
    row("a conversation's start", lambda number: first(number, "SessionStart", source="startup"))
    row("a prompt", lambda _: hooks.event("UserPromptSubmit", prompt="Why is the total wrong?"))
    row("a ranged read", lambda _: hook("PreToolUse", "Read", file_path=str(file), limit=9))
    row("a whole read of the largest file", lambda number: first(number, "PreToolUse", **read))
    row("a search for an identifier", lambda number: first(number, "PostToolUse", **search))
    row("a command that only reads", lambda _: hook("PostToolUse", "Bash", command="git diff"))
    row("a command that changed nothing", lambda _: hook("PostToolUse", "Bash", command="make"))
    row("an edit, of another file each time", lambda number: hooks.edit(files[number % len(files)], number))
    row("an edit, of the same file", lambda number: hooks.edit(file, number))
    row("the same, without a pause", lambda number: hooks.edit(file, number), pause=0)
    row("ken outline, piped", lambda _: hooks.seconds(KEN, "outline", str(file)))


def count_stale_answers(root: Path, edits: int) -> None:
    """Edits of equal size, each followed at once by a question to the resident."""
    file, stale, declined = files_to_edit(root, 1)[0], 0, 0
    original = file.read_bytes()
    with restored(root, [file]), chdir(root):
        for number in range(edits):
            name = f"BenchProbe{number:06}"
            file.write_bytes(original + definition(file, name))
            answer = client.ask_for_command(["outline", str(file)])
            declined += answer is None
            stale += answer is not None and name.encode() not in answer[1]
    print(f"{edits} edits: {stale} stale answers; {declined} left to the client by a busy resident")


@contextmanager
def with_resident(root: Path) -> Iterator[None]:
    with subprocess.Popen([KEN, "mcp"], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as server:
        while not os.path.exists(wire.socket_path(str(root))):
            if server.poll() is not None:
                raise SystemExit("the resident ended before it listened")
            time.sleep(0.1)
        time.sleep(3)  # It lays its watches.
        yield


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--edits", type=int, default=1000, help="for the count of stale answers")
    arguments = parser.parse_args()
    root = arguments.checkout.resolve()
    subprocess.run([KEN, "index"], cwd=root, stdout=subprocess.DEVNULL, check=True)
    print("Without a resident")
    time_hooks(root, arguments.runs)
    with with_resident(root):
        print("With a resident")
        time_hooks(root, arguments.runs)
        count_stale_answers(root, arguments.edits)


if __name__ == "__main__":
    main()
