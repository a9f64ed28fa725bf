from __future__ import annotations

from typing import Annotated, Literal

import msgspec

from codeken.operations import Group, Page, Param, Session, operation


class Listed(msgspec.Struct, frozen=True):
    name: str
    origin: str
    summary: str


class Concepts(msgspec.Struct, frozen=True):
    concepts: list[Listed]


def write_concepts(result: Concepts, page: Page) -> None:
    if not result.concepts:
        page.line(f"no {page.arguments['origin']} concepts in this repository")
    elif page.arguments["origin"]:
        page.table(((concept.name, concept.summary) for concept in result.concepts), "concepts")
    else:
        for origin in dict.fromkeys(concept.origin for concept in result.concepts):
            names = [
                concept.name.split(":", 1)[-1] for concept in result.concepts if concept.origin == origin
            ]
            page.heading(f"{origin}s ({len(names):,})")
            page.items(f"  {', '.join(names[start : start + 6])}" for start in range(0, len(names), 6))
        page.note("--origin role says what each means")


@operation(group=Group.CONTEXT, example="ken concepts --origin role", text=write_concepts)
def concepts(
    session: Session,
    *,
    origin: Annotated[Literal["role", "flavor", "folder", "package"], Param("Only these, described")]
    | None = None,
) -> Concepts:
    """List the concepts that `where` and `find --concept` know.

    Roles are the same everywhere. The others are this repository's frameworks, folders and outside packages.
    """
    from codeken.context.concepts.vocabulary import vocabulary

    known = vocabulary(session.repository)
    return Concepts([Listed(c.name, c.origin, c.summary) for c in known if origin in (None, c.origin)])
