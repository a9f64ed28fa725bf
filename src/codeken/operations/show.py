from __future__ import annotations

from typing import Annotated

import msgspec
from msgspec.structs import asdict

from codeken.context.enrichment.symbols import SymbolVerdict, verdicts_on
from codeken.context.enrichment.verdicts import Verdicts
from codeken.core.errors import KenError, NotFoundError
from codeken.core.symbols import FILE_KIND, Symbol, SymbolData
from codeken.knowledge.ledger import MARKS, Ledger, Sent
from codeken.knowledge.mirrors.refs import is_source_ref
from codeken.knowledge.notes import Note, notes_in, notes_within
from codeken.navigate.outlines import Outlined, members_of, outline_lines
from codeken.navigate.overloads import forms_of
from codeken.navigate.refs import candidates, resolve
from codeken.navigate.sending import compare_symbol, offer_lines
from codeken.navigate.sources import Sources, numbered
from codeken.navigate.wording import located, place_of
from codeken.operations import Group, Page, Param, Ref, Session, operation
from codeken.operations._mirrored import Excerpt, excerpt_of, write_excerpt
from codeken.store.graph import Graph

PLACE, SIGNATURE, DOCS, SOURCE = range(4)
_NOTE_WIDTH = 1000


class Shown(SymbolData, frozen=True):
    first_line: int
    """Where its source starts, with its decorators and a short doc comment."""
    doc: str
    members: list[Outlined]
    source: str
    notes: list[Note]
    """From level 2 up, those on its members too."""
    verdict: SymbolVerdict | None = None
    sent: Sent = None
    """In a conversation that has its source: `unchanged`, and then the source is left out, or `changed`."""


class Miss(msgspec.Struct, frozen=True):
    ref: str
    error: str


class Showing(msgspec.Struct, frozen=True):
    symbols: list[Shown]
    missing: list[Miss]
    sources: list[Excerpt] = []


def write_showing(result: Showing, page: Page) -> None:
    level = page.arguments["level"]
    if level == PLACE:
        page.items((_named(symbol) for symbol in result.symbols), "symbols")
    elif level == SIGNATURE:
        page.items((located(symbol, whole=True) for symbol in result.symbols), "symbols")
    else:
        for symbol in result.symbols:
            (_write_docs if level == DOCS else _write_source)(symbol, page)
    if level < DOCS and (notes := [note for symbol in result.symbols for note in symbol.notes]):
        page.items((note.line(note.name, _NOTE_WIDTH) for note in notes), "notes")
    for excerpt in result.sources:
        write_excerpt(excerpt, page)
    for miss in result.missing:
        page.line(miss.error)


def _named(symbol: Shown) -> str:
    name = "" if symbol.kind == FILE_KIND else f" {symbol.name}"
    return f"{symbol.handle} {symbol.kind}{name}  {place_of(symbol)}"


def _write_notes(symbol: Shown, page: Page) -> None:
    if symbol.verdict:
        page.note(str(symbol.verdict))
    if symbol.notes:
        lines = (note.line("" if note.is_on(symbol) else note.name, _NOTE_WIDTH) for note in symbol.notes)
        page.items(lines, "notes")


def _write_docs(symbol: Shown, page: Page) -> None:
    page.heading(located(symbol, whole=True))
    _write_notes(symbol, page)
    if symbol.doc:
        page.code(symbol.doc)
    if symbol.members:
        page.items(outline_lines(symbol.members, every_field=True), "members")


def _write_source(symbol: Shown, page: Page) -> None:
    page.heading(_named(msgspec.structs.replace(symbol, line=symbol.first_line)) + MARKS[symbol.sent])
    _write_notes(symbol, page)
    with_numbers = page.arguments["line_numbers"] and symbol.source
    page.code(numbered(symbol.source, symbol.first_line) if with_numbers else symbol.source, symbol.path)


@operation(
    group=Group.NAVIGATE,
    example="ken show Cart.total shop/orders.py#checkout",
    text=write_showing,
    exit_code=lambda result: int(bool(result.missing)),
    sends_bodies=True,
)
def show(
    session: Session,
    refs: list[Ref],
    *,
    level: Annotated[int, Param("0 place, 1 signature, 2 docs and members, 3 source", 0, 3)] = SOURCE,
    line_numbers: Annotated[bool, Param("Number the lines", short="-n")] = False,
) -> Showing:
    """Print the source of symbols.

    A function comes with its overloads, and a property with its setter, unless a handle or a line picks one.
    @source:NAME/FILE, with #Heading or :line, quotes a mirror of `ken source`.
    """
    graph, sources = session.repository.graph, Sources(session.repository)
    shown: dict[int, Shown] = {}
    missing, excerpts = [], []
    for ref in dict.fromkeys(refs):
        try:
            if is_source_ref(ref):
                excerpts.append(
                    excerpt_of(session, ref, with_members=level == DOCS, with_text=level == SOURCE)
                )
                continue
            for symbol in _meant(graph, ref, with_forms=level > PLACE):
                shown[symbol.id] = _shown(sources, symbol, level)
                if level == SOURCE:
                    shown[symbol.id] = _once(session.ledger, sources, symbol, shown[symbol.id], line_numbers)
        except KenError as error:
            if len(refs) == 1:
                if isinstance(error, NotFoundError):
                    error.data |= {"symbols": []}
                raise
            missing.append(Miss(ref, str(error)))
    notes = notes_in(session.repository, {symbol.path for symbol in shown.values()}, session.warn)
    judged = verdicts_on(graph, Verdicts(session.root, session.warn), graph.symbols(shown).values())
    annotated = [_annotated(symbol, notes, judged.get(key), level) for key, symbol in shown.items()]
    return Showing(annotated, missing, excerpts)


def _once(ledger: Ledger, sources: Sources, symbol: Symbol, shown: Shown, line_numbers: bool) -> Shown:
    """Whoever asks for line numbers wants more than the body."""
    text, symbol = sources.holding(symbol)
    sent = compare_symbol(ledger, text, symbol, shown.first_line)
    if sent == "unchanged" and not line_numbers:
        ledger.withhold(shown.source)
        return msgspec.structs.replace(shown, source="", sent=sent)
    printed = numbered(shown.source, shown.first_line) if line_numbers else shown.source
    offer_lines(ledger, text, shown.first_line, symbol.end_line, printed)
    return msgspec.structs.replace(shown, sent=None if sent == "unchanged" else sent)


def _annotated(symbol: Shown, notes: list[Note], verdict: SymbolVerdict | None, level: int) -> Shown:
    kept = [note for note in notes_within(notes, symbol) if level >= DOCS or note.is_on(symbol)]
    return msgspec.structs.replace(symbol, notes=kept, verdict=verdict)


def _meant(graph: Graph, ref: str, with_forms: bool) -> list[Symbol]:
    """Namesakes within one file, such as an interface and a constant, are simply all shown."""
    found = candidates(graph, ref)
    if len({symbol.ref for symbol in found}) != 1:
        found = [resolve(graph, ref)]
    if with_forms and ref.rstrip("()").endswith(found[0].short_name):
        return [form for symbol in found for form in forms_of(graph, symbol)]
    return found


def _shown(sources: Sources, symbol: Symbol, level: int) -> Shown:
    if symbol.kind == FILE_KIND and level < DOCS:
        return Shown(**asdict(SymbolData.of(symbol)), first_line=1, doc="", members=[], source="", notes=[])
    text, symbol = sources.holding(symbol)
    members = members_of(text.symbols, symbol, depth=1) if level == DOCS else []
    first_line = text.start_with_comment(symbol)
    return Shown(
        **asdict(SymbolData.of(symbol)),
        first_line=first_line,
        doc=symbol.doc if level >= DOCS else "",
        members=[member for member in members if member.depth == 1],
        source=text.between(first_line, symbol.end_line) if level == SOURCE else "",
        notes=[],
    )
