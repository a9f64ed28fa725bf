from __future__ import annotations

from typing import Annotated

import msgspec

from codeken.languages.frameworks.flavors import IMPORTED, Clue, Package, packages
from codeken.operations import Group, Page, Param, Session, operation
from codeken.store.web import importers


class Flavors(msgspec.Struct, frozen=True):
    packages: list[Package]


def write_flavors(result: Flavors, page: Page) -> None:
    if not result.packages:
        page.line("no known framework")
        return
    rows = [
        (
            package.path,
            f"{flavor.title} {flavor.version or ''}".rstrip(),
            flavor.confidence,
            "; ".join(map(_described, flavor.evidence)) if page.arguments["evidence"] else "",
        )
        for package in result.packages
        for flavor in package.flavors
    ]
    page.table(rows, "flavors")


def _described(clue: Clue) -> str:
    place = clue.path + (f" and {clue.files - 1:,} more" if clue.files > 1 else "")
    return f"file {place}" if clue.kind == "file" else f"{clue.kind} `{clue.detail}` in {place}"


@operation(group=Group.NAVIGATE, example="ken flavors --evidence", text=write_flavors)
def flavors(
    session: Session, *, evidence: Annotated[bool, Param("Show what each finding rests on")] = False
) -> Flavors:
    """List the frameworks of each package, with their versions and a confidence."""
    repository = session.repository
    return Flavors(packages(repository.work_tree().web.files(), importers(repository.graph, IMPORTED)))
