"""What a file or a unit is, whatever the task's words: its kind and its size."""

from __future__ import annotations

import re
from math import log

from codeken.context.locate.files import OTHER, TEST
from codeken.context.locate.task import Task
from codeken.context.locate.units import FUNCTION_KINDS, File, Signals, Unit
from codeken.core.symbols import FILE_KIND
from codeken.core.testfiles import is_beside_the_product, is_inline_test
from codeken.navigate.wording import VALUE_KINDS

_PROSE = (".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc")
_SELDOM_EDITED = re.compile(
    r"(?i)(?:^|/)_?(?:vendor(?:ed)?|third_?party|extern(?:al|als)?|packages/[^/]+/dist|dist|generated)/|\.d\.ts$|\.pyi$|\.pb\.go$|_pb2\.py$"
)
_CONSTRUCTORS = ("__init__", "__new__", "constructor", "initialize", "new", "__construct")


def file_priors(file: File, task: Task) -> Signals:
    is_test = file.sort == TEST
    is_prose = file.sort == OTHER and file.path.lower().endswith(_PROSE)
    is_data = file.sort == OTHER and not is_prose
    return {
        "kind.test": is_test and not task.is_about_tests,
        "kind.wanted_test": is_test and task.is_about_tests,
        "kind.prose": is_prose and not task.is_about_docs,
        "kind.wanted_prose": is_prose and task.is_about_docs,
        "kind.data": is_data and not task.is_about_config,
        "kind.wanted_data": is_data and task.is_about_config,
        "kind.beside": is_beside_the_product(file.path) and file.sort != OTHER,
        "kind.seldom_edited": bool(_SELDOM_EDITED.search(file.path)),
        "kind.file_size": log(file.record.lines + 10) / 8,
    }


def unit_priors(unit: Unit) -> Signals:
    symbol = unit.symbol
    name = symbol.short_name
    return {
        "kind.function": symbol.kind in FUNCTION_KINDS,
        "kind.top_level": symbol.kind == FILE_KIND,
        "kind.value": symbol.kind in VALUE_KINDS,
        "kind.constructor": name in _CONSTRUCTORS or symbol.name.endswith(f"{name}.{name}"),
        "kind.private": not symbol.exported or (name.startswith("_") and not name.endswith("__")),
        "kind.inline_test": is_inline_test(symbol.name),
        "kind.size": log(unit.lines + 1) / 6,
        "kind.code_size": log(max(unit.lines - symbol.doc.count("\n"), 1) + 1) / 6,
        "kind.documented": log(len(symbol.doc) + 1) / 8,
    }
