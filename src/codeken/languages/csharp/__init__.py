"""C#. A namespace is a shared scope, and a partial class is a class in parts."""

from __future__ import annotations

from pathlib import Path
from posixpath import basename, dirname

from codeken.core.facts import CALL_MARK, SCOPE_MARK, FileFacts
from codeken.core.symbols import Symbol
from codeken.languages.language import Language, Layout, Location, Package, ParseLimits, SharedScope

SCOPE = "cs:"
ROOT = "global::"
"""The specifier of the global namespace."""
GLOBAL_USINGS = "cs:global using"
CONSTRUCTOR = "new()"
_ACCESS = frozenset({"public", "protected", "internal", "partial"})


class CSharp(Language):
    prelude = Path(__file__).parent / "prelude"
    prelude_suffix = ".cs"
    constructor = CONSTRUCTOR
    call_member = CALL_MARK
    root_class = "Object"
    extension_scope = "cs:this"
    compiled = overloads_by_type = unbound_is_outside = interfaces_are_bases = True

    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        from codeken.languages.csharp.extract import extract

        return extract(path, text, limits)

    def locate(self, layout: Layout, folder: str, specifier: str) -> Location:
        name = scope_name("" if specifier == ROOT else specifier)
        is_ours = specifier == ROOT or layout.files_sharing(name + SCOPE_MARK)
        return SharedScope(name) if is_ours else Package(specifier)

    def is_private(self, symbol: Symbol) -> bool:
        has_access = symbol.exported or not _ACCESS.isdisjoint(symbol.signature.split())
        return symbol.kind in ("method", "property", "field", "constant") and not has_access

    def enclosing_files(self, layout: Layout, path: str, name: str) -> list[str]:
        """Those with global usings that lie at the top of this file's project, or one folder below it."""
        files = layout.files_sharing(GLOBAL_USINGS)
        above = [file for file in files if _encloses(dirname(file), path)]
        below = [file for file in files if basename(dirname(file)) == "Properties"]
        return sorted(
            above + [file for file in below if _encloses(dirname(dirname(file)), path)], key=len, reverse=True
        )


def _encloses(folder: str, path: str) -> bool:
    return not folder or path.startswith(f"{folder}/")


def scope_name(namespace: str) -> str:
    return f"{SCOPE}.{namespace}" if namespace else SCOPE


CSHARP = CSharp()
