"""Which language a file is in. A language's module, and its grammar, load only when a file needs them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from codeken.languages.language import Language

TEXT = "text"


class Entry(NamedTuple):
    home: str
    """The module and attribute of its `Language`."""
    family: str
    """Languages of one family can call each other."""
    extensions: tuple[str, ...]
    names: tuple[str, ...] = ()
    """Whole file names, for files that their extension says nothing about."""


_SCRIPT = "codeken.languages.typescript"
LANGUAGES = {
    "python": Entry("codeken.languages.python:PYTHON", "python", (".py", ".pyi", ".pyw")),
    "typescript": Entry(f"{_SCRIPT}:TYPESCRIPT", "script", (".ts", ".mts", ".cts")),
    "tsx": Entry(f"{_SCRIPT}:TSX", "script", (".tsx",)),
    "javascript": Entry(f"{_SCRIPT}:JAVASCRIPT", "script", (".js", ".jsx", ".mjs", ".cjs")),
    "go": Entry("codeken.languages.go:GO", "go", (".go",)),
    "gomod": Entry("codeken.languages.go:GO_MOD", "gomod", (), ("go.mod",)),
    "rust": Entry("codeken.languages.rust:RUST", "rust", (".rs",)),
    "java": Entry("codeken.languages.java:JAVA", "java", (".java",)),
    "csharp": Entry("codeken.languages.csharp:CSHARP", "csharp", (".cs",)),
    "cpp": Entry(
        "codeken.languages.cpp:CPP", "c", (".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".inl", ".ipp")
    ),
    "c": Entry("codeken.languages.cpp:C", "c", (".c", ".h")),
    "json": Entry(f"{_SCRIPT}:MANIFEST", "json", (".json", ".jsonc")),
}
_BY_EXTENSION = {extension: name for name, entry in LANGUAGES.items() for extension in entry.extensions}
_BY_NAME = {file_name: name for name, entry in LANGUAGES.items() for file_name in entry.names}


def language_name(path: str, mapped: Mapping[str, str]) -> str:
    """`mapped` is the user's own table of extensions."""
    file_name = path.rpartition("/")[2]
    _, dot, suffix = file_name.rpartition(".")
    extension = (dot + suffix).lower()
    name = mapped.get(extension) or _BY_NAME.get(file_name) or _BY_EXTENSION.get(extension, TEXT)
    return name if name in LANGUAGES else TEXT


def relatives(name: str) -> list[str]:
    """The languages whose code can call code in this one."""
    family = LANGUAGES[name].family if name in LANGUAGES else None
    return [other for other, entry in LANGUAGES.items() if entry.family == family]


@cache
def load(name: str) -> Language:
    module, _, attribute = LANGUAGES[name].home.partition(":")
    language: Language = getattr(import_module(module), attribute)
    return language
