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


_SCRIPT = "codeken.languages.typescript"
LANGUAGES = {
    "python": Entry("codeken.languages.python:PYTHON", "python", (".py", ".pyi", ".pyw")),
    "typescript": Entry(f"{_SCRIPT}:TYPESCRIPT", "script", (".ts", ".mts", ".cts")),
    "tsx": Entry(f"{_SCRIPT}:TSX", "script", (".tsx",)),
    "javascript": Entry(f"{_SCRIPT}:JAVASCRIPT", "script", (".js", ".jsx", ".mjs", ".cjs")),
    "json": Entry(f"{_SCRIPT}:MANIFEST", "json", (".json", ".jsonc")),
}
_BY_EXTENSION = {extension: name for name, entry in LANGUAGES.items() for extension in entry.extensions}


def language_name(path: str, mapped: Mapping[str, str]) -> str:
    """`mapped` is the user's own table of extensions."""
    _, dot, suffix = path.rpartition("/")[2].rpartition(".")
    extension = (dot + suffix).lower()
    name = mapped.get(extension) or _BY_EXTENSION.get(extension, TEXT)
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
