from __future__ import annotations

import shutil
from pathlib import Path

import msgspec

from codeken.agents.adapters import AGENTS
from codeken.agents.setup import survey
from codeken.agents.setup.pieces import Place
from codeken.agents.setup.plans import FileChange, Plan
from codeken.core.git import Git
from codeken.operations import Group, Page, Session, operation
from codeken.operations._wiring import (
    Agents,
    DryRun,
    User,
    Yes,
    can_ask,
    confirm,
    exit_code,
    named_agents,
    place_of,
    write_changes,
)
from codeken.quiz.hooks import folders
from codeken.quiz.hooks.scripts import OURS

# The user's own data, and what took long or cost money to fetch.
_WORTH_KEEPING = ("state.db", "vectors.db", "github.db")


class Uninstalled(msgspec.Struct, frozen=True):
    agents: list[str]
    """Those that were wired."""
    files: list[FileChange]
    dry_run: bool
    has_checkpoint: bool = False
    """The git hooks of `ken quiz install` are there, and stay."""


def write_uninstalled(result: Uninstalled, page: Page) -> None:
    write_changes(result.files, page, is_done=not result.dry_run, is_removal=True)
    if not result.files:
        elsewhere = "" if page.arguments["user"] else "; --user looks in your own settings"
        page.line(f"nothing of ken's to take out{elsewhere}")
    if result.has_checkpoint:
        command = "ken quiz uninstall" + " --user" * page.arguments["user"]
        page.note(f"the git hooks that make a push wait stay; `{command}` removes them")


@operation(
    group=Group.SETUP,
    example="ken uninstall --dry-run",
    text=write_uninstalled,
    exit_code=lambda result: exit_code(result.files),
    writes=True,
    needs_graph=False,
)
def uninstall(
    session: Session, *, agent: Agents = None, yes: Yes = False, dry_run: DryRun = False, user: User = False
) -> Uninstalled:
    """Take out what `ken init` added, for every agent or for those named.

    What another wired agent still needs stays. So do your notes, memory and settings.
    """
    place = place_of(session, user)
    agents = named_agents(agent) if agent else list(AGENTS)
    wired = survey.wired(place)
    is_last = set(wired) <= set(agents) and bool(wired or not agent)
    if can_ask(session) and not (yes or dry_run):
        confirm(_planned(place, agents, is_last)[0].changes, is_removal=True)
    plan, index_folder = _planned(place, agents, is_last)
    if not dry_run:
        if index_folder:
            shutil.rmtree(index_folder)
        plan.apply()
    return Uninstalled(
        [name for name in wired if name in agents],
        plan.changes,
        dry_run,
        not agent and _has_checkpoint(place),
    )


def _has_checkpoint(place: Place) -> bool:
    if place.root is None:
        hooks = {folders.users_folder()}
    elif git := Git.at(place.root):
        hooks = {folders.active_folder(git), folders.own_folder(git)} - {folders.users_folder()}
    else:
        return False
    return any(folders.is_ours(folders.place_in(folder, name)) for folder in hooks for name in OURS)


def _planned(place: Place, agents: list[str], is_last: bool) -> tuple[Plan, Path | None]:
    """With the folder of the index, if `init` made it and it goes too."""
    plan = Plan(place, agents, is_removal=True)
    if not (is_last and place.root and plan.receipt.made_index):
        return plan, None
    plan.receipt.made_index = False
    folder = place.root / ".ken"
    if folder.is_symlink() or not folder.is_dir() or any((folder / name).exists() for name in _WORTH_KEEPING):
        return plan, None
    plan.changes.append(FileChange(".ken", "delete", ["index"], ""))
    return plan, folder
