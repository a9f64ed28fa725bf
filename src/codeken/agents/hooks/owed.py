"""The commit that an edit is checked against. It stands until a check ends, so a late one loses nothing."""

from __future__ import annotations

from codeken.agents.hooks.turn import Turn
from codeken.core.errors import KenError
from codeken.core.git import Git

_HEAD, _SEEN, _OWED = "head", "", "owed"
_MOST_COMMITS = 10


def base_of_check(turn: Turn, may_commit: bool = False) -> str | None:
    """HEAD, unless edits that have not been checked were committed since. None without git."""
    git = Git.at(turn.repository.root)
    if git is None:
        return None
    head = git.resolve("HEAD")
    if not turn.conversation:
        return head
    known = turn.store.all(turn.conversation, _HEAD)
    earlier = known.get(_OWED) or (known.get(_SEEN, head) if may_commit else head)
    base = earlier if earlier != head and _only_commits_follow(git, earlier) else head
    turn.store.put(turn.conversation, _HEAD, {_SEEN: head, _OWED: base})
    return base


def settle(turn: Turn) -> None:
    turn.store.remove(turn.conversation, _HEAD, [_OWED])


def _only_commits_follow(git: Git, earlier: str) -> bool:
    """New or amended ones. A pull or a switch of branches brings the work of others."""
    options = f"-{_MOST_COMMITS + 1}", "--no-show-signature", "--format=%H %gs"
    try:
        moves = git.run("reflog", "show", *options, "HEAD", "--").decode(errors="replace").split("\n")
    except KenError:
        return False
    for move in moves:
        commit, _, how = move.partition(" ")
        if commit == earlier:
            return True
        if not how.startswith(("commit:", "commit (amend):")):
            break
    return False
