from __future__ import annotations

import msgspec

from codeken.agents.transcripts.records import Skipped
from codeken.audit.discover import Output, discovered
from codeken.operations import Group, Limit, Page, Session, Since, Surface, counted, operation
from codeken.operations._accounts import AllProjects, ThisProject, none_found, note_skipped, selected, share


class Discovered(msgspec.Struct, frozen=True):
    project: str | None
    totals: Output
    filters: list[Output]
    more_filters: int
    unfiltered: list[Output]
    more_unfiltered: int
    left_alone: Output
    """Reads, searches, pipes and machine formats."""
    already_filtered: Output
    skipped: Skipped


def write_discovered(result: Discovered, page: Page) -> None:
    totals = result.totals
    if not totals.runs:
        none_found(page, "agent ran a command", result.project)
    else:
        page.heading(
            f"today's filters would have removed ~{totals.removable:,} of ~{totals.tokens:,} tokens "
            f"({share(totals.removable, totals.tokens)}) from {counted(totals.runs, 'command')}"
        )
    _write_table(page, "filter", result.filters, result.more_filters)
    _write_table(page, "command without a filter", result.unfiltered, result.more_unfiltered)
    if result.unfiltered:
        page.note(
            "those get the generic pass alone; `ken filter record` and `ken filter generate` make a filter"
        )
    for output, why in ((result.left_alone, " (reads, searches, pipes)"), (result.already_filtered, "")):
        if output.runs:
            page.note(f"{output.name}{why}: {counted(output.runs, 'command')}, ~{output.tokens:,} tokens")
    note_skipped(page, result.skipped)


def _write_table(page: Page, heading: str, outputs: list[Output], more: int) -> None:
    rows = [(one.name, f"{one.runs:,}", f"~{one.tokens:,}", f"~{one.removable:,}") for one in outputs]
    if rows:
        page.table([(heading, "runs", "tokens", "removable"), *rows])
        page.left_out(more, "rows")


@operation(
    group=Group.ACCOUNTS,
    example="ken discover --since 7d",
    text=write_discovered,
    surfaces=Surface.PERSON,
    needs_graph=False,
)
def discover(
    session: Session,
    *,
    since: Since = "30d",
    all_projects: AllProjects = False,
    this_project: ThisProject = False,
    limit: Limit = 15,
) -> Discovered:
    """Try today's filters on the output of agents' past commands, and list the costliest that have none.

    No command is run again.
    """
    selection, skipped = selected(session, since, all_projects, this_project), Skipped()
    filtered, unfiltered, *others = discovered(selection, session.root_if_any, session.config, skipped)
    every = [*filtered, *unfiltered, *others]
    totals = Output(
        "all", *(sum(getattr(one, key) for one in every) for key in ("runs", "tokens", "removable"))
    )
    return Discovered(
        selection.project,
        totals,
        filtered[:limit],
        len(filtered[limit:]),
        unfiltered[:limit],
        len(unfiltered[limit:]),
        others[0],
        others[1],
        skipped,
    )
