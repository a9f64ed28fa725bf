"""The application: the names of the tabs above, one tab, and its keys below."""

from __future__ import annotations

import os
from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Grid, Horizontal
from textual.widgets import Footer, Static

from codeken.core.redact import redact
from codeken.operations._accounts import from_home
from codeken.surfaces.cli.terminal import harmless
from codeken.surfaces.dashboard.backend import Backend
from codeken.surfaces.dashboard.dialogs import Dialog
from codeken.surfaces.dashboard.drawing import cell
from codeken.surfaces.dashboard.keys import help_for
from codeken.surfaces.dashboard.pane import OpenTab, Pane
from codeken.surfaces.dashboard.tabs import TABS

_TAB_KEYS = dict(zip(TABS, "1234567890PGTD", strict=True))
_TICK_SECONDS = 0.2
_WIDE_COLUMNS = 120


class TabName(Static):
    ALLOW_SELECT = False

    def __init__(self, tab: str) -> None:
        super().__init__(Text.assemble((_TAB_KEYS[tab], "dim"), " ", tab), id=f"open-{tab}")
        self._tab = tab

    def on_click(self) -> None:
        self.post_message(OpenTab(self._tab, ""))


class Dashboard(App[None]):
    TITLE = "ken"
    CSS_PATH = "dashboard.tcss"
    AUTO_FOCUS = "Dialog VerticalScroll, SelectionList"
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (_WIDE_COLUMNS, "wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, f"open('{tab}')", show=False) for tab, key in _TAB_KEYS.items()),
        Binding("slash", "open('search')", show=False),
        Binding("right_square_bracket,ctrl+n", "step(1)", show=False),
        Binding("left_square_bracket,ctrl+p", "step(-1)", show=False),
        Binding("r", "reload", "reload"),
        Binding("question_mark", "help", "help"),
        Binding("q", "quit", "quit"),
        Binding("ctrl+z", "suspend_process", show=False),
        Binding("ctrl+c", "quit", show=False, priority=True),
    ]

    def __init__(self, backend: Backend, tab: str = "status") -> None:
        # Under NO_COLOR, Textual paints shades of grey unless it is kept to the terminal's own colours.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.backend, self.tab = backend, tab
        self._panes: dict[str, Pane] = {}
        self._activity = Static(id="activity", markup=False)
        self._shown_activity = ""
        self._warnings_told = 0
        if self.no_color:
            self.theme = "ansi-dark"

    def compose(self) -> ComposeResult:
        root = self.backend.root if self.backend.is_in_a_project else None
        place = redact(from_home(str(root))) if root else "no repository"
        with Horizontal(id="title"):
            yield Static(Text.assemble(("ken  ", "bold"), cell(place)), id="place")
            yield self._activity
        yield Grid(*map(TabName, TABS), id="tabs")
        yield Container(id="panes")
        yield Footer()

    async def on_mount(self) -> None:
        self.backend.watch()
        await self.action_open(self.tab)
        self.set_interval(_TICK_SECONDS, self._tick)

    async def on_open_tab(self, message: OpenTab) -> None:
        await self.action_open(message.tab, message.subject)

    async def action_open(self, tab: str, subject: str = "", is_passing: bool = False) -> None:
        """A tab is made on its first visit, and keeps its state from then on."""
        if len(self.screen_stack) > 1:
            return
        self.set_focus(None)
        if tab not in self._panes:
            self._panes[tab] = TABS[tab](self.backend)
            await self.query_one("#panes").mount(self._panes[tab])
        self.tab = tab
        for name, pane in self._panes.items():
            pane.display = name == tab
            self.query_one(f"#open-{name}").set_class(name == tab, "open")
        pane = self._panes[tab]
        if subject:
            pane.turn_to(subject)
        pane.reload_if_due()
        if is_passing:
            pane.enter()
        else:
            pane.greet()

    async def action_step(self, step: int) -> None:
        names = list(TABS)
        await self.action_open(names[(names.index(self.tab) + step) % len(names)], is_passing=True)

    def action_reload(self) -> None:
        self.backend.watch()
        self._panes[self.tab].reload()

    def action_help(self) -> None:
        self.push_screen(Dialog(f"Keys: {self.tab}", help_for(self._panes[self.tab])))

    def _tick(self) -> None:
        if not self._activity.is_attached or not self.is_running:
            return
        pane = self._panes[self.tab]
        pane.reload_if_due()
        activity = self._activity_of(pane)
        if activity != self._shown_activity:
            self._shown_activity = activity
            self._activity.update(cell(activity))
        for warning in self.backend.warnings[self._warnings_told :]:
            self._warnings_told += 1
            self.notify(harmless(warning), severity="warning", timeout=10, markup=False)

    def _activity_of(self, pane: Pane) -> str:
        backend = self.backend
        if backend.is_indexing or backend.progress:
            return backend.progress or "indexing…"
        if pane.is_reloading:
            return "loading…"
        if backend.is_watching:
            return f"live, epoch {backend.epoch}"
        return "not live; r tries again" if backend.is_in_a_project else ""
