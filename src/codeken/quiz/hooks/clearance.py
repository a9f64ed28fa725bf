"""Whether a push to a guarded branch can go on at once. Like `triage`, it loads next to nothing."""

from __future__ import annotations

import os
from fnmatch import fnmatchcase

from codeken.core.hook_defaults import PASS_SECONDS
from codeken.core.places import common_git_folder
from codeken.core.platforms import IS_POSIX
from codeken.quiz import bases, stamps
from codeken.quiz.generated import GENERATED
from codeken.quiz.hooks.triage import Update, guarded_among
from codeken.store import glance


def reason_to_go_on(root: str, remote: str | None, update: Update) -> str:
    """Empty if there is none that is quick to see."""
    trees = _trees(root, remote, update)
    state = os.path.join(common_git_folder(root), "ken", "state.db")
    if os.path.exists(state):
        check = stamps.check_of(root, *trees) if trees else None
        if glance.is_quiz_cleared(state, check, PASS_SECONDS):
            return "a pass, a skip or a snooze stands"
    paths = _git(root, "diff-tree", "-r", "-z", "--name-only", *trees).split("\0")[:-1] if trees else []
    return "only ignored files change" if paths and all(map(_is_generated, paths)) else ""


def _is_generated(path: str) -> bool:
    *folders, name = path.split("/")
    return any(glob[:-1] in folders if glob.endswith("/") else fnmatchcase(name, glob) for glob in GENERATED)


def _trees(root: str, remote: str | None, update: Update) -> tuple[str, str] | None:
    def git(*arguments: str) -> str:
        return _git(root, *arguments)

    if update.on_the_remote:
        return bases.trees_of_push(git, update.commit, [update.on_the_remote])
    if remote is None:
        return None
    refs = bases.fetched_branches(git, remote)
    guarded = guarded_among(root, list(refs))
    return (
        None if guarded is None else bases.trees_of_push(git, update.commit, [refs[one] for one in guarded])
    )


def _git(root: str, *arguments: str) -> str:
    """What it prints; nothing if it fails. Importing `subprocess` takes longer than all these calls."""
    if not IS_POSIX:
        return ""
    reading, writing = os.pipe()
    streams = [(os.POSIX_SPAWN_DUP2, writing, 1), (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]
    offline = {**os.environ, "GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}
    process = os.posix_spawnp("git", ["git", "-C", root, *arguments], offline, file_actions=streams)
    os.close(writing)
    with open(reading, "rb") as output:
        printed = output.read().decode(errors="replace")
    return printed if os.waitpid(process, 0)[1] == 0 else ""
