from __future__ import annotations

import msgspec

from codeken.context.enrichment.guesses import verdicts_on
from codeken.context.enrichment.verdicts import LinkVerdict, Verdicts
from codeken.core.symbols import FILE_KIND, Symbol, SymbolData
from codeken.navigate.overloads import forms_of
from codeken.navigate.refs import resolve
from codeken.navigate.scope import Scope
from codeken.navigate.sources import Sources
from codeken.navigate.uses import Site, Uses
from codeken.navigate.wording import located, site_line
from codeken.operations import Group, Limit, Page, PathGlob, Ref, Session, counted, operation

# Without --limit the data is whole, but the text stays short.
SHOWN = 40
POSSIBLE_SHOWN = 10
_MODEL_VIEWS = {"yes": "a model says yes", "unsure": "a model is unsure", "no": "a model says no"}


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
    verdict: LinkVerdict | None
    """A model's, after `ken enrich --edges`."""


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
            page.note("no call of that name stayed unresolved")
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
        page.items(map(_possible_line, shown), "possible calls")
        page.left_out(len(calls) - len(shown), "possible calls")
    page.left_out(total - len(possible), "possible calls")


def _possible_line(call: PossibleCall) -> str:
    line = site_line(call.caller, call.line, call.text)
    return f"{line}  ({_MODEL_VIEWS[call.verdict.holds]})" if call.verdict else line


def possible_calls(
    session: Session, symbol: Symbol, sites: list[Site], sources: Sources, limit: int | None
) -> list[PossibleCall]:
    """Those that a model confirms come first, and those that it denies last."""
    paths = {site.user.path for site in sites if not site.via}
    judged = verdicts_on(session.repository.graph, Verdicts(session.root, session.warn), [symbol], paths)
    verdicts = {(guess.source, guess.line): verdict for guess, _, verdict in judged}

    def verdict_on(site: Site) -> LinkVerdict | None:
        return None if site.via else verdicts.get((site.user.id, site.line))

    def place(site: Site) -> tuple[bool, int]:
        verdict = verdict_on(site)
        return site.via is None, list(_MODEL_VIEWS).index(verdict.holds if verdict else "unsure")

    return [
        PossibleCall(
            SymbolData.of(site.user),
            site.user.path,
            site.line,
            sources.quote(site.user.path, site.line),
            site.via.name if site.via else None,
            verdict_on(site),
        )
        for site in sorted(sites, key=place)[:limit]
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
    foreign = session.neighbours.calls_of(forms_of(graph, symbol)) if session.neighbours and not path else []
    calls += [
        Call(SymbolData.of(one.caller), one.caller.path, one.line, one.confidence, one.text)
        for one in foreign
    ]
    return Callers(
        SymbolData.of(symbol),
        calls[:limit],
        possible_calls(session, symbol, possible, sources, limit),
        total=len(proven) + len(foreign),
        total_possible=len(possible),
        other_uses=len(uses.others()),
    )
