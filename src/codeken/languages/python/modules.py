"""Which file an import means. No `sys.path` is known, so the layout of the repository stands in for it."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from posixpath import basename, dirname

from codeken.core.catalog import folders_up
from codeken.languages.language import Layout, Location, ModuleFile, ModuleFolder, NoModule, Package

_SUFFIXES = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
_SOURCE_FOLDERS = ("src", "lib")
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
# A package in such a folder is often a stand-in that shares its name with a real dependency.
_SAMPLE_FOLDERS = frozenset(
    {"test", "tests", "testdata", "fixtures", "examples", "docs", "stubs", "typeshed"}
)


def locate(layout: Layout, folder: str, specifier: str) -> Location:
    dotted = specifier.lstrip(".")
    relative = dotted.replace(".", "/")
    if levels := len(specifier) - len(dotted):
        for _ in range(levels - 1):
            if not folder:
                return Package(specifier)
            folder = dirname(folder)
        stem = _inside(folder, relative).rstrip("/")
        return _module(layout, stem) or _absent(layout, folder, dotted, Package(specifier))

    top, _, members = dotted.partition(".")
    if top in sys.stdlib_module_names:
        # Only a script's own folder comes before the standard library.
        beside = None if _is_package(layout, folder) else _regular(layout, _inside(folder, relative))
        return beside or Package(top, members)
    tried = []
    for root in _roots(layout, folder, top):
        if _regular(layout, _inside(root, top)):
            if found := _module(layout, _inside(root, relative)):
                return found
            tried.append(root)
    if tried:
        return _absent(layout, tried[0], dotted, Package(top, members))
    for root in _roots(layout, folder, top):
        if layout.has_folder(_inside(root, top)) and (found := _module(layout, _inside(root, relative))):
            return found
    return Package(top, members)


def submodule(layout: Layout, module: str, name: str) -> Location | None:
    if not module.endswith("/") and not basename(module).startswith("__init__."):
        return None
    stem = _inside(dirname(module).strip("/"), name)
    return _module(layout, stem) or NoModule(stem)


def conftests(layout: Layout, path: str) -> Iterator[str]:
    for folder in folders_up(dirname(path)):
        conftest = _inside(folder, "conftest.py")
        if conftest != path and layout.has_file(conftest):
            yield conftest


def _inside(folder: str, name: str) -> str:
    """Several times as quick as `posixpath.join`, which an import would call dozens of times."""
    return f"{folder}/{name}" if folder else name


def _absent(layout: Layout, root: str, dotted: str, unknowable: Package) -> Location:
    """A plain module can put anything under its name, as `os` does with `os.path`."""
    stem = root
    for part in dotted.split("."):
        if stem != root and layout.has_file(f"{stem}.py"):
            return unknowable
        stem = _inside(stem, part)
    return NoModule(stem.rstrip("/"))


def _regular(layout: Layout, stem: str) -> ModuleFile | None:
    for suffix in _SUFFIXES:
        if layout.has_file(path := (stem + suffix).lstrip("/")):
            return ModuleFile(path)
    return None


def _module(layout: Layout, stem: str) -> Location | None:
    return _regular(layout, stem) or (ModuleFolder(stem) if not stem or layout.has_folder(stem) else None)


def _is_package(layout: Layout, folder: str) -> bool:
    return layout.has_file(_inside(folder, "__init__.py")) or layout.has_file(_inside(folder, "__init__.pyi"))


def _roots(layout: Layout, folder: str, top: str) -> Iterator[str]:
    """The folders that may be on the import path, likeliest first."""
    for above in folders_up(folder):
        if not above or not _is_package(layout, above):
            yield above
            yield from (_inside(above, name) for name in _SOURCE_FOLDERS)
    for name in _PROJECT_FILES:
        for project in map(dirname, layout.files_named(name)):
            if _SAMPLE_FOLDERS.isdisjoint(project.split("/")):
                yield from (project, _inside(project, "src"))
    packages = [dirname(path) for path in layout.files_named(f"{top}/__init__.py") if path.count("/") > 1]
    homes = [dirname(package) for package in packages if not _is_package(layout, dirname(package))]
    if len(homes) == 1 and _SAMPLE_FOLDERS.isdisjoint(homes[0].split("/")):
        yield homes[0]
