"""`ken chat`."""

from __future__ import annotations

from collections.abc import Iterator

from codeken.operations import Budget, Group, Session, Surface, operation
from codeken.surfaces.chat.turns import Turn, write_turn


@operation(
    group=Group.NAVIGATE,
    example="ken chat",
    text=write_turn,
    surfaces=Surface.CLI,
    needs_graph=False,
    streams=True,
)
def chat(session: Session, *, budget: Budget | None = None) -> Iterator[Turn]:
    """Ask questions in plain English at a prompt, with follow-ups such as "and its tests?".

    `/help` lists what it reads, and `/callers Cart.total` runs any other command. Piped input is read one
    question a line. The budget is for each answer.
    """
    from codeken.surfaces.chat.loop import converse

    return converse(session, budget)
