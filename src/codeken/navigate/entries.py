"""Entry points: where a program starts, and where a package is entered."""

from __future__ import annotations

import posixpath
import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from codeken.core import jsonc
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.navigate.refs import candidates
from codeken.navigate.sources import Sources
from codeken.store.graph import Graph
from codeken.store.search import entries_with_terms

_MAIN_GUARD = re.compile(
    r"""^if (?:__name__ ?== ?["']__main__|\(require\.main ===? module|\(import\.meta\.main)"""
)
_SCRIPT_SUFFIXES = ("", ".ts", ".tsx", ".js", ".mjs", ".cjs", "/index.ts", "/index.js")
_BUILD_FOLDERS = re.compile(r"^(?:dist|build|lib|out)/(?:(?:cjs|esm\w*|types)/)?")
_BUILT_SUFFIX = re.compile(r"(?:\.d)?\.[cm]?[jt]s$")

Entry = tuple[Symbol, str]
"""A symbol, and why it is one."""


def entry_points(
    graph: Graph, sources: Sources, code: Collection[str], others: Collection[str]
) -> list[Entry]:
    """Those among the files in `code`, the surest first. `others` holds the manifests that may name them."""
    found: list[Entry] = []
    for path in sorted(others, key=lambda path: (path.count("/"), path)):
        name = posixpath.basename(path)
        if name == "pyproject.toml":
            found += _python_commands(graph, _parsed(sources, path))
        elif name == "package.json":
            found += _script_entries(graph, posixpath.dirname(path), _parsed(sources, path))
    found += _python_packages(graph, code)
    found += _programs(graph, sources, code)
    distinct: dict[int, Entry] = {}
    for symbol, reason in found:
        if symbol.path in code:
            distinct.setdefault(symbol.id, (symbol, reason))
    return list(distinct.values())


def _parsed(sources: Sources, path: str) -> object:
    """A manifest that cannot be read names no entry point."""
    text = sources.text(path)
    with suppress(ValueError, RecursionError):
        load = tomllib.loads if path.endswith(".toml") else jsonc.loads
        return load("\n".join(text.lines if text else []))
    return None


def _table(value: object, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _python_commands(graph: Graph, manifest: object) -> Iterator[Entry]:
    for keys in (("project", "scripts"), ("project", "gui-scripts"), ("tool", "poetry", "scripts")):
        for command, target in _table(manifest, *keys).items():
            for symbol in candidates(graph, str(target).replace(":", "."))[:1]:
                yield symbol, f"command {command}"


def _script_entries(graph: Graph, folder: str, manifest: object) -> Iterator[Entry]:
    package = _table(manifest)
    name = str(package.get("name", ""))
    commands = _table(package, "bin") or {name: package.get("bin")}
    exports = _table(package, "exports").get(".", package.get("exports"))
    targets = [(f"command {command}", [target]) for command, target in commands.items()]
    targets.append((f"package {name}".rstrip(), [package.get("source"), exports, package.get("main")]))
    for reason, written in targets:
        paths = (path for target in _strings(written) for path in _sources_of(folder, target))
        if path := next(filter(graph.file, paths), None):
            yield graph.symbols_in(path)[0], reason


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _sources_of(folder: str, target: str) -> Iterator[str]:
    """A manifest names what is built, and the repository may hold only its source."""
    target = posixpath.normpath(target)
    stem = _BUILT_SUFFIX.sub("", target)
    for base in (target, stem, "src/" + _BUILD_FOLDERS.sub("", stem)):
        yield from (posixpath.normpath(posixpath.join(folder, base + suffix)) for suffix in _SCRIPT_SUFFIXES)


def _python_packages(graph: Graph, code: Collection[str]) -> Iterator[Entry]:
    packages = {posixpath.dirname(path) for path in code if path.endswith("/__init__.py")}
    depths = {folder: folder.removeprefix("src/").count("/") for folder in packages}
    least = min(depths.values(), default=0)
    for folder in sorted(folder for folder in packages if depths[folder] == least):
        file = graph.symbols_in(f"{folder}/__init__.py")[0]
        if file.end_line > 1:
            yield file, f"package {posixpath.basename(folder)}"


def _programs(graph: Graph, sources: Sources, code: Collection[str]) -> Iterator[Entry]:
    """Python modules often end in a demonstration, so a `main` of its own ranks above a bare guard."""
    named = {s.path: s for s in graph.symbols_named("main") if s.name == "main" and s.kind == "function"}
    mentioning = {
        entry.path for entry in entries_with_terms(graph, ["main"], ["body"]) if entry.kind == FILE_KIND
    }
    modules = {path for path in code if posixpath.basename(path) == "__main__.py"}
    paths = [path for path in {*named, *mentioning, *modules} if path in code]
    for path in sorted(
        paths, key=lambda path: (path not in modules, path not in named, path.count("/"), path)
    ):
        if path in modules:
            yield graph.symbols_in(path)[0], "python -m"
        elif path in named:
            yield named[path], "program"
        elif (text := sources.text(path)) and any(map(_MAIN_GUARD.match, text.lines)):
            yield text.symbols[0], "script"
