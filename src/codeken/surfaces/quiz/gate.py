"""The hook that waits. An agent reads what it prints, so that is status alone, and never a question."""

from __future__ import annotations

import signal
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

from codeken.core.config import load_config
from codeken.core.git import Git
from codeken.core.places import is_switched_on
from codeken.core.platforms.processes import has_ended
from codeken.operations._quiz import FOR_AGENTS
from codeken.quiz import spans, stamps, waits
from codeken.quiz.book import Book
from codeken.quiz.hooks import assessing
from codeken.quiz.hooks.triage import Update
from codeken.quiz.public import standing_of
from codeken.quiz.records import Check
from codeken.quiz.waits import Awaited, is_settled
from codeken.surfaces.cli.terminal import harmless
from codeken.surfaces.quiz.board import WAIT_SECONDS, Board, Outcome

_LOOK_SECONDS = 0.2
_SILENT_SECONDS = 2
# Git has connected before it runs the hook, and hosts drop an idle connection.
_IDLE_CONNECTION_SECONDS = 60


def may_go_on(top: str, event: str, remote: str, updates: list[Update], git_process: int | None) -> bool:
    root = Path(top)
    if Book(root).snoozed_until():
        _say("no questions, since a snooze stands")
        return True
    git, config = Git(root), load_config(root)
    is_push = event == "pre-push"
    awaited = assessing.of_push(git, config, remote, updates) if is_push else assessing.of_commit(git, config)
    if not awaited:
        return True
    for one in awaited:
        stamps.put(top, one.span.before, one.span.after, one.id)
    board = Board(root, awaited)
    if is_switched_on("CI"):
        return _without_waiting(board)
    board.open()
    outcome = _Wait(board, git_process).until_the_end()
    # Git commits the index as it is after the hook.
    if outcome == "cleared" and not is_push and spans.of_index(git)[0] != awaited[0].span:
        _say("other changes were staged meanwhile, so the commit is stopped; commit again")
        return False
    return outcome in ("cleared", "snoozed")


def _without_waiting(board: Board) -> bool:
    board.open_without_a_model()
    if board.failure:
        raise board.failure
    checks = board.checks()
    for line in _status(board.awaited, checks):
        _say(line)
    if all(map(is_settled, checks)):
        return True
    _say(
        f"CI is set, so nobody can be asked, and the {board.command} is refused. The check stays pending: "
        f"the user can run `ken quiz` or `ken quiz skip`, and then {board.command} again"
    )
    _say("Agents: tell the user. Never answer, skip or bypass the check.")
    return False


class _Wait:
    def __init__(self, board: Board, git_process: int | None) -> None:
        self._board, self._git_process = board, git_process
        self._note = waits.Note(board.root)
        self._address: str | None = None
        self._has_invited = False
        self._said: set[str] = set()

    def until_the_end(self) -> Outcome:
        board = self._board
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with ExitStack() as stack:
            stack.callback(self._note.close)
            try:
                while (outcome := self._look(stack)) == "waiting":
                    self._keep_the_note()
                    time.sleep(_LOOK_SECONDS if self._has_invited else _LOOK_SECONDS / 5)
                board.ended = outcome
            finally:
                board.ended = board.ended or "stopped"
            self._tell_the_end(outcome)
        return outcome

    def _look(self, stack: ExitStack) -> Outcome:
        board = self._board
        checks = board.checks()
        outcome = board.outcome(checks)
        if outcome == "waiting" and board.failure:
            raise board.failure
        if outcome == "waiting" and not _is_running(self._git_process):
            return "stopped"
        if board.opened.is_set() and any(map(_is_empty, checks)):
            board.open()
        if board.seconds_waited > _SILENT_SECONDS and not any(checks):
            self._say_once("reading the change; the first time, that takes an index of the repository")
        for line in _status(board.awaited, checks):
            self._say_once(line)
        if outcome == "waiting" and any(map(_is_worth_a_page, checks)) and not self._has_invited:
            self._invite(stack)
        return outcome

    def _invite(self, stack: ExitStack) -> None:
        from codeken.core.platforms.desktop import open_on_desktop
        from codeken.surfaces.quiz.page.server import PageServer

        board, self._has_invited = self._board, True
        served = waits.addresses(board.root)
        _say(f"this {board.command} waits up to {WAIT_SECONDS // 60} minutes for you to answer:")
        try:
            self._address = stack.enter_context(closing(PageServer(board))).address
        except OSError as error:  # As in a sandbox that allows no sockets.
            _say(f"  run `ken quiz` in another terminal; the page cannot be served ({error.strerror})")
        else:
            _say(f"  open {self._address}")
            _say("  or run `ken quiz` in another terminal")
            if not all(served.get(one.id) for one in board.awaited):
                open_on_desktop(self._address)
        self._keep_the_note()
        _say(f"Agents: {FOR_AGENTS}")
        _say(
            "Over MCP, ken's `more` with the operation `quiz_progress` gives the status, and the user a form."
        )

    def _keep_the_note(self) -> None:
        self._note.keep(waits.Wait(self._board.awaited, self._address))

    def _tell_the_end(self, outcome: Outcome) -> None:
        command = self._board.command
        if outcome == "snoozed":
            _say(f"a snooze has begun, so the {command} goes on")
        elif outcome != "cleared":
            causes = {
                "paused": "the user paused the check",
                "late": f"{WAIT_SECONDS // 60} minutes have passed",
            }
            _say(
                f"{causes.get(outcome, 'git has ended')}, so the {command} is stopped. Progress is kept: "
                f"the user can finish with `ken quiz`, and then {command} again"
            )
        elif command == "push" and self._board.seconds_waited > _IDLE_CONNECTION_SECONDS:
            _say("if the remote has hung up meanwhile, push again; the pass stands")

    def _say_once(self, line: str) -> None:
        if line not in self._said:
            self._said.add(line)
            _say(line)


def _status(awaited: list[Awaited], checks: list[Check | None]) -> list[str]:
    """Two branches that get the same change share a check, which is stored under one of them."""
    lines = []
    for one, check in zip(awaited, checks, strict=True):
        if check is not None and not _is_empty(check):
            check.target = one.target
            lines.append(str(standing_of(check)))
    return lines


def _is_empty(check: Check | None) -> bool:
    """A review in the background found no question. It passes nothing, but opening the check does."""
    return check is not None and check.state == "pending" and not check.ideas


def _is_worth_a_page(check: Check | None) -> bool:
    return check is not None and check.is_waiting and not _is_empty(check)


def _is_running(process: int | None) -> bool:
    return not (process and has_ended(process))


def _say(line: str) -> None:
    print(f"ken: {harmless(line)}", file=sys.stderr, flush=True)
