"""A task's candidates as a table of signals, with the right answers marked."""

from __future__ import annotations

from pathlib import Path

import msgspec
import numpy
from tasks import KnownTask

from codeken.context.locate.candidates import leading
from codeken.context.locate.evidence import Evidence
from codeken.context.locate.task import Task
from codeken.context.locate.units import FUNCTION_KINDS, Signals
from codeken.index.repository import Repository
from codeken.navigate.scope import Scope


class Table(msgspec.Struct):
    names: list[str]
    values: bytes

    @classmethod
    def of(cls, rows: list[Signals]) -> Table:
        names = sorted({name for row in rows for name in row})
        values = [[row.get(name, 0) for name in names] for row in rows]
        return cls(names, numpy.array(values, numpy.float32).tobytes())

    def matrix(self, names: list[str]) -> numpy.ndarray:
        own = numpy.frombuffer(self.values, numpy.float32).reshape(-1, len(self.names))
        padded = numpy.pad(own, ((0, 0), (0, 1)))
        return padded[:, [self.names.index(name) if name in self.names else -1 for name in names]]


class Example(msgspec.Struct):
    task: KnownTask
    source: str
    """The name of the file of tasks that it came from."""
    paths: list[str]
    files: Table
    units: Table
    file_of_unit: list[int]
    refs: list[str]
    """Of each unit, as `path::name`."""
    is_function: list[bool]
    wanted_units: list[int]


def example_of(repository: Repository, task: KnownTask, source: str) -> Example | None:
    """None if the tree, which may be older than the task, lacks a file of the answer."""
    if not all(map(repository.graph.file, task.files)):
        return None
    evidence = Evidence(repository, Task(task.text), Scope(repository.graph))
    files, units = evidence.files, evidence.units
    if not units:
        return None
    wanted = {
        file.unit_of[symbol.id]
        for file in files
        for symbol in file.symbols
        if file.path in task.files and f"{file.path}::{symbol.name}" in task.functions
    }
    # An edit outside any function is put down to the class, value or top-level code that fits best.
    for file in files:
        if file.path in task.files and not any(name.startswith(f"{file.path}::") for name in task.functions):
            others = [unit for unit in units if unit.file is file and unit.symbol.kind not in FUNCTION_KINDS]
            wanted.update(leading(others, 1))
    return Example(
        task,
        source,
        [file.path for file in files],
        Table.of([file.signals for file in files]),
        Table.of([unit.signals for unit in units]),
        [files.index(unit.file) for unit in units],
        [f"{unit.file.path}::{unit.symbol.name}" for unit in units],
        [unit.symbol.kind in FUNCTION_KINDS for unit in units],
        [place for place, unit in enumerate(units) if unit in wanted],
    )


def read_examples(path: Path) -> list[Example]:
    return msgspec.msgpack.decode(path.read_bytes(), type=list[Example])
