from __future__ import annotations

from typing import Annotated

import msgspec

from codeken.operations import Group, Lines, Param, Session, Surface, operation
from codeken.operations._filtering import retrieval


class Retrieved(msgspec.Struct, frozen=True):
    key: str
    text: str
    bytes_left_out: int


@operation(
    group=Group.OUTPUT,
    example="ken retrieve 9f3c01ab --lines 120-180",
    surfaces=Surface.PERSON,
    needs_graph=False,
)
def retrieve(
    session: Session,
    key: Annotated[str, Param("As the note of a cut gives it")],
    *,
    lines: Lines | None = None,
) -> Retrieved:
    """Print the exact original of output that was cut.

    Originals are kept for 24 hours, where only you can read them. JSON holds at most 8 MB, as UTF-8 and with
    credentials masked.
    """
    from codeken.output.process import STDOUT
    from codeken.output.runs import Collected

    original = Collected()
    for piece in retrieval(session, key, lines):
        original.add(STDOUT, piece)
    return Retrieved(key, original.text(STDOUT), original.bytes_left_out)
