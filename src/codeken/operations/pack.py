from __future__ import annotations

from typing import Annotated

from codeken.context.bundle import Bundle, bundle
from codeken.context.bundle.formats import FORMATS, FormatName
from codeken.context.modes import MODES, ModeName
from codeken.operations import Base, Budget, Group, Page, Param, PathGlob, Session, operation


def write_bundle(result: Bundle, page: Page) -> None:
    page.document(result.text.removesuffix("\n"))


@operation(group=Group.CONTEXT, example="ken pack --base main --mode review", text=write_bundle)
def pack(
    session: Session,
    *,
    path: PathGlob | None = None,
    base: Base | None = None,
    mode: Annotated[ModeName, Param("What to favour")] = "edit",
    format: Annotated[FormatName, Param("The document's format")] = "markdown",
    budget: Budget = 32_000,
) -> Bundle:
    """Bundle the repository, or its changes against --base, as one document within a budget.

    The files that matter most come whole, the next as outlines, and the rest are counted. With --base, the
    diffs come first, then the changed files, and then those that use them or that they use.
    """
    return bundle(session.repository, path, base, MODES[mode], FORMATS[format], budget)
