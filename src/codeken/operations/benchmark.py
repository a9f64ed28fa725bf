from __future__ import annotations

from pathlib import Path
from typing import Annotated

import msgspec

from codeken.audit.benchmark import Trial, trials
from codeken.audit.benchmark.cases import commit_cases, given_cases, symbol_cases
from codeken.core.errors import NotFoundError
from codeken.core.times import parse_time
from codeken.core.wording import on_one_line
from codeken.operations import Group, Limit, Page, Param, Session, Since, Surface, counted, operation
from codeken.operations._output import text_lines
from codeken.operations._page import plain_text
from codeken.operations.show import show

_WAYS = {"ken": "with ken", "whole_files": "whole files", "ranges": "ranges"}
_KINDS = {"symbol": "read a function", "commit": "a commit's task", "given": "your tasks"}
_QUESTION_WIDTH = 60


class Sum(msgspec.Struct, frozen=True):
    tokens: int
    found: int


class Total(msgspec.Struct, frozen=True):
    kind: str
    cases: int
    needs: int
    ken: Sum
    whole_files: Sum
    ranges: Sum


class Benchmark(msgspec.Struct, frozen=True):
    totals: list[Total]
    cases: list[Trial]


def write_benchmark(result: Benchmark, page: Page) -> None:
    page.heading("tokens, and how much of the needed code was there")
    rows = [
        (f"{_KINDS[total.kind]}, {counted(total.cases, 'case')}", *_cells(total)) for total in result.totals
    ]
    page.table([("cases", *_WAYS.values()), *rows])
    if missed := [case for case in result.cases if case.ken.missing]:
        page.heading("what ken left out")
        page.items(
            (
                f"  {on_one_line(case.question):.{_QUESTION_WIDTH}}: {', '.join(case.ken.missing)}"
                for case in missed
            ),
            "cases",
        )
    page.note("without ken, a script searches, then reads whole files or 100-line ranges; no model ran")
    page.note("so these are the tokens of one look, and no agent's bill")


def _cells(total: Total) -> list[str]:
    sums: list[Sum] = [getattr(total, way) for way in _WAYS]
    return [f"~{one.tokens:,} ({one.found}/{total.needs})" for one in sums]


@operation(
    group=Group.ACCOUNTS,
    example="ken benchmark --cases cases.toml",
    text=write_benchmark,
    surfaces=Surface.PERSON,
)
def benchmark(
    session: Session,
    *,
    cases: Annotated[str, Param("Your own cases, in TOML", metavar="FILE")] | None = None,
    since: Since | None = None,
    limit: Limit = 10,
    context_budget: Annotated[int, Param("The budget of `ken context`", minimum=200)] = 4000,
) -> Benchmark:
    """Compare tokens with and without ken on this repository, and whether the needed code was still there.

    It draws --limit functions, and takes as many small commits as tasks. A file of cases has instead, for
    each, a table [[case]] with `task`, and `needs`, a list of refs.
    """
    repository, start = session.repository, parse_time(since) if since else 0
    if cases is None:
        chosen = [*symbol_cases(repository, limit), *commit_cases(repository, limit, start)]
    else:
        chosen = given_cases(repository, session.folder / Path(cases).expanduser())
    if not chosen:
        raise NotFoundError("there is no function or commit to make a case of; write some for --cases FILE")

    def shown(ref: str) -> str:
        arguments = show.bind({"refs": [ref]})
        try:
            return plain_text(
                text_lines(show, show.function(session, **arguments), arguments, session.budget(None))
            )
        except NotFoundError as error:
            return str(error)

    done = trials(repository, chosen, context_budget, shown)
    kinds = dict.fromkeys(trial.kind for trial in done)
    return Benchmark([_total(kind, [trial for trial in done if trial.kind == kind]) for kind in kinds], done)


def _total(kind: str, done: list[Trial]) -> Total:
    outcomes = ([getattr(trial, way) for trial in done] for way in _WAYS)
    sums = (Sum(sum(one.tokens for one in own), sum(one.found for one in own)) for own in outcomes)
    return Total(kind, len(done), sum(trial.needs for trial in done), *sums)
