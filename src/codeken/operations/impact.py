from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import Annotated

import msgspec
from msgspec.structs import asdict

from codeken.change.difference import Difference
from codeken.change.impact import (
    Changed,
    Reached,
    changed_symbols,
    constructions,
    former_edges,
    reach,
    with_members,
)
from codeken.core.changes import ADDED, REMOVED
from codeken.core.errors import KenError
from codeken.core.symbols import FILE_KIND, Symbol, SymbolData
from codeken.core.testfiles import is_inline_test, is_test
from codeken.index.history import History
from codeken.index.views import View
from codeken.knowledge.documents import documents_for
from codeken.knowledge.mirrors.governing import sources_for
from codeken.languages.registry import NOT_CODE, language_name
from codeken.navigate.possible import possible_callers
from codeken.navigate.refs import resolve_forms
from codeken.navigate.wording import located
from codeken.operations import Base, Diff, Group, Limit, Page, Param, Ref, Session, counted, operation
from codeken.operations._changed import ChangedSymbol

# Without --limit the data is whole, but each list of the text stays short.
_SHOWN = 25


class ImpactedSymbol(SymbolData, frozen=True):
    depth: int
    relation: str
    target: str
    """The name of the symbol one level nearer, which it depends on."""
    site: int
    """The line at which it does."""
    is_test: bool


class TestFile(msgspec.Struct, frozen=True):
    path: str
    depth: int


class Partner(msgspec.Struct, frozen=True):
    path: str
    of: str
    """The changed file that it usually changes with."""
    together: int
    commits: int
    """How many commits the changed file has had."""


class GoverningDocument(msgspec.Struct, frozen=True):
    path: str
    reason: str
    owner: str | None
    third_party: bool = False
    """It is a remote source, and `path` is its ref."""


class Impact(msgspec.Struct, frozen=True):
    changed: list[ChangedSymbol]
    impacted: list[ImpactedSymbol]
    tests: list[TestFile]
    total: int
    """Impacted symbols, those past the limit included."""
    possible: int
    """Calls that share a changed symbol's name, but whose receiver is unknown."""
    cochange: list[Partner]
    documents: list[GoverningDocument]


def write_impact(result: Impact, page: Page) -> None:
    if not result.changed:
        page.line(f"nothing differs from {page.arguments['base'] or 'HEAD'}")
        return
    shown = page.arguments["limit"] or _SHOWN

    def some(lines: list[str], noun: str) -> None:
        page.items(lines[:shown], noun)
        page.left_out(len(lines) - shown, noun)

    some([_changed_line(symbol) for symbol in _worth_a_line(result.changed)], "changes")
    outside_tests = [symbol for symbol in result.impacted if not symbol.is_test]
    for depth, group in groupby(outside_tests, key=lambda symbol: symbol.depth):
        lines = [_impacted_line(symbol) for symbol in group]
        page.heading(f"depth {depth}: {counted(len(lines), 'symbol')}")
        some(lines, "symbols")
    page.left_out(result.total - len(result.impacted), "symbols")
    if not result.total:
        page.line("nothing depends on " + ("it" if len(result.changed) == 1 else "them"))
    if result.tests:
        page.heading(f"tests: {counted(len(result.tests), 'file')}")
        some([f"{test.path}  depth {test.depth}" for test in result.tests], "test files")
    if result.cochange:
        page.heading(f"often changed too: {counted(len(result.cochange), 'file')}")
        some(
            [f"{one.path}  {one.together} of {one.commits} commits to {one.of}" for one in result.cochange],
            "files",
        )
    if result.documents:
        page.heading(f"documents: {counted(len(result.documents), 'file')}")
        some(
            [f"{one.path}  {one.reason}{'  (third-party)' * one.third_party}" for one in result.documents],
            "documents",
        )
    if result.possible:
        page.note(
            f"{counted(result.possible, 'possible call')} on unknown receivers; `ken callers` lists them"
        )


def _worth_a_line(changed: list[ChangedSymbol]) -> list[ChangedSymbol]:
    """A document or a data file that came or went stands for its keys and headings."""
    files = (one.path for one in changed if one.kind == FILE_KIND and one.change in (ADDED, REMOVED))
    whole = {path for path in files if language_name(path, {}) in NOT_CODE}
    return [one for one in changed if one.kind == FILE_KIND or one.path not in whole]


def _changed_line(symbol: ChangedSymbol) -> str:
    label = f"{symbol.change} " if symbol.change else ""
    return label + located(symbol) + (f"  was {symbol.former}" if symbol.former else "")


def _impacted_line(symbol: ImpactedSymbol) -> str:
    within = "" if symbol.kind == FILE_KIND else f" {symbol.name}"
    return f"{symbol.path}:{symbol.site}{within}  {symbol.relation} {symbol.target}"


@operation(group=Group.CHANGE, example="ken impact Cart.total", text=write_impact)
def impact(
    session: Session,
    ref: Ref | None = None,
    *,
    diff: Diff = False,
    base: Base | None = None,
    depth: Annotated[int, Param("Levels to follow", minimum=1, maximum=20)] = 2,
    limit: Limit | None = None,
) -> Impact:
    """List what depends on a symbol or on the uncommitted changes, and the tests that reach it.

    That is callers, other uses, overriders and importers, nearest first. Callers of deleted code count.
    It also names the files that usually change with it, and the documents that govern it.
    """
    if (ref is None) == (not diff and base is None):
        raise KenError("impact takes either a REF or --diff; for example: ken impact Cart.total")
    repository, neighbours = session.repository, session.neighbours
    view = repository.work_tree()
    if ref is not None:
        symbol, *overloads = resolve_forms(repository.graph, ref)
        changed = [Changed("", symbol)]
        seeds = [*with_members(view, symbol), *overloads]
        reached = reach(view, seeds, depth, constructions(view, [symbol]))
        reached += neighbours.reached_by(seeds, depth) if neighbours else []
        documents = _documents(session, view, seeds)
    else:
        difference = Difference(repository.view("HEAD" if base is None else base), view)
        changed = changed_symbols(difference)
        seeds = [*(one.symbol for one in changed), *difference.removed.values()]
        reached = reach(view, seeds, depth, [*former_edges(difference), *constructions(view, seeds)])
        reached += neighbours.reached_by_change(difference, depth) if neighbours else []
        documents = _documents(session, view, seeds) | _documents(
            session, difference.before, difference.removed.values()
        )
    return _result(session, changed, reached, list(documents.values()), limit)


def _documents(session: Session, view: View, symbols: Iterable[Symbol]) -> dict[str, GoverningDocument]:
    wanted = list(symbols)
    own = [one for one in documents_for(session.repository, view, wanted) if not one.retired]
    found = [GoverningDocument(one.path, one.reason, one.owner or None) for one in own]
    for source in sources_for(session.repository, view, wanted):
        found.append(GoverningDocument(source.path, source.reason, None, third_party=True))
    return {one.path: one for one in found}


def _partners(session: Session, paths: set[str]) -> list[Partner]:
    """Files that are in the change already need no reminder."""
    history, graph = History.of(session.repository), session.repository.graph
    partners = history.usual_partners(paths) if history and paths else []
    return [Partner(*partner) for partner in partners if graph.file(partner.path)]


def _result(
    session: Session,
    changed: list[Changed],
    reached: list[Reached],
    documents: list[GoverningDocument],
    limit: int | None,
) -> Impact:
    config, graph = session.config, session.repository.graph
    paths = {one.symbol.path for one in changed} | {one.symbol.path for one in reached}
    # Another repository's name stands before its paths.
    in_tests = {
        path: is_test(path.replace(":", "/", 1) if session.neighbours else path, config) for path in paths
    }

    def is_a_test(symbol: Symbol) -> bool:
        return in_tests[symbol.path] or is_inline_test(symbol.name)

    reached = sorted(reached, key=lambda one: (one.depth, is_a_test(one.symbol)))
    present = [one.symbol.path for one in changed if one.how and graph.file(one.symbol.path)]
    tests = {path: 0 for path in present if in_tests[path]}
    for one in reached:
        if is_a_test(one.symbol):
            tests.setdefault(one.symbol.path, one.depth)
    methods = [
        one.symbol for one in changed if one.how not in (ADDED, REMOVED) and one.symbol.kind == "method"
    ]
    return Impact(
        [ChangedSymbol.of_change(one) for one in changed],
        [_impacted_data(one, is_a_test(one.symbol)) for one in reached[:limit]],
        [TestFile(path, depth) for path, depth in tests.items()],
        total=len(reached),
        possible=len({guess for method in methods for guess in possible_callers(graph, method)}),
        cochange=_partners(session, {one.symbol.path for one in changed}),
        documents=documents,
    )


def _impacted_data(reached: Reached, in_a_test: bool) -> ImpactedSymbol:
    return ImpactedSymbol(
        **asdict(SymbolData.of(reached.symbol)),
        depth=reached.depth,
        relation=reached.relation,
        target=reached.target.name,
        site=reached.line,
        is_test=in_a_test,
    )
