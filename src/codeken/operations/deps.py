from __future__ import annotations

from typing import Annotated

import msgspec

from codeken.navigate.imports import Dependency, dependencies, packages
from codeken.navigate.refs import folder_named, resolve
from codeken.navigate.scope import Scope
from codeken.navigate.wording import some_of
from codeken.operations import Group, Limit, Page, Param, PathGlob, Session, counted, operation
from codeken.store.names import paths_under

_SHOWN = 60
_NAMES_SHOWN = 5


class Dependencies(msgspec.Struct, frozen=True):
    path: str
    """A folder's ends with `/`."""
    files: list[Dependency]
    packages: list[str]
    """Those outside the repository that it imports itself."""
    total: int
    """Files, those past the limit included."""


def write_dependencies(result: Dependencies, page: Page) -> None:
    reverse, depth = page.arguments["reverse"], page.arguments["depth"]
    reach = f" within {depth} steps" if depth > 1 else ""
    page.heading(
        f"{result.path} {'is imported by' if reverse else 'imports'} {counted(result.total, 'file')}{reach}"
    )
    shown = result.files[: page.arguments["limit"] or _SHOWN]
    if shown:
        page.table((_cells(file, reverse, depth > 1) for file in shown), "files")
    page.left_out(result.total - len(shown), "files", "raise --limit, or narrow with --path")
    if result.packages:
        page.note(f"outside: {some_of(result.packages, page.arguments['limit'] or _SHOWN)}")


def _cells(file: Dependency, reverse: bool, with_depth: bool) -> tuple[str, str]:
    place = f"{file.path}:{file.line}" if reverse else file.path
    detail = f"via {file.via}" if file.depth > 1 else some_of(file.names, _NAMES_SHOWN)
    return f"{file.depth} {place}" if with_depth else place, detail


@operation(group=Group.NAVIGATE, example="ken deps shop/cart.py --reverse", text=write_dependencies)
def deps(
    session: Session,
    ref: Annotated[str, Param("A file, a folder, or a symbol for its file", is_path=True)],
    *,
    reverse: Annotated[bool, Param("List the files that import it")] = False,
    depth: Annotated[int, Param("Steps to follow", minimum=1)] = 1,
    path: PathGlob | None = None,
    limit: Limit | None = None,
) -> Dependencies:
    """List the files that a file or folder imports, or that import it.

    A name that arrives through a re-export counts for the file that defines it as well.
    """
    graph = session.repository.graph
    folder, scope = folder_named(graph, ref), Scope(graph, path)
    start = [resolve(graph, ref).path] if folder is None else paths_under(graph, folder)
    found = [
        file for file in dependencies(graph, session.config, start, reverse, depth) if file.path in scope
    ]
    name = start[0] if folder is None else f"{folder or '.'}/"
    return Dependencies(name, found[:limit], [] if reverse else packages(graph, start), len(found))
