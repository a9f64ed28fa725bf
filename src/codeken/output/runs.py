"""One run of a command, from its words to the bytes that are shown and the line in the journal.

A command that prints nothing must cost next to nothing, so settings and filters are loaded only once they
are needed: at the first output, or before the start if a filter may have a say on standard error.
"""

from __future__ import annotations

import os

from codeken.output import commands, process, shelves
from codeken.output.process import STDERR, STDOUT
from codeken.store import journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from codeken.output.plans import Plan
    from codeken.output.request import Request
    from codeken.output.streams import Stream


class Run:
    def __init__(self, request: Request, write: Callable[[int, bytes], None]) -> None:
        """`write` takes the number of a stream, and bytes to show on it."""
        self._request, self._write = request, write
        self._folder = current_folder()
        self._plan: Plan | None = None
        self._streams: dict[int, Stream | None] = {}
        self._raw_bytes = self._shown_bytes = 0

    def make_plan(self) -> Plan:
        """Once."""
        if self._plan is None:
            from codeken.output.plans import plan_for

            self._plan = plan_for(self._request, self._folder)
            if self._plan.warning:
                self._write(STDERR, f"ken: warning: {self._plan.warning}\n".encode(errors="replace"))
        return self._plan

    def execute(self, *, is_merged: bool) -> int:
        """Run the command. Gives its exit code, or the negative number of the signal that ended it."""
        pipes: dict[int, tuple[int, ...]] = {STDOUT: (STDOUT,)}
        if not self._may_have_a_filter() or self.make_plan().choice.takes_stderr:
            pipes = {STDOUT: (STDOUT, STDERR)} if is_merged else pipes | {STDERR: (STDERR,)}
        child = process.Child(self._request.words, pipes)
        exit_code = child.relay(self)
        try:
            self.finish(process.as_a_shell_reports(exit_code), was_stopped=child.was_stopped or exit_code < 0)
        except BrokenPipeError:
            return exit_code
        child.hand_over()
        return exit_code

    def feed(self, number: int, data: bytes) -> None:
        if number not in self._streams:
            self._streams[number] = self.make_plan().stream(number)
        stream = self._streams[number]
        self._raw_bytes += len(data)
        self._show(number, stream.feed(data) if stream else data)

    def tick(self) -> None:
        for number, stream in self._streams.items():
            self._show(number, stream.tick() if stream else b"")

    def finish(self, exit_code: int | None, *, was_stopped: bool = False) -> None:
        streams = {number: stream for number, stream in sorted(self._streams.items()) if stream}
        is_explained = any(stream.has_seen_a_finding for stream in streams.values())
        ends = {
            number: stream.finish(exit_code, is_explained=is_explained, was_stopped=was_stopped)
            for number, stream in streams.items()
        }
        self._record(self._shown_bytes + sum(map(len, ends.values())))
        for number, end in ends.items():
            self._show(number, end)

    def _show(self, number: int, data: bytes) -> None:
        if data:
            self._shown_bytes += len(data)
            self._write(number, data)

    def _may_have_a_filter(self) -> bool:
        request = self._request
        if request.filter_name:
            return True
        words = commands.unwrapped(request.words)
        programs = [part[0] for part in (words, *commands.expanded(words, self._folder))]
        return shelves.may_have_a_filter(programs, request.root)

    def _record(self, shown_bytes: int) -> None:
        request = self._request
        if self._plan and self._plan.choice.bypass:
            return
        label = self._plan.about.label if self._plan else commands.program_of("".join(request.words[:1]))
        record_run(label, request.root, request.conversation, self._raw_bytes, shown_bytes)


class Collected:
    """Output for a result that is held in memory, so has a limit."""

    def __init__(self, most_bytes: int = 8 * 1024 * 1024) -> None:
        self._room = most_bytes
        self._streams = {STDOUT: bytearray(), STDERR: bytearray()}
        self.bytes_left_out = 0

    def add(self, number: int, data: bytes) -> None:
        fitting = data[: self._room]
        self._streams[number] += fitting
        self._room -= len(fitting)
        self.bytes_left_out += len(data) - len(fitting)

    def text(self, number: int) -> str:
        return self._streams[number].decode(errors="replace")


def record_run(label: str, root: str, conversation: str, raw_bytes: int, shown_bytes: int) -> None:
    before, after = tokens_in(raw_bytes), tokens_in(shown_bytes)
    journal.record_removal(journal.FILTER, label, root, before=before, after=after, conversation=conversation)


def tokens_in(size: int) -> int:
    """An estimate for bytes that were never decoded."""
    return -(-size // 4)


def current_folder() -> str:
    try:
        return os.getcwd()
    except OSError:
        return os.sep
