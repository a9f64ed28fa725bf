"""The state of a checkout: its branch and uncommitted files, its branches and its remotes."""

from __future__ import annotations

import re

import msgspec

from codeken.core.git import Git
from codeken.core.times import iso_time

_CHANGES = {"A": "added", "M": "modified", "D": "deleted", "R": "renamed", "C": "copied", "T": "modified"}
_UNFINISHED = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisect",
}
# How many fields stand before the path, in each kind of entry of `git status --porcelain=v2`.
_FIELDS_BEFORE_PATH = {"1": 8, "2": 9, "u": 10, "?": 1}
_BRANCH_FIELDS = (
    *("refname", "symref", "HEAD", "objectname", "upstream:short", "upstream:track", "committerdate:unix"),
    "contents:subject",
)
_LOGIN = re.compile(r"(?<=://)[^/]*@")


class Uncommitted(msgspec.Struct, frozen=True):
    path: str
    state: str
    """conflict, staged, unstaged or untracked. A file can be listed as both staged and unstaged."""
    change: str
    former: str | None


class Status(msgspec.Struct):
    branch: str | None = None
    """None for a detached `HEAD`."""
    commit: str | None = None
    upstream: str | None = None
    ahead: int = 0
    behind: int = 0
    in_progress: str | None = None
    files: list[Uncommitted] = []


class Branch(msgspec.Struct, frozen=True):
    name: str
    is_current: bool
    is_remote: bool
    commit: str
    upstream: str | None
    upstream_gone: bool
    ahead: int
    behind: int
    date: str
    subject: str


class Remote(msgspec.Struct, frozen=True):
    name: str
    url: str
    push_url: str


def change_name(letter: str) -> str:
    return _CHANGES.get(letter, "modified")


def status_of(git: Git) -> Status:
    # Looking into a submodule's work tree would run git there, under that checkout's own config.
    options = ("--porcelain=v2", "-z", "--branch", "--untracked-files=all", "--ignore-submodules=dirty")
    output = git.run("status", *options, "--renames", "--ahead-behind", "--", ".", settings=git.filters_off())
    folder = git.own_file("HEAD").parent
    status = Status(
        in_progress=next((name for file, name in _UNFINISHED.items() if (folder / file).exists()), None)
    )
    prefix = git.prefix
    entries = iter(output.decode("utf-8", "replace").split("\0")[:-1])
    for entry in entries:
        if entry.startswith("# "):
            _read_header(status, *entry.split(" ", 2)[1:])
        else:
            fields = entry.split(" ", _FIELDS_BEFORE_PATH[entry[0]])
            former = next(entries).removeprefix(prefix) if entry[0] == "2" else None
            status.files += _uncommitted(fields[0], fields[1], fields[-1].removeprefix(prefix), former)
    return status


def _read_header(status: Status, key: str, value: str) -> None:
    if key == "branch.oid" and value != "(initial)":
        status.commit = value
    elif key == "branch.head" and value != "(detached)":
        status.branch = value
    elif key == "branch.upstream":
        status.upstream = value
    elif key == "branch.ab":
        status.ahead, status.behind = (abs(int(count)) for count in value.split())


def _uncommitted(kind: str, letters: str, path: str, former: str | None) -> list[Uncommitted]:
    if kind == "?":
        return [Uncommitted(path, "untracked", "added", None)]
    if kind == "u":
        return [Uncommitted(path, "conflict", "modified", None)]
    return [
        Uncommitted(path, state, change_name(letter), former if letter in "RC" else None)
        for state, letter in zip(("staged", "unstaged"), letters, strict=True)
        if letter != "."
    ]


def branches_of(git: Git) -> list[Branch]:
    """Local branches and then remote ones, each kind with the most recent first."""
    layout = "%00".join(f"%({field})" for field in _BRANCH_FIELDS)
    output = git.run(
        "for-each-ref", f"--format={layout}", "--sort=-committerdate", "refs/heads", "refs/remotes"
    )
    branches = []
    for line in output.decode("utf-8", "replace").split("\n")[:-1]:
        ref, points_to, mark, commit, upstream, track, time, subject = line.split("\0")
        if points_to:
            continue
        counts = {word: int(count) for word, count in re.findall(r"(ahead|behind) (\d+)", track)}
        branches.append(
            Branch(
                name=ref.split("/", 2)[2],
                is_current=mark == "*",
                is_remote=ref.startswith("refs/remotes/"),
                commit=commit,
                upstream=upstream or None,
                upstream_gone=track == "[gone]",
                ahead=counts.get("ahead", 0),
                behind=counts.get("behind", 0),
                date=iso_time(int(time or 0)),
                subject=subject,
            )
        )
    return sorted(branches, key=lambda branch: branch.is_remote)


def remotes_of(git: Git) -> list[Remote]:
    urls: dict[str, dict[str, str]] = {}
    for line in git.run("remote", "--verbose").decode("utf-8", "replace").splitlines():
        if found := re.fullmatch(r"([^\t]+)\t(.*) \((fetch|push)\)(?: \[.*\])?", line):
            urls.setdefault(found[1], {}).setdefault(found[3], _without_login(found[2]))
    return [Remote(name, ways.get("fetch", ""), ways.get("push", "")) for name, ways in urls.items()]


def _without_login(url: str) -> str:
    """Over HTTP a token often stands where the user's name does. Over SSH that name is just `git`."""
    return url if re.match(r"(?:\w+\+)?ssh://[^:/@]*@", url) else _LOGIN.sub("", url, count=1)
