"""The reply to an event that `triage` let through."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from codeken.agents import events
from codeken.agents.events import Reply
from codeken.agents.hooks import background, owed
from codeken.agents.hooks.log import record
from codeken.agents.hooks.triage import Job
from codeken.agents.hooks.turn import Turn
from codeken.core.redact import redact
from codeken.core.tokens import estimate
from codeken.index.repository import BusyError
from codeken.store import journal

# These clients also run the hooks that are meant for other agents, so each event may come twice.
_ECHOING_AGENTS = frozenset({"cursor", "copilot", "vscode"})
_ECHO_SECONDS = 3
_ECHO, _OWED = "echo", "owed"
_PATIENCE_SECONDS = 2.0

_Part = Callable[[], list[str]]


def reply_to(job: Job, turn: Turn) -> Reply:
    reply, settings, event = Reply(), turn.settings, job.event
    if job.doings.may_be_rewritten:
        from codeken.agents.hooks.rewriting import rewritten

        return Reply(command=rewritten(turn, job.doings.folder) if settings.rewrite else "")
    if not _is_news(job, turn):
        return reply
    context: list[str] = []
    if event.moment == events.START and settings.start and event.can_add:
        from codeken.agents.hooks.bearings import greeting

        context += greeting(turn)
    if job.doings.is_open_search and settings.search:
        from codeken.agents.hooks.searches import capped

        reply.replacement = capped(event.output or "", settings.search_lines)
        _record_search(job, reply)
    if job.doings.may_be_noisy and settings.filter:
        from codeken.agents.hooks.outputs import filtered

        reply.replacement, warning = filtered(turn, job.doings.folder)
        context.append(warning)
    if job.doings.shows_a_credential and settings.mask:
        reply.replacement = redact(reply.replacement or event.output or "")
    if parts := _parts_from_the_graph(job, turn, reply):
        try:
            context += _asked(turn, parts)
        except Exception as error:
            # Trouble with the graph must not unmask a credential.
            if reply.replacement is None:
                raise
            record(job.root, f"{type(error).__name__}: {error}")
        # The map may take long, and fill the reply, so it must not come between the agent and other news.
        if not any(context) and reply.replacement is None and _is_owed_bearings(turn):
            context += _asked(turn, [partial(_bearings, turn)])
    reply.context = redact("\n\n".join(part.strip("\n") for part in context if part))
    return reply


def _record_search(job: Job, reply: Reply) -> None:
    if reply.replacement:
        before, after = estimate(job.event.output or ""), estimate(reply.replacement)
        conversation = job.event.conversation
        journal.record_removal(
            journal.FILTER, "search", job.root, before=before, after=after, conversation=conversation
        )


def _parts_from_the_graph(job: Job, turn: Turn, reply: Reply) -> list[_Part]:
    """Each module is imported only if it is needed."""
    settings, event, doings = turn.settings, job.event, job.doings
    parts: list[_Part] = []
    if doings.read and (settings.outline or settings.repeat):
        parts.append(partial(_replace_read, turn, doings.read, reply))
    if job.names and settings.search:
        from codeken.agents.hooks.searches import definitions

        parts.append(lambda: [definitions(turn, job.names)])
    # After the search, since a finding that is recorded as told must not wait for anything that may fail.
    if doings.may_edit and settings.edit:
        # Noted before anything slow, since a hook that runs out of time is ended wherever it is.
        base = owed.base_of_check(turn, doings.may_commit)
        from codeken.agents.hooks.edits import new_findings

        heading = "ken: new findings after this edit"
        parts.append(lambda: [new_findings(turn, settings.edit_severity, heading, base)])
    if event.moment == events.PROMPT and settings.prompt and event.can_add:
        from codeken.agents.hooks import prompts

        if prompts.is_a_task(turn):
            parts.append(lambda: [prompts.digest(turn)])
    if settings.start and event.can_add and event.moment == events.START:
        parts.append(partial(_bearings, turn))
    return parts


def _replace_read(turn: Turn, location: str, reply: Reply) -> list[str]:
    from codeken.agents.hooks.reads import stand_in

    if replacement := stand_in(turn, location):
        reply.replacement = redact(replacement)
    return []


def _is_owed_bearings(turn: Turn) -> bool:
    may_tell = turn.settings.start and turn.event.can_add and turn.repository.is_built()
    return may_tell and turn.store.get(turn.conversation, _OWED, "bearings") is not None


def _bearings(turn: Turn) -> list[str]:
    from codeken.agents.hooks.bearings import bearings

    parts = bearings(turn)
    turn.store.remove(turn.conversation, _OWED, ["bearings"])
    return parts


def _asked(turn: Turn, parts: list[_Part]) -> list[str]:
    repository = turn.repository
    if not repository.is_built():
        background.index(repository)
        return _notice_of_indexing(turn)
    try:
        repository.refresh(patience=_PATIENCE_SECONDS)
    except BusyError:
        if turn.event.moment != events.START:
            raise
        return _notice_of_indexing(turn)
    return repository.answer(lambda: [text for part in parts for text in part()], refresh=False)


def _notice_of_indexing(turn: Turn) -> list[str]:
    """Once a conversation. A later event makes up for the start."""
    if not turn.event.can_add:
        return []
    with turn.telling() as store:
        was_told = store.get(turn.conversation, _OWED, "bearings") is not None
        store.put(turn.conversation, _OWED, {"bearings": ""})
    return [] if was_told else [background.NOTICE]


def _is_news(job: Job, turn: Turn) -> bool:
    """False for the echo of an event. A start also clears the ledger, in the same transaction."""
    event, gist = job.event, f"{job.event.moment} {job.names}"
    # Findings and reads keep their own records, and the same edit or read twice is no echo.
    may_echo = event.agent in _ECHOING_AGENTS and not (job.doings.may_edit or job.doings.read)
    may_echo &= not (job.doings.may_be_noisy or job.doings.shows_a_credential)
    if not (may_echo or event.moment == events.START):
        return True
    with turn.store as store:
        if may_echo and store.get(turn.conversation, _ECHO, gist, _ECHO_SECONDS) == event.call:
            return False
        if event.moment == events.START:
            store.forget(turn.conversation)
        store.put(turn.conversation, _ECHO, {gist: event.call})
    return True
