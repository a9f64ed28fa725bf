from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from rich.console import RenderableType
from textual.binding import Binding, BindingType

from codeken.core.errors import KenError
from codeken.operations._output import failure_text
from codeken.surfaces.dashboard.drawing import cell, plain, stacked, verdict
from codeken.surfaces.dashboard.excerpts import lines_around
from codeken.surfaces.dashboard.listing import Listing, ListingPane
from codeken.surfaces.dashboard.pane import OpenTab
from codeken.surfaces.dashboard.rows import Column, Row

if TYPE_CHECKING:
    from codeken.change.findings import Finding


class FindingsPane(ListingPane):
    about = "What uncommitted edits broke, at the line. Enter on one walks the graph from there."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("o", "toggle_sweep", "old findings", tooltip="show or hide what was wrong before the edits")
    ]
    loading_text = "Checking the change…"
    follows_files = True
    # A commit changes the findings, and no file.
    reload_seconds = 15
    columns = (Column("severity"), Column("rule"), Column("place", "path"), Column("message", "text"))
    _sweeps = False

    async def fetch(self) -> Listing:
        answer = await self.backend.ask("check", sweep=self._sweeps)
        findings: list[Finding] = answer.data.findings
        rows = [
            Row(
                one.as_line(),
                (verdict(one.severity), one.rule, cell(f"{one.path}:{one.line}", "cyan"), one.message),
                one,
            )
            for one in findings
        ]
        scope = "the whole tree" if self._sweeps else "the work tree against HEAD"
        summary = f"{answer.lines[-1].text} · {scope}"
        return Listing(
            summary, rows, "Nothing is broken.\n\nAn edit that breaks a call or an import shows here."
        )

    async def describe(self, finding: Finding) -> RenderableType:
        try:
            lines = await lines_around(self.backend, finding.path, finding.line)
        except KenError as error:
            lines = plain(failure_text(error), "dim")
        return stacked(plain(finding.message), lines)

    def open(self, finding: Finding) -> None:
        self.post_message(OpenTab("graph", f"{finding.path}:{finding.line}"))

    def action_toggle_sweep(self) -> None:
        self._sweeps = not self._sweeps
        self.reload()
