"""Whether the policy may guard what git is about to do. Mostly it does not, and that must be quick to tell.

So this does not load the config. Whatever it is unsure of is left to `assessing`.
"""

from __future__ import annotations

import os

from codeken.core import hook_defaults
from codeken.core.errors import KenError
from codeken.core.places import (
    CONFIG_NAME,
    common_git_folder,
    is_too_wide,
    mentions,
    start_of,
    user_config_file,
    work_tree_of,
)

GATES = {"pre-push": "push", "pre-commit": "commit"}
"""The hooks that can wait, with the command that each holds up."""
PREPARING = ("post-commit", "post-merge", "post-rewrite", "post-checkout")
STOPPED = 75
"""The exit code once ken has said why git must stop. A crash of Python's would exit with 1."""

_BRANCHES = "refs/heads/"


class Update:
    """A branch that a push would move or create."""

    def __init__(self, branch: str, commit: str, on_the_remote: str | None) -> None:
        self.branch, self.commit, self.on_the_remote = branch, commit, on_the_remote


def updates_in(ref_list: bytes) -> list[Update]:
    """From what git sends a pre-push hook. Tags, notes and deletions are left out."""
    updates = []
    for line in filter(bytes.strip, ref_list.split(b"\n")):
        # The first field is what the user typed, and may hold spaces.
        fields = [field.decode(errors="replace") for field in line.rsplit(None, 3)]
        if len(fields) != 4 or (fields[1] + fields[3]).strip("0123456789abcdef"):
            raise KenError("the hook's input is not git's list of refs; run `ken quiz install` again")
        _, commit, destination, theirs = fields
        if destination.startswith(_BRANCHES) and commit.strip("0"):
            updates.append(
                Update(destination[len(_BRANCHES) :], commit, theirs if theirs.strip("0") else None)
            )
    return updates


def root_of_hook() -> str | None:
    """None in a bare repository, and in a home folder that is kept in git."""
    root = work_tree_of(os.getcwd())
    if root is None or is_too_wide(root):
        return None
    git_folder = os.path.realpath(os.environ.get("GIT_DIR") or common_git_folder(root))
    return root if f"{git_folder}{os.sep}".startswith(common_git_folder(root) + os.sep) else None


def may_prepare() -> bool:
    """Only the user's own config can name a model."""
    return mentions(user_config_file(), "quiz")


def may_guard(root: str, event: str, remote: str | None = None, branch: str | None = None) -> bool:
    """False only where the policy surely does not. None stands for a name that is not known."""
    policy = _plain_policy(root)
    if policy is None:
        return True
    return (
        policy["enabled"] is not False
        and event in _names(policy["events"])
        and _may_match(branch, _names(policy["branches"]))
        and (not policy["remotes"] or _may_match(remote, _names(policy["remotes"])))
    )


def guarded_among(root: str, branches: list[str]) -> list[str] | None:
    """None where only the whole config can tell."""
    policy = _plain_policy(root)
    return (
        None if policy is None else [one for one in branches if _may_match(one, _names(policy["branches"]))]
    )


def _plain_policy(root: str) -> dict[str, object] | None:
    """None unless each setting is spelt just as the config would hold it."""
    shared = os.path.join(root, CONFIG_NAME)
    if os.path.islink(shared) or any(name.startswith("KEN_QUIZ_") for name in os.environ):
        return None
    policy: dict[str, object] = {
        "enabled": True,
        "events": list(hook_defaults.QUIZ_EVENTS),
        "branches": list(hook_defaults.QUIZ_BRANCHES),
        "remotes": [],
    }
    for path in (user_config_file(), shared):
        if not mentions(path, "quiz"):
            continue
        import tomllib

        try:
            tables = tomllib.loads(start_of(path).decode("utf-8-sig"))
            policy |= tables.get("quiz", {})
        except (ValueError, TypeError, RecursionError):
            return None
        if any(key.startswith("quiz.") for key in tables):
            return None
    is_plain = all(_names(policy[key]) == policy[key] for key in ("events", "branches", "remotes"))
    return policy if is_plain and set(_names(policy["events"])) <= GATES.keys() else None


def _names(value: object) -> list[str]:
    names = [name for name in value if isinstance(name, str)] if isinstance(value, list) else []
    return [name for name in names if name.split() == [name] and not name.startswith(_BRANCHES)]


def _may_match(name: str | None, globs: list[str]) -> bool:
    from fnmatch import fnmatchcase

    return name is None or any(fnmatchcase(name, glob) for glob in globs)
