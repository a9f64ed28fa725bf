from __future__ import annotations

from typing import Annotated

import msgspec

from codeken.change.diffs import uncommitted, views_compared
from codeken.change.patches import Hunk, hunks_of
from codeken.navigate.scope import paths_matching
from codeken.operations import Base, Group, Limit, Page, Param, PathGlob, Session, Staged, operation
from codeken.operations._changed import ChangedFile, write_changed_files


class ChangedFiles(msgspec.Struct, frozen=True):
    files: list[ChangedFile]
    hunks: list[Hunk] = []


def write_diff(result: ChangedFiles, page: Page) -> None:
    if result.files:
        write_changed_files(result.files, page)
        for hunk in result.hunks:
            page.heading(f"{hunk.path}:{hunk.new_line}")
            page.code("\n".join(hunk.lines), "change.diff")
    else:
        within = f" in {page.arguments['path']}" if page.arguments["path"] else ""
        page.line(f"nothing{within} differs from {page.arguments['base'] or 'HEAD'}")


@operation(group=Group.CHANGE, example="ken diff --base main", text=write_diff)
def diff(
    session: Session,
    *,
    base: Base | None = None,
    staged: Staged = False,
    patch: Annotated[bool, Param("Add the changed lines")] = False,
    path: PathGlob | None = None,
    limit: Limit | None = None,
) -> ChangedFiles:
    """List the changed files, each with its changed symbols.

    It compares the work tree, untracked files included, with HEAD.
    --limit counts the symbols shown for a file.
    """
    base = "HEAD" if base is None else base
    files = uncommitted(session.repository, base, staged)
    wanted = paths_matching([file.change.path for file in files], path)
    files = [file for file in files if file.change.path in wanted]
    hunks = []
    if patch:
        before, after = views_compared(session.repository, base, staged)
        hunks = [hunk for file in files for hunk in hunks_of(file.change, before, after)]
    return ChangedFiles([ChangedFile.of_diff(file) for file in files], hunks)
