"""Ruby. Constants live in shared scopes, so they are found however they are loaded."""

from __future__ import annotations

import re
from pathlib import Path
from posixpath import commonpath, join, normpath

from codeken.core.facts import FileFacts
from codeken.core.symbols import Symbol
from codeken.languages.language import (
    Language,
    Layout,
    Location,
    ModuleFile,
    NoModule,
    Package,
    ParseLimits,
    SharedScope,
)

CONSTRUCTOR = "initialize"
CONSTANTS = "::"
"""What the specifier of a scope of constants starts with."""
TOP_LEVEL_METHOD = "rb:def "
_LOAD_PATH = ("lib", "test", "spec", "")
_HOOKS = frozenset(
    {"method_missing", "respond_to_missing?", "to_s", "to_str", "to_proc", "hash", "eql?", "coerce"}
    | {"inherited", "included", "extended", "prepended", "initialize_copy", "const_missing"}
)


class Ruby(Language):
    prelude = Path(__file__).parent / "prelude"
    prelude_suffix = ".rb"
    imports_files = reopens_modules = True
    constructor = CONSTRUCTOR
    root_class = "Object"
    class_class = "Class"
    separate_statics = unbound_is_outside = default_constructor = reads_are_calls = True

    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        from codeken.languages.ruby.extract import extract

        return extract(path, text, limits)

    def locate(self, layout: Layout, folder: str, specifier: str) -> Location:
        if specifier.startswith(CONSTANTS):
            return SharedScope(scope_name(specifier.removeprefix(CONSTANTS)))
        stem = specifier.removesuffix(".rb")
        if specifier.startswith("."):
            stem = normpath(join(folder, stem))
            if layout.has_file(f"{stem}.rb"):
                return ModuleFile(f"{stem}.rb")
            return Package(specifier) if stem.startswith("..") else NoModule(stem)
        named = layout.files_named(f"{stem.rpartition('/')[2]}.rb")
        loadable = [path for path in named if _is_on_the_load_path(path, f"{stem}.rb")]
        if loadable:
            return ModuleFile(max(loadable, key=lambda path: len(commonpath([path, folder]))))
        package, _, rest = stem.partition("/")
        return Package(package, rest)

    def enclosing_files(self, layout: Layout, path: str, name: str) -> list[str]:
        """The one file that defines a top-level method. Scripts elsewhere in the tree are never loaded."""
        tree = path.partition("/")[0]
        defining = layout.files_sharing(TOP_LEVEL_METHOD + name)
        visible = [
            other for other in defining if "/" not in other or other.partition("/")[0] in (tree, "lib")
        ]
        return visible if len(visible) == 1 else []

    def is_called_implicitly(self, name: str) -> bool:
        return name in _HOOKS

    def is_private(self, symbol: Symbol) -> bool:
        """`private` does not reach what an alias or a library's macro defines below it."""
        return not symbol.exported and symbol.signature.startswith(("def ", "attr_"))

    def is_from_outside(self, text: str, name: str) -> bool | None:
        """A private method refuses any receiver but `self`, even in its own class. `send` gets past that."""
        word = rf"{re.escape(name)}(?![\w?!])"
        mentions = re.findall(rf"(?<![\w@]){word}", text)
        receivers = re.findall(rf"(\w*+)&?\.{word}(?!\s*+=[^=~>])", text)
        return bool(receivers) and len(receivers) == len(mentions) and "self" not in receivers


def scope_name(qualified: str) -> str:
    return f"rb:.{qualified}" if qualified else "rb:"


def _is_on_the_load_path(path: str, required: str) -> bool:
    if not f"/{path}".endswith(f"/{required}"):
        return False
    return path.removesuffix(required).rstrip("/").rpartition("/")[2] in _LOAD_PATH


RUBY = Ruby()
