"""The workspaces that the user has set up."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection

from codeken.core.errors import KenError, NotFoundError
from codeken.core.suggest import did_you_mean
from codeken.federation.checkouts import checked_name, names_for
from codeken.store import registry as stored
from codeken.store.registry import Entry

DEFAULT = "default"
"""The name of every workspace's first project, and of a workspace that was made in passing."""


@contextmanager
def reading() -> Iterator[Registry]:
    with stored.registry().reading() as connection:
        yield Registry(connection)


@contextmanager
def writing() -> Iterator[Registry]:
    with stored.registry().writing() as connection:
        yield Registry(connection)


class Registry:
    """Removing anything from it leaves every file of a repository as it is."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    @property
    def workspaces(self) -> list[str]:
        return list(stored.workspaces(self._connection))

    @property
    def active(self) -> str | None:
        return next(
            (name for name, is_active in stored.workspaces(self._connection).items() if is_active), None
        )

    def workspace(self, name: str | None) -> str:
        """That of this name, or else the active one."""
        if name is None and (active := self.active):
            return active
        if name is None:
            step = (
                "`ken workspace use NAME` picks one" if self.workspaces else "`ken repo add PATH` starts one"
            )
            raise NotFoundError(f"no workspace is active; {step}")
        return _among(name, self.workspaces, "workspace", "`ken workspace list` lists them")

    def projects(self, workspace: str) -> list[str]:
        return stored.projects(self._connection, workspace)

    def project(self, workspace: str, name: str) -> str:
        return _among(name, self.projects(workspace), "project", "`ken project list` lists them")

    def entries(self, workspace: str, project: str | None = None) -> list[Entry]:
        wanted = project and self.project(workspace, project)
        return [
            entry for entry in stored.entries(self._connection, workspace) if wanted in (None, entry.project)
        ]

    def add_workspace(self, name: str) -> None:
        if name in self.workspaces:
            raise KenError(f"there is a workspace {name} already; `ken workspace use {name}` makes it active")
        stored.add_workspace(self._connection, checked_name(name, "workspace"))
        stored.add_project(self._connection, name, DEFAULT)
        self.use(name)

    def use(self, name: str) -> None:
        stored.activate(self._connection, self.workspace(name))

    def remove_workspace(self, name: str) -> None:
        stored.remove_workspace(self._connection, self.workspace(name))
        if len(self.workspaces) == 1:
            self.use(self.workspaces[0])

    def add_project(self, workspace: str, name: str) -> None:
        stored.add_project(self._connection, workspace, checked_name(name, "project"))

    def remove_project(self, workspace: str, name: str) -> None:
        if name == DEFAULT:
            raise KenError("the default project stays; `ken repo remove` takes its repositories out")
        stored.remove_project(self._connection, workspace, self.project(workspace, name))

    def workspace_to_add_to(self, name: str | None) -> str:
        if name is None and not self.workspaces:
            self.add_workspace(DEFAULT)
        return self.workspace(name)

    def add(
        self, workspace: str, project: str | None, roots: list[Path], name: str | None = None
    ) -> list[Entry]:
        """One that is there already keeps its name and project, unless others are given."""
        known = {Path(entry.root): entry for entry in self.entries(workspace)}
        others = [entry.name for root, entry in known.items() if root not in roots or name is None]
        if name in others:
            raise KenError(f"the name {name} is taken; `ken repo remove {name}` frees it")
        names = names_for([root for root in roots if root not in known], others)
        added = []
        for root in roots:
            entry = known.get(root) or Entry(workspace, DEFAULT, names[root], _as_text(root))
            entry = entry._replace(
                name=checked_name(name or entry.name, "repository"),
                project=self.project(workspace, project or entry.project),
            )
            stored.put(self._connection, entry)
            added.append(entry)
        return added

    def remove(self, workspace: str, name_or_root: str) -> Entry:
        by_name = {entry.name: entry for entry in self.entries(workspace)}
        at_root = [
            name for name, entry in by_name.items() if Path(entry.root) == Path(name_or_root).resolve()
        ]
        name = name_or_root if name_or_root in by_name or not at_root else at_root[0]
        entry = by_name[_among(name, by_name, "repository", "`ken repo list` lists them")]
        stored.remove(self._connection, entry)
        return entry


def _among(name: str, known: Iterable[str], what: str, otherwise: str) -> str:
    if name not in known:
        raise NotFoundError(f'there is no {what} "{name:.60}"; {did_you_mean(name, known, otherwise)}')
    return name


def _as_text(root: Path) -> str:
    if not str(root).isprintable():
        raise KenError(f"{root!a} has a name that is not plain text; rename the folder")
    return str(root)
