"""Java. A package is a shared scope, wherever its files lie."""

from __future__ import annotations

from pathlib import Path

from codeken.core.facts import CALL_MARK, SCOPE_MARK, FileFacts
from codeken.languages.language import Language, Layout, Location, Package, ParseLimits, SharedScope

SCOPE = "java:"
CONSTRUCTOR = "new()"


class Java(Language):
    prelude = Path(__file__).parent / "prelude"
    prelude_suffix = ".java"
    constructor = CONSTRUCTOR
    call_member = CALL_MARK
    root_class = "Object"
    compiled = overloads_by_type = unbound_is_outside = interfaces_are_bases = True

    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        from codeken.languages.java.extract import extract

        return extract(path, text, limits)

    def locate(self, layout: Layout, folder: str, specifier: str) -> Location:
        name = SCOPE + specifier
        return SharedScope(name) if layout.files_sharing(name + SCOPE_MARK) else Package(specifier)


JAVA = Java()
