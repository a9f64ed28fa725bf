from __future__ import annotations

import time
from typing import Annotated

import msgspec

from codeken.operations import Group, Jobs, Page, Param, Session, Surface, counted, operation


class Indexed(msgspec.Struct, frozen=True):
    epoch: int
    files: int
    parsed: int
    removed: int
    linked: int
    rebuilt: bool
    seconds: float


def write_indexed(result: Indexed, page: Page) -> None:
    files = counted(result.files, "file")
    if result.rebuilt:
        page.line(f"indexed {files} in {result.seconds:.1f} s; epoch {result.epoch}")
    elif result.parsed or result.removed:
        work = f"read {result.parsed:,}, removed {result.removed:,} and linked {result.linked:,}"
        page.line(f"{work} of {files} in {result.seconds:.1f} s; epoch {result.epoch}")
    else:
        page.line(f"up to date: {files}; epoch {result.epoch}")


@operation(
    group=Group.INDEX,
    example="ken index --force",
    text=write_indexed,
    needs_graph=False,
    surfaces=Surface.ALL,
)
def index(
    session: Session,
    *,
    force: Annotated[bool, Param("Build it again from nothing")] = False,
    jobs: Jobs | None = None,
) -> Indexed:
    """Bring the graph up to date now.

    Every other command does this by itself, so it is only needed to pay for a first index ahead of time.
    """
    start = time.monotonic()
    done = session.repository.refresh(force, session.progress)
    seconds = round(time.monotonic() - start, 3)
    return Indexed(
        done.epoch, done.files, len(done.parsed), len(done.removed), done.linked, done.rebuilt, seconds
    )
