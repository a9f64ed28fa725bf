"""Which files import which, in any view."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from codeken.core.edges import Edge
from codeken.core.expressions import Member
from codeken.core.facts import Role
from codeken.core.symbols import CALLABLE_KINDS, FILE_KIND, Symbol
from codeken.index.views import View
from codeken.languages import registry

_ONLY_TYPES = ("interface", "type")


class Import(NamedTuple):
    path: str
    line: int
    target: str
    is_lazy: bool
    """It stands in a function, or brings only types, so it does not run when the file is loaded."""


class Imports:
    def __init__(self, view: View) -> None:
        self.view = view
        self.of = cache(self._read)
        """A file's imports, in the order of their lines."""

    def are_files(self, path: str) -> bool:
        """Whether a file's language imports files, as against packages or names."""
        return self.view.is_code(path) and registry.load(self.view.languages[path]).imports_files

    def _read(self, path: str) -> list[Import]:
        if self.view.languages.get(path, registry.TEXT) in registry.NOT_CODE:
            return []
        return list(dict.fromkeys(self._of_files(path) if self.are_files(path) else self._of_names(path)))

    def _of_names(self, path: str) -> Iterator[Import]:
        """Where a package needs no import, the first use of each other file stands for one."""
        edges = [
            edge for edge in self.view.edges_in(path) if edge.role not in (Role.OVERRIDE, Role.CONSTRUCT)
        ]
        targets, seen = self.view.symbols(edge.target for edge in edges), {path}
        for edge in edges:
            target = targets.get(edge.target)
            # A member that is reached through a value is the business of whoever named its type.
            is_named = target is not None and (edge.role == Role.IMPORT or "." not in target.name)
            if target and is_named and target.path not in seen:
                seen.add(target.path)
                yield Import(path, edge.line, target.path, False)

    def _of_files(self, path: str) -> Iterator[Import]:
        """A name that arrives through a re-export counts for the file that it was taken from."""
        edges = [edge for edge in self.view.edges_in(path) if edge.role == Role.IMPORT]
        symbols = self.view.symbols(identifier for edge in edges for identifier in (edge.source, edge.target))
        names = self._names_taken(path, edges, symbols) if edges else {}
        language = registry.load(self.view.languages[path])
        lines = (self.view.text(path) or "").split("\n") if edges else []
        for edge in edges:
            target, taken = symbols.get(edge.target), names.get((edge.line, edge.name), [])
            if target is None or target.kind != FILE_KIND or target.path == path:
                continue
            if taken and all(one and one.kind == FILE_KIND for one in taken) and _holds(target.path, path):
                continue  # `from . import sibling` needs nothing of the package that both lie in.
            is_lazy = (
                symbols[edge.source].kind in (*CALLABLE_KINDS, "property")
                or (
                    bool(taken)
                    and all(one and one.kind in _ONLY_TYPES for one in taken)
                    and language.compiled
                )
                or (edge.line <= len(lines) and language.is_lazy_import(lines, edge.line))
            )
            yield Import(path, edge.line, target.path, is_lazy)

    def _names_taken(
        self, path: str, edges: list[Edge], symbols: dict[int, Symbol]
    ) -> dict[tuple[int, str], list[Symbol | None]]:
        """What each import of a module takes from it, by its line and name. None is an unknown name."""
        nodes = self.view.interface(path).nodes
        targets = {(edge.line, edge.name): symbols.get(edge.target) for edge in edges}
        site_of: dict[int, tuple[int, str]] = {}
        taken = defaultdict(list)
        for reference in self.view.references(path):
            node, site = nodes[reference.expr], (reference.line, reference.name)
            if reference.role == Role.IMPORT and type(node) is not Member:
                site_of[reference.expr] = site
            elif reference.role == Role.IMPORT and type(node) is Member and node.owner in site_of:
                taken[site_of[node.owner]].append(targets.get(site))
        return taken


def _holds(package_file: str, path: str) -> bool:
    folder = package_file.rpartition("/")[0]
    return not folder or path.startswith(f"{folder}/")
