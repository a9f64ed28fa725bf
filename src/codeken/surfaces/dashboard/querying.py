"""A box whose tab answers as the user types."""

from __future__ import annotations

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import Input

from codeken.surfaces.dashboard.pane import Pane

_TYPING_SECONDS = 0.1


class QueryBox(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,down,enter", "leave", "to the results", key_display="Esc ↓")
    ]

    def __init__(self, pane: Pane, placeholder: str) -> None:
        super().__init__(placeholder=placeholder, compact=True)
        self._pane = pane

    def on_input_changed(self) -> None:
        self._pane.reload(_TYPING_SECONDS)

    def action_leave(self) -> None:
        self._pane.enter()
