"""The text of `ken github pr` and `review`."""

from __future__ import annotations

from collections import Counter

from codeken.change.findings import NOUNS, SEVERITIES
from codeken.change.reviewers import Reviewer
from codeken.core.foreign_text import escaped
from codeken.core.symbols import FILE_KIND
from codeken.github.records import (
    FAILED,
    OPEN,
    PENDING,
)
from codeken.navigate.wording import located
from codeken.operations import Page, counted
from codeken.operations._changed import ChangedSymbol
from codeken.operations._github_lists import age, labels_of, quoted, standing_of, state_of, write_freshness
from codeken.operations._github_report import Caller, Report, Reviewed

# The data is whole, but each list of the text stays short.
_SHOWN = 15


def write_report(result: Report, page: Page) -> None:
    _write_header(result, page)
    _write_checks(result, page)
    if isinstance(result, Reviewed):
        _write_findings(result, page)
    if result.basis == "paths":
        page.note(f"went by paths, since git lacks its commits; for symbols, run: {result.fetch_command}")
    files = [f"{file.change} {file.path}  +{file.additions} -{file.deletions}" for file in result.files]
    _write_list("files", "file", files, page)
    if (unlisted := result.pull_request.changed_files - len(files)) > 0:
        page.note(f"GitHub did not list {counted(unlisted, 'more file')}")
    _write_list("changed", "symbol", [_changed_line(symbol) for symbol in result.changed], page)
    title = "callers" if result.basis == "commits" else "callers of anything in these files"
    _write_list(title, "symbol", [_caller_line(caller) for caller in result.callers], page)
    _write_list("tests", "file", [f"{test.path}  {test.reason}" for test in result.tests], page)
    _write_list("suggested", "reviewer", [_reviewer_line(reviewer) for reviewer in result.reviewers], page)
    for problem in result.codeowners_problems:
        page.note(problem)
    if missing := result.pull_request.missing:
        page.note(f"possibly incomplete or old: its {', '.join(missing).replace('_', ' ')}")
    write_freshness(result.cache, page)


def _write_header(result: Report, page: Page) -> None:
    one = result.pull_request
    page.heading(f"#{one.number} {quoted(one.title)}  {one.url}")
    size = f"{counted(one.commits, 'commit')}, +{one.additions:,} -{one.deletions:,}"
    facts = [state_of(one), f"by {one.author}", f"{one.head} into {one.base}", size]
    facts += [f"updated {age(one.updated_at)}", *(standing_of(one) if one.state == OPEN else ())]
    page.line(", ".join([*facts, *labels_of(one)]))
    if result.closes:
        page.line(f"closes {', '.join(result.closes)}")
    reviews = [f"{review.author} {review.state.replace('_', ' ')}" for review in result.reviews]
    if reviews := reviews + [f"{name} asked" for name in result.requested_reviewers]:
        page.line(f"reviews: {', '.join(reviews)}")


def _write_checks(result: Report, page: Page) -> None:
    counts = Counter(one.outcome for one in result.checks)
    tally = ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items())
    page.heading(
        f"status checks: {tally or ('unknown' if 'checks' in result.pull_request.missing else 'none')}"
    )
    unsettled = [one for one in result.checks if one.outcome in (FAILED, PENDING)]
    lines = [f"{one.state.replace('_', ' ')} {quoted(one.name)}  {one.url}".rstrip() for one in unsettled]
    _write_some(lines, "checks", page)


def _write_findings(result: Reviewed, page: Page) -> None:
    counts = Counter(finding.severity for finding in result.findings)
    tally = ", ".join(
        counted(counts[severity], NOUNS[severity]) for severity in SEVERITIES if counts[severity]
    )
    page.heading(f"findings: {tally or ('none' if result.is_checked else 'not checked')}")
    lines = [f"{one.severity} {one.rule} {one.path}:{one.line} {one.message}" for one in result.findings]
    page.items(map(escaped, lines), "findings")


def _write_list(title: str, noun: str, lines: list[str], page: Page) -> None:
    if lines:
        page.heading(
            f"{title}: {len(lines):,}" if title == f"{noun}s" else f"{title}: {counted(len(lines), noun)}"
        )
        _write_some(lines, f"{noun}s", page)


def _write_some(lines: list[str], noun: str, page: Page) -> None:
    shown = page.arguments["limit"] or _SHOWN
    # Its author chose the names of its files, and the text of its code.
    page.items(map(escaped, lines[:shown]), noun)
    page.left_out(len(lines) - shown, noun)


def _changed_line(symbol: ChangedSymbol) -> str:
    return f"{symbol.change} {located(symbol)}" + (f"  was {symbol.former}" if symbol.former else "")


def _caller_line(caller: Caller) -> str:
    within = "" if caller.kind == FILE_KIND else f" {caller.name}"
    return f"{caller.path}:{caller.site}{within}  {caller.relation} {caller.target}"


def _reviewer_line(reviewer: Reviewer) -> str:
    reasons = (
        f"code owner of {counted(reviewer.files, 'file')}" if reviewer.files else "",
        f"{reviewer.share:.0%} of recent work in {counted(reviewer.commits, 'commit')}"
        * bool(reviewer.commits),
        "already asked" if reviewer.is_asked else "",
    )
    address = f" <{reviewer.email}>" if reviewer.email and not reviewer.files else ""
    return f"{reviewer.name}{address}  {', '.join(filter(None, reasons))}"
