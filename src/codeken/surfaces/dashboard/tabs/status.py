from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual import work
from textual.binding import Binding, BindingType

from codeken.core.redact import redact
from codeken.core.wording import counted
from codeken.surfaces.dashboard.dialogs import Choice, Dialog
from codeken.surfaces.dashboard.drawing import bar, cell, facts, page, plain, stacked, verdict
from codeken.surfaces.dashboard.listing import Listing, ListingPane
from codeken.surfaces.dashboard.rows import Column, Row

if TYPE_CHECKING:
    from codeken.operations.changes import Changes
    from codeken.operations.status import Status

_MOST_CHANGES = 50
_MOST_SKIPPED = 20


class StatusPane(ListingPane):
    about = "What the graph holds, and the symbols that changed since the dashboard was opened."
    DEFAULT_CLASSES = "beside"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("i", "index(False)", "index", tooltip="bring the graph up to date"),
        Binding("I", "index(True)", "rebuild", tooltip="build the graph again from nothing"),
        Binding("w", "wire", "wire agents", tooltip="wire agents, after a look at what would be written"),
    ]
    follows_files = True
    columns = (
        Column("language", "text"),
        Column("files", "number"),
        Column("symbols", "number"),
        Column("lines", "number"),
        Column(""),
    )

    async def fetch(self) -> Listing:
        status: Status = (await self.backend.ask("status")).data
        most = max((one.lines for one in status.languages), default=0)
        rows = [
            Row(
                one.language,
                (one.language, f"{one.files:,}", f"{one.symbols:,}", f"{one.lines:,}", bar(one.lines, most)),
                status,
            )
            for one in status.languages
        ]
        sizes = (
            counted(status.files, "file"),
            counted(status.symbols, "symbol"),
            counted(status.edges, "edge"),
        )
        summary = f"{', '.join(sizes)} · {status.bytes / 1e6:,.1f} MB on disk"
        return Listing(summary, rows, "There is no file to index yet. One that you add shows here at once.")

    async def describe(self, status: Status) -> RenderableType:
        since = min(self.backend.first_epoch or status.epoch, status.epoch)
        feed: Changes = (await self.backend.ask("changes", epoch=since)).data
        latest = sorted(feed.changes, key=lambda change: -change.epoch)[:_MOST_CHANGES]
        calls = f"{status.calls:,} resolved, mean confidence {status.confidence}" if status.calls else "none"
        problems = [
            *(f"{one.language} is unavailable: {one.problem}" for one in status.unavailable),
            *(f"{one.path}:{one.line} has a syntax error" for one in status.syntax_errors),
            *(f"{one.path}: {one.reason}" for one in status.skipped),
        ]
        return stacked(
            facts([("calls", calls), ("guesses", f"{status.guesses:,} calls on an unknown receiver")]),
            plain(f"\n{counted(feed.total, 'symbol')} changed since the dashboard opened", "bold"),
            *(
                Text.assemble(verdict(one.change), cell(f" {one.name} "), cell(one.path, "dim"))
                for one in latest
            ),
            plain(f"\nskipped, or read in part: {len(problems):,}", "bold") if problems else None,
            *(cell(problem, "dim") for problem in problems[:_MOST_SKIPPED]),
            plain("... `ken status --skipped` lists all", "dim") if problems[_MOST_SKIPPED:] else None,
        )

    @work(exclusive=True, group="index")
    async def action_index(self, force: bool) -> None:
        backend = self.backend
        if backend.is_indexing:
            self.tell("The graph is being built already.")
            return
        if backend.root and not backend.is_in_a_project:
            plan = plain(
                redact(f"ken will read the files under {backend.root}, and keep their graph in .ken/.")
            )
            if not await self.app.push_screen_wait(Dialog("Index this folder?", plan, "Index")):
                return
        with self.failures_told():
            self.tell((await backend.ask("index", force=force)).headline)
            self._follow_the_project()

    @work(exclusive=True, group="wire")
    async def action_wire(self) -> None:
        from codeken.agents.adapters import AGENTS

        ask, show = self.backend.ask, self.app.push_screen_wait
        is_for_the_user = not self.backend.is_in_a_project
        where = "for every repository" if is_for_the_user else "in this repository"
        with self.failures_told():
            found = (await ask("init", dry_run=True, user=is_for_the_user)).data.agents
            agents = await show(Choice(f"Wire which agents {where}?", AGENTS, found))
            if not agents:
                return
            plan = await ask("init", agent=agents, dry_run=True, user=is_for_the_user)
            if await show(Dialog(f"Write this, {where}?", page(plan.lines), "Write")):
                done = await ask("init", agent=agents, yes=True, user=is_for_the_user)
                self.app.push_screen(Dialog("What was done", page(done.lines)))

    def _follow_the_project(self) -> None:
        self.backend.is_in_a_project = True
        self.backend.watch()
        self.reload()
