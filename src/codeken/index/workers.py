"""Worker processes.

They are plain children on pipes, not `multiprocessing`: that would import the caller's main module, and on
Windows inherit the standard input that an MCP client is talking on. A worker ends when its pipe closes, so
none outlives a parent that was killed.
"""

from __future__ import annotations

import gc
import os
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import IO

import msgspec

from codeken.core.errors import KenError
from codeken.core.platforms.processes import lower_priority
from codeken.index.tasks import Done, PrepareLinking, Runner, Task

_LENGTH_BYTES = 8
_BACKGROUND_NICENESS = 15
# Results wait for their turn, and this bounds how many.
_BATCHES_AHEAD = 4
# Nearly all that indexing allocates is either short-lived or kept, so frequent collections find nothing.
_COLLECT_AFTER = 2_000_000


class WorkerDiedError(KenError):
    def __init__(self) -> None:
        super().__init__("an indexing worker ended unexpectedly; run `ken index --jobs 1` to see why")


class Workers:
    """Runs tasks in `count` processes. In the foreground, this one joins in if they are under two."""

    def __init__(self, count: int, background: bool = False) -> None:
        self._here = Runner()
        self._joins_in = count == 0 or (count == 1 and not background)
        self._processes = [_start(background) for _ in range(count)]
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        for process in self._processes:
            self._idle.put(process)
        self._threads = ThreadPoolExecutor(max(count, 1))
        self._threshold = gc.get_threshold()
        gc.set_threshold(_COLLECT_AFTER)

    def __len__(self) -> int:
        return len(self._processes)

    def tell_all(self, task: Task) -> None:
        if self._joins_in:
            self._here.run(task)
        for process in self._processes:
            _ask(process, task)

    def map(self, tasks: Iterable[Task]) -> Iterator[Done]:
        """The results, in the order of the tasks."""
        if not self._processes:
            yield from map(self._here.run, tasks)
            return
        pending: deque[Future[Done]] = deque()
        for task in tasks:
            if self._joins_in and sum(not waiting.done() for waiting in pending) > 1:
                pending.append(Future())
                pending[-1].set_result(self._here.run(task))
            else:
                pending.append(self._threads.submit(self._run, task))
            if len(pending) > _BATCHES_AHEAD * len(self._processes):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def _run(self, task: Task) -> Done:
        process = self._idle.get()
        try:
            return _ask(process, task)
        finally:
            self._idle.put(process)

    def close(self) -> None:
        self._here.close()
        gc.set_threshold(*self._threshold)
        for process in self._processes:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            with suppress(OSError), process:
                pass


def _start(background: bool) -> subprocess.Popen[bytes]:
    # -P keeps the current folder off the path, since nothing in a checkout may be imported.
    command = [sys.executable, "-P", "-m", __name__, *(["--background"] if background else [])]
    package_home = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(_import_path(package_home))}
    priority = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0) if background else 0
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, creationflags=priority
    )


def _import_path(package_home: str) -> list[str]:
    """What the user put on the path, so that a worker finds the packages that this process found."""
    inherited = [
        folder for folder in os.environ.get("PYTHONPATH", "").split(os.pathsep) if os.path.isabs(folder)
    ]
    return inherited if package_home.endswith("-packages") else [package_home, *inherited]


def _ask(process: subprocess.Popen[bytes], task: Task) -> Done:
    assert process.stdin is not None and process.stdout is not None
    try:
        _send(process.stdin, task)
    except OSError:
        raise WorkerDiedError from None
    answer = _receive(process.stdout)
    if answer is None:
        raise WorkerDiedError
    result: Done | str = msgspec.msgpack.decode(answer, type=Done | str)
    if isinstance(result, str):
        raise msgspec.DecodeError(result)
    return result


def _send(stream: IO[bytes], message: object) -> None:
    data = msgspec.msgpack.encode(message)
    stream.write(len(data).to_bytes(_LENGTH_BYTES))
    stream.write(data)
    stream.flush()


def _receive(stream: IO[bytes]) -> bytes | None:
    length = int.from_bytes(stream.read(_LENGTH_BYTES))
    data = stream.read(length)
    return data if length and len(data) == length else None


def _serve() -> None:
    from codeken.store.database import DAMAGE, is_damage

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if "--background" in sys.argv:
        lower_priority(_BACKGROUND_NICENESS)
    gc.set_threshold(_COLLECT_AFTER)
    runner, decoder = Runner(), msgspec.msgpack.Decoder(Task)
    # Under PYTHONUNBUFFERED `sys.stdout.buffer` is raw, and a raw write stops short at a Ctrl-Z.
    answers = os.fdopen(sys.stdout.fileno(), "wb", closefd=False)
    while (request := _receive(sys.stdin.buffer)) is not None:
        try:
            task = decoder.decode(request)
            if isinstance(task, PrepareLinking):
                gc.disable()  # The linker keeps all that it loads, and collects when it starts afresh.
            answer: Done | str = runner.run(task)
        except DAMAGE as error:
            if not is_damage(error):
                raise
            answer = str(error)
        try:
            _send(answers, answer)
        except OSError:
            break
    os._exit(0)


if __name__ == "__main__":
    _serve()
