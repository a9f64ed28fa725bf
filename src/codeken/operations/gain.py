from __future__ import annotations

import msgspec

from codeken.agents.transcripts.records import Skipped
from codeken.audit import activity
from codeken.audit.gain import Gained, changes_in, grouped
from codeken.operations import Group, Limit, Page, Session, Since, counted, operation
from codeken.operations._accounts import (
    AllProjects,
    ThisProject,
    from_home,
    none_found,
    note_skipped,
    selected,
    share,
)


class Gain(msgspec.Struct, frozen=True):
    project: str | None
    totals: Gained
    sources: list[Gained]
    commands: list[Gained]
    """Each is named after its source, as in "filter: pytest"."""
    more: int
    projects: list[Gained]
    skipped: Skipped


def write_gain(result: Gain, page: Page) -> None:
    totals = result.totals
    if not result.commands:
        none_found(page, "outline, ledger or filter was at work", result.project)
        return
    page.heading(
        f"{_tokens(totals.net)} of ~{totals.before:,} tokens removed ({share(totals.net, totals.before)}) in "
        f"{counted(totals.runs, 'run')}, after ~{totals.refetched:,} were fetched again"
    )
    _write_table(page, "source", result.sources)
    _write_table(page, "command", result.commands)
    page.left_out(result.more, "commands")
    if result.project is None:
        _write_table(page, "project", result.projects)
    page.note("these are tokens and not money: turns that a cut may have cost are not counted")
    note_skipped(page, result.skipped)


def _write_table(page: Page, noun: str, groups: list[Gained]) -> None:
    rows = [
        (
            from_home(group.name),
            f"{group.runs:,}",
            f"{group.idle_runs:,}",
            *map(_tokens, (group.before, group.after, group.refetched, group.net)),
        )
        for group in groups
    ]
    page.table([(noun, "runs", "no gain", "before", "after", "fetched again", "net"), *rows], f"{noun}s")


def _tokens(count: int) -> str:
    return f"~{count:,}" if count >= 0 else f"-~{-count:,}"


@operation(group=Group.ACCOUNTS, example="ken gain --all-projects", text=write_gain, needs_graph=False)
def gain(
    session: Session,
    *,
    since: Since = "30d",
    all_projects: AllProjects = False,
    this_project: ThisProject = False,
    limit: Limit = 20,
) -> Gain:
    """Report the tokens that outlines, the ledger and filters removed, less what was fetched again.

    Runs that removed nothing count too, and only what an agent would have been shown is credited.
    """
    selection, skipped = selected(session, since, all_projects, this_project), Skipped()
    changes = changes_in(activity.entries(selection), skipped)
    commands = grouped(changes, lambda entry: f"{entry.source}: {entry.name}")
    return Gain(
        selection.project,
        next(iter(grouped(changes, lambda entry: "all")), Gained("all")),
        grouped(changes, lambda entry: entry.source),
        commands[:limit],
        len(commands[limit:]),
        grouped(changes, lambda entry: entry.project or "(none)"),
        skipped,
    )
