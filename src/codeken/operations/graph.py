from __future__ import annotations

from typing import Annotated, get_args

import msgspec
from msgspec.structs import asdict

from codeken.core.errors import KenError
from codeken.core.git import Git
from codeken.diagrams.formats.looks import caveats
from codeken.diagrams.formats.page import Contents
from codeken.diagrams.hosting import Links
from codeken.diagrams.kinds import Kind, diagram_of
from codeken.diagrams.matrix import Matrix, matrix_of, sites_between
from codeken.diagrams.model import Diagram, EdgeKind
from codeken.diagrams.request import Request
from codeken.diagrams.ties import Site
from codeken.diagrams.timeline import Timeline, timeline_of
from codeken.index.history import History
from codeken.operations import (
    Base,
    Budget,
    Group,
    Limit,
    Page,
    Param,
    PathGlob,
    Ref,
    Session,
    Surface,
    Tests,
    counted,
    operation,
)
from codeken.operations._diagrams import Format, deliver, frames_of, implied_format, within_budget, written_as

# Past this, no layout is legible or quick.
_MOST_NODES = 2000

Nodes = Annotated[int, Param("The most nodes", minimum=1, maximum=_MOST_NODES)]
Depth = Annotated[int, Param("Steps from REF, or levels of folders", minimum=1, maximum=100)]
Kinds = Annotated[str, Param(f"Edge kinds, between commas: {', '.join(get_args(EdgeKind))}", metavar="KINDS")]
Expand = Annotated[list[str], Param("A folder, or the id of a group, to open", metavar="ID")]
Collapse = Annotated[list[str], Param("A folder to keep closed", metavar="FOLDER")]
End = Annotated[str, Param("A file, a folder or a glob", is_path=True)]


class Drawn(Diagram, kw_only=True):
    format: Format
    text: str
    """The diagram in that format. It is empty for JSON, and where a file has it."""
    output: str | None
    """The file that was written."""


class Sites(msgspec.Struct, frozen=True):
    sites: list[Site]
    total: int


def write_drawn(result: Drawn, page: Page) -> None:
    diagram = Diagram(result.title, result.nodes, result.edges, result.left_out, result.notes)
    if result.output is None:
        page.document(result.text or written_as("json", Contents(diagram)))
        return
    nodes, edges = sum(not node.is_open for node in result.nodes), len(result.edges)
    page.line(f"wrote {result.output}: {counted(nodes, 'node')}, {counted(edges, 'edge')}")
    for caveat in caveats(diagram):
        page.note(caveat)


@operation(group=Group.PICTURES, example="ken graph calls Cart.total --format dot", text=write_drawn)
def graph(
    session: Session,
    kind: Annotated[Kind, Param("What to draw", metavar="KIND")] = "overview",
    ref: Ref | None = None,
    *,
    format: Annotated[Format, Param("By default what --output ends in, or else mermaid")] | None = None,
    depth: Depth | None = None,
    limit: Nodes = 60,
    kinds: Kinds | None = None,
    expand: Expand | None = None,
    collapse: Collapse | None = None,
    tests: Tests = False,
    at: Annotated[str, Param("The git revision to draw", metavar="REV")] | None = None,
    base: Base | None = None,
    links: Annotated[bool, Param("Link each node to its source on the remote's host")] = False,
    source_url: Annotated[str, Param("Link to this, with {commit}, {path} and {line}", metavar="URL")]
    | None = None,
    history: Annotated[bool, Param("Add the timeline to the HTML")] = False,
    output: Annotated[str, Param("Write to this file", metavar="FILE", is_personal=True)] | None = None,
    open: Annotated[bool, Param("Open the HTML in a browser", is_personal=True)] = False,
    budget: Budget | None = None,
) -> Drawn:
    """Draw folders, imports, calls, classes, documents, an impact or a flow, as Mermaid, DOT, JSON or HTML.

    REF is a symbol, a file or a folder; a flow may also start at a route, such as 'GET /users'. `around`
    draws a neighbourhood by --kinds. Hubs are folded, and the diagram says what --limit left out.
    """
    format = format or implied_format(output, open or history)
    if (open or history) and format != "html":
        raise KenError(f"{'--open' if open else '--history'} is for the HTML; give --format html")
    if format == "html" and session.surface is Surface.MCP:
        raise KenError("the HTML is too large for an answer; run `ken graph --output FILE.html` in a shell")
    repository, commits = session.repository, (_commit(session, at), _commit(session, base))
    request = Request(ref, limit, depth, _kinds(kinds), expand or (), collapse or (), tests, *commits)
    linker = Links(session.root, source_url) if links or source_url is not None else None
    is_for_a_file = output is not None or open

    def drawn(request: Request) -> Diagram:
        diagram = diagram_of(repository, kind, request)
        if linker:
            linker.add_to(diagram, request.at)
        return diagram

    diagram = within_budget(drawn, request, format, None if is_for_a_file else budget)
    _warn_of_unmet(session, request)
    contents = Contents(diagram, session.root.name)
    if history:
        contents.timeline = timeline_of(repository, History.required(repository))
        if kind == "overview" or (kind == "imports" and ref is None):
            contents.frames = frames_of(session, drawn, request, contents.timeline)
    if is_for_a_file:
        written = deliver(session, written_as(format, contents), output, open)
        return Drawn(**asdict(contents.diagram), format=format, text="", output=written)
    text = "" if format == "json" else written_as(format, contents)
    return Drawn(**asdict(contents.diagram), format=format, text=text, output=None)


def write_matrix(result: Matrix, page: Page) -> None:
    page.heading(result.title)
    numbers = {module.id: number for number, module in enumerate(result.modules, 1)}
    used: dict[str, list[str]] = {module.id: [] for module in result.modules}
    for cell in result.cells:
        used[cell.source].append(f"{numbers[cell.target]}:{cell.count}{'!' if cell.is_upward else ''}")
    page.table(((numbers[name], name, " ".join(cells)) for name, cells in used.items()), "modules")
    page.left_out(result.left_out, "modules")
    page.note("N:M is M uses of row N; ! goes against the layers" if result.cells else "none uses another")


@operation(group=Group.PICTURES, example="ken graph matrix shop", text=write_matrix)
def graph_matrix(
    session: Session,
    folder: End | None = None,
    *,
    depth: Depth | None = None,
    limit: Annotated[int, Param("The most rows", minimum=1, maximum=200)] = 40,
    kinds: Kinds | None = None,
    expand: Expand | None = None,
    collapse: Collapse | None = None,
    tests: Tests = False,
) -> Matrix:
    """Count how much each folder or file uses each other one, with users above what they use."""
    request = Request(folder, limit, depth, _kinds(kinds), expand or (), collapse or (), tests)
    matrix = matrix_of(session.repository, request)
    _warn_of_unmet(session, request)
    return matrix


def write_sites(result: Sites, page: Page) -> None:
    rows = [
        (
            f"{one.path}:{one.line}",
            one.kind,
            f"{one.target_path}#{one.name}".rstrip("#"),
            "lazy" * one.is_lazy,
        )
        for one in result.sites
    ]
    page.table(rows, "edges")
    page.left_out(result.total - len(rows), "edges")
    if not result.total:
        page.line(f"{page.arguments['source']} uses nothing of {page.arguments['target']}")


@operation(group=Group.PICTURES, example="ken graph edges shop/orders.py shop/cart.py", text=write_sites)
def graph_edges(
    session: Session,
    source: End,
    target: End,
    *,
    kinds: Kinds | None = None,
    tests: Tests = False,
    limit: Limit = 100,
) -> Sites:
    """List the places at which one folder or file uses another: a cell of `graph matrix`."""
    request = Request(None, limit, kinds=_kinds(kinds), with_tests=tests)
    sites = sites_between(session.repository, source, target, request)
    return Sites(sites[:limit], len(sites))


def write_timeline(result: Timeline, page: Page) -> None:
    rows = [
        (
            one.start,
            counted(one.commits, "commit"),
            counted(one.authors, "author"),
            f"+{one.added:,} -{one.deleted:,}",
        )
        for one in reversed(result.periods)
    ]
    page.table(rows, f"{result.unit}s")
    if result.incomplete or not rows:
        page.note(result.incomplete or "no commits")


@operation(group=Group.PICTURES, example="ken graph timeline --path shop", text=write_timeline)
def graph_timeline(session: Session, *, path: PathGlob | None = None) -> Timeline:
    """Count commits, authors and lines by day, week, month or year, as suits the age of the history."""
    return timeline_of(session.repository, History.required(session.repository), path)


def _warn_of_unmet(session: Session, request: Request) -> None:
    """It is no refusal, since a page that follows edits goes on naming what has just gone."""
    if session.surface is Surface.WEB:
        return
    for flag, names in (("--expand", request.expand), ("--collapse", request.collapse)):
        for name in request.unmet(names):
            session.warn(f'{flag} "{name:.200}" names no folder or group here; --json gives the id of each')


def _kinds(written: str | None) -> list[str]:
    kinds = list(dict.fromkeys((written or "").replace(",", " ").split()))
    for kind in kinds:
        if kind not in get_args(EdgeKind):
            raise KenError(f'"{kind:.40}" is no kind of edge; use {", ".join(get_args(EdgeKind))}')
    return kinds


def _commit(session: Session, revision: str | None) -> str | None:
    return None if revision is None else Git.required(session.root, "no other revision").resolve(revision)
