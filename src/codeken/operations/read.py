from __future__ import annotations

import re
from typing import Annotated

import msgspec

from codeken.core.errors import KenError, NotFoundError
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.core.tokens import estimate
from codeken.knowledge.ledger import MARKS, Ledger, Sent
from codeken.navigate.edits import Edited, edited_symbols
from codeken.navigate.outlines import Outlined, outline_lines, outline_of
from codeken.navigate.refs import resolve
from codeken.navigate.sending import offer_lines
from codeken.navigate.sources import Sources, Text, numbered
from codeken.navigate.wording import lines_of, listed
from codeken.operations import Base, Budget, Group, Lines, Page, Param, Session, counted, operation

# About 250 lines. Past this, an outline and one `show` nearly always cost less than the file.
SMALL_FILE_TOKENS = 2500
_HEADER_TOKENS = 20
_RANGE = r"(\d{1,9})?\s*([-:,]|\.\.)?\s*(\d{1,9})?"


class Reading(msgspec.Struct, frozen=True):
    path: str
    form: str
    """What it holds: whole, lines, start, outline or diff."""
    lines: int
    tokens: int
    """Of the whole file."""
    first_line: int = 0
    last_line: int = 0
    text: str = ""
    symbols: list[Outlined] = []
    changed: list[Edited] = []
    sent: Sent = None
    """In a conversation that has this text: `unchanged`, and then it is left out, or `changed`."""


def write_reading(result: Reading, page: Page) -> None:
    size = counted(result.lines, "line")
    if result.form == "diff":
        _write_changes(result, page)
    elif result.form == "outline":
        page.heading(f"{result.path}  {size}  ~{result.tokens:,} tok, so this is its outline")
        page.items(outline_lines(result.symbols), "symbols")
        whole = result.tokens + estimate(result.path) + _HEADER_TOKENS
        page.note(f"`ken show HANDLE` prints a symbol, --lines A-B a part, and --budget {whole} all")
    else:
        part = "" if result.form == "whole" else f":{result.first_line}-{result.last_line}"
        page.heading(f"{result.path}{part}  {'of ' if part else ''}{size}{MARKS[result.sent]}")
        text = result.text.removesuffix("\n")
        with_numbers = page.arguments["line_numbers"] and result.text
        page.code(numbered(text, result.first_line) + "\n" if with_numbers else result.text, result.path)
        if result.form == "start":
            rest = f"--lines {result.last_line + 1}- continues"
            page.left_out(result.lines - result.last_line, "lines", rest)


def _write_changes(result: Reading, page: Page) -> None:
    base = page.arguments["base"] or "HEAD"
    page.heading(f"{result.path}  {counted(len(result.changed), 'change')} since {base}")
    for symbol in result.changed:
        if symbol.kind == FILE_KIND:
            page.line(f"{symbol.change} {'top-level text' if symbol.source else 'file'}")
        elif symbol.source:
            page.line(f"{symbol.change} {symbol.handle} {symbol.kind} {symbol.name}  {lines_of(symbol)}")
        else:
            page.line(f"{symbol.change} {listed(symbol)}")
        if symbol.source:
            page.code(symbol.source, result.path)


@operation(
    group=Group.NAVIGATE, example="ken read shop/cart.py --lines 30-60", text=write_reading, sends_bodies=True
)
def read(
    session: Session,
    path: Annotated[str, Param("A file", is_path=True)],
    *,
    lines: Lines | None = None,
    diff: Annotated[bool, Param("Only the symbols with uncommitted changes")] = False,
    base: Base | None = None,
    line_numbers: Annotated[bool, Param("Number the lines", short="-n")] = False,
    budget: Budget | None = None,
) -> Reading:
    """Print a small file whole, and a large one as an outline.

    A file is small up to 2,500 tokens, or up to --budget. A large file without symbols shows its start.
    """
    graph, sources = session.repository.graph, Sources(session.repository)
    if (place := re.fullmatch(r"(.+):(\d+-\d*)", path)) and not graph.file(path) and lines is None:
        path, lines = place[1], place[2]
    if diff or base is not None:
        if lines is not None:
            raise KenError("--lines and --diff each choose the text; give one of them")
        return _changes(session, sources, path, "HEAD" if base is None else base)
    text, symbol = sources.holding(resolve(graph, path))
    reading = _chosen(text, symbol, lines, budget)
    return _once(session.ledger, text, reading, line_numbers) if reading.text else reading


def _once(ledger: Ledger, text: Text, reading: Reading, line_numbers: bool) -> Reading:
    is_whole = reading.form == "whole"
    key = reading.path if is_whole else f"{reading.path}:{reading.first_line}-{reading.last_line}"
    sent = ledger.compare(key, reading.text)
    if sent == "unchanged" and not line_numbers:
        ledger.withhold(reading.text)
        return msgspec.structs.replace(reading, text="", sent=sent)
    printed = numbered(reading.text.removesuffix("\n"), reading.first_line) if line_numbers else reading.text
    ledger.offer(key, reading.text, printed)
    offer_lines(ledger, text, reading.first_line, reading.last_line, printed)
    return msgspec.structs.replace(reading, sent=None if sent == "unchanged" else sent)


def _chosen(text: Text, symbol: Symbol, lines: str | None, budget: int | None) -> Reading:
    if lines is not None:
        return _part(text, "lines", *_range(lines, text))
    if symbol.kind != FILE_KIND:
        return _part(text, "lines", symbol.first_line, symbol.end_line)
    whole = _part(text, "whole", 1, len(text.lines))
    room = SMALL_FILE_TOKENS if budget is None else budget - estimate(symbol.path) - _HEADER_TOKENS
    if whole.tokens <= room:
        return whole
    if symbols := outline_of(text, symbol).symbols:
        return Reading(symbol.path, "outline", whole.lines, whole.tokens, symbols=symbols)
    return _part(text, "start", 1, _lines_within(text, room))


def _part(text: Text, form: str, first: int, last: int) -> Reading:
    content = "".join(f"{line}\n" for line in text.lines[first - 1 : last])
    return Reading(text.symbols[0].path, form, len(text.lines), _tokens(text), first, last, content)


def _tokens(text: Text) -> int:
    return estimate("".join(f"{line}\n" for line in text.lines))


def _lines_within(text: Text, room: int) -> int:
    for count, line in enumerate(text.lines):
        room -= estimate(line + "\n")
        if room < 0:
            return max(count, 1)
    return len(text.lines)


def _range(written: str, text: Text) -> tuple[int, int]:
    match, count = re.fullmatch(_RANGE, written.strip()), len(text.lines)
    if match is None or not (match[1] or match[3]):
        raise KenError(f'--lines cannot be "{written:.60}"; give a range such as 30-60')
    first = int(match[1] or 1)
    last = int(match[3]) if match[3] else max(count, first) if match[2] else first
    if not 1 <= first <= last:
        raise KenError(f'--lines cannot be "{written}"; lines start at 1, and the lower one comes first')
    if first > count:
        raise KenError(f"{text.symbols[0].path} has {counted(count, 'line')}; give --lines within them")
    return first, min(last, count)


def _changes(session: Session, sources: Sources, path: str, base: str) -> Reading:
    view = session.repository.view(base)
    try:
        path = resolve(session.repository.graph, path).path
    except NotFoundError:
        if not view.symbols_in(path):
            raise
        return Reading(path, "diff", 0, 0, changed=edited_symbols(view.symbols_in(path), None))
    text = sources.required(path)
    changed = edited_symbols(view.symbols_in(path), text)
    return Reading(path, "diff", len(text.lines), _tokens(text), changed=changed)
