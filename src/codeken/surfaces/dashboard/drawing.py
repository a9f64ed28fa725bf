"""Values as things to draw. A string would be read as markup, so widgets get only what is made here."""

from __future__ import annotations

from collections.abc import Iterable

from rich.console import Group, RenderableType
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from codeken.core.wording import on_one_line
from codeken.operations._page import Line
from codeken.surfaces.cli.terminal import harmless

BAR_WIDTH = 12
# Highlighting runs on the thread that reads the keys.
MOST_SOURCE_LINES = 200
_LONGEST_SOURCE_LINE = 400

_EIGHTHS = " ▏▎▍▌▋▊▉"
_ROLE_STYLES = {"heading": "bold", "note": "dim", "remark": "dim"}
_VERDICT_STYLES = {
    **dict.fromkeys(("error", "fault", "dangerous", "broken", "removed"), "bold red"),
    **dict.fromkeys(("warning", "unlisted", "untrusted", "re-signed"), "yellow"),
    **dict.fromkeys(("ok", "safe", "active", "added"), "green"),
}


def plain(text: str, style: str = "") -> Text:
    return Text(harmless(text), style=style)


def cell(text: str, style: str = "") -> Text:
    return plain(on_one_line(text).replace("\t", " "), style)


def verdict(word: str) -> Text:
    return cell(word, _VERDICT_STYLES.get(word, "dim"))


def tokens(count: int) -> str:
    return f"~{count:,}" if count >= 0 else f"-~{-count:,}"


def bar(value: float, largest: float) -> Text:
    """It is made of characters, so it needs no colour. Anything above zero shows."""
    if value <= 0 or largest <= 0:
        return Text(" " * BAR_WIDTH)
    whole, rest = divmod(max(round(min(value / largest, 1) * BAR_WIDTH * 8), 1), 8)
    return Text(("█" * whole + _EIGHTHS[rest]).rstrip().ljust(BAR_WIDTH), style="cyan")


def bars(amounts: Iterable[tuple[str, int]]) -> Table:
    """Counts of tokens, each with its name."""
    named = list(amounts)
    largest = max((count for _, count in named), default=0)
    table = Table.grid(padding=(0, 1))
    table.add_column(justify="right", no_wrap=True)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for name, count in named:
        table.add_row(tokens(count), bar(count, largest), cell(name))
    return table


def facts(pairs: Iterable[tuple[str, str]]) -> Table:
    """Names beside their values. Those without a value are left out."""
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for name, value in pairs:
        if value:
            table.add_row(cell(name, "dim"), plain(value))
    return table


def stacked(*parts: RenderableType | None) -> Group:
    """One below the other, without those that are empty."""
    return Group(*filter(None, parts))


def page(lines: Iterable[Line]) -> Text:
    """An operation's own text form."""
    return Text("\n").join(plain(line.text, _ROLE_STYLES.get(line.role, "")) for line in lines)


def source(text: str, path: str, first_line: int, marked_line: int = 0) -> Group:
    lines = text.removesuffix("\n").split("\n")
    shown = (line.removesuffix("\r")[:_LONGEST_SOURCE_LINE] for line in lines[:MOST_SOURCE_LINES])
    code = Syntax(
        harmless("\n".join(shown)),
        Syntax.guess_lexer(path),
        theme="ansi_dark",
        line_numbers=True,
        start_line=first_line,
        highlight_lines={marked_line},
        word_wrap=True,
    )
    more = len(lines) - MOST_SOURCE_LINES
    return stacked(
        code, plain(f"... {more:,} more lines; `ken show` prints all", "dim") if more > 0 else None
    )
