"""The order in which files earn a place in a bundle."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from math import log2, sqrt

from codeken.context.artifacts import artifacts
from codeken.context.favours import favoured
from codeken.context.locate.files import OTHER, SOURCE, TEST, Sorts
from codeken.context.modes import Mode
from codeken.core.symbols import Symbol, file_symbol_id
from codeken.core.testfiles import is_beside_the_product
from codeken.index.repository import Repository
from codeken.languages.plain import is_data
from codeken.navigate.scope import Scope
from codeken.store.topology import uses_across_files

_MANIFESTS = ("readme", "pyproject.toml", "package.json", "go.mod", "cargo.toml", "pom.xml", "composer.json")
_BY_SORT = {SOURCE: 1.0, TEST: 0.04, OTHER: 0.1}
_BESIDE = 0.3
_FAVOURED_TIMES = 12


def whole_tree(repository: Repository, scope: Scope, mode: Mode) -> list[str]:
    """Artifacts and the root's README and manifests, and then what most source leans on."""
    sorts, paths = Sorts(repository.config), readable_paths(repository, scope)
    source = [path for path in paths if sorts.of(path) == SOURCE]
    users: dict[str, set[str]] = defaultdict(set)
    for use in uses_across_files(repository.graph, source):
        users[use.target_path].add(use.path)
    favour = _favour_by_path(repository, mode, source, scope)
    keys = {path for artifact in artifacts(repository) for path in artifact.paths}

    def worth(path: str) -> float:
        if path in keys or path.lower().startswith(_MANIFESTS):
            return 100 if mode.outlines or path in keys else 3
        by_sort = _BY_SORT[sorts.of(path)] * (1 + mode.tests if sorts.of(path) == TEST else 1)
        favoured_times = 1 + (_FAVOURED_TIMES - 1) * favour.get(path, 0)
        return (
            by_sort
            * log2(2 + len(users[path]))
            * favoured_times
            * (_BESIDE if is_beside_the_product(path) else 1)
        )

    return sorted(paths, key=lambda path: (-worth(path), path.count("/"), path))


def around_change(repository: Repository, changed: Sequence[Symbol], scope: Scope, mode: Mode) -> list[str]:
    """The other files that use the changed symbols, or that those use."""
    graph, sorts = repository.graph, Sorts(repository.config)
    own = {symbol.path for symbol in changed}
    ties: dict[str, float] = defaultdict(float)
    for edge in graph.edges_to(symbol.id for symbol in changed):
        ties[edge.path] += mode.callers * (mode.tests / 6 if sorts.is_test(edge.path) else 1)
    used = graph.symbols(edge.target for symbol in changed for edge in graph.edges_from(symbol))
    for symbol in used.values():
        ties[symbol.path] += mode.callees
    paths = [path for path in readable_paths(repository, scope) if ties.get(path) and path not in own]
    favour = _favour_by_path(repository, mode, paths, scope)
    return sorted(paths, key=lambda path: -sqrt(ties[path]) * (1 + _FAVOURED_TIMES * favour.get(path, 0)))


def readable_paths(repository: Repository, scope: Scope) -> list[str]:
    records = repository.graph.files().values()
    return [
        one.path
        for one in records
        if one.path in scope and one.size and not one.skipped and not is_data(one.path)
    ]


def _favour_by_path(repository: Repository, mode: Mode, paths: list[str], scope: Scope) -> dict[str, float]:
    favour = favoured(repository, mode, paths, scope)
    files = {file_symbol_id(path): path for path in paths}
    totals: dict[str, float] = defaultdict(float)
    for key, symbol in repository.graph.symbols(favour).items():
        totals[symbol.path] += favour[key] if key in files else favour[key] ** 2
    best = max(totals.values(), default=0) or 1
    return {path: sqrt(total / best) for path, total in totals.items()}
