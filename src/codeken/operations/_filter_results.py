"""The results of `ken filter`, and their text forms."""

from __future__ import annotations

import msgspec

from codeken.core.wording import counted
from codeken.operations._page import Page


class Applied(msgspec.Struct, frozen=True):
    filter: str
    """Its name, "generic" for the generic pass alone, or empty if nothing was filtered."""
    text: str
    bytes_left_out: int


class Entry(msgspec.Struct, frozen=True):
    name: str
    origin: str
    """repository, user or bundled."""
    path: str
    state: str
    """active, untrusted, replaced or broken."""
    commands: list[str] = []
    cases: int = 0
    problem: str = ""


class Listed(msgspec.Struct, frozen=True):
    filters: list[Entry]
    bypass: str = ""
    """For a command, why its output is left as it is."""
    untrusted: list[str] = []
    """For a command, the repository's filters that name it, but wait for `ken trust`."""


class Sample(msgspec.Struct, frozen=True):
    name: str
    command: str
    exit_code: int
    raw: str
    shown: str
    """What the rules make of it now, whatever the case expects."""


class Sampled(msgspec.Struct, frozen=True):
    name: str
    path: str
    cases: list[Sample]


class Problem(msgspec.Struct, frozen=True):
    filter: str
    case: str
    message: str


class Verified(msgspec.Struct, frozen=True):
    filters: int
    cases: int
    updated: int
    problems: list[Problem]


class Written(msgspec.Struct, frozen=True):
    name: str
    path: str
    cases: int
    raw_bytes: int
    shown_bytes: int
    drop: list[str]
    keep: list[str]
    needs_trust: bool
    refused: list[str] = []
    """The model's patterns that were left out, each with the reason."""
    commands: list[str] = []


def write_list(result: Listed, page: Page) -> None:
    def remark(entry: Entry) -> str:
        return {
            "untrusted": "(ignored until `ken trust`)",
            "replaced": "(replaced by the one above)",
            "broken": f"(broken: {entry.problem})",
        }.get(entry.state, "")

    page.table(
        ((item.name, item.origin, ", ".join(item.commands), remark(item)) for item in result.filters),
        "filters",
    )


def write_active(result: Listed, page: Page) -> None:
    if result.bypass:
        page.line(f"not filtered: {result.bypass}")
    elif result.filters:
        write_list(result, page)
    else:
        page.line("no filter fits, so the generic pass alone applies")
    if result.untrusted:
        page.note(f"ignored until `ken trust`: {', '.join(result.untrusted)}")


def write_sampled(result: Sampled, page: Page) -> None:
    page.line(f"{result.path}: {counted(len(result.cases), 'case')}")
    for number, case in enumerate(result.cases, 1):
        page.heading(f"case {number}, raw: {case.command or case.name} (exit {case.exit_code})")
        page.code(case.raw)
        page.heading(f"case {number}, filtered")
        page.code(case.shown)


def write_verified(result: Verified, page: Page) -> None:
    places = ((", ".join(filter(None, [item.filter, item.case])), item.message) for item in result.problems)
    page.items((f"{place}: {message}" for place, message in places), "problems")
    updated = f", {result.updated:,} updated" if result.updated else ""
    counts = f"{counted(result.filters, 'filter')}, {counted(result.cases, 'case')}{updated}"
    page.line(f"{counts}, {counted(len(result.problems), 'problem')}")


def write_written(result: Written, page: Page) -> None:
    page.line(f"wrote {result.path}, for {', '.join(result.commands)}")
    page.items((f"left out {refusal}" for refusal in result.refused), "patterns")
    page.line(
        f"{counted(result.cases, 'case')}: {result.shown_bytes:,} of {result.raw_bytes:,} bytes are shown"
    )
    if result.drop or result.keep:
        page.note(f"read each case's `shown`; after an edit, run `ken filter verify {result.name} --update`")
    else:
        page.note(f"it has no rules yet; write `drop` and `keep`, or run `ken filter generate {result.name}`")
    if result.needs_trust:
        page.note("it takes effect once you run `ken trust`")
