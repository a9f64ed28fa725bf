"""The shape of the graph: counts and slices of edges, for ranking and for walks."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from codeken.core.edges import Rule
from codeken.core.facts import Role
from codeken.core.symbols import Symbol
from codeken.store.graph import IN_LIST, Graph, as_list, by_file, with_files
from codeken.store.schema import ROW_BITS


class Use(NamedTuple):
    """All the references from one file to one symbol of another."""

    path: str
    target_path: str
    target: int
    users: int
    """How many of the file's symbols make them."""


def use_counts(graph: Graph, targets: Iterable[int], most: int = 1000) -> dict[int, int]:
    """The number of edges to each symbol, counted up to `most`."""
    query = """
        SELECT value, (SELECT count(*) FROM (SELECT 1 FROM edges WHERE target = value LIMIT ?))
        FROM json_each(?)
    """
    return dict(graph.rows(query, most, as_list(targets)))


def sources_of(graph: Graph, targets: Iterable[int], role: Role) -> list[int]:
    """The symbols that have an edge of one role to any of the targets, by path and line."""
    query = f"""
        SELECT e.source FROM {with_files("edges")} WHERE e.target {IN_LIST} AND e.role = ?
        ORDER BY f.path, e.line, e.row
    """
    return list(dict.fromkeys(source for (source,) in graph.rows(query, as_list(targets), int(role))))


def targets_of(graph: Graph, source: Symbol, role: Role | None = None) -> list[int]:
    """What a symbol's own text refers to, in the order of that text."""
    query = f"""
        SELECT e.target FROM {by_file("edges")}
        WHERE f.path = ?1 AND e.source = ?2 AND e.target != ?2 AND e.role = coalesce(?3, e.role)
        ORDER BY e.line, e.row
    """
    found = graph.rows(query, source.path, source.id, None if role is None else int(role))
    return list(dict.fromkeys(target for (target,) in found))


def pairs_among(graph: Graph, identifiers: Iterable[int]) -> list[tuple[int, int]]:
    """The source and target of each edge that stays within a set of symbols, sorted."""
    members = as_list(identifiers)
    query = f"SELECT DISTINCT source, target FROM edges WHERE target {IN_LIST} AND +source {IN_LIST}"
    return sorted(graph.rows(query, members, members))


def uses_across_files(graph: Graph, paths: Iterable[str]) -> list[Use]:
    """What these files use of other files, sorted."""
    query = f"""
        SELECT used.path, home.path, used.target, used.users
        FROM (
            SELECT f.path, e.target, count(DISTINCT e.source) AS users FROM {by_file("edges")}
            WHERE f.path {IN_LIST} GROUP BY f.path, e.target
        ) used
        CROSS JOIN symbols s ON s.id = used.target
        CROSS JOIN files home ON home.id = s.row >> {ROW_BITS}
        WHERE home.path != used.path
    """
    return sorted(map(Use._make, graph.rows(query, as_list(paths))))


class Import(NamedTuple):
    path: str
    line: int
    target_path: str
    name: str
    """Empty where the file itself is imported."""


_IMPORT_COLUMNS = "f.path, e.line, home.path, CASE WHEN s.parent THEN s.name ELSE '' END"
# Where a package or a namespace spans files, naming what another file shares needs no import.
_IS_IMPORT = f"""(
    e.role = {Role.IMPORT:d} OR e.rule = {Rule.MODULE:d} AND home.id != f.id AND EXISTS (
        SELECT 1 FROM shared WHERE row BETWEEN home.id << {ROW_BITS} AND ((home.id + 1) << {ROW_BITS}) - 1
    )
)"""


def imports_in(graph: Graph, paths: Iterable[str]) -> list[Import]:
    query = f"""
        SELECT DISTINCT {_IMPORT_COLUMNS} FROM {by_file("edges")}
        CROSS JOIN symbols s ON s.id = e.target CROSS JOIN files home ON home.id = s.row >> {ROW_BITS}
        WHERE f.path {IN_LIST} AND {_IS_IMPORT}
    """
    return sorted(map(Import._make, graph.rows(query, as_list(paths))))


def imports_of(graph: Graph, paths: Iterable[str]) -> list[Import]:
    """The imports of these files or of their symbols, by way of a re-export too."""
    query = f"""
        SELECT DISTINCT {_IMPORT_COLUMNS} FROM files home
        CROSS JOIN symbols s ON s.row BETWEEN home.id << {ROW_BITS} AND ((home.id + 1) << {ROW_BITS}) - 1
        CROSS JOIN edges e ON e.target = s.id CROSS JOIN files f ON f.id = e.row >> {ROW_BITS}
        WHERE home.path {IN_LIST} AND {_IS_IMPORT}
    """
    return sorted(map(Import._make, graph.rows(query, as_list(paths))))


def pairs_in(graph: Graph, paths: Iterable[str], roles: Iterable[Role]) -> dict[tuple[int, int], int]:
    """How many edges of some roles these files have from each source to each target, sorted."""
    query = f"""
        SELECT e.source, e.target, count(*) FROM {by_file("edges")}
        WHERE f.path {IN_LIST} AND e.role {IN_LIST} GROUP BY 1, 2 ORDER BY 1, 2
    """
    rows = graph.rows(query, as_list(paths), as_list(map(int, roles)))
    return {(source, target): count for source, target, count in rows}
