"""The repositories that one server shows, and the sessions that answer for them."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from codeken.core.errors import KenError
from codeken.core.suggest import did_you_mean
from codeken.federation.members import Wanted, members_for, of_folder
from codeken.operations import Operation, Session, Surface
from codeken.operations._widening import SCOPE_FLAGS, widened
from codeken.operations._widening.watching import watch_all
from codeken.operations.watch import watched
from codeken.surfaces.resident.server import Residents
from codeken.surfaces.web.pulse import Pulse

T = TypeVar("T")

REPOSITORY = "in"
"""The argument that picks the one repository that answers."""
REFRESH = "refresh"


class Site:
    def __init__(self, session: Session, wanted: Wanted) -> None:
        self._session, self._wanted = session, wanted
        is_wide = wanted != Wanted()
        self._members = members_for(wanted, session.root_if_any) if is_wide else of_folder(session.root)
        self._watched = {one.name: session.member(one) for one in self._members} or {"": session}
        self.roots = {one.name: one.root for one in self._members} or {"": session.root}
        """By name, with the default one first. A lone repository has the empty name."""
        self.home: Path = session.root_if_any or self._members[0].root
        here = [name for name, root in self.roots.items() if root == self.home and _is_a_checkout(root)]
        self.roots = {name: self.roots[name] for name in (*here, *self.roots)}
        self.pulse = Pulse(self.roots, lambda name: self._watched[name].watch_problem)
        self._idle: dict[str, list[Session]] = {name: [] for name in self.roots}
        self._wide_turn = threading.Lock()

    def watch(self, poll: bool) -> None:
        """Without end. As any process that stays, it also answers hooks and piped commands."""
        for session in self._watched.values():
            session.progress = self.pulse.report
        session, members = self._session, self._members
        updates = watch_all(session, members, poll, False) if members else watched(session, poll, False)
        with closing(Residents(session)) as residents:
            for update in updates:
                self.pulse.refreshed(update.repo, update.epoch, update.files)
                residents.listen()

    def run(
        self,
        operation: Operation,
        given: Mapping[str, object],
        finish: Callable[[Operation, Any, dict[str, Any]], T],
    ) -> T:
        own = dict(given)
        name, refreshes = own.pop(REPOSITORY, None), own.pop(REFRESH, True) not in (False, "false", "0")
        flags = [flag for flag in SCOPE_FLAGS if flag.name not in operation.parameters]
        scope = {flag.name: flag.checked(own.pop(flag.name), flag.name) for flag in flags if flag.name in own}
        widens = any(own.get(key) for key, item in operation.parameters.items() if item.declared.widens)
        is_wide = widens or any(scope.values())
        with self._wide_session(name) if is_wide else self._session_of(name) as session:
            session.refresh = refreshes
            if is_wide:
                operation, own = widened(session, operation, own | self._within_served(scope))
            answer: T = session.run(operation, own, lambda *both: finish(operation, *both))
            return answer

    @contextmanager
    def _session_of(self, asked: object) -> Iterator[Session]:
        """Each call has one to itself, so a slow answer holds up no other."""
        name = self._known(asked)
        if not self.roots[name].is_dir():
            raise KenError(f"{self.roots[name]} is gone; start `ken ui` again where it is now")
        try:
            session = self._idle[name].pop()
        except IndexError:
            session = self._watched[name].sibling(Surface.WEB)
        try:
            yield session
        finally:
            session.state.clear()
            self._idle[name].append(session)

    @contextmanager
    def _wide_session(self, asked: object) -> Iterator[Session]:
        """These take turns, since each needs every repository."""
        if not self._members:
            raise KenError("this server shows one repository; start it as `ken ui --all` for its workspace")
        if asked is not None:
            raise KenError(f"`{REPOSITORY}` picks one repository, and this call is for several; leave it out")
        with self._wide_turn, closing(self._session.sibling(Surface.WEB)) as session:
            yield session

    def _within_served(self, scope: dict[str, Any]) -> dict[str, object]:
        """The server's own scope, which a call can only narrow."""
        if scope.get("project") or scope.get("workspace"):
            raise KenError("the server's own flags choose the workspace; use `all` or `repo`")
        picked = [self._known(name) for name in scope.get("repo", ())]
        return self._wanted._asdict() | {"all": True, "repo": picked or self._wanted.repo}

    def _known(self, name: object) -> str:
        if name is None or name == "":
            return next(iter(self.roots))
        if not isinstance(name, str) or name not in self.roots:
            hint = did_you_mean(str(name), filter(None, self.roots), "/api/server lists those that are")
            raise KenError(f'no repository "{name!s:.60}" is served here; {hint}')
        return name


def _is_a_checkout(root: Path) -> bool:
    return os.path.lexists(root / ".git")
