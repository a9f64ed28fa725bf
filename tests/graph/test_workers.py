"""A worker process, spoken to over its pipes."""

import os
import signal
import subprocess
import sys

import msgspec

from codeken.core.config import Config
from codeken.index.reading import Rules
from codeken.index.tasks import Done, Extract, Wanted


def test_an_answer_is_whole_after_the_worker_was_suspended_while_writing_it(folder):
    folder.write("big.py", "".join(f"def function_{n}(): ...\n" for n in range(5000)))
    task = Extract(str(folder.root), Rules.of(Config()), [Wanted(1, "big.py", 0, "", 0, "", "")])
    request = msgspec.msgpack.encode(task)
    command = [sys.executable, "-u", "-m", "codeken.index.workers"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        worker.stdin.write(len(request).to_bytes(8) + request)
        worker.stdin.close()
        length = int.from_bytes(worker.stdout.read(8))
        start = worker.stdout.read(1)  # The rest is more than a pipe holds, so the worker is still writing.
        worker.send_signal(signal.SIGSTOP)
        os.waitpid(worker.pid, os.WUNTRACED)
        worker.send_signal(signal.SIGCONT)
        answer = start + worker.stdout.read()
    assert len(answer) == length
    assert len(msgspec.msgpack.decode(answer, type=Done).files[0].symbols) == 5001
