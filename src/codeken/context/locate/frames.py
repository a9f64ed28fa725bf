"""Stack frames in a task, and the functions that they stand in.

A report often comes from another version of the code, so a frame's name counts for more than its line.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from codeken.context.locate.clues import Clues
from codeken.context.locate.task import Task
from codeken.core.symbols import FILE_KIND, MINOR_KINDS, Symbol
from codeken.navigate.refs import innermost
from codeken.store.graph import Graph

_MOST_FRAMES = 80
_PATH = r"(?P<path>(?:[A-Za-z]:)?[^\s:()'\"]{1,300}\.[A-Za-z]{1,7})"
_LINE = r"(?P<line>\d{1,9})"
_OUTERMOST_FIRST = (
    rf'\s*File "(?P<path>[^"]+)", line {_LINE}(?:, in (?P<name>\S+))?',  # Python
    rf"\s*File {_PATH}:{_LINE}, in (?P<name>[\w.<>]+)",  # IPython
    rf"\s*{_PATH} in (?P<name>[\w.<>]+)",  # Older IPython
    rf"\s*{_PATH}:{_LINE}: in (?P<name>\S+)",  # pytest
)
_INNERMOST_FIRST = (
    rf"\s*at (?:\S+/)?(?P<name>[\w.$<>]+)\({_PATH}:{_LINE}\)",  # Java and Kotlin
    rf"\s*at (?P<name>[^\s(]+) ?\(.*\)(?: \[\w+\])? in (?P<path>.+):(?:line )?{_LINE}",  # C#
    rf"\s*at (?:async |new )?(?P<name>[^\s(]+)(?: \[as \w+\])? \((?:[\w-]+://)?{_PATH}:{_LINE}",  # V8
    rf"\s*(?P<name>[\w.$/<]*)@(?:\w+://[^/]*)?{_PATH}:{_LINE}",  # Firefox and Safari
    rf"\s*(?:from |# )?{_PATH}:{_LINE}:in [`'](?:(?:block|rescue).* in )?(?P<name>[^']+)'",  # Ruby
    rf"\s*#\d+ +(?:0x\w+ in )?(?P<name>[\w:~<>]+).* {_PATH}:{_LINE}",  # gdb and sanitisers
    rf"\s*#\d+ {_PATH}\({_LINE}\)",  # PHP, which names the function that is called there
    rf"(?:\s+at |\t|.*panicked at |\s*❯ (?:\S+ )?)(?:\w+://)?{_PATH}:{_LINE}",  # Go, Rust and nameless frames  # noqa: RUF001
)
_HAS_A_PATH = re.compile(r"\.[A-Za-z]{1,7}(?:[\":(]| in )")


class Frame(NamedTuple):
    path: str
    line: int
    """0 if it has none."""
    name: str


def read_frames(lines: list[str]) -> dict[int, Frame]:
    """By the number of the line that holds each, from the innermost frame outwards."""
    likely = [(number, line) for number, line in enumerate(lines) if _HAS_A_PATH.search(line)]
    outwards = dict(reversed(list(_matching(likely, _OUTERMOST_FIRST))))
    return outwards | dict(_matching([pair for pair in likely if pair[0] not in outwards], _INNERMOST_FIRST))


def _matching(lines: list[tuple[int, str]], patterns: tuple[str, ...]) -> Iterator[tuple[int, Frame]]:
    for number, line in lines:
        if match := next(filter(None, (re.match(pattern, line) for pattern in patterns)), None):
            parts = match.groupdict()
            path = parts["path"].replace("\\", "/")
            yield number, Frame(path, int(parts.get("line") or 0), parts.get("name") or "")


def mark_frames(graph: Graph, task: Task, clues: Clues) -> set[int]:
    """Gives the numbers of the task's lines that are frames."""
    frames = read_frames(task.lines)
    depth = 0
    for frame in list(dict.fromkeys(frames.values()))[:_MOST_FRAMES]:
        symbols = _standing_in(graph, frame)
        for symbol in symbols:
            clues.mark("frames.any", symbol, 1 / len(symbols))
            clues.mark("frames.inner", symbol, 0.7**depth / len(symbols))
        depth += bool(symbols)
    return set(frames)


def _standing_in(graph: Graph, frame: Frame) -> list[Symbol]:
    written = frame.path.split("/")
    scopes = re.findall(r"\w+[?!]?", frame.name.replace("<init>", ""))
    if len(written) == 1:
        # The JVM gives a bare file name, but its folders are the package.
        written = [*(scope for scope in scopes[:-1] if scope.islower()), *written]
    files = [symbol for symbol in graph.symbols_named(written[-1]) if symbol.kind == FILE_KIND]
    shared = {file.path: _shared_end(written, file.path.split("/")) for file in files}
    found = []
    for path in (path for path, parts in shared.items() if parts == max(shared.values())):
        symbols = graph.symbols_in(path)
        named = _named(symbols, scopes)
        # With only a file name in common, it is most likely another project's file.
        is_ours = shared[path] > 1 or "/" not in path or len(written) == 1
        if named:
            found.append(min(named, key=lambda s: max(s.first_line - frame.line, frame.line - s.end_line, 0)))
        elif is_ours:
            found.append(innermost(symbols, frame.line))
    return found if len(found) <= 3 else []


def _named(symbols: list[Symbol], scopes: list[str]) -> list[Symbol]:
    """Those that bear the frame's last name, under its class if that tells them apart."""
    code = [s for s in symbols[1:] if s.kind not in MINOR_KINDS and s.kind != "field"]
    named = [symbol for symbol in code if [symbol.short_name] == scopes[-1:]]
    return [symbol for symbol in named if symbol.name.split(".")[-2:] == scopes[-2:]] or named


def _shared_end(one: list[str], other: list[str]) -> int:
    pairs = list(zip(reversed(one), reversed(other), strict=False))
    return next((place for place, (a, b) in enumerate(pairs) if a != b), len(pairs))
