from __future__ import annotations

import sqlite3
from pathlib import Path
from typing import Annotated

from codeken.core.errors import KenError, NotFoundError
from codeken.core.git import find_root
from codeken.federation import registry
from codeken.federation.checkouts import DEPTH, checkouts_in
from codeken.federation.members import Member
from codeken.operations import Group, Page, Param, Session, Surface, operation
from codeken.operations._output import failure_text
from codeken.operations._registry import InProject, InWorkspace, Listed, Repositories, write_repositories
from codeken.store.registry import Entry


@operation(
    group=Group.WORKSPACES,
    example="ken repo add ../billing",
    text=write_repositories,
    writes=True,
    needs_graph=False,
)
def repo_add(
    session: Session,
    paths: Annotated[list[str], Param("Its folder; by default this one", metavar="DIR")] | None = None,
    *,
    name: Annotated[str, Param("Its name, if not its folder's")] | None = None,
    project: InProject | None = None,
    workspace: InWorkspace | None = None,
) -> Repositories:
    """Add repositories to a workspace, or rename one, or move one to another project."""
    roots = list(dict.fromkeys(find_root(_folder(session, path)) for path in paths or ["."]))
    if name is not None and len(roots) > 1:
        raise KenError("--name is for one repository; add them one at a time")
    return _added(roots, name, project, workspace)


@operation(
    group=Group.WORKSPACES,
    example="ken repo scan ~/code",
    text=write_repositories,
    writes=True,
    needs_graph=False,
)
def repo_scan(
    session: Session,
    folder: Annotated[str, Param("Where to look", metavar="DIR")] = ".",
    *,
    depth: Annotated[int, Param("Levels of folders to look through", minimum=1, maximum=10)] = DEPTH,
    project: InProject | None = None,
    workspace: InWorkspace | None = None,
) -> Repositories:
    """Add every checkout below a folder."""
    roots = checkouts_in(_folder(session, folder).resolve(), depth)
    if not roots:
        raise NotFoundError(
            f"no git checkout is within {depth} levels of {folder}; raise --depth, or use `ken repo add`"
        )
    return _added(roots, None, project, workspace)


@operation(group=Group.WORKSPACES, example="ken repo list", text=write_repositories, needs_graph=False)
def repo_list(
    session: Session, *, project: InProject | None = None, workspace: InWorkspace | None = None
) -> Repositories:
    """List a workspace's repositories."""
    chosen, entries = _entries(workspace, project)
    return Repositories(chosen, [Listed.of(entry) for entry in entries])


def write_verified(result: Repositories, page: Page) -> None:
    write_repositories(result, page)
    if result.repositories:
        fresh = sum(not one.problem for one in result.repositories)
        page.line(f"{fresh:,} of {len(result.repositories):,} are fresh and can be asked")


@operation(
    group=Group.WORKSPACES,
    example="ken repo verify",
    text=write_verified,
    exit_code=lambda result: int(any(one.problem for one in result.repositories)),
    surfaces=Surface.PERSON,
    needs_graph=False,
)
def repo_verify(
    session: Session, *, project: InProject | None = None, workspace: InWorkspace | None = None
) -> Repositories:
    """Open and refresh each repository, and say what is wrong with any that cannot be asked."""
    chosen, entries = _entries(workspace, project)
    return Repositories(chosen, [Listed.of(entry, _problem(session, entry)) for entry in entries])


@operation(
    group=Group.WORKSPACES,
    example="ken repo remove billing",
    text=write_repositories,
    writes=True,
    needs_graph=False,
)
def repo_remove(
    session: Session,
    names: Annotated[list[str], Param("Its name or its folder", metavar="NAME")],
    *,
    workspace: InWorkspace | None = None,
) -> Repositories:
    """Take repositories out of a workspace, and list those that are left. No file of theirs is touched."""
    with registry.writing() as known:
        chosen = known.workspace(workspace)
        for name in dict.fromkeys(names):
            known.remove(chosen, name)
        return Repositories(chosen, [Listed.of(entry) for entry in known.entries(chosen)])


def _folder(session: Session, path: str) -> Path:
    folder = (session.given_root or session.folder) / Path(path).expanduser()
    if not folder.is_dir():
        raise KenError(f"there is no folder {path}; name a checkout")
    return folder


def _added(roots: list[Path], name: str | None, project: str | None, workspace: str | None) -> Repositories:
    with registry.writing() as known:
        chosen = known.workspace_to_add_to(workspace)
        return Repositories(chosen, [Listed.of(entry) for entry in known.add(chosen, project, roots, name)])


def _entries(workspace: str | None, project: str | None) -> tuple[str, list[Entry]]:
    with registry.reading() as known:
        chosen = known.workspace(workspace)
        return chosen, known.entries(chosen, project)


def _problem(session: Session, entry: Entry) -> str:
    try:
        with session.visiting(Member(entry.name, Path(entry.root)), refresh=True) as member:
            member.bring_up_to_date()
    except (KenError, OSError, sqlite3.Error) as error:
        return failure_text(error)
    return ""
