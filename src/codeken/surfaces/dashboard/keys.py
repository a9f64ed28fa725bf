"""The help overlay's text."""

from __future__ import annotations

from rich.console import RenderableType
from textual.binding import Binding

from codeken.surfaces.dashboard.drawing import facts, plain, stacked
from codeken.surfaces.dashboard.pane import Pane

_EVERYWHERE = (
    ("1-9 0 P G T D", "open a tab, as does a click on its name"),
    ("] [  ^n ^p", "next and previous tab; the last two also while typing"),
    ("/", "search"),
    ("↑ ↓ PgUp PgDn", "move, or scroll"),
    ("Tab  Esc", "go to the next pane; leave a text box"),
    ("r", "load again"),
    ("q  ^c", "quit"),
)


def help_for(pane: Pane) -> RenderableType:
    own = {
        binding.key_display or binding.key: binding.tooltip or binding.description
        for kind in reversed(type(pane).__mro__)
        if issubclass(kind, Pane)
        for binding in Binding.make_bindings(vars(kind).get("BINDINGS", ()))
    }
    gap = [("", " ")] if own else []
    return stacked(plain(f"{pane.about}\n"), facts([*own.items(), *gap, *_EVERYWHERE]))
