"""Rust. An `impl` is a part of its type, and a reference is read as what it refers to."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from codeken.core.facts import FileFacts, Interface
from codeken.core.symbols import Symbol
from codeken.languages.language import Language, Layout, Location, ParseLimits
from codeken.languages.rust import modules, standard


class Rust(Language):
    prelude = Path(__file__).parent / "prelude"
    prelude_suffix = ".rs"
    compiled = overloads_by_type = unbound_is_outside = interfaces_are_bases = True
    inherits_overloads = parts_override = False
    has_macros = marks_macros = True

    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        from codeken.languages.rust.extract import extract

        return extract(path, text, limits)

    def locate(self, layout: Layout, folder: str, specifier: str) -> Location:
        return modules.locate(layout, folder, specifier)

    def needs_import(self, name: str) -> bool | None:
        return False if name in standard.IN_SCOPE else name in standard.IMPORTED or None

    def needs_declaring(self, path: str) -> bool:
        return not modules.is_crate_root(path)

    def is_dependency(self, specifier: str, paths: Iterable[str], read: Callable[[str], Interface]) -> bool:
        manifests = (read(path).manifest for path in paths if Path(path).name == "Cargo.toml")
        return any(specifier in modules.dependencies(manifest) for manifest in manifests)

    def is_private(self, symbol: Symbol) -> bool:
        return not (symbol.exported or symbol.kind == "macro" or symbol.signature.startswith("pub"))

    def sees_private(self, home: str, path: str) -> bool | None:
        return path == home or path.startswith(f"{modules.folder_of_children(home)}/".lstrip("/"))


RUST = Rust()
