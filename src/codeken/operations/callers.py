from __future__ import annotations

import msgspec

from codeken.core.symbols import FILE_KIND, SymbolData
from codeken.navigate.refs import resolve
from codeken.navigate.scope import Scope
from codeken.navigate.sources import Sources
from codeken.navigate.uses import Site, Uses
from codeken.navigate.wording import located, site_line
from codeken.operations import Group, Limit, Page, PathGlob, Ref, Session, counted, operation

# Without --limit the data is whole, but the text stays short.
SHOWN = 40
POSSIBLE_SHOWN = 10


class Call(msgspec.Struct, frozen=True):
    caller: SymbolData
    path: str
    line: int
    confidence: float
    text: str


class PossibleCall(msgspec.Struct, frozen=True):
    caller: SymbolData
    path: str
    line: int
    text: str
    via: str | None
    """The overridden member that it calls; None where its receiver is unknown."""


class Callers(msgspec.Struct, frozen=True):
    symbol: SymbolData
    calls: list[Call]
    possible: list[PossibleCall]
    total: int
    """Calls, those past the limit included."""
    total_possible: int
    other_uses: int
    """Those that are neither calls nor imports."""


def write_callers(result: Callers, page: Page) -> None:
    page.heading(located(result.symbol))
    calls = result.calls[: page.arguments["limit"] or SHOWN]
    if result.total:
        page.line(counted(result.total, "call"))
        page.items((site_line(call.caller, call.line, call.text) for call in calls), "calls")
        page.left_out(result.total - len(calls), "calls", "raise --limit, or narrow with --path")
    else:
        where = f" in {page.arguments['path']}" if page.arguments["path"] else ""
        page.line(f"no {'proven ' if result.total_possible else ''}callers{where}")
        if not result.total_possible:
            page.note("0 calls of that name stayed unresolved")
    write_possible(result.possible, result.total_possible, page)
    if result.symbol.kind == FILE_KIND:
        page.note("a file is not called; `ken deps --reverse` lists what imports it")
    if result.other_uses:
        page.note(f"{counted(result.other_uses, 'other use')}; `ken refs {result.symbol.handle}` lists them")


def write_possible(possible: list[PossibleCall], total: int, page: Page) -> None:
    groups: dict[str | None, list[PossibleCall]] = {}
    for call in possible:
        groups.setdefault(call.via, []).append(call)
    for via, calls in groups.items():
        count = ("at least " if total > len(possible) else "") + counted(len(calls), "call")
        why = (
            f"{count} of {via}, which it overrides" if via else f"{count} of that name on an unknown receiver"
        )
        shown = calls[: page.arguments["limit"] or POSSIBLE_SHOWN]
        page.line(f"possible: {why}")
        page.items((site_line(call.caller, call.line, call.text) for call in shown), "possible calls")
        page.left_out(len(calls) - len(shown), "possible calls")
    page.left_out(total - len(possible), "possible calls")


def possible_calls(sites: list[Site], sources: Sources) -> list[PossibleCall]:
    return [
        PossibleCall(
            SymbolData.of(user), user.path, line, sources.quote(user.path, line), via.name if via else None
        )
        for user, line, _, _, via in sites
    ]


@operation(group=Group.NAVIGATE, example="ken callers Cart.total", text=write_callers)
def callers(
    session: Session, ref: Ref, *, path: PathGlob | None = None, limit: Limit | None = None
) -> Callers:
    """List the calls to a symbol, and apart from them the possible ones.

    A possible call either names a member that this one overrides, or has its name and an unknown receiver.
    """
    graph, sources = session.repository.graph, Sources(session.repository)
    symbol = resolve(graph, ref)
    uses = Uses(graph, session.config, symbol, Scope(graph, path), session.repository.work_tree().web)
    proven, possible = uses.calls(), uses.possible()
    calls = [
        Call(SymbolData.of(user), user.path, line, confidence, sources.quote(user.path, line))
        for user, line, _, confidence, _ in proven[:limit]
    ]
    return Callers(
        SymbolData.of(symbol),
        calls,
        possible_calls(possible[:limit], sources),
        total=len(proven),
        total_possible=len(possible),
        other_uses=len(uses.others()),
    )
