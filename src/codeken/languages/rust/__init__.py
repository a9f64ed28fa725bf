"""Rust. An `impl` is a part of its type, and a reference is read as what it refers to."""

from __future__ import annotations

from pathlib import Path

from codeken.core.facts import FileFacts
from codeken.core.symbols import Symbol
from codeken.languages.language import Language, Layout, Location, ParseLimits
from codeken.languages.rust import modules


class Rust(Language):
    prelude = Path(__file__).parent / "prelude"
    prelude_suffix = ".rs"
    compiled = overloads_by_type = unbound_is_outside = interfaces_are_bases = True
    inherits_overloads = parts_override = False

    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        from codeken.languages.rust.extract import extract

        return extract(path, text, limits)

    def locate(self, layout: Layout, folder: str, specifier: str) -> Location:
        return modules.locate(layout, folder, specifier)

    def is_private(self, symbol: Symbol) -> bool:
        return not (symbol.exported or symbol.kind == "macro" or symbol.signature.startswith("pub"))

    def sees_private(self, home: str, path: str) -> bool | None:
        return path == home or path.startswith(f"{modules.folder_of_children(home)}/".lstrip("/"))


RUST = Rust()
