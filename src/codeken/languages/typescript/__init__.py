"""TypeScript and JavaScript, with JSX. They import each other, so they share every rule of linking."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from codeken.core.facts import FileFacts, Interface
from codeken.languages.language import Language, Layout, Location, ParseLimits
from codeken.languages.typescript import hosts, modules
from codeken.languages.typescript.manifests import is_dependency

EXPORT = "export::"
CONSTRUCTOR = "constructor"
CALL_MEMBER = "()"
CONSTRUCT_MEMBER = "new()"

# Hosts and tools add more, so this cannot prove a name undefined. It spares those that a polyfill may define.
_GLOBALS = frozenset(
    """
    AbortController AbortSignal ArrayBuffer Blob Boolean Buffer Date Error Event EventTarget File FormData
    Headers Intl JSON Math Proxy RangeError ReadableStream Reflect RegExp Request Response Symbol
    TextDecoder TextEncoder TypeError URL URLSearchParams Uint8Array WebSocket Worker __dirname __filename
    afterAll afterEach arguments atob beforeAll beforeEach btoa clearInterval clearTimeout console crypto
    decodeURIComponent describe document encodeURIComponent expect fetch global globalThis isFinite isNaN it
    jest module navigator parseFloat parseInt performance process queueMicrotask require setImmediate
    setInterval setTimeout test window
    """.split()  # noqa: SIM905
)
_STARTS_AN_IMPORT = re.compile(r"\b(?:import|export|require)\b(?![-/'\"])")
_LAZY_IMPORT = re.compile(r"\b(?:import|export) type\b(?! from)|\bimport\(|@import\b|=> *require\(")


class Script(Language):
    prelude = Path(__file__).parent / "prelude"
    prelude_suffix = ".d.ts"
    export_prefix = EXPORT
    default_export = "default"
    constructor = CONSTRUCTOR
    call_member = CALL_MEMBER
    construct_member = CONSTRUCT_MEMBER
    root_class = "Object%"
    class_class = "Function%"
    function_class = "Function%"
    tuple_class = "Array"
    separate_statics = True
    default_constructor = True
    imports_files = True

    def __init__(self, dialect: str) -> None:
        self._dialect = dialect
        self.compiled = self.checks_arguments = self.checks_reads = dialect != "javascript"

    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        from codeken.languages.typescript.extract import extract

        return extract(path, text, limits, self._dialect)

    def locate(self, layout: Layout, folder: str, specifier: str) -> Location:
        return modules.locate(layout, folder, specifier)

    def ambient_files(self, layout: Layout) -> Iterable[str]:
        return modules.ambient_files(layout)

    def sees_ambient(self, layout: Layout, folder: str, path: str) -> bool:
        return modules.is_in_project_of(layout, folder, path)

    def star_gives(self, name: str) -> bool:
        return name != self.default_export

    def is_builtin(self, name: str) -> bool | None:
        return name in _GLOBALS or None

    def is_host_global(self, name: str) -> bool | None:
        return hosts.defines(name)

    def is_standard_module(self, specifier: str) -> bool:
        return specifier.partition("/")[0] in hosts.NODE_MODULES

    def is_dependency(self, specifier: str, paths: Iterable[str], read: Callable[[str], Interface]) -> bool:
        return is_dependency(modules.split_specifier(specifier)[0], paths, read)

    def is_lazy_import(self, lines: list[str], line: int) -> bool:
        # The line is that of the specifier, which may end a long list of names.
        starts = (
            text for text in reversed(lines[max(line - 500, 0) : line]) if _STARTS_AN_IMPORT.search(text)
        )
        return _LAZY_IMPORT.search(next(starts, "")) is not None

    def is_called_implicitly(self, name: str) -> bool:
        return name.startswith("[Symbol.")

    @property
    def prelude_language(self) -> Language:
        return TYPESCRIPT


TYPESCRIPT = Script("typescript")
TSX = Script("tsx")
JAVASCRIPT = Script("javascript")
