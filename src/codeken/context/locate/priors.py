"""What a file or a unit is, whatever the task's words: its kind and its size."""

from __future__ import annotations

import re
from math import log, log1p

from codeken.context.locate.files import OTHER, TEST, is_prose
from codeken.context.locate.task import Task
from codeken.context.locate.units import FUNCTION_KINDS, File, Signals, Unit
from codeken.core.symbols import FILE_KIND
from codeken.core.testfiles import is_beside_the_product, is_inline_test
from codeken.navigate.source_files import is_vendored
from codeken.navigate.wording import VALUE_KINDS
from codeken.store.graph import Graph

_GENERATED = re.compile(r"(?:^|/)(?:dist|generated|externals?)/|\.d\.ts$|\.pyi$|\.pb\.go$|_pb2\.py$")
_CHANGELOG = re.compile(r"(?i)(?:^|/)(?:change(?:s|log)|history|news|releases?|whats_?new)\b")
_CONSTRUCTORS = ("__init__", "__new__", "constructor", "initialize", "new", "__construct")


def file_priors(graph: Graph, file: File, task: Task) -> Signals:
    is_a_record = not file.is_asked_for and file.sort == OTHER and bool(_CHANGELOG.search(file.path))
    signals: Signals = {
        "kind.beside": is_beside_the_product(file.path) and file.sort != OTHER,
        "kind.seldom_edited": is_a_record
        or bool(_GENERATED.search(file.path))
        or is_vendored(graph, file.path),
        "kind.file_size": log(file.record.lines + 10) / 8,
    }
    if file.sort == TEST:
        sort, is_sure = "test", task.is_surely_about_tests
    elif is_prose(file.path):
        sort, is_sure = "prose", task.is_surely_about_docs
    elif file.sort == OTHER:
        sort, is_sure = "data", False
    else:
        return signals
    # A rare signal needs a large value to earn a large share, since the fit keeps weights small.
    return signals | {
        f"kind.wanted_{sort}" if file.is_asked_for else f"kind.{sort}": 2,
        f"kind.sure_{sort}": 4 * is_sure,
    }


def unit_priors(unit: Unit, uses: int, wants_tests: bool) -> Signals:
    symbol = unit.symbol
    name = symbol.short_name
    return {
        "kind.function": symbol.kind in FUNCTION_KINDS,
        "kind.top_level": symbol.kind == FILE_KIND,
        "kind.value": symbol.kind in VALUE_KINDS,
        "kind.constructor": name in _CONSTRUCTORS or symbol.name.endswith(f"{name}.{name}"),
        "kind.private": not symbol.exported or (name.startswith("_") and not name.endswith("__")),
        "kind.inline_test": is_inline_test(symbol.name) and not wants_tests,
        "kind.size": log(max(unit.lines - symbol.doc.count("\n"), 1) + 1) / 6,
        "kind.documented": log1p(len(symbol.doc)) / 8,
        "kind.uses": log1p(uses) / 5,
    }
