from __future__ import annotations

from datetime import date
from typing import Annotated, Literal

import msgspec

from codeken.audit import activity
from codeken.audit import usage as sums
from codeken.audit.usage import Calls, Failure, Repeat, Succession
from codeken.core.errors import KenError
from codeken.core.wording import on_one_line
from codeken.operations import Group, Limit, Page, Param, Session, Since, counted, operation
from codeken.operations._accounts import (
    AllProjects,
    ThisProject,
    local,
    moment,
    none_found,
    scope_of,
    selected,
)
from codeken.store import journal
from codeken.store.state.activity import Entry

_HEADING = ("calls", "errors", "negative", "median", "p95", "tokens")
_PATTERNS_SHOWN = 5


class Conversation(Calls, frozen=True):
    """Without a name, it is a run of calls with no long pause."""

    first: str | None
    last: str | None


class Traced(msgspec.Struct, frozen=True):
    time: str | None
    surface: str
    conversation: str
    tool: str
    arguments: str
    outcome: str
    message: str
    ms: float
    tokens: int


class Usage(msgspec.Struct, frozen=True):
    project: str | None
    is_recording: bool
    totals: Calls
    tools: list[Calls] = []
    surfaces: list[Calls] = []
    errors: list[Failure] = []
    successions: list[Succession] = []
    repeats: list[Repeat] = []
    days: list[Calls] = []
    sessions: list[Conversation] = []
    trace: list[Traced] = []
    """Oldest first."""
    more: int = 0
    """How many days, sessions or traced calls the limit left out."""
    cleared: int | None = None


def write_usage(result: Usage, page: Page) -> None:
    totals = result.totals
    if result.cleared is not None:
        page.line(f"cleared {counted(result.cleared, 'record')} {scope_of(result.project)}")
    elif not totals.calls:
        is_narrowed = any(page.arguments.get(name) for name in ("tool", "conversation", "surface", "errors"))
        none_found(page, "such calls" if is_narrowed else "calls to ken", result.project)
    else:
        surfaces = ", ".join(f"{surface.calls:,} {surface.name}" for surface in result.surfaces)
        page.heading(
            f"{counted(totals.calls, 'call')} ({surfaces}), ~{totals.tokens:,} tokens, "
            f"{counted(totals.errors, 'error')}, {counted(totals.negatives, 'negative answer')}"
        )
        _write_view(result, page)
    if not result.is_recording:
        page.note("KEN_USAGE has switched recording off")


def _write_view(result: Usage, page: Page) -> None:
    if result.trace:
        page.left_out(result.more, "earlier calls")
        page.items(map(_traced_line, result.trace), "calls")
    elif result.sessions:
        rows = [(local(one.last), one.name or "(unnamed)", *_cells(one)) for one in result.sessions]
        page.table([("last call", "conversation", *_HEADING), *rows], "conversations")
        page.left_out(result.more, "conversations")
    elif result.days:
        page.table([("day", *_HEADING), *((day.name, *_cells(day)) for day in result.days)], "days")
        page.left_out(result.more, "days")
    else:
        page.table([("tool", *_HEADING), *((tool.name, *_cells(tool)) for tool in result.tools)], "tools")
        _write_patterns(result, page)


def _write_patterns(result: Usage, page: Page) -> None:
    sections = {
        "errors": [f"{one.count:,}x {one.tool}: {one.message}".removesuffix(": ") for one in result.errors],
        "what follows what": [f"{one.count:,}x {one.first} -> {one.then}" for one in result.successions],
        "repeats": [
            f"{one.repeats:,}x {one.tool} {one.arguments}  ~{one.tokens:,} tok" for one in result.repeats
        ],
    }
    for heading, lines in sections.items():
        if lines:
            page.heading(heading)
            page.items(f"  {on_one_line(line)}" for line in lines[:_PATTERNS_SHOWN])
            page.left_out(len(lines) - _PATTERNS_SHOWN, "lines", "--json has them")


def _cells(calls: Calls) -> list[str]:
    counts = (f"{count:,}" for count in (calls.calls, calls.errors, calls.negatives))
    return [*counts, _duration(calls.median_ms), _duration(calls.p95_ms), f"~{calls.tokens:,}"]


def _duration(ms: float) -> str:
    return f"{ms:.0f}ms" if ms < 1000 else f"{ms / 1000:.1f}s"


def _traced_line(call: Traced) -> str:
    asked = f"{call.tool} {call.arguments}".rstrip()
    ending = (
        "" if call.outcome == journal.ANSWERED else f"  {call.outcome}: {call.message}".removesuffix(": ")
    )
    time = local(call.time, "%m-%d %H:%M:%S")
    return on_one_line(f"{time}  {call.surface}  {asked}  {_duration(call.ms)}  ~{call.tokens:,} tok{ending}")


@operation(group=Group.ACCOUNTS, example="ken usage --trace --errors", text=write_usage, needs_graph=False)
def usage(
    session: Session,
    *,
    since: Since | None = None,
    tool: Annotated[str, Param("Only this command or tool", metavar="NAME")] | None = None,
    conversation: Annotated[
        str, Param("Only the conversations whose id starts so", flag="--session", metavar="ID")
    ]
    | None = None,
    surface: Annotated[Literal["cli", "resident", "mcp", "python", "hook"], Param("Only this surface")]
    | None = None,
    errors: Annotated[bool, Param("Only calls that failed")] = False,
    trace: Annotated[bool, Param("List the latest calls, with arguments and messages")] = False,
    by: Annotated[Literal["tool", "session", "day"], Param("What to add up by")] = "tool",
    sessions: Annotated[bool, Param("Add up by conversation", superseded_by="--by session")] = False,
    daily: Annotated[bool, Param("Add up by day", superseded_by="--by day")] = False,
    all_projects: AllProjects = False,
    this_project: ThisProject = False,
    clear: Annotated[bool, Param("Delete the records, those of `ken gain` too", is_personal=True)] = False,
    limit: Limit = 50,
) -> Usage:
    """Report ken's own calls: counts, latency, tokens, errors, what follows what, and repeats.

    Records stay on this machine for 90 days, and hold no source text. KEN_USAGE=0 stops the recording.
    """
    sessions, daily = sessions or by == "session", daily or by == "day"
    if sessions and daily:
        raise KenError("it adds up by one thing at a time; give --by session or --by day")
    if trace + sessions + daily + clear > 1:
        raise KenError("--trace, --by and --clear exclude each other; give one of them")
    selection = selected(session, since, all_projects, this_project)
    if clear:
        if tool or conversation or surface or errors:
            raise KenError("--clear can be narrowed by --since alone; leave the other filters out")
        return Usage(
            selection.project, journal.is_on(), sums.summed("all", []), cleared=activity.clear(selection)
        )
    name = (tool or "").replace("_", " ")
    calls = [
        call
        for call in activity.entries(selection)
        if call.kind == "call"
        and f"{call.name} ".startswith(f"{name} ".lstrip())
        and call.conversation.startswith(conversation or "")
        and surface in (None, call.surface)
        and (not errors or call.outcome == journal.FAILED)
    ]
    days = sorted(sums.grouped(calls, _day), key=lambda day: day.name, reverse=True) if daily else []
    conversations = sums.conversations(calls) if sessions else []
    traced = calls if trace else []
    return Usage(
        selection.project,
        journal.is_on(),
        sums.summed("all", calls),
        sums.grouped(calls, lambda call: call.name),
        sums.grouped(calls, lambda call: call.surface),
        sums.failures(calls)[:limit],
        sums.successions(calls)[:limit],
        sums.repeats(calls)[:limit],
        days[:limit],
        [_conversation(one) for one in conversations[:limit]],
        [_traced(call) for call in traced[-limit:]],
        max(len(days or conversations or traced) - limit, 0),
    )


def _day(call: Entry) -> str:
    return date.fromtimestamp(call.time).isoformat()


def _conversation(calls: list[Entry]) -> Conversation:
    summed = msgspec.structs.asdict(sums.summed(calls[0].conversation, calls))
    return Conversation(**summed, first=moment(calls[0].time), last=moment(calls[-1].time))


def _traced(call: Entry) -> Traced:
    asked = call.surface, call.conversation, call.name, call.arguments
    return Traced(moment(call.time), *asked, call.outcome, call.message, call.ms, call.tokens)
