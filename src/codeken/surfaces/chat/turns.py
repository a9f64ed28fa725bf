"""One line of input and what came of it."""

from __future__ import annotations

from typing import Any

import msgspec

from codeken.operations import Page, Surface
from codeken.operations._output import text_lines
from codeken.operations._table import find_operation


class Turn(msgspec.Struct, frozen=True, omit_defaults=True):
    input: str = ""
    """Empty where the person sees it already, on the prompt."""
    operation: str = ""
    arguments: dict[str, Any] = {}
    result: Any = None
    budget: int | None = None
    message: str = ""
    error: str = ""


def write_turn(turn: Turn, page: Page) -> None:
    from codeken.operations.ask import copy_lines  # Every command loads this file, and few need that one.

    if turn.input:
        page.heading(f"> {turn.input}")
    if operation := find_operation(turn.operation, Surface.CLI):
        copy_lines(text_lines(operation, turn.result, turn.arguments, turn.budget), page)
    else:
        page.line(turn.error or turn.message)
    page.line()
