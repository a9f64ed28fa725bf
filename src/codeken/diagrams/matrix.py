"""The dependency matrix of folders and files, and the sites behind each cell."""

from __future__ import annotations

import msgspec

from codeken.change.imports import Imports
from codeken.core.errors import NotFoundError
from codeken.diagrams.layers import places_in_layers
from codeken.diagrams.model import Node
from codeken.diagrams.modules import Modules
from codeken.diagrams.request import Request
from codeken.diagrams.ties import IMPORTS, Site, file_ties, is_among_tests, sites_in
from codeken.index.repository import Repository
from codeken.navigate.scope import paths_matching


class Cell(msgspec.Struct, frozen=True):
    source: str
    """The row, which uses the column."""
    target: str
    count: int
    is_upward: bool
    """It lies below the diagonal, so it goes against the layers."""
    in_cycle: bool


class Matrix(msgspec.Struct, frozen=True):
    title: str
    modules: list[Node]
    """Users come before what they use, as far as their ties allow."""
    cells: list[Cell]
    left_out: int


def matrix_of(repository: Repository, request: Request) -> Matrix:
    diagram = Modules(repository, request, is_whole=True).diagram()
    nodes = {node.id: node for node in diagram.nodes if not node.is_open}
    places = places_in_layers(list(nodes), diagram.edges)
    cells = [
        Cell(edge.source, edge.target, edge.count, places[edge.source] > places[edge.target], edge.in_cycle)
        for edge in sorted(diagram.edges, key=lambda edge: (places[edge.source], places[edge.target]))
    ]
    return Matrix(diagram.title, [nodes[node] for node in places], cells, diagram.left_out)


def sites_between(repository: Repository, source: str, target: str, request: Request) -> list[Site]:
    """Each end is a file, a folder or a glob."""
    kinds = request.kinds or [IMPORTS]
    with_tests = request.with_tests or any(is_among_tests(repository, end) for end in (source, target))
    known = file_ties(repository, kinds, with_tests)
    sources, targets = (paths_matching(known.blobs, end) for end in (source, target))
    for end, paths in ((source, sources), (target, targets)):
        if not paths:
            raise NotFoundError(f'no source file matches "{end:.200}"; `ken outline` lists the folders')
    users = sorted({tie.source for tie in known.ties if tie.source in sources and tie.target in targets})
    sites = sites_in(Imports(repository.work_tree()), users, kinds)
    return sorted(
        (site for site in sites if site.target_path in targets), key=lambda site: (site.path, site.line)
    )
