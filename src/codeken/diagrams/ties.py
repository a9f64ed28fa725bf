"""Which files depend on which, in the work tree or at a commit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

import msgspec

from codeken.change.cycles import Cycles
from codeken.change.imports import Imports
from codeken.core.facts import Role
from codeken.core.symbols import Symbol
from codeken.core.testfiles import is_test
from codeken.index.repository import Repository
from codeken.index.views import View
from codeken.languages.registry import NOT_CODE
from codeken.navigate.remembered import remembered

IMPORTS = "imports"


class Tie(NamedTuple):
    source: str
    target: str
    kind: str
    sites: int
    is_lazy: bool = False
    in_cycle: bool = False


class FileTies(msgspec.Struct):
    blobs: dict[str, str]
    """The id of each source file's content, by path."""
    ties: list[Tie]


class Site(msgspec.Struct, frozen=True):
    """One place at which a file depends on another."""

    path: str
    line: int
    kind: str
    target_path: str
    name: str
    """Empty for an import of a file."""
    is_lazy: bool = False


def file_ties(
    repository: Repository, kinds: Collection[str], with_tests: bool, commit: str | None = None
) -> FileTies:
    """`commit` is a full id. Without one, it is the work tree."""
    name = f"ties {sorted(set(kinds))} {with_tests}"
    if commit is None:
        return remembered(
            repository, name, FileTies, lambda: _read(repository, repository.work_tree(), kinds, with_tests)
        )
    config, cache = repository.config, repository.cache
    key = f"{name} {commit} {repository.fingerprint} {config.tests} {config.include} {config.exclude}"
    with suppress(KeyError, msgspec.DecodeError):
        return msgspec.msgpack.decode(cache.read([key])[key], type=FileTies)
    found = _read(repository, repository.view(commit), kinds, with_tests)
    cache.write({key: msgspec.msgpack.encode(found)})
    return found


def is_among_tests(repository: Repository, path: str) -> bool:
    """For a file or a folder."""
    return bool(path) and any(is_test(one, repository.config) for one in (path, f"{path.rstrip('/')}/"))


def _read(repository: Repository, view: View, kinds: Collection[str], with_tests: bool) -> FileTies:
    code = sorted(path for path, language in view.languages.items() if language not in NOT_CODE)
    paths = [path for path in code if with_tests or not is_test(path, repository.config)] or code
    blobs, imports = {path: view.blobs.get(path, "") for path in paths}, Imports(view)
    counts: Counter[tuple[str, str, str]] = Counter()
    eager = set()
    for site in sites_in(imports, paths, kinds):
        if site.target_path in blobs:
            key = site.path, site.target_path, site.kind
            counts[key] += 1
            if not site.is_lazy:
                eager.add(key)
    tangles = Cycles(imports).tangles(paths) if IMPORTS in kinds else []
    tangle_of = {path: number for number, tangle in enumerate(tangles) for path in tangle.files}
    ties = []
    for key, count in sorted(counts.items()):
        source, target, kind = key
        is_tangled = source in tangle_of and tangle_of[source] == tangle_of.get(target)
        ties.append(Tie(*key, count, key not in eager, is_tangled and kind == IMPORTS and key in eager))
    return FileTies(blobs, ties)


def sites_in(imports: Imports, paths: Collection[str], kinds: Collection[str]) -> Iterator[Site]:
    """Where these files use other files. Imports are those that `ken cycles` counts."""
    view = imports.view
    targets: dict[int, Symbol] = {}
    for path in paths:
        if IMPORTS in kinds:
            yield from (
                Site(path, one.line, IMPORTS, one.target, "", one.is_lazy) for one in imports.of(path)
            )
        if set(kinds) <= {IMPORTS}:
            continue
        # A constructor's edge repeats that of its class.
        edges = [
            e for e in view.edges_in(path) if e.kind in kinds and e.role not in (Role.IMPORT, Role.CONSTRUCT)
        ]
        targets |= view.symbols(edge.target for edge in edges if edge.target not in targets)
        for edge in edges:
            if (target := targets.get(edge.target)) and target.path != path:
                yield Site(path, edge.line, edge.kind, target.path, target.name)
