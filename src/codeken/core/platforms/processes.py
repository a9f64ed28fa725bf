"""Starting and ending other processes, and what this one may use."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress

TYPE_CHECKING = False  # Importing `typing` for this would slow every start.
if TYPE_CHECKING:
    from typing import Any

# Options that give a child a group of its own, which a Ctrl-C at the terminal does not reach.
APART: dict[str, Any]
if sys.platform == "win32":
    from subprocess import CREATE_NEW_PROCESS_GROUP

    APART = {"creationflags": CREATE_NEW_PROCESS_GROUP}
else:
    APART = {"start_new_session": True}


def start_and_leave(command: Sequence[str], environment: Mapping[str, str] | None = None) -> None:
    """It outlives this process, and holds none of its pipes open."""
    import subprocess

    quiet = subprocess.DEVNULL
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, env=environment, **APART)


def interrupt_group(leader: int) -> None:
    """As Ctrl-C would, for a child that was started `APART`."""
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            os.kill(leader, signal.CTRL_BREAK_EVENT)
        else:
            os.killpg(leader, signal.SIGINT)


def kill_group(leader: int) -> None:
    """A child that was started `APART`, with all that it has started."""
    if sys.platform == "win32":
        import subprocess

        subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def has_ended(process: int) -> bool:
    """False where that cannot be told: on Windows, even signal 0 would end it."""
    try:
        if sys.platform != "win32":
            os.kill(process, 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


def core_count() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def widen_pipe(descriptor: int) -> None:
    """Let a pipe hold a megabyte, if it may, so that its writer need not wait for its reader."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, 1 << 20)


def release_free_memory() -> None:
    """glibc keeps what each thread has freed, so a server with many would creep upwards."""
    if sys.platform == "linux":
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)


def lower_priority(niceness: int) -> None:
    if sys.platform != "win32":
        os.nice(niceness)


def allow_open_files(count: int) -> None:
    """The usual soft limit is 1,024, or 256 on macOS. Windows has none."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            wanted = count if hard == resource.RLIM_INFINITY else min(hard, count)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
