"""Questions and notices that lie over a tab."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import ClassVar

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, SelectionList, Static

from codeken.surfaces.dashboard.drawing import cell


class Dialog(ModalScreen[bool]):
    """With a `deed`, it asks for consent, which only `y` or that button gives."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "agree"),
        Binding("escape,n,q,question_mark", "dismiss(False)"),
    ]

    def __init__(self, heading: str, content: RenderableType, deed: str = "") -> None:
        super().__init__()
        self._heading, self._content, self._deed = heading, content, deed

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(cell(self._heading, "bold"))
            with VerticalScroll():
                yield Static(self._content, markup=False)
            with Horizontal(classes="buttons"):
                if self._deed:
                    yield Button(f"{self._deed} (y)", "primary", compact=True, action="screen.agree")
                label = "Cancel (Esc)" if self._deed else "Close (Esc)"
                yield Button(label, compact=True, action="screen.dismiss(False)")

    def action_agree(self) -> None:
        self.dismiss(True)


class Choice(ModalScreen[list[str]]):
    """Any of some names. It gives none if it is cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "go_on", priority=True),
        Binding("escape,q", "cancel"),
    ]

    def __init__(self, heading: str, names: Iterable[str], chosen: Collection[str]) -> None:
        super().__init__()
        self._heading = heading
        self._list = SelectionList(*((cell(name), name, name in chosen) for name in names), compact=True)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(cell(self._heading, "bold"))
            yield self._list
            yield Static(classes="chosen", markup=False)
            with Horizontal(classes="buttons"):
                yield Button("Show the changes (Enter)", "primary", compact=True, action="screen.go_on")
                yield Button("Cancel (Esc)", compact=True, action="screen.cancel")

    def on_mount(self) -> None:
        self.on_selection_list_selected_changed()

    def on_selection_list_selected_changed(self) -> None:
        # The list tells its marks apart by colour alone.
        chosen = ", ".join(self._list.selected) or "none"
        self.query_one(".chosen", Static).update(cell(f"Space marks one. Marked: {chosen}"))

    def action_go_on(self) -> None:
        if self._list.selected:
            self.dismiss(self._list.selected)

    def action_cancel(self) -> None:
        self.dismiss([])
