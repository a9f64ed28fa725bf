"""A pull request and the local git repository: which commits stand for it, and whether it is the user's own.

ken never fetches, so all of this works with the objects that are there.
"""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from codeken.core.errors import KenError
from codeken.core.git import Git
from codeken.github.records import PullRequest
from codeken.github.remotes import Remote, git_settings, remotes_of


class Span(NamedTuple):
    """Two commits that differ by exactly a pull request."""

    before: str
    after: str


def span_of(git: Git, remote: Remote, pull_request: PullRequest) -> Span | None:
    own = _span(git, f"{pull_request.base_commit}...{pull_request.head_commit}", pull_request.head_commit)
    # Reading the difference also shows that a partial clone has the files.
    if own and own.before != own.after and _changed_lines(git, own) is not None:
        return own
    listed = {file.path for file in pull_request.files}
    lines = pull_request.additions + pull_request.deletions
    fitting = []
    for span in filter(None, _stand_ins(git, remote, pull_request)):
        changed = _changed_lines(git, span)
        if changed and changed.keys() == listed:
            fitting.append((abs(sum(changed.values()) - lines), span))
    return min(fitting, key=lambda pair: pair[0])[1] if fitting else None


def _stand_ins(git: Git, remote: Remote, pull_request: PullRequest) -> Iterator[Span | None]:
    """Guesses, which count only if they change the files that GitHub lists."""
    head = pull_request.head_commit
    for branch in _base_branches(remote, pull_request):
        yield _span(git, f"{branch}...{head}", head)
    if merged := pull_request.merge_commit:
        # A merge or a squash is one step on the base branch, and a rebase one for each commit.
        yield from (_span(git, f"{merged}~{steps:d}", merged) for steps in (1, pull_request.commits))


def fetch_command(git: Git, remote: Remote, pull_request: PullRequest) -> str:
    """It names no branch, since whoever opens a pull request can name one, and an agent may run this."""
    deepen = " --unshallow" if git.own_file("shallow").exists() else ""
    name = shlex.quote(remote.name)
    return f"git fetch{deepen} {name} pull/{pull_request.number}/head {pull_request.base_commit}"


def base_of(git: Git, remote: Remote, pull_request: PullRequest) -> str | None:
    """The best commit at hand for its base branch."""
    revisions = (pull_request.base_commit, *_base_branches(remote, pull_request))
    return next(filter(None, (_resolved(git, revision) for revision in revisions)), None) or git.head()


def _base_branches(remote: Remote, pull_request: PullRequest) -> tuple[str, str]:
    return f"refs/remotes/{remote.name}/{pull_request.base}", f"refs/heads/{pull_request.base}"


def _resolved(git: Git, revision: str) -> str | None:
    try:
        return git.resolve(revision)
    except KenError:
        return None


def _span(git: Git, before: str, after: str) -> Span | None:
    end = _resolved(git, after)
    start = end and _resolved(git, before)
    return Span(start, end) if start and end else None


def _changed_lines(git: Git, span: Span) -> dict[str, int] | None:
    """By each file's new path. None if git lacks an object."""
    try:
        output = git.run("diff-tree", "-r", "-z", "--numstat", "--find-renames", "--no-textconv", *span)
    except KenError:
        return None
    changed, fields = {}, iter(output.decode("utf-8", "replace").split("\0")[:-1])
    for field in fields:
        added, deleted, path = field.split("\t", 2)
        if not path:
            _, path = next(fields), next(fields)
        changed[path] = 0 if added == "-" else int(added) + int(deleted)
    return changed


def own_numbers(git: Git, pull_requests: Sequence[PullRequest]) -> set[int]:
    """Those of the checked-out branch, however it came to be checked out, and those that it is built on."""
    branch, settings = _current_branch(git), git_settings(git)
    upstream = settings.get(f"branch.{branch}.merge", "")
    remotes = remotes_of(git)
    ours = {remote.slug.lower() for remote in remotes}
    pushed_to = {one.slug.lower() for one in remotes if one.name == settings.get(f"branch.{branch}.remote")}
    contained = contained_in(git, "HEAD", (one.head_commit for one in pull_requests))
    # `gh pr checkout` leaves the first. GitHub Actions checks out a merge, often without its parents.
    refs = (upstream, os.environ.get("GITHUB_REF", ""))
    numbers = {int(match[1]) for ref in refs if (match := re.fullmatch(r"refs/pull/(\d{1,10})/\w+", ref))}
    for one in pull_requests:
        # A stranger's fork may well have a branch of the same name.
        home = (one.head_repository or "").lower()
        is_same_branch = one.head == branch and (home in ours or one.is_by_viewer)
        is_upstream = upstream == f"refs/heads/{one.head}" and home in pushed_to
        if is_same_branch or is_upstream or one.head_commit in contained:
            numbers.add(one.number)
    return numbers


def contained_in(git: Git, revision: str, commits: Iterable[str]) -> set[str]:
    """Those of the commits that a revision descends from."""
    request = "".join(f"{commit}\n" for commit in commits).encode()
    rows = map(str.split, git.run("cat-file", "--batch-check", send=request).decode().splitlines())
    present = {row[0] for row in rows if row[1] == "commit"}
    with suppress(KenError):  # The revision has no commit yet.
        request = "".join(f"{line}\n" for line in (*present, f"^{revision}")).encode()
        return present - set(git.run("rev-list", "--stdin", send=request).decode().split())
    return set()


def _current_branch(git: Git) -> str:
    """During a rebase, the one being rebased. Empty for any other detached `HEAD`."""
    with suppress(KenError):
        ref = git.run("symbolic-ref", "--quiet", "HEAD")
        return ref.decode("utf-8", "replace").strip().removeprefix("refs/heads/")
    for folder in ("rebase-merge", "rebase-apply"):
        with suppress(OSError):
            ref = git.own_file(f"{folder}/head-name").read_bytes()
            return ref.decode("utf-8", "replace").strip().removeprefix("refs/heads/")
    return ""
