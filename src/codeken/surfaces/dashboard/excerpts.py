"""Source for a detail pane."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.console import RenderableType

from codeken.surfaces.dashboard.backend import Backend
from codeken.surfaces.dashboard.drawing import cell, plain, source, stacked

if TYPE_CHECKING:
    from codeken.operations.read import Reading
    from codeken.operations.show import Showing

# Few enough that the line itself shows without scrolling, on 24 rows.
_LINES_BEFORE = 2
_LINES_AFTER = 24


async def symbol_source(backend: Backend, ref: str) -> RenderableType:
    showing: Showing = (await backend.ask("show", refs=[ref])).data
    symbol = showing.symbols[0]
    return stacked(
        cell(f"{symbol.path}:{symbol.line}", "bold"),
        *(plain(f"note: {note.text}", "yellow") for note in symbol.notes),
        source(symbol.source, symbol.path, symbol.first_line),
    )


async def lines_around(backend: Backend, path: str, line: int) -> RenderableType:
    span = f"{max(line - _LINES_BEFORE, 1)}-{line + _LINES_AFTER}"
    reading: Reading = (await backend.ask("read", path=path, lines=span)).data
    return stacked(cell(f"{path}:{line}", "bold"), source(reading.text, path, reading.first_line, line))
