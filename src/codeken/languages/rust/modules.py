"""Which file a module is. A specifier says what sort of question it asks:

mod:src/a/b   a declared module, with `|` between the places where it may lie
super:src/a   the module that owns this folder; after a `|`, the file whose parent is meant
crate:lib     this crate's root; `crate:main` for its binary
macros:       every `macro_rules!`
serde         a crate, of the workspace or from outside
"""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import dirname, join, normpath
from typing import Any

from codeken.languages.language import Layout, Location, ModuleFile, NoModule, Package, SharedScope

MACROS = "rust:macros"
DECLARED_BY_PATH = "rust:path "
"""A file shares the path of each module that it declares with `#[path]`, after this."""
_ROOTS = ("lib.rs", "main.rs")
_FOLDERS_OF_ROOTS = ("tests", "examples", "benches", "bin")


def is_crate_root(path: str) -> bool:
    folder, _, name = path.rpartition("/")
    is_beside_src = folder.rpartition("/")[2] in _FOLDERS_OF_ROOTS and (
        "/src/" not in f"/{folder}" or folder.endswith("/bin")
    )
    return name in (*_ROOTS, "build.rs") or (is_beside_src and name != "mod.rs")


def folder_of_children(path: str) -> str:
    return dirname(path) if is_crate_root(path) or path.endswith("/mod.rs") else path.removesuffix(".rs")


def locate(layout: Layout, folder: str, specifier: str) -> Location:
    sort, _, place = specifier.partition(":")
    if sort == "macros":
        return SharedScope(MACROS)
    if sort == "mod":
        stems = [normpath(stem) for stem in place.split("|")]
        found = _first(layout, [path for stem in stems for path in (f"{stem}.rs", f"{stem}/mod.rs")])
        return found or NoModule(stems[0])
    if sort == "super":
        owned, _, child = place.partition("|")
        usual = [join(owned, "mod.rs"), f"{owned}.rs", *[join(owned, root) for root in _ROOTS]]
        found = _first(layout, [*layout.files_sharing(DECLARED_BY_PATH + child), *usual])
    elif sort == "crate":
        found = _crate_root(layout, folder, place)
    else:
        found = _workspace_crate(layout, folder, specifier)
    return found or Package("" if place else specifier)


def _first(layout: Layout, paths: list[str]) -> ModuleFile | None:
    return next((ModuleFile(path) for path in paths if layout.has_file(path)), None)


def _upwards(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = dirname(folder)
    yield ""


def _crate_root(layout: Layout, folder: str, preferred: str) -> ModuleFile | None:
    for above in _upwards(folder):
        if found := _first(layout, [join(above, name) for name in (f"{preferred}.rs", *_ROOTS)]):
            return found
        if (manifest := layout.manifest(join(above, "Cargo.toml"))) is not None:
            return None if folder.startswith(join(above, "tests")) else _library(layout, above, manifest)
    return None


def _table(manifest: Any, key: str) -> dict[str, Any]:
    value = manifest.get(key) if isinstance(manifest, dict) else None
    return value if isinstance(value, dict) else {}


def dependencies(manifest: Any) -> set[str]:
    """The names that a manifest's dependencies have in code."""
    holders = [manifest, _table(manifest, "workspace"), *_table(manifest, "target").values()]
    tables = [_table(holder, f"{sort}dependencies") for holder in holders for sort in ("", "dev-", "build-")]
    return {name.replace("-", "_") for table in tables for name in table}


def _library(layout: Layout, home: str, manifest: dict[str, Any]) -> ModuleFile | None:
    return _first(layout, [normpath(join(home, str(_table(manifest, "lib").get("path", "src/lib.rs"))))])


def _workspace_crate(layout: Layout, folder: str, name: str) -> ModuleFile | None:
    if name in ("std", "core", "alloc"):
        return None
    for above in _upwards(folder):  # A dependency can be given another name.
        manifest = layout.manifest(join(above, "Cargo.toml"))
        for table in (
            _table(manifest, "dependencies"),
            _table(_table(manifest, "workspace"), "dependencies"),
        ):
            entry = _table(table, name) or _table(table, name.replace("_", "-"))
            name = str(entry.get("package", name)).replace("-", "_")
    for path in layout.files_named("Cargo.toml"):
        manifest = layout.manifest(path) or {}
        names = _table(manifest, "lib").get("name"), _table(manifest, "package").get("name")
        if name in [str(one).replace("-", "_") for one in names]:
            return _library(layout, dirname(path), manifest)
    return None
