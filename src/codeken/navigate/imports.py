"""The files that a file imports, or that import it, to any depth."""

from __future__ import annotations

from collections.abc import Collection

import msgspec

from codeken.core.config import Config
from codeken.core.facts import Role
from codeken.core.testfiles import is_test
from codeken.store.graph import Graph
from codeken.store.topology import imports_in, imports_of


class Dependency(msgspec.Struct):
    path: str
    depth: int
    via: str
    """The file one step nearer to the start."""
    line: int
    """Of the first import, in whichever of the two files makes it."""
    names: list[str]


def dependencies(
    graph: Graph, config: Config, start: Collection[str], reverse: bool, depth: int
) -> list[Dependency]:
    """Nearest first, then source before tests, then by path."""
    seen, level, found = set(start), list(start), []
    for distance in range(1, depth + 1):
        reached: dict[str, Dependency] = {}
        for link in (imports_of if reverse else imports_in)(graph, level):
            near, far = (link.target_path, link.path) if reverse else (link.path, link.target_path)
            if far not in seen:
                dependency = reached.setdefault(far, Dependency(far, distance, near, link.line, []))
                if link.name and link.name not in dependency.names:
                    dependency.names.append(link.name)
        if not reached:
            break
        level = sorted(reached, key=lambda path: (is_test(path, config), path))
        found += [reached[path] for path in level]
        seen.update(level)
    return found


def packages(graph: Graph, paths: Collection[str]) -> list[str]:
    """What these files import from outside the repository."""
    return sorted({use.package for path in paths for use in graph.outside(path) if use.role == Role.IMPORT})
