from __future__ import annotations

from typing import Annotated

import msgspec

from codeken.change.diffs import uncommitted
from codeken.navigate.scope import paths_matching
from codeken.operations import Base, Group, Limit, Page, Param, PathGlob, Session, operation
from codeken.operations._changed import ChangedFile, write_changed_files


class ChangedFiles(msgspec.Struct, frozen=True):
    files: list[ChangedFile]


def write_diff(result: ChangedFiles, page: Page) -> None:
    if result.files:
        write_changed_files(result.files, page)
    else:
        within = f" in {page.arguments['path']}" if page.arguments["path"] else ""
        page.line(f"nothing{within} differs from {page.arguments['base'] or 'HEAD'}")


@operation(group=Group.CHANGE, example="ken diff --base main", text=write_diff)
def diff(
    session: Session,
    *,
    base: Base | None = None,
    staged: Annotated[bool, Param("Use the git index")] = False,
    path: PathGlob | None = None,
    limit: Limit | None = None,
) -> ChangedFiles:
    """List the changed files, each with its changed symbols.

    It compares the work tree, untracked files included, with HEAD.
    --limit counts the symbols shown for a file.
    """
    files = uncommitted(session.repository, "HEAD" if base is None else base, staged)
    wanted = paths_matching([file.change.path for file in files], path)
    return ChangedFiles([ChangedFile.of_diff(file) for file in files if file.change.path in wanted])
