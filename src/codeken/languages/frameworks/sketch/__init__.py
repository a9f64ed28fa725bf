"""A file as a sketch: a few kinds of terms that every language shares. Path and text in, terms out."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from codeken.languages.frameworks.marks import COMPONENTS, SCRIPTS, TEMPLATES, extension_of
from codeken.languages.frameworks.sketch import markup
from codeken.languages.frameworks.sketch.terms import Term

if TYPE_CHECKING:
    from tree_sitter import Language

    from codeken.languages.frameworks.sketch.reader import Reader
    from codeken.languages.language import ParseLimits

_READERS = {
    "py": ("python", "PythonReader", "tree_sitter_python"),
    "java": ("java", "JavaReader", "tree_sitter_java"),
    "cs": ("csharp", "CSharpReader", "tree_sitter_c_sharp"),
}
_DIALECTS = {"tsx": "tsx", **dict.fromkeys(("ts", "mts", "cts", *COMPONENTS), "typescript")}


def sketch_of(path: str, text: str, limits: ParseLimits) -> list[Term]:
    """Empty for a file of another language, and for one that is past the limits."""
    extension = extension_of(path)
    try:
        if extension in _READERS:
            from codeken.languages.toolkit.syntax import parse

            reader, grammar = _reader(*_READERS[extension])
            return reader.effects([parse(grammar, text.encode(), limits).root])
        if extension in (*SCRIPTS, *COMPONENTS, *TEMPLATES):
            return _script(text, extension, limits) + markup.htmx_calls(text)
    except (TimeoutError, RecursionError, ModuleNotFoundError):
        pass
    return []


@cache
def _reader(module: str, name: str, grammar: str) -> tuple[Reader, Language]:
    from tree_sitter import Language

    return getattr(import_module(f"{__name__}.{module}"), name)(), Language(import_module(grammar).language())


def _script(text: str, extension: str, limits: ParseLimits) -> list[Term]:
    from codeken.languages.frameworks.sketch.script import ScriptReader
    from codeken.languages.typescript.syntax import parse_script

    code = text if extension in SCRIPTS else markup.scripts_in(text)
    code = markup.without_tags(code) if extension in TEMPLATES else code
    syntax = parse_script(code.encode(), limits, _DIALECTS.get(extension, "javascript"))
    return ScriptReader().effects([syntax.root])
