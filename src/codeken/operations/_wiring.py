"""What `init` and `uninstall` share: flags, questions on a terminal, and the text form of their changes."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from typing import Annotated

from codeken.agents.adapters import AGENTS
from codeken.agents.setup.pieces import Place
from codeken.agents.setup.plans import FileChange
from codeken.core.errors import KenError
from codeken.core.suggest import did_you_mean
from codeken.operations import Page, Param, Session, Surface
from codeken.operations._page import plain_text

Agents = Annotated[
    list[str] | None,
    Param(f"Only this agent: {', '.join(AGENTS)} or all", metavar="NAME", usual=(*AGENTS, "all")),
]
Yes = Annotated[bool, Param("Ask nothing", short="-y")]
DryRun = Annotated[bool, Param("Show the changes, and make none")]
User = Annotated[bool, Param("For all your repositories, in your own settings")]

_DONE = {"create": "created", "update": "updated", "delete": "deleted"}


def place_of(session: Session, user: bool) -> Place:
    return Place(None if user else session.root)


def named_agents(words: Iterable[str]) -> list[str]:
    names = {name.lower() for word in words for name in word.replace(",", " ").split()}
    for name in sorted(names - {*AGENTS, "all"}):
        hint = did_you_mean(name, AGENTS, f"name {', '.join(AGENTS)} or all")
        raise KenError(f'there is no agent "{name:.40}"; {hint}')
    return [agent for agent in AGENTS if names & {agent, "all"}]


def can_ask(session: Session) -> bool:
    return session.surface is Surface.CLI and all(one and one.isatty() for one in (sys.stdin, sys.stderr))


def asked(question: str) -> str:
    """Questions go to standard error, which leaves standard output to the result."""
    sys.stderr.write(question)
    sys.stderr.flush()
    answer = sys.stdin.readline()
    if not answer:
        raise KenError("the input ended, so nothing was changed; --yes asks nothing")
    return answer.strip()


def confirm(changes: Sequence[FileChange], *, is_removal: bool) -> None:
    if not any(change.action in _DONE for change in changes):
        return
    page = Page()
    write_changes(changes, page, is_done=False, is_removal=is_removal)
    if asked(f"{plain_text(page.fitted(None))}Go ahead? [Y/n] ").lower() not in ("", "y", "yes"):
        raise KenError("nothing was changed; --agent NAME picks other agents")


def write_changes(changes: Sequence[FileChange], page: Page, *, is_done: bool, is_removal: bool) -> None:
    for change in changes:
        holds = " and ".join(change.holds)
        if change.problem:
            step = f"take out ken's {holds} by hand" if is_removal else "mend it and run again, or add this:"
            page.line(f"left {change.path} alone, since {change.problem}; {step}")
        elif change.action == "unchanged":
            page.note(f"unchanged {change.path}: {holds}")
        else:
            verb = _DONE[change.action] if is_done else f"will {change.action}"
            is_partial = is_removal and change.action == "update"
            page.line(f"{verb} {change.path}: " + (f"ken's {holds} taken out" if is_partial else holds))
        if not is_removal and (change.problem or (not is_done and change.action != "unchanged")):
            page.code(change.text, change.path)


def exit_code(changes: Sequence[FileChange]) -> int:
    return int(any(change.problem for change in changes))
