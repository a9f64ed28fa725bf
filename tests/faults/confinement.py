"""Running part of a test in a forked process, which gives up powers that the test itself needs."""

import ctypes
import multiprocessing
import os
import signal
import subprocess
import sys
import traceback
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

PATIENCE_SECONDS = 300
_CLONE_NEWNS, _CLONE_NEWUSER = 0x20000, 0x10000000
_PR_SET_SECUREBITS, _SECBIT_NOROOT = 28, 1
_CAPABILITY_VERSION = 0x20080522

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's /proc, limits or namespaces")


class UnavailableError(Exception):
    """This machine does not let a test set the fault up."""


@contextmanager
def forked(body):
    """The process, and the pipe that `body` is given. All that it starts ends with the block."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()

    def run():
        os.setsid()
        body(theirs)

    process = context.Process(target=run)
    process.start()
    theirs.close()
    try:
        yield process, ours
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.join()
        ours.close()


def apart(body):
    """What `body` returns. If it fails, crashes or hangs, so does the test."""

    def report(pipe):
        try:
            pipe.send(("returned", body()))
        except UnavailableError as error:
            pipe.send(("unavailable", str(error)))
        except BaseException:
            pipe.send(("raised", traceback.format_exc()))

    with forked(report) as (process, pipe):
        assert pipe.poll(PATIENCE_SECONDS), "it hangs"
        try:
            ending, value = pipe.recv()
        except EOFError:
            process.join()
            ending, value = "raised", f"it died with {process.exitcode}"
    if ending == "unavailable":
        pytest.skip(value)
    if ending == "raised":
        pytest.fail(value, pytrace=False)
    return value


def cap(megabytes, seconds):
    """On further memory, and on processor time, which a busy machine does not use up."""
    import resource

    pages = int(Path("/proc/self/statm").read_text().split()[0])
    most = pages * resource.getpagesize() + megabytes * 2**20
    resource.setrlimit(resource.RLIMIT_AS, (most, most))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))


def obey_permissions():
    """Root ignores a file's mode until it gives up its capabilities, and those of the programs it starts."""
    if os.geteuid() != 0:
        return
    libc = ctypes.CDLL(None)
    header, none = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    if libc.prctl(_PR_SET_SECUREBITS, _SECBIT_NOROOT, 0, 0, 0) or libc.capset(header, none):
        raise UnavailableError("root cannot give up its capabilities")


def mount_small_disk(folder, kilobytes):
    """Only this process and its children see it, and it goes when they do."""
    user, group = os.geteuid(), os.getegid()
    try:
        if ctypes.CDLL(None).unshare(_CLONE_NEWUSER | _CLONE_NEWNS):
            raise UnavailableError("there are no user namespaces")
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"0 {user} 1")
        Path("/proc/self/gid_map").write_text(f"0 {group} 1")
        folder.mkdir(exist_ok=True)
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={kilobytes}k", "tmpfs", folder], check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise UnavailableError(f"no disk can be mounted: {error}") from error
