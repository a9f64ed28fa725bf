"""Following files through renames."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from codeken.core.commits import Commit, FileChange


class Touch(NamedTuple):
    """What one commit did to one file."""

    commit: Commit
    change: FileChange


class _File:
    def __init__(self, path: str) -> None:
        self.path = path
        self.touches: list[Touch] = []


def touches_by_path(commits: Sequence[Commit]) -> dict[str, list[Touch]]:
    """Each file's changes under the last path that it had. Commits come and go newest first."""
    # A former path keeps leading to its file, since a branch may edit it there after the rename.
    at: dict[str, _File] = {}
    files = []
    for commit in reversed(commits):
        for change in commit.changes:
            file = at.get(change.former or change.path)
            if file is None or (change.status == "A" and file.path != change.path):
                file = at[change.former or change.path] = _File(change.path)
                files.append(file)
            if change.former:
                file.path, at[change.path] = change.path, file
            file.touches.append(Touch(commit, change))
    by_path: dict[str, list[Touch]] = defaultdict(list)
    for file in reversed(files):
        by_path[file.path] += reversed(file.touches)
    return dict(by_path)
