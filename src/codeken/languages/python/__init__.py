"""Python."""

from __future__ import annotations

import builtins
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from codeken.core.facts import FileFacts
from codeken.languages.language import Language, Layout, Location, ParseLimits
from codeken.languages.python import modules

FIXTURE = "fixture:"
"""What the key of a pytest fixture starts with."""

# Those that this interpreter lacks come from other platforms, versions and well-known tools.
_OTHER_BUILTINS = (
    *("WindowsError", "PythonFinalizationError", "reveal_type", "reveal_locals", "get_ipython", "display"),
    *("unicode", "basestring", "long", "xrange", "raw_input", "unichr", "file", "cmp", "execfile", "buffer"),
    *("exit", "quit", "help", "copyright", "credits", "license"),
)
BUILTIN_NAMES = frozenset({name for name in dir(builtins) if name != "_"}.union(_OTHER_BUILTINS))


_NOT_ON_IMPORT = re.compile(
    r"""\s*if \(?(?:(?:\w+\.)?TYPE_CHECKING\b|False\b|MYPY\b|__name__ ?== ?["']__main__)"""
)


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


class Python(Language):
    prelude = Path(__file__).parent / "prelude"
    prelude_suffix = ".pyi"
    constructor = "__init__"
    call_member = "__call__"
    descriptor_member = "__get__"
    root_class = "object"
    class_class = "type"
    tuple_class = "tuple"
    default_constructor = True
    imports_files = True

    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        from codeken.languages.python.extract import extract

        return extract(path, text, limits)

    def locate(self, layout: Layout, folder: str, specifier: str) -> Location:
        return modules.locate(layout, folder, specifier)

    def submodule(self, layout: Layout, module: str, name: str) -> Location | None:
        return modules.submodule(layout, module, name)

    def enclosing_files(self, layout: Layout, path: str, name: str) -> Iterable[str]:
        return modules.conftests(layout, path) if name.startswith(FIXTURE) else ()

    def star_gives(self, name: str) -> bool:
        return not name.startswith("_")

    def is_builtin(self, name: str) -> bool | None:
        # Plugins supply fixtures, and `gettext.install` supplies `_`.
        if name.startswith(FIXTURE) or name == "_":
            return None
        return name in BUILTIN_NAMES or is_special(name)

    def is_standard_module(self, specifier: str) -> bool:
        return specifier.partition(".")[0] in sys.stdlib_module_names

    def is_lazy_import(self, lines: list[str], line: int) -> bool:
        depth = _indentation(lines[line - 1])
        for above in reversed(lines[: line - 1] if depth else []):
            if above.strip() and not above.lstrip().startswith("#") and _indentation(above) < depth:
                if _NOT_ON_IMPORT.match(above):
                    return True
                depth = _indentation(above)
        return _NOT_ON_IMPORT.match(lines[line - 1]) is not None

    def is_called_implicitly(self, name: str) -> bool:
        return is_special(name)

    def is_module_attribute(self, name: str) -> bool:
        return name.removeprefix("__").removesuffix("__") in _MODULE_ATTRIBUTES and is_special(name)


_MODULE_ATTRIBUTES = frozenset(
    {"name", "file", "path", "doc", "dict", "package", "spec", "loader", "class", "annotations", "builtins"}
)
PYTHON = Python()
