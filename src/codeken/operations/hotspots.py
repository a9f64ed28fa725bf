from __future__ import annotations

import msgspec

from codeken.change.hotspots import Hotspot
from codeken.change.hotspots import hotspots as ranked
from codeken.core.symbols import SymbolData
from codeken.core.testfiles import is_test
from codeken.core.times import parse_time
from codeken.index.history import History
from codeken.languages.registry import NOT_CODE
from codeken.navigate.scope import Scope
from codeken.operations import Group, Limit, Page, PathGlob, Session, Since, Tests, counted, operation


class HotFile(msgspec.Struct, frozen=True):
    path: str
    score: float
    commits: int
    churn: float
    """Its commits, each halved for every 180 days before the newest."""
    complexity: int
    """The cyclomatic complexity of all its functions, estimated from keywords."""
    fan_in: int
    """How many other files use it."""
    hardest: SymbolData | None
    hardest_complexity: int


class Hotspots(msgspec.Struct, frozen=True):
    hotspots: list[HotFile]
    total: int
    incomplete: str | None
    """Why older commits were not read."""


def write_hotspots(result: Hotspots, page: Page) -> None:
    page.table(map(_cells, result.hotspots), "files")
    page.left_out(result.total - len(result.hotspots), "files")
    if not result.total:
        page.line(
            "no commit touched code"
            + (f" since {page.arguments['since']}" if page.arguments["since"] else "")
        )
        if result.incomplete:
            page.note(result.incomplete)


def _cells(file: HotFile) -> tuple[str, ...]:
    return (
        f"{file.score:.2f}",
        file.path,
        counted(file.commits, "commit"),
        f"complexity {file.complexity:,}",
        f"used by {counted(file.fan_in, 'file')}",
        f"hardest {file.hardest.name} ({file.hardest_complexity})" if file.hardest else "",
    )


@operation(group=Group.HISTORY, example="ken hotspots --since 1y", text=write_hotspots)
def hotspots(
    session: Session,
    *,
    path: PathGlob | None = None,
    since: Since | None = None,
    tests: Tests = False,
    limit: Limit = 20,
) -> Hotspots:
    """Rank files by recent churn, complexity and how many others use them."""
    repository = session.repository
    history, view = History.required(repository), repository.work_tree()
    scope = Scope(repository.graph, path)
    paths = [
        file
        for file, language in view.languages.items()
        if language not in NOT_CODE and file in scope and (tests or not is_test(file, session.config))
    ]
    earliest = None if since is None else parse_time(since)
    found = ranked(view, history, paths, earliest)
    return Hotspots([_data(spot) for spot in found[:limit]], len(found), history.limit(earliest))


def _data(spot: Hotspot) -> HotFile:
    hardest = SymbolData.of(spot.hardest) if spot.hardest else None
    measures = spot.commits, spot.churn, spot.complexity, spot.fan_in
    return HotFile(spot.path, spot.score, *measures, hardest, spot.hardest_complexity)
