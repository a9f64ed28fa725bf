"""A model's review takes minutes, so one detached job does it after a commit, ahead of the push."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path

from codeken.core.config import Config, load_config
from codeken.core.git import Git
from codeken.core.git_folders import own_folder
from codeken.core.platforms.processes import start_and_leave
from codeken.quiz import policy, spans
from codeken.quiz.book import Book
from codeken.quiz.records import Span, Target

# While one of these exists, more commits are about to come.
_UNFINISHED = ("rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD", "BISECT_LOG")


def start(root: Path | str) -> None:
    """For git's hooks. It does nothing unless the user has a route, and wants questions prepared."""
    config = load_config(Path(root))
    if config.quiz.prepare and not reason_to_rest(Path(root), config):
        detach(Path(root))


def reason_to_rest(root: Path, config: Config) -> str:
    if not config.quiz.enabled:
        return "the checkpoint is off"
    if not config.quiz.routes:
        return "no tier has a model, and the graph's questions need no preparing; see `ken quiz setup`"
    return "the checkpoint is snoozed" if Book(root).snoozed_until() else ""


def detach(root: Path, *flags: str) -> None:
    # -P keeps the current folder off the path, since nothing in a checkout may be imported.
    command = [
        sys.executable,
        "-P",
        "-m",
        "codeken",
        "quiz",
        "prepare",
        "--wait",
        "--root",
        str(root),
        *flags,
    ]
    start_and_leave(command)


def as_the_one_job(folder: Path, work: Callable[[], None]) -> bool:
    """One job works and one waits, to see the last of a burst of commits. Any other gives False at once."""
    from filelock import FileLock, Timeout

    waiting, working = FileLock(folder / "prepare-next.lock"), FileLock(folder / "prepare.lock")
    try:
        with waiting.acquire(blocking=False):
            working.acquire()
    except Timeout:
        return False
    try:
        work()
    finally:
        working.release()
    return True


def next_guarded_push(git: Git, config: Config) -> tuple[Span, Target] | None:
    """By what was last fetched."""
    folder = own_folder(git.work_tree)
    if (
        any((folder / name).exists() for name in _UNFINISHED)
        or not spans.current_branch(git)
        or not git.head()
    ):
        return None
    span, target = spans.of_next_push(git, config.quiz, None, None)
    return (span, target) if target.remote and policy.guards(config.quiz, target) else None
