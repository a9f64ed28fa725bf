"""Running a command as if nothing stood between it and the caller, but for pipes on its output."""

from __future__ import annotations

import _thread
import errno
import os
import signal
import sys
import time
from select import select

from codeken.core.errors import KenError
from codeken.core.platforms import IS_POSIX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn, Protocol

    class Listener(Protocol):
        def feed(self, stream: int, data: bytes) -> None: ...
        def tick(self) -> None: ...


STDOUT, STDERR = 1, 2
TICK_SECONDS = 0.25

# As a shell reports them.
_NOT_EXECUTABLE, _NOT_FOUND, _SIGNALLED = 126, 127, 128

_PIECE_BYTES = 64 * 1024
_FORWARDED = ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGALRM")
# Python ignores these, and a child would inherit that.
_RESTORED = ("SIGPIPE", "SIGXFSZ")
# Linux's code for a signal that a terminal sent, to the child as well.
_FROM_THE_KERNEL = 0x80


class StartError(KenError):
    """It has the exit code that a shell would give."""

    def __init__(self, program: str, cause: OSError) -> None:
        is_missing = isinstance(cause, FileNotFoundError | NotADirectoryError)
        hint = "; put a shell's line inside `sh -c '...'`" if is_missing and " " in program else ""
        super().__init__(f"{program}: {'command not found' if is_missing else cause.strerror}{hint}")
        self.exit_code = _NOT_FOUND if is_missing else _NOT_EXECUTABLE


class Child:
    def __init__(self, words: list[str], pipes: dict[int, tuple[int, ...]]) -> None:
        """`pipes` gives, for each pipe by its stream, the child's descriptors that lead into it."""
        self.was_stopped = False
        self._status: int | None = None
        self._streams: dict[int, int] = {}
        actions, writing_ends = [], []
        for stream, descriptors in pipes.items():
            reading, writing = os.pipe()
            self._streams[reading] = stream
            writing_ends.append(writing)
            actions += [(os.POSIX_SPAWN_DUP2, writing, descriptor) for descriptor in descriptors]
        # Held from before the start, so that none can end this process and orphan the child.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _numbers(_FORWARDED))
        try:
            self._pid = _spawned(words, actions, set(mask))
        except OSError as error:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            raise StartError(words[0], error) from None
        finally:
            for writing in writing_ends:
                os.close(writing)
        _thread.start_new_thread(self._forward_signals, ())

    def relay(self, listener: Listener) -> int:
        """Until it ends. Gives its exit code, or the negative number of the signal that ended it."""
        try:
            pump(self._streams, listener, lambda: self._has_ended(os.WNOHANG))
        except BrokenPipeError:
            # The reader has left, and the child is to learn that as it would have.
            while self._streams:
                os.close(self._streams.popitem()[0])
        self._has_ended(0)
        return os.waitstatus_to_exitcode(self._status or 0)

    def hand_over(self) -> None:
        """What it left running in the background may go on printing, long after this process is gone."""
        for pipe, stream in self._streams.items():
            actions = [(os.POSIX_SPAWN_DUP2, pipe, 0), (os.POSIX_SPAWN_DUP2, stream, STDOUT)]
            try:
                _spawned(["cat"], actions, set())
            except OSError:
                return

    def _has_ended(self, options: int) -> bool:
        if self._status is None:
            pid, status = os.waitpid(self._pid, options)
            self._status = status if pid else None
        return self._status is not None

    def _forward_signals(self) -> None:
        while True:
            number, is_from_the_terminal = _next_signal()
            self.was_stopped = True
            if self._status is not None:
                end_like(-number)
            if not is_from_the_terminal:
                try:
                    os.kill(self._pid, number)
                except OSError:
                    continue


def pump(streams: dict[int, int], listener: Listener, has_ended: Callable[[], bool] = lambda: False) -> None:
    """Read descriptors, each given with its stream, and remove them as they end.

    Those that outlive the command, as `has_ended` tells, are left after one more tick. More output for a
    stream whose reader has left raises BrokenPipeError, even if it would all be cut, so that no write tells.
    """
    unread: set[int] = set()
    next_tick, ticks_since_the_end = time.monotonic() + TICK_SECONDS, 0
    while streams and ticks_since_the_end < 2:
        for source in _readable(list(streams), max(next_tick - time.monotonic(), 0)):
            if data := os.read(source, _PIECE_BYTES):
                if streams[source] in unread:
                    raise BrokenPipeError
                listener.feed(streams[source], data)
            else:
                del streams[source]
        if time.monotonic() >= next_tick:
            listener.tick()
            unread.update(filter(_has_no_reader, streams.values()))
            next_tick = time.monotonic() + TICK_SECONDS
            ticks_since_the_end += has_ended()


def _has_no_reader(descriptor: int) -> bool:
    if not IS_POSIX:
        return False
    from select import POLLERR, POLLHUP, POLLOUT, poll

    watcher = poll()
    watcher.register(descriptor, POLLOUT)
    return any(events & (POLLERR | POLLHUP) for _, events in watcher.poll(0))


def _readable(descriptors: list[int], seconds: float) -> list[int]:
    """Windows cannot wait for a pipe, so there a read waits instead."""
    return select(descriptors, [], [], seconds)[0] if IS_POSIX else descriptors


def become(words: list[str]) -> NoReturn:
    """Replace this process with the command."""
    try:
        if not IS_POSIX:
            import shutil
            import subprocess

            sys.exit(subprocess.call([shutil.which(words[0]) or words[0], *words[1:]]))
        for number in _numbers(_RESTORED):
            signal.signal(number, signal.SIG_DFL)
        os.execvpe(_named(words), words, _environment())
    except OSError as error:
        if error.errno != errno.ENOEXEC:
            raise StartError(words[0], error) from None
        become(_through_a_shell(words))


def end_like(exit_code: int) -> NoReturn:
    """End as the child did: a shell's loop stops for a command that Ctrl-C killed, but not for exit 130."""
    if exit_code < 0:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # Only the main thread may set a handler, and only it needs to.
        for number in {-exit_code} & {signal.SIGINT, *_numbers(_RESTORED)}:
            try:
                signal.signal(number, signal.SIG_DFL)
            except ValueError:
                os._exit(_SIGNALLED + number)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [-exit_code])
        signal.raise_signal(-exit_code)
    os._exit(as_a_shell_reports(exit_code))


def as_a_shell_reports(exit_code: int) -> int:
    return _SIGNALLED - exit_code if exit_code < 0 else exit_code


def can_relay() -> bool:
    """Windows cannot wait on pipes, and a stream that is closed must be closed for the command too."""
    return IS_POSIX and sys.stdout is not None and sys.stderr is not None


def have_one_destination() -> bool:
    """Whether standard output and error end up together, so that their order matters."""
    return os.path.sameopenfile(STDOUT, STDERR)


def write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:
            select([], [descriptor], [])
        except BrokenPipeError:
            raise
        except OSError as error:
            raise KenError(f"cannot write the output ({error.strerror}); send it elsewhere") from error


def _spawned(words: list[str], actions: list[tuple[int, int, int]], mask: set[int]) -> int:
    try:
        return os.posix_spawnp(
            _named(words),
            words,
            _environment(),
            file_actions=actions,
            setsigmask=mask,
            setsigdef=_numbers(_RESTORED),
        )
    except OSError as error:
        if error.errno != errno.ENOEXEC:
            raise
        return _spawned(_through_a_shell(words), actions, mask)


def _named(words: list[str]) -> str:
    if not words[0]:
        raise FileNotFoundError
    return words[0]


def _through_a_shell(words: list[str]) -> list[str]:
    """For a script without a `#!` line."""
    return ["/bin/sh", "-c", '"$0" "$@"', *words]


def _environment() -> dict[bytes, bytes]:
    """As it was given. In the C locale, Python sets LC_CTYPE for itself."""
    environment = dict(os.environb)
    if b"LC_CTYPE" in environment:
        try:
            with open("/proc/self/environ", "rb") as file:
                given = dict(entry.partition(b"=")[::2] for entry in file.read().split(b"\0"))
        except OSError:
            return environment
        del environment[b"LC_CTYPE"]
        if b"LC_CTYPE" in given:
            environment[b"LC_CTYPE"] = given[b"LC_CTYPE"]
    return environment


def _next_signal() -> tuple[int, bool]:
    if hasattr(signal, "sigwaitinfo"):
        info = signal.sigwaitinfo(_numbers(_FORWARDED))
        # A terminal that hangs up tells only the leader of its session.
        return info.si_signo, info.si_code == _FROM_THE_KERNEL and info.si_signo in (
            signal.SIGINT,
            signal.SIGQUIT,
        )
    number = signal.sigwait(_numbers(_FORWARDED))
    return number, number in (signal.SIGINT, signal.SIGQUIT) and os.isatty(0)


def _numbers(names: tuple[str, ...]) -> list[int]:
    return [getattr(signal, name) for name in names]
