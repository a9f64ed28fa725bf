"""The modes of `context` and `pack`: what each kind of work wants its budget spent on."""

from __future__ import annotations

from typing import Literal, NamedTuple

ModeName = Literal["edit", "plan", "debug", "review", "audit", "security"]


class Mode(NamedTuple):
    source: float
    """The share of the budget for the source of the matches."""
    callees: float = 1.0
    callers: float = 0.5
    """How much each side of the matches counts among their neighbours."""
    neighbour_source: float = 0.0
    """The further share for the source of those neighbours, which otherwise get a signature."""
    tests: int = 3
    """How many of the tests that use the matches are among the neighbours."""
    outlines: bool = False
    """Whether the rest of the best files is listed."""
    favours: Literal["", "recent", "changed", "hot", "sensitive"] = ""
    """The code that moves up."""


MODES: dict[ModeName, Mode] = {
    "edit": Mode(source=0.88),
    "plan": Mode(source=0.25, callers=1.0, tests=1, outlines=True),
    "debug": Mode(source=0.55, callers=0.25, neighbour_source=0.35, tests=2, favours="recent"),
    "review": Mode(source=0.55, callees=0.3, callers=2.0, neighbour_source=0.35, tests=6, favours="changed"),
    "audit": Mode(source=0.7, callers=1.0, tests=6, outlines=True, favours="hot"),
    "security": Mode(source=0.65, callers=2.0, neighbour_source=0.25, tests=0, favours="sensitive"),
}
