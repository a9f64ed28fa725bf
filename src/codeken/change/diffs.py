"""A change file by file: its lines, and its symbols."""

from __future__ import annotations

from collections import defaultdict
from difflib import SequenceMatcher
from typing import NamedTuple

from codeken.change.difference import Difference
from codeken.change.impact import Changed, changed_symbols
from codeken.core.commits import Commit, FileChange
from codeken.core.git import Git
from codeken.core.symbols import FILE_KIND
from codeken.index.history.mining import read_differences, read_edits
from codeken.index.repository import Repository
from codeken.index.views import View, overlay_from

# A larger commit is an import or a reformatting, whose symbols would take long to read and say nothing.
MOST_FILES_PARSED = 300


class FileDiff(NamedTuple):
    change: FileChange
    symbols: list[Changed]


def views_compared(repository: Repository, base: str, staged: bool) -> tuple[View, View]:
    return repository.view(base), repository.view(None) if staged else repository.work_tree()


def uncommitted(repository: Repository, base: str, staged: bool) -> list[FileDiff]:
    """The work tree, or the git index, against a revision. Files that the graph leaves out are listed too."""
    git = Git.required(repository.root, "nothing to compare with")
    difference = Difference(*views_compared(repository, base, staged))
    changes = {change.path: change for change in read_edits(git, git.resolve(base), staged)}
    if not staged:
        changes |= {
            change.path: change for change in _untracked(git, difference) if change.path not in changes
        }
        # Git sees no rename while the new file is untracked.
        for old, new in difference.moved_files.items():
            if old in changes and new in changes and changes[new].status == "A":
                del changes[old]
                changes[new] = _moved(difference, old, new)
    return _with_symbols(list(changes.values()), changed_symbols(difference))


def _untracked(git: Git, difference: Difference) -> list[FileChange]:
    listed = git.run("ls-files", "-z", "--others", "--exclude-standard").decode("utf-8", "replace")
    return [
        FileChange("A", path, added=len((difference.after.text(path) or "").splitlines()))
        for path in listed.split("\0")[:-1]
        if not path.endswith("/")
    ]


def _moved(difference: Difference, old: str, new: str) -> FileChange:
    before, after = (
        (difference.before.text(old) or "").split("\n"),
        (difference.after.text(new) or "").split("\n"),
    )
    kept = sum(block.size for block in SequenceMatcher(None, before, after).get_matching_blocks())
    return FileChange("R", new, old, len(after) - kept, len(before) - kept)


def committed(repository: Repository, git: Git, commit: Commit) -> list[FileDiff]:
    """A commit against its first parent, so a merge shows all that it brought."""
    parents = commit.parents.split()
    changes = read_differences(git, parents[0], commit.id) if len(parents) > 1 else commit.changes
    if len(changes) > MOST_FILES_PARSED:
        return _with_symbols(changes, [])
    paths = {path for change in changes for path in (change.path, change.former) if path}

    def files_at(revision: str | None) -> View:
        """Only the commit's own files are laid over the graph, since no edge is asked for."""
        blobs = git.tree(revision) if revision else {}
        return View(repository, overlay_from(repository, git, {path: blobs.get(path) for path in paths}))

    difference = Difference(files_at(parents[0] if parents else None), files_at(commit.id))
    return _with_symbols(changes, changed_symbols(difference))


def _with_symbols(changes: list[FileChange], symbols: list[Changed]) -> list[FileDiff]:
    new_paths = {change.former: change.path for change in changes if change.former}
    by_path = defaultdict(list)
    for one in symbols:
        if one.symbol.kind != FILE_KIND:
            by_path[new_paths.get(one.symbol.path, one.symbol.path)].append(one)
    return [FileDiff(change, by_path[change.path]) for change in sorted(changes, key=lambda one: one.path)]
