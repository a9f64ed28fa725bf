from __future__ import annotations

from typing import Annotated

import msgspec
from msgspec.structs import asdict

from codeken.core.errors import KenError, NotFoundError
from codeken.core.suggest import did_you_mean
from codeken.core.symbols import KINDS, SymbolData
from codeken.knowledge.mirrors.passages import Passage, search
from codeken.navigate.finding import find_symbols
from codeken.navigate.scope import Scope
from codeken.navigate.wording import first_sentence, located
from codeken.operations import Group, Limit, Page, Param, PathGlob, Session, operation
from codeken.operations._sources import WithSources

_LONGEST_QUERY = 2000
_CAPTIONS = {
    "spelling": "spelt alike:",
    "doc": "by docs or path:",
    "text": "by their text:",
    "partial": "with some of the words:",
}


class Found(SymbolData, frozen=True):
    match: str
    """How it matched: exact, prefix, words, path, spelling, doc, text or partial."""
    summary: str
    """The first sentence of its docs."""


class Finds(msgspec.Struct, frozen=True):
    symbols: list[Found]
    more: int
    """At least this many were left out."""
    sources: list[Passage] = []
    more_sources: int = 0
    """The passages that the limit left out."""


def write_finds(result: Finds, page: Page) -> None:
    entries, previous = [], ""
    for symbol in result.symbols:
        entry = located(symbol)
        if symbol.match == "doc" and symbol.summary:
            entry += f"  # {symbol.summary}"
        if symbol.match != previous and symbol.match in _CAPTIONS:
            entry = f"{'' if previous else 'no such name; '}{_CAPTIONS[symbol.match]}\n{entry}"
        entries.append(entry)
        previous = symbol.match
    page.items(entries, "symbols")
    if result.more:
        page.note(f"... at least {result.more:,} more; raise --limit, or narrow with --kind or --path")
    page.items((passage.quotation.rstrip() for passage in result.sources), "passages")
    page.left_out(result.more_sources, "passages")


@operation(group=Group.NAVIGATE, example="ken find 'cart total' --kind method", text=write_finds)
def find(
    session: Session,
    query: Annotated[str, Param("A name, part of one, a path or words", is_prose=True)],
    *,
    kind: Annotated[str, Param("Such as class, function, method or file")] | None = None,
    concept: Annotated[str, Param("Such as caching")] | None = None,
    path: PathGlob | None = None,
    limit: Limit = 15,
    sources: WithSources = False,
) -> Finds:
    """Find symbols and files, best first.

    It takes exact names, prefixes, the words of a name in any order, misspelt names, paths, and words from
    docs. The kinds are class, interface, enum, type, namespace, function, method, property, field, constant,
    variable and file; join several with commas. --concept keeps to the code of one of `ken concepts`.
    """
    if not query.strip():
        raise KenError("the query is empty; give a name, a path or a few words")
    if len(query) > _LONGEST_QUERY:
        raise KenError(f"the query is over {_LONGEST_QUERY:,} characters; `ken context` takes a long text")
    graph = session.repository.graph
    scope = Scope(graph, path)
    among = None if concept is None else _members(session, concept, scope)
    best, more = find_symbols(graph, session.config, query, scope, _kinds(kind), limit, among)
    passages = (
        search(session.root, session.config, query, session.warn, ref_prefix=session.ref_prefix)
        if sources
        else []
    )
    if not best and not passages:
        advice = "try without --kind and --path" if kind or path else "`ken grep` searches the exact text"
        advice = advice if concept is None else f"`ken where` lists the code of {concept:.60}"
        raise NotFoundError(f'nothing matches "{query:.200}"; {advice}', {"symbols": [], "more": 0})
    return Finds(
        [Found(**asdict(SymbolData.of(s)), match=how, summary=first_sentence(s.doc)) for s, how in best],
        more,
        passages[:limit],
        len(passages[limit:]),
    )


def _members(session: Session, concept: str, scope: Scope) -> set[int]:
    from codeken.context.concepts.ranking import members
    from codeken.context.concepts.vocabulary import concept_named

    found = members(session.repository, concept_named(session.repository, concept), scope)
    return {match.symbol.id for match in found}


def _kinds(given: str | None) -> list[str]:
    kinds = (given or "").lower().replace(",", " ").split()
    for kind in kinds:
        if kind not in KINDS:
            hint = did_you_mean(kind, KINDS, f"use one of {', '.join(KINDS)}")
            raise KenError(f'unknown kind "{kind:.60}"; {hint}')
    return kinds
