"""C and C++. What a header declares is shared with the whole repository, as if every file included it."""

from __future__ import annotations

from pathlib import Path
from posixpath import basename, commonpath, dirname, join, normpath

from codeken.core.facts import FileFacts
from codeken.languages.language import (
    Language,
    Layout,
    Location,
    ModuleFile,
    Package,
    ParseLimits,
    SharedScope,
)

SCOPE = "c:"
NAMESPACE = "::"
"""What the specifier of a namespace starts with. That of a header starts with `"` or `<`."""
CONSTRUCTOR = "new()"
INCLUDED = "c:#"
"""A file shares the name of each header that it includes, after this."""
SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx")
# Those whose names wrappers often take.
_SYSTEM_FUNCTIONS = frozenset(
    {"open", "close", "read", "write", "dup", "dup2", "pipe", "stat", "fstat", "remove", "rename", "unlink"}
    | {"fopen", "fdopen", "fclose", "fread", "fwrite", "mkdir", "rmdir", "chdir", "access", "truncate"}
    | {"socket", "bind", "listen", "accept", "connect", "send", "recv", "shutdown", "select", "poll"}
    | {"time", "gmtime", "localtime", "sleep", "wait", "kill", "signal", "exit", "free", "log", "getenv"}
)


class CFamily(Language):
    prelude = Path(__file__).parent / "prelude"
    prelude_suffix = ".hpp"
    constructor = CONSTRUCTOR
    call_member = "operator()"
    compiled = overloads_by_type = unbound_is_outside = True
    imports_files = has_macros = True
    inherits_overloads = False
    # The namespaces of a call's arguments are searched too, and a macro may open a namespace.
    has_unseen_overloads = True

    def __init__(self, is_cpp: bool) -> None:
        self._is_cpp = is_cpp

    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        from codeken.languages.cpp.extract import extract

        return extract(path, text, limits, self._is_cpp)

    def locate(self, layout: Layout, folder: str, specifier: str) -> Location:
        if specifier.startswith(NAMESPACE):
            return SharedScope(SCOPE + specifier.removeprefix(NAMESPACE))
        header = _header(layout, folder, specifier[1:], is_quoted=specifier[0] == '"')
        return Package(specifier[1:]) if header is None else ModuleFile(header)

    def is_built(self, layout: Layout, path: str) -> bool:
        return path.lower().endswith(SOURCE_SUFFIXES) or bool(layout.files_sharing(INCLUDED + basename(path)))

    def is_system_function(self, name: str) -> bool:
        return name in _SYSTEM_FUNCTIONS or name.startswith("__builtin_")

    def is_called_implicitly(self, name: str) -> bool:
        return name.startswith(("operator", "~"))

    @property
    def prelude_language(self) -> Language:
        return CPP


def _header(layout: Layout, folder: str, name: str, is_quoted: bool) -> str | None:
    """No include path is known, so the nearest file whose path ends in the name is taken."""
    if is_quoted and layout.has_file(beside := normpath(join(folder, name))):
        return beside
    paths = layout.files_named(name)
    if not is_quoted and "/" not in name:  # `<time.h>` is rarely the repository's own.
        paths = [path for path in paths if basename(dirname(path)) == "include"]
    return max(paths, key=lambda path: len(commonpath([dirname(path), folder])), default=None)


CPP = CFamily(is_cpp=True)
C = CFamily(is_cpp=False)
