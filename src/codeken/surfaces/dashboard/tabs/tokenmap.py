from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from rich.console import RenderableType
from textual.binding import Binding, BindingType

from codeken.operations._accounts import share
from codeken.surfaces.dashboard.backend import Backend
from codeken.surfaces.dashboard.drawing import bar, bars, cell, stacked, tokens
from codeken.surfaces.dashboard.excerpts import symbol_source
from codeken.surfaces.dashboard.listing import MOST_ROWS, Listing, ListingPane
from codeken.surfaces.dashboard.pane import OpenTab
from codeken.surfaces.dashboard.rows import Column, Row

if TYPE_CHECKING:
    from codeken.navigate.tokenmaps import TokenMap, Weighed

# Enough for the rows that a table shows.
_BUDGET = 20 * MOST_ROWS
_PREVIEW_BUDGET = 400


class TokenMapPane(ListingPane):
    about = "Folders and files by the tokens that it would take to read them. Enter opens a folder."
    DEFAULT_CLASSES = "beside"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("backspace", "up", "up", key_display="⌫")]
    follows_files = True
    columns = (
        Column("name", "path"),
        Column("files", "number"),
        Column("tokens", "number"),
        Column("share", "number"),
        Column(""),
    )

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._opened: list[str] = []

    async def fetch(self) -> Listing:
        folder = self._opened[-1] if self._opened else None
        answer = await self.backend.ask("tokenmap", path=folder, depth=1, budget=_BUDGET)
        weighed: TokenMap = answer.data
        top, *entries = weighed.entries
        entries = entries or ([top] if top.files else [])
        most = max((one.tokens for one in entries), default=0)
        rows = []
        for one in entries:
            is_folder = one.path.endswith("/")
            name = cell(one.path.removeprefix(folder or ""), "bold" if is_folder else "")
            amounts = (
                f"{one.files:,}" if is_folder else "",
                tokens(one.tokens),
                share(one.tokens, weighed.tokens),
            )
            rows.append(Row(one.path, (name, *amounts, bar(one.tokens, most)), one))
        hidden = f" · {top.hidden:,} light entries are not listed" if top.hidden else ""
        return Listing(f"{folder or './'}  {answer.headline}{hidden}", rows, "There is no file to read here.")

    async def describe(self, entry: Weighed) -> RenderableType:
        if not entry.path.endswith("/"):
            return await symbol_source(self.backend, entry.path)
        answer = await self.backend.ask("tokenmap", path=entry.path, depth=1, budget=_PREVIEW_BUDGET)
        top, *entries = answer.data.entries
        amounts = [(one.path.removeprefix(entry.path), one.tokens) for one in entries]
        amounts += [(f"{top.hidden:,} more", top.hidden_tokens)] if top.hidden else []
        return stacked(cell(f"{entry.path}  {answer.headline}", "bold"), bars(amounts))

    def open(self, entry: Weighed) -> None:
        if not entry.path.endswith("/"):
            self.post_message(OpenTab("graph", entry.path))
        elif entry.path not in self._opened:
            self._opened.append(entry.path)
            self.reload()

    def action_up(self) -> None:
        if self._opened:
            self.wanted_key = self._opened.pop()
            self.reload()
