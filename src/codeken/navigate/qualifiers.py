"""The names that code may write before a symbol's own: its folders, namespaces, crate or module."""

from __future__ import annotations

import re
from posixpath import dirname, join

from codeken.core.symbols import Symbol
from codeken.store.graph import Graph

_WORD = re.compile(r"\w+")
_RELATIVE = frozenset({"crate", "self", "super"})
_MANIFESTS = {".rs": "Cargo.toml", ".go": "go.mod"}


def qualifiers_of(graph: Graph, symbol: Symbol) -> set[str]:
    shared = [name for name in graph.interface(symbol.path).shared if _leads_to(name, symbol)]
    texts = [symbol.path.rpartition(".")[0], _package_name(graph, symbol.path), *shared]
    return {word for text in texts for word in _WORD.findall(text.replace("-", "_"))} | _RELATIVE


def _leads_to(shared_name: str, symbol: Symbol) -> bool:
    """Whether it names the symbol, or the outermost one that holds it."""
    return _WORD.findall(shared_name)[-1:] in ([symbol.short_name], [symbol.name.partition(".")[0]])


def _package_name(graph: Graph, path: str) -> str:
    """What the nearest manifest calls the crate or the module."""
    manifest_name, folder = _MANIFESTS.get(path[path.rfind(".") :]), path
    while manifest_name and folder:
        folder = dirname(folder)
        if graph.file(found := join(folder, manifest_name)):
            manifest = graph.interface(found).manifest or {}
            tables = [table for key in ("lib", "package") if isinstance(table := manifest.get(key), dict)]
            return " ".join([manifest.get("module", ""), *[str(table.get("name", "")) for table in tables]])
    return ""
