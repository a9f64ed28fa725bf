"""What a command costs, with all the processes that it starts."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

KEN = str(Path(sys.executable).with_name("ken"))
BARE_START = (sys.executable, "-c", "pass")
_SAMPLE_SECONDS = 0.1


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def cost_of(command: Sequence[str], folder: Path) -> Cost:
    """Exit code 1 is a negative answer, which takes as much work as any other."""
    start, ended, peaks = time.perf_counter(), threading.Event(), [0]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as child:

        def sample() -> None:
            while not ended.wait(_SAMPLE_SECONDS):
                peaks.append(_resident_bytes(child.pid))

        threading.Thread(target=sample, daemon=True).start()
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        ended.set()
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):
        raise subprocess.CalledProcessError(child.returncode, command)
    largest = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, max(largest, *peaks) / 1e6)


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def _resident_bytes(process: int) -> int:
    """Of a process and its descendants. Without `/proc` it is 0, and the largest process alone counts."""
    total = 0
    with suppress(OSError):
        total = int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        for listing in Path(f"/proc/{process}/task").glob("*/children"):
            total += sum(_resident_bytes(int(child)) for child in listing.read_text().split())
    return total
