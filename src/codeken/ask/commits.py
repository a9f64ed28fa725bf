"""Choosing commits in ways that `ken git log` has no flag for: between two revisions, or by their message."""

from __future__ import annotations

from pathlib import Path

from codeken.ask.plan import Commits
from codeken.core.errors import KenError
from codeken.core.git import Git


def ids_of(commits: Commits, root: Path) -> list[str]:
    git = Git.required(root, "no history")
    end = _resolved(git, commits.release or commits.until or "HEAD")
    start = _resolved(git, commits.after) if commits.after else ""
    if commits.release:
        start = _tag_before(git, end)
    elif start and commits.until and not _listed(git, "--max-count=1", end, f"^{start}"):
        start, end = end, start  # "Between" names its two ends in either order.
    span = [end, f"^{start}"] if start else [end]
    if _listed(git, "--max-count=1", *span, "^HEAD"):
        raise KenError("some of those commits are not on this branch; check out one that has them")
    ids = _listed(git, *([f"--max-count={commits.newest}"] if commits.newest else []), *span)
    if commits.message:
        search = ["--regexp-ignore-case", "--fixed-strings", "--all-match"]
        words = [f"--grep={word}" for word in commits.message]
        matching = set(_listed(git, *search, *words, *span))
        ids = [one for one in ids if one in matching]
    return ids


def described(commits: Commits) -> list[str]:
    words = " and ".join(f'"{word}"' for word in commits.message)
    return [
        f"after {commits.after}" * bool(commits.after),
        f"up to {commits.until}" * bool(commits.until),
        f"from the tag before {commits.release} up to it" * bool(commits.release),
        f"in the last {commits.newest} commits" * bool(commits.newest),
        f"with {words} in the message" * bool(words),
    ]


def _listed(git: Git, *arguments: str) -> list[str]:
    return git.run("rev-list", *arguments, "--").decode("ascii").split()


def _resolved(git: Git, revision: str) -> str:
    """People say 1.2 for the tag v1.2."""
    is_without_v = revision[0].isdigit() and git.run("tag", "--list", f"v{revision}")
    return git.resolve(f"v{revision}" if is_without_v else revision)


def _tag_before(git: Git, commit: str) -> str:
    """Empty for the first release."""
    if not git.run("tag", "--merged", commit, "--no-contains", commit):
        return ""
    own = git.run("tag", "--points-at", commit).decode("utf-8", "replace").split()
    tag = git.run("describe", "--tags", "--abbrev=0", *(f"--exclude={one}" for one in own), commit)
    return git.resolve(tag.decode("utf-8", "replace").strip())
