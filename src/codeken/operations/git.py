from __future__ import annotations

from collections import defaultdict
from typing import Annotated

from codeken.change.authorship import touches_of_forms, touches_of_paths
from codeken.change.diffs import committed
from codeken.core.commits import Commit, FileChange, Person
from codeken.core.errors import KenError
from codeken.core.git import Git
from codeken.core.git_state import Status, branches_of, remotes_of, status_of
from codeken.core.times import iso_time, parse_time
from codeken.index.history import History, Touch
from codeken.navigate.refs import candidates, resolve_forms
from codeken.navigate.scope import paths_matching
from codeken.operations import Group, Limit, Param, PathGlob, Session, Since, operation
from codeken.operations._changed import ChangedFile, ChangedLines
from codeken.operations._git_answers import (
    Author,
    Authors,
    Branches,
    Log,
    LoggedCommit,
    Owner,
    Owners,
    Remotes,
    ShownCommit,
    write_authors,
    write_branches,
    write_commit,
    write_log,
    write_owners,
    write_remotes,
    write_status,
)


@operation(group=Group.HISTORY, example="ken git status", text=write_status, needs_graph=False)
def git_status(session: Session) -> Status:
    """Show the branch, and the files that are not committed."""
    return status_of(Git.required(session.root, "no status"))


@operation(group=Group.HISTORY, example="ken git log --symbol Cart.total", text=write_log, needs_graph=False)
def git_log(
    session: Session,
    file: Annotated[str | None, Param("The same as --path", metavar="PATH", is_path=True)] = None,
    *,
    path: PathGlob | None = None,
    author: Annotated[
        str | None, Param("Only by people whose name or address holds this", metavar="NAME")
    ] = None,
    symbol: Annotated[str | None, Param("Only those that edited it", metavar="REF", is_path=True)] = None,
    since: Since | None = None,
    until: Annotated[str | None, Param("Only before a date, or an age such as 30d", metavar="TIME")] = None,
    limit: Limit = 20,
) -> Log:
    """List commits, newest first, following renames."""
    if sum(given is not None for given in (file, path, symbol)) > 1:
        raise KenError("git log takes one of PATH, --path and --symbol; leave the others out")
    history = History.required(session.repository)
    found = _selected(session, history, file or path, symbol, since)
    if until is not None:
        end = parse_time(until)
        found = [(commit, changes) for commit, changes in found if commit.time < end]
    if author is not None:
        found = [pair for pair in found if _is_by(history, pair[0], author)]
    commits = [
        LoggedCommit(*_header(history, commit), [ChangedLines.of(change) for change in changes])
        for commit, changes in found[:limit]
    ]
    return Log(commits, len(found), history.limit(_earliest(since)))


@operation(group=Group.HISTORY, example="ken git show HEAD", text=write_commit)
def git_show(
    session: Session,
    revision: Annotated[str, Param("A commit, branch or tag", metavar="REV")] = "HEAD",
    *,
    limit: Limit | None = None,
) -> ShownCommit:
    """Show a commit's message, its files and the symbols that it changed.

    --limit counts the symbols shown for a file.
    """
    git = Git.required(session.root, "no history")
    if revision == "HEAD" and git.head() is None:
        raise KenError("there are no commits yet; `ken diff` lists what is not committed")
    history = History(session.repository, git)
    [commit] = history.commits_with_ids([git.resolve(revision)])
    files = [ChangedFile.of_diff(file) for file in committed(session.repository, git, commit)]
    return ShownCommit(*_header(history, commit), history.body_of(commit), files, history.limit_at([commit]))


@operation(group=Group.HISTORY, example="ken git authors --since 6mo", text=write_authors, needs_graph=False)
def git_authors(
    session: Session, *, path: PathGlob | None = None, since: Since | None = None, limit: Limit = 20
) -> Authors:
    """List who made commits, the most active first.

    Names and addresses go through .mailmap. Merges are not counted.
    """
    history = History.required(session.repository)
    work: dict[Person, list[tuple[Commit, list[FileChange]]]] = defaultdict(list)
    for commit, changes in _selected(session, history, path, None, since):
        if " " not in commit.parents:
            work[history.author(commit)].append((commit, changes))
    authors = [_author(person, commits) for person, commits in work.items()]
    authors.sort(key=lambda one: (-one.commits, -one.added, one.email))
    return Authors(authors[:limit], len(authors), history.limit(_earliest(since)))


@operation(group=Group.HISTORY, example="ken git owners shop/cart.py", text=write_owners, needs_graph=False)
def git_owners(
    session: Session,
    ref: Annotated[str, Param("A file, a folder, a glob or a symbol", metavar="REF", is_path=True)] = ".",
    *,
    since: Since | None = None,
    limit: Limit = 10,
) -> Owners:
    """List who knows some code best.

    A share grows with the size of a person's commits there, and halves with each year of their age.
    """
    history = History.required(session.repository)
    is_symbol = not paths_matching(history.touches, ref) and _in_graph(session, ref)
    found = _selected(session, history, None if is_symbol else ref, ref if is_symbol else None, since)
    ranked = history.owners_by(Touch(commit, change) for commit, changes in found for change in changes)
    owners = [
        Owner(one.name, one.email, one.commits, one.share, iso_time(one.last)) for one in ranked[:limit]
    ]
    return Owners(owners, len(ranked), history.limit(_earliest(since)))


@operation(group=Group.HISTORY, example="ken git branches", text=write_branches, needs_graph=False)
def git_branches(session: Session, *, limit: Limit = 50) -> Branches:
    """List the local branches and then the remote ones, the most recent first."""
    branches = branches_of(Git.required(session.root, "no branch"))
    return Branches(branches[:limit], len(branches))


@operation(group=Group.HISTORY, example="ken git remotes", text=write_remotes, needs_graph=False)
def git_remotes(session: Session) -> Remotes:
    """List the remotes, without any login that their addresses hold."""
    return Remotes(remotes_of(Git.required(session.root, "no remote")))


def _selected(
    session: Session, history: History, path: str | None, symbol: str | None, since: str | None
) -> list[tuple[Commit, list[FileChange]]]:
    """Commits, newest first, each with those of its changes that were asked about."""
    earliest = _earliest(since)
    commits = [commit for commit in history.commits if earliest is None or commit.time >= earliest]
    repository = session.repository
    if symbol is not None:
        touches = repository.answer(
            lambda: touches_of_forms(repository, history, resolve_forms(repository.graph, symbol)),
            session.refresh,
            session.progress,
        )
    elif path is not None:
        touches = touches_of_paths(repository, history, path)
    else:
        is_whole_tree = history.git.root == history.git.work_tree
        return [(commit, commit.changes) for commit in commits if commit.changes or is_whole_tree]
    changes = defaultdict(list)
    for commit, change in touches:
        changes[commit.id].append(change)
    return [(commit, changes[commit.id]) for commit in commits if commit.id in changes]


def _earliest(since: str | None) -> int | None:
    return None if since is None else parse_time(since)


def _in_graph(session: Session, ref: str) -> bool:
    repository = session.repository
    return bool(
        repository.answer(lambda: candidates(repository.graph, ref), session.refresh, session.progress)
    )


def _is_by(history: History, commit: Commit, text: str) -> bool:
    spellings = (*history.author(commit), commit.name, commit.email)
    return any(text.casefold() in spelling.casefold() for spelling in spellings)


def _header(history: History, commit: Commit) -> tuple[str, list[str], str, str, str, str]:
    name, email = history.author(commit)
    return commit.id, commit.parents.split(), name, email, iso_time(commit.time), commit.subject


def _author(person: Person, commits: list[tuple[Commit, list[FileChange]]]) -> Author:
    changes = [change for _, changes in commits for change in changes]
    times = [commit.time for commit, _ in commits]
    added, deleted = sum(change.added for change in changes), sum(change.deleted for change in changes)
    return Author(*person, len(commits), added, deleted, iso_time(min(times)), iso_time(max(times)))
