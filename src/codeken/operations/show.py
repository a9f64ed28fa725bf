from __future__ import annotations

from typing import Annotated

import msgspec
from msgspec.structs import asdict

from codeken.core.errors import KenError, NotFoundError
from codeken.core.symbols import FILE_KIND, Symbol, SymbolData
from codeken.navigate.outlines import Outlined, members_of, outline_lines
from codeken.navigate.overloads import forms_of
from codeken.navigate.refs import resolve
from codeken.navigate.sources import Sources, numbered
from codeken.navigate.wording import located, place_of
from codeken.operations import Group, Page, Param, Ref, Session, operation

PLACE, SIGNATURE, DOCS, SOURCE = range(4)


class Shown(SymbolData, frozen=True):
    first_line: int
    """Where its source starts, decorators included."""
    doc: str
    members: list[Outlined]
    source: str


class Miss(msgspec.Struct, frozen=True):
    ref: str
    error: str


class Showing(msgspec.Struct, frozen=True):
    symbols: list[Shown]
    missing: list[Miss]


def write_showing(result: Showing, page: Page) -> None:
    level = page.arguments["level"]
    if level == PLACE:
        page.items((_named(symbol) for symbol in result.symbols), "symbols")
    elif level == SIGNATURE:
        page.items((located(symbol, whole=True) for symbol in result.symbols), "symbols")
    else:
        for symbol in result.symbols:
            (_write_docs if level == DOCS else _write_source)(symbol, page)
    for miss in result.missing:
        page.line(miss.error)


def _named(symbol: Shown) -> str:
    name = "" if symbol.kind == FILE_KIND else f" {symbol.name}"
    return f"{symbol.handle} {symbol.kind}{name}  {place_of(symbol)}"


def _write_docs(symbol: Shown, page: Page) -> None:
    page.heading(located(symbol, whole=True))
    if symbol.doc:
        page.code(symbol.doc)
    if symbol.members:
        page.items(outline_lines(symbol.members), "members")


def _write_source(symbol: Shown, page: Page) -> None:
    page.heading(_named(msgspec.structs.replace(symbol, line=symbol.first_line)))
    with_numbers = page.arguments["line_numbers"] and symbol.source
    page.code(numbered(symbol.source, symbol.first_line) if with_numbers else symbol.source, symbol.path)


@operation(
    group=Group.NAVIGATE,
    example="ken show Cart.total shop/orders.py#checkout",
    text=write_showing,
    exit_code=lambda result: int(bool(result.missing)),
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
    """
    graph, sources = session.repository.graph, Sources(session.repository)
    shown: dict[int, Shown] = {}
    missing = []
    for ref in dict.fromkeys(refs):
        try:
            symbol = resolve(graph, ref)
            is_by_name = ref.rstrip("()").endswith(symbol.short_name)
            for form in forms_of(graph, symbol) if is_by_name and level > PLACE else [symbol]:
                shown[form.id] = _shown(sources, form, level)
        except KenError as error:
            if len(refs) == 1:
                if isinstance(error, NotFoundError):
                    error.data |= {"symbols": []}
                raise
            missing.append(Miss(ref, str(error)))
    return Showing(list(shown.values()), missing)


def _shown(sources: Sources, symbol: Symbol, level: int) -> Shown:
    if symbol.kind == FILE_KIND and level < DOCS:
        return Shown(**asdict(SymbolData.of(symbol)), first_line=1, doc="", members=[], source="")
    text, symbol = sources.holding(symbol)
    members = members_of(text.symbols, symbol, depth=1) if level == DOCS else []
    return Shown(
        **asdict(SymbolData.of(symbol)),
        first_line=symbol.first_line,
        doc=symbol.doc if level >= DOCS else "",
        members=[member for member in members if member.depth == 1],
        source=text.of(symbol) if level == SOURCE else "",
    )
