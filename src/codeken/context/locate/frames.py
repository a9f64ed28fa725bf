"""The functions that a task's stack frames stand in.

A report often comes from another version of the code, so a frame's name counts for more than its line.
"""

from __future__ import annotations

import re

from codeken.context.locate.clues import Clues
from codeken.context.locate.task import Task
from codeken.context.locate.traces import Frame
from codeken.core.symbols import FILE_KIND, MINOR_KINDS, Symbol
from codeken.navigate.refs import innermost
from codeken.store.graph import Graph

_MOST_FRAMES = 80


def mark_frames(graph: Graph, task: Task, clues: Clues) -> None:
    depth = 0
    for frame in list(dict.fromkeys(task.frames.values()))[:_MOST_FRAMES]:
        symbols = _standing_in(graph, frame)
        for symbol in symbols:
            clues.mark("frames.any", symbol, 1 / len(symbols))
            clues.mark("frames.inner", symbol, 0.7**depth / len(symbols))
        depth += bool(symbols)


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
