"""PHP. A namespace is a shared scope, so a class is found by its full name, as an autoloader finds it."""

from __future__ import annotations

from pathlib import Path
from posixpath import join, normpath

from codeken.core.facts import SCOPE_MARK, FileFacts
from codeken.languages.language import (
    Language,
    Layout,
    Location,
    ModuleFile,
    Package,
    ParseLimits,
    SharedScope,
)

CONSTRUCTOR = "__construct"
NAMESPACE = "\\"
"""What the specifier of a namespace starts with."""
VENDOR = "use "
"""The same for a namespace that counts as a dependency's if no file here is in it."""


class Php(Language):
    prelude = Path(__file__).parent / "prelude"
    prelude_suffix = ".php"
    constructor = CONSTRUCTOR
    call_member = "__invoke"
    unbound_is_outside = allows_surplus = checks_privacy = ignores_case = True
    checks_imports = False

    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        from codeken.languages.php.extract import extract

        return extract(path, text, limits)

    def locate(self, layout: Layout, folder: str, specifier: str) -> Location:
        if specifier.startswith(NAMESPACE):
            return SharedScope(scope_name(specifier[1:]))
        if specifier.startswith(VENDOR):
            namespace = specifier.removeprefix(VENDOR)
            if layout.files_sharing(scope_name(namespace) + SCOPE_MARK):
                return SharedScope(scope_name(namespace))
            return Package(namespace)
        # The include path usually holds the project's root. What is not there may be generated or installed.
        for base in (folder,) if specifier.startswith(".") else (folder, ""):
            if layout.has_file(path := normpath(join(base, specifier))):
                return ModuleFile(path)
        return Package(specifier)

    def is_called_implicitly(self, name: str) -> bool:
        return name.startswith("__")


def scope_name(namespace: str) -> str:
    return f"php:{namespace}"


PHP = Php()
