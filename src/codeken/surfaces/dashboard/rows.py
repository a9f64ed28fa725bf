"""A table that fits its width, and keeps its cursor when it is filled anew."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from rich.text import Text
from textual.widgets import DataTable

from codeken.surfaces.dashboard.drawing import cell

_NARROWEST = 10


class Column(NamedTuple):
    title: str
    kind: Literal["whole", "number", "text", "path"] = "whole"
    """Where room is short, a text loses its end and a path its start."""


class Row(NamedTuple):
    key: str
    """It stays the same across reloads."""
    cells: Sequence[str | Text]
    item: Any


class Rows(DataTable[Text]):
    def __init__(self) -> None:
        super().__init__(cursor_type="row")
        self._layout_of: Sequence[Column] = ()
        self._listed: Sequence[Row] = ()

    @property
    def chosen(self) -> Row | None:
        return self._listed[self.cursor_row] if self.cursor_row < len(self._listed) else None

    def fill(self, columns: Sequence[Column], rows: Sequence[Row], key: str | None = None) -> None:
        """The cursor goes to the row with that key, or else stays on its own."""
        key = self.chosen.key if key is None and self.chosen else key
        place = next((number for number, row in enumerate(rows) if row.key == key), 0)
        self._layout_of, self._listed = columns, rows
        texts = [[cell(one) if isinstance(one, str) else one for one in row.cells] for row in rows]
        widths, scrolled = self._widths(texts), self.scroll_y
        with self.prevent(DataTable.RowHighlighted):
            self.clear(columns=True)
            for column, width in zip(columns, widths, strict=True):
                self.add_column(_fitted(cell(column.title), column, width), width=width)
            for row in texts:
                self.add_row(*map(_fitted, row, columns, widths))
            self.scroll_y = self.scroll_target_y = scrolled
            self.move_cursor(row=place)

    def on_resize(self) -> None:
        self.fill(self._layout_of, self._listed)

    def _widths(self, texts: list[list[Text]]) -> list[int]:
        columns = self._layout_of
        widths = [
            max([len(column.title), *(row[number].cell_len for row in texts)])
            for number, column in enumerate(columns)
        ]
        room = self.size.width - self.styles.scrollbar_size_vertical - 2 * self.cell_padding * len(columns)
        flexible = [number for number, column in enumerate(columns) if column.kind in ("text", "path")]
        for number in flexible:
            widths[number] = min(widths[number], max(room, _NARROWEST))
        while flexible and sum(widths) > room:
            widest = max(flexible, key=widths.__getitem__)
            if widths[widest] <= _NARROWEST:
                break
            widths[widest] -= 1
        return widths


def _fitted(text: Text, column: Column, width: int) -> Text:
    fitted = text.copy()
    if column.kind == "path" and len(text) > width:
        fitted = Text.assemble("…", text[len(text) - width + 1 :], style=text.style)
    fitted.truncate(width, overflow="ellipsis")
    if column.kind == "number":
        fitted.align("right", width)
    return fitted
