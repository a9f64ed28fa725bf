"""Go. A package is the scope that the files of one folder share, and a type's methods are parts of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from posixpath import basename, dirname, join

from codeken.core.expressions import UNKNOWN
from codeken.core.facts import CALL_MARK, SCOPE_MARK, FileFacts, Interface, VariableDef
from codeken.languages.language import Language, Layout, Location, NoModule, Package, ParseLimits, SharedScope
from codeken.languages.plain import text_facts

OWN_PACKAGE = "."
OUTSIDE_TESTS = "._test"
"""The specifier of the package that a folder's external tests make."""

_MODULE = re.compile(r"""^[ \t]*module[ \t]+["`]?([^\s"`]+)""", re.MULTILINE)
_BUILTINS = frozenset(
    """
    any append bool byte cap clear close comparable complex complex64 complex128 copy delete error float32
    float64 imag int int8 int16 int32 int64 len make max min new panic print println real recover rune string
    uint uint8 uint16 uint32 uint64 uintptr _
    """.split()  # noqa: SIM905
)
_STANDARD_PACKAGES = frozenset(
    """
    bufio bytes cmp context crypto/rand crypto/sha256 crypto/tls database/sql encoding/base64 encoding/binary
    encoding/hex encoding/json errors flag fmt io io/fs log log/slog maps math math/rand net net/http
    net/http/httptest net/url os os/exec os/signal path path/filepath reflect regexp runtime slices sort
    strconv strings sync sync/atomic syscall testing time unicode unicode/utf8 unsafe
    """.split()  # noqa: SIM905
)
_STANDARD_NAMES = frozenset(map(basename, _STANDARD_PACKAGES))
_REQUIRED = re.compile(r"""^[ \t]*(?:require[ \t]+)?["`]?([^\s"`]+)["`]?[ \t]+v\d""", re.MULTILINE)
_DEPENDENCY = "dependency::"


def scope_name(folder: str, specifier: str = OWN_PACKAGE) -> str:
    return f"go:{folder}/{'_test' if specifier == OUTSIDE_TESTS else ''}"


class Go(Language):
    prelude = Path(__file__).parent / "prelude"
    prelude_suffix = ".go"
    call_member = CALL_MARK
    interface_scope = "go:method"
    parts_override = False
    compiled = unbound_is_outside = True

    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        from codeken.languages.go.extract import extract

        return extract(path, text, limits)

    def locate(self, layout: Layout, folder: str, specifier: str) -> Location:
        if specifier in (OWN_PACKAGE, OUTSIDE_TESTS):
            return SharedScope(scope_name(folder, specifier), closed=True)
        home = _folder_of(layout, folder, specifier)
        if home is None:
            return Package(specifier)
        if layout.files_sharing(scope_name(home) + SCOPE_MARK):
            return SharedScope(scope_name(home), closed=True)
        # A module of its own, or generated code, may have this path.
        return (
            Package(specifier)
            if layout.has_folder(home) or re.search(r"/v\d+(/|$)", specifier)
            else NoModule(home)
        )

    def is_builtin(self, name: str) -> bool | None:
        return name in _BUILTINS

    def needs_import(self, name: str) -> bool | None:
        return False if name in _BUILTINS else name in _STANDARD_NAMES or None

    def needs_declaring(self, path: str) -> bool:
        return "/testdata/" in f"/{path}" or "/_" in f"/{path}"

    def is_standard_module(self, specifier: str) -> bool:
        return specifier in _STANDARD_PACKAGES

    def is_dependency(self, specifier: str, paths: Iterable[str], read: Callable[[str], Interface]) -> bool:
        """A module of the repository counts too, since it may hold generated packages."""
        modules = []
        for interface in (read(path) for path in paths if basename(path) == "go.mod"):
            modules += [key.removeprefix(_DEPENDENCY) for key in interface.definitions]
            modules += (interface.manifest or {}).values()
        return any(f"{specifier}/".startswith(f"{module}/") for module in modules)


def _folder_of(layout: Layout, importer: str, specifier: str) -> str | None:
    """Every module of the repository counts, as under `go.work` or `replace`. The longest name wins."""
    fitting = []
    for path in layout.files_named("go.mod"):
        module, home = (layout.manifest(path) or {}).get("module"), dirname(path)
        if module and f"{specifier}/".startswith(f"{module}/"):
            encloses = f"{importer}/".startswith(f"{home}/".lstrip("/"))
            fitting.append((len(module), encloses, join(home, specifier[len(module) + 1 :]).rstrip("/")))
    return max(fitting)[2] if fitting else None


class GoMod(Language):
    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        facts, module = text_facts(path, text), _MODULE.search(text)
        facts.interface.manifest = {"module": module[1]} if module else None
        # As definitions they are apart from the manifest, so that a new dependency relinks nothing.
        for required in _REQUIRED.findall(text):
            facts.interface.definitions[_DEPENDENCY + required] = VariableDef(0, UNKNOWN)
        return facts


GO = Go()
GO_MOD = GoMod()
