from __future__ import annotations

import sys
import time
from contextlib import suppress
from select import select
from typing import Annotated, Literal

import msgspec

from codeken.agents.transcripts.records import Skipped
from codeken.audit.cost import By, Spending, Tally, Tokens, block_end, combined
from codeken.audit.prices import Prices
from codeken.audit.replies import Reading, replies
from codeken.audit.statusline import Statusline
from codeken.core.errors import KenError
from codeken.operations import Group, Limit, Page, Param, Session, Since, Surface, counted, operation
from codeken.operations._accounts import (
    AllProjects,
    ThisProject,
    from_home,
    local,
    moment,
    none_found,
    note_skipped,
    selected,
)

_INPUT_SECONDS = 0.2
_LARGEST_INPUT = 1 << 20


class Spent(Tokens, kw_only=True):
    name: str
    subagent_replies: int
    usd: float | None
    """For the replies that have a price. None if none has."""
    unpriced_replies: int
    agents: list[str]
    models: list[str]
    first: str | None
    last: str | None


class Cost(msgspec.Struct, frozen=True):
    totals: Tokens
    usd: float | None
    project: str | None
    by: str
    groups: list[Spent]
    more: int
    unpriced_models: list[str]
    prices_as_of: str
    transcripts: int
    transcripts_read: int
    """Those that were new or had changed."""
    skipped: Skipped
    statusline: str | None = None
    has_own_prices: bool = False
    """Whether the setting `prices` priced any reply."""


class _Host(msgspec.Struct):
    """What Claude Code sends to the command of its status line."""

    session_id: str = ""


def write_cost(result: Cost, page: Page) -> None:
    if result.statusline is not None:
        page.line(result.statusline)
        return
    if result.totals.replies:
        heading = [result.by, "replies", "input", "output", "cache read", "cache write", "price"]
        heading += ("agent", "last reply") if result.by == "session" else ()
        page.table([heading, *(_row(group, result.by) for group in result.groups)], f"{result.by}s")
        page.left_out(result.more, f"{result.by}s")
        totals, price = result.totals, price_text(result.usd, bool(result.unpriced_models))
        page.line(
            f"total: {counted(totals.replies, 'reply', 'replies')}, {totals.input_tokens:,} input, "
            f"{totals.output_tokens:,} output, {totals.cache_read_tokens:,} cache read, "
            f"{totals.cache_write_tokens:,} cache write; {price}"
        )
    else:
        none_found(page, "replies of Claude Code, Codex, Gemini CLI or OpenCode", result.project)
    if result.usd is not None:
        own = "your own prices, or else " if result.has_own_prices else ""
        page.note(
            f"estimated from {own}list prices of {result.prices_as_of}; a subscription is billed otherwise"
        )
    if result.unpriced_models:
        page.note(f"no price for {', '.join(result.unpriced_models)}; the setting `prices` can give one")
    note_skipped(page, result.skipped)


def _row(group: Spent, by: str) -> list[str]:
    counts = (f"{getattr(group, field):,}" for field in Tokens.__struct_fields__)
    about = [", ".join(group.agents), local(group.last)] if by == "session" else []
    return [from_home(group.name), *counts, price_text(group.usd, bool(group.unpriced_replies)), *about]


def price_text(usd: float | None, is_partial: bool) -> str:
    if usd is None:
        return "no price"
    return f"~${usd:,.{4 if 0 < usd < 0.01 else 2}f}" + "+" * is_partial


@operation(group=Group.ACCOUNTS, example="ken cost --by model --since 7d", text=write_cost, needs_graph=False)
def cost(
    session: Session,
    *,
    by: Annotated[By, Param("What to add up by; a block is five hours")] = "day",
    since: Since | None = None,
    agent: Annotated[
        Literal["claude", "codex", "gemini", "opencode"], Param("Only this agent", metavar="NAME")
    ]
    | None = None,
    all_projects: AllProjects = False,
    this_project: ThisProject = False,
    statusline: Annotated[
        bool, Param("One line: this session, today and the open block", is_personal=True)
    ] = False,
    limit: Limit = 100,
) -> Cost:
    """Add up the tokens that agents were billed for, and estimate their price.

    It reads the transcripts of Claude Code, Codex, Gemini CLI and OpenCode, subagents included, and counts
    each reply once. `--by project` covers every project, unless --this-project is given.
    """
    if statusline and agent:
        raise KenError("--statusline covers every agent; leave --agent out")
    starts_wide = by == "project" and session.surface not in Surface.SERVED
    selection = selected(session, since, all_projects, this_project, starts_wide=starts_wide)
    prices, reading = Prices(session.config.prices), Reading()
    tally = Tally(by, selection, prices)
    bar = Statusline(selection, _hosts_session(session), prices) if statusline else None
    for name, reply in bar.read(reading) if bar else replies(selection, reading):
        if agent in (None, name):
            tally.add(name, reply)
    groups = tally.groups()
    total = combined(groups)
    return Cost(
        Tokens(*(getattr(total, field) for field in Tokens.__struct_fields__)),
        total.usd,
        selection.project,
        by,
        [_spent(group) for group in groups[:limit]],
        len(groups[limit:]),
        sorted(tally.unpriced_models),
        prices.as_of,
        reading.transcripts,
        reading.changed,
        reading.skipped,
        _line(bar) if bar else None,
        prices.has_used_the_users,
    )


def _spent(group: Spending) -> Spent:
    fields = msgspec.structs.asdict(group)
    fields.update(first=moment(group.first), last=moment(group.last))
    return Spent(**fields)


def _line(bar: Statusline) -> str:
    block = bar.block()
    parts = [f"session {_brief(bar.session())}", f"today {_brief(bar.today())}"]
    if block:
        hours, minutes = divmod(int(block_end(block) - time.time()) // 60, 60)
        parts.append(f"block {_brief(block)} ({hours}h{minutes:02}m left)")
    return " | ".join(parts)


def _brief(spending: Spending | None) -> str:
    if spending is None:
        return "$0"
    if spending.usd is None:
        return f"{spending.prompt_tokens + spending.output_tokens:,} tok"
    return price_text(spending.usd, bool(spending.unpriced_replies))


def _hosts_session(session: Session) -> str:
    """An input that is left open must not hold up a status bar."""
    if session.surface is not Surface.CLI or sys.stdin is None or sys.stdin.isatty():
        return ""
    with suppress(OSError, ValueError):
        if not select([sys.stdin], [], [], _INPUT_SECONDS)[0]:
            return ""
    with suppress(OSError, ValueError):
        return msgspec.json.decode(sys.stdin.buffer.read1(_LARGEST_INPUT), type=_Host).session_id  # type: ignore[union-attr]
    return ""
