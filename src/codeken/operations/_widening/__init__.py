"""One operation over many repositories. A surface calls `widened` on what it is about to run."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

from codeken.core.errors import KenError
from codeken.core.suggest import nearest
from codeken.operations._operation import Operation, Surface
from codeken.operations._parameters import Param, parameter
from codeken.operations._session import Session

if TYPE_CHECKING:
    from codeken.federation.members import Member

SCOPE_FLAGS = (
    parameter("repo", Annotated[list[str], Param("Ask this repository of the workspace", metavar="NAME")]),
    parameter("project", Annotated[str, Param("Ask the repositories of this project", metavar="NAME")]),
    parameter("workspace", Annotated[str, Param("Ask the repositories of this workspace", metavar="NAME")]),
    parameter("all", Annotated[bool, Param("Ask every repository of the workspace")], default=False),
)

# A line number, or a second colon, is no repository's name.
_NAMED_REF = re.compile(r"([\w.@+/-]+):(?![:\d\\/])")
# The same number is another pull request in each repository.
_OF_ONE_NUMBER = frozenset({"github_pr", "github_review"})
_OF_ALL_FILES = frozenset({"pack", "export", "benchmark", "snapshot_save", "source_sync"})


def widened(
    session: Session, operation: Operation, given: Mapping[str, object]
) -> tuple[Operation, dict[str, object]]:
    """The operation to run and its arguments. They are those given, unless the question is for many."""
    flags = [flag for flag in SCOPE_FLAGS if flag.name not in operation.parameters]
    scope = {flag.name: flag.checked(given[flag.name], flag.label) for flag in flags if given.get(flag.name)}
    own = {name: value for name, value in given.items() if all(name != flag.name for flag in flags)}
    needs_others = any(own.get(name) for name, item in operation.parameters.items() if item.declared.widens)
    if scope and "all_projects" in operation.parameters:
        raise KenError(
            f"`ken {operation.command}` knows no workspace; "
            f"leave out --{next(iter(scope))}, and use --all-projects or --root"
        )
    if scope and not operation.can_be_widened:
        raise KenError(
            f"`ken {operation.command}` works on one repository at a time; "
            f"leave out --{next(iter(scope))}, and use --root"
        )
    if operation.name in _OF_ALL_FILES:
        _warn_in_a_folder_of_checkouts(session, operation)
    if not operation.can_be_widened or not (
        scope or needs_others or _may_mean_others(session, operation, own)
    ):
        return operation, own
    from codeken.operations._widening.running import Widening

    members, others = _members(session, operation, own, scope, needs_others)
    if operation.name in _OF_ONE_NUMBER:
        here = [one for one in members if one.root == session.root_if_any]
        members = [one for one in here if os.path.lexists(one.root / ".git")] or members
    return (
        (Widening(session, operation, own, members, others).operation, own) if members else (operation, own)
    )


def has_workspace(session: Session) -> bool:
    """Whether an agent's `all` would find anything."""
    from codeken.federation.members import Wanted, members_for

    try:
        return bool(members_for(Wanted(all=True), session.root_if_any, is_for_an_agent=True))
    except KenError:
        return False


def repositories_named(operation: Operation, given: Mapping[str, object]) -> list[str]:
    """What stands before a colon in each ref."""
    values = [given.get(name) for name, item in operation.parameters.items() if item.declared.is_path]
    refs = [ref for value in values for ref in (value if isinstance(value, list | tuple) else [value])]
    return [named[1] for ref in refs if isinstance(ref, str) and (named := _NAMED_REF.match(ref))]


def _warn_in_a_folder_of_checkouts(session: Session, operation: Operation) -> None:
    root = session.root_if_any
    if root is None or os.path.lexists(root / ".git"):
        return
    from codeken.federation.checkouts import checkouts_in

    if checkouts_in(root):
        session.warn(
            f"`ken {operation.command}` works on one repository, here only the folder's loose files; "
            "run it in a checkout, or use --root"
        )


def _may_mean_others(session: Session, operation: Operation, given: Mapping[str, object]) -> bool:
    root = session.root_if_any
    return root is not None and (
        not os.path.lexists(root / ".git") or bool(repositories_named(operation, given))
    )


def _members(
    session: Session,
    operation: Operation,
    given: Mapping[str, object],
    scope: dict[str, Any],
    needs_others: bool,
) -> tuple[list[Member], list[Member]]:
    """Those that are asked, and all whose links count."""
    from codeken.federation.members import Member, Wanted, members_for, of_folder

    root, named = session.root_if_any, repositories_named(operation, given)
    every = of_folder(root) if root and not scope else []
    is_plain = root is not None and not scope and not every
    if not every and (scope or needs_others or named):
        try:
            every = members_for(Wanted(**scope), root, is_for_an_agent=session.surface is Surface.MCP)
        except KenError:
            # What stands before a colon may be a part of an ordinary ref.
            if scope or needs_others:
                raise
    if scope.get("repo") or scope.get("project"):
        return _within(every, named, scope, session, bool(given.get("downstream")))
    chosen = [member for member in every if member.name in named]
    _warn_of_misspelt(session, named, [member.name for member in every])
    if root and is_plain and not chosen:
        if given.get("downstream"):
            unregistered = Member(root.name + "+" * any(member.name == root.name for member in every), root)
            here = next((member for member in every if member.root == root), unregistered)
            return [here], list(dict.fromkeys([*every, here]))
        if not needs_others:
            return [], []
    return chosen or every, every


def _warn_of_misspelt(session: Session, named: list[str], known: list[str]) -> None:
    for name in named:
        if name not in known and (meant := nearest(name, known, cutoff=0.75)):
            session.warn(f'there is no repository "{name:.60}"; did you mean {meant}?')


def _within(
    picked: list[Member], named: list[str], scope: dict[str, Any], session: Session, is_downstream: bool
) -> tuple[list[Member], list[Member]]:
    """As `_members`, for those that --repo or --project picked out of their workspace."""
    from codeken.federation.members import workspace_around

    root = session.root_if_any
    whole = workspace_around(
        picked, scope.get("workspace"), root, is_for_an_agent=session.surface is Surface.MCP
    )
    for member in whole:
        if member.name in named and member not in picked:
            raise KenError(f"{member.name} is not among those asked; add --repo {member.name}, or use --all")
    here = [member for member in whole if member.root == root and member not in picked]
    if is_downstream and here and os.path.lexists(here[0].root / ".git"):
        # The change is this checkout's, and those picked are where to look for its damage.
        return here, [*picked, *here]
    # One alone would have no links at all.
    return [one for one in picked if one.name in named] or picked, whole if len(picked) == 1 else picked
