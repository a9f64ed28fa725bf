from __future__ import annotations

from posixpath import basename
from typing import TYPE_CHECKING, ClassVar

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from codeken.core.errors import NotFoundError
from codeken.core.wording import counted
from codeken.operations._output import failure_text
from codeken.surfaces.dashboard.backend import Backend
from codeken.surfaces.dashboard.drawing import cell
from codeken.surfaces.dashboard.excerpts import symbol_source
from codeken.surfaces.dashboard.listing import Listing, ListingPane
from codeken.surfaces.dashboard.pane import OpenTab
from codeken.surfaces.dashboard.querying import QueryBox
from codeken.surfaces.dashboard.rows import Column, Row

if TYPE_CHECKING:
    from codeken.operations.find import Finds, Found

_LIMIT = 60


class SearchPane(ListingPane):
    about = "Symbols and files as you type, with their source. Enter on one walks the graph from it."
    DEFAULT_CLASSES = "beside"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("slash", "type", "type a query", key_display="/")]
    follows_files = True
    columns = (Column("kind"), Column("name", "path"), Column("file", "text"))

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._box = QueryBox(self, "Search (/): a name, a path or a few words")
        self._query = ""

    def controls(self) -> ComposeResult:
        yield self._box

    def greet(self) -> None:
        self.action_type()

    def action_type(self) -> None:
        self._box.focus()

    async def fetch(self) -> Listing:
        query = self._box.value.strip()
        if query != self._query:
            self._query, self.wanted_key = query, ""
        if not query:
            await self.backend.graph_is_ready()
            return Listing(
                "", [], "Type a name, part of one, a path or words from the docs.\nEsc leaves the box."
            )
        try:
            finds: Finds = (await self.backend.ask("find", query=query, limit=_LIMIT)).data
        except NotFoundError as error:
            return Listing("", [], failure_text(error))
        rows = [
            Row(one.handle, (cell(one.kind, "dim"), one.name, cell(basename(one.path), "cyan")), one)
            for one in finds.symbols
        ]
        more = f", and at least {finds.more:,} more" if finds.more else ""
        return Listing(counted(len(rows), "match", "matches") + more, rows, "")

    async def describe(self, symbol: Found) -> RenderableType:
        return await symbol_source(self.backend, symbol.handle)

    def open(self, symbol: Found) -> None:
        self.post_message(OpenTab("graph", symbol.handle))
