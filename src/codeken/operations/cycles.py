from __future__ import annotations

from typing import Annotated

import msgspec

from codeken.change.cycles import Cycles, Tangle
from codeken.change.imports import Imports
from codeken.navigate.remembered import remembered
from codeken.navigate.scope import Scope
from codeken.navigate.wording import some_of
from codeken.operations import Group, Limit, Page, Param, PathGlob, Session, counted, operation

_FILES_SHOWN = 12


class Step(msgspec.Struct, frozen=True):
    path: str
    line: int
    target: str


class Cycle(msgspec.Struct, frozen=True):
    files: list[str]
    """Each of these imports every other, by some way."""
    shortest: list[Step]


class CycleList(msgspec.Struct, frozen=True):
    cycles: list[Cycle]
    total: int


def write_cycles(result: CycleList, page: Page) -> None:
    page.items(map(_entry, result.cycles), "cycles")
    page.left_out(result.total - len(result.cycles), "cycles")
    page.line(counted(result.total, "import cycle") if result.total else "no import cycles")


def _entry(cycle: Cycle) -> str:
    others = [path for path in cycle.files if all(step.path != path for step in cycle.shortest)]
    lines = [counted(len(cycle.files), "file") + ("; the shortest loop:" if others else ":")]
    lines += [f"  {step.path}:{step.line} imports {step.target}" for step in cycle.shortest]
    return "\n".join([*lines, f"  also {some_of(others, _FILES_SHOWN)}"] if others else lines)


@operation(group=Group.CHANGE, example="ken cycles", text=write_cycles)
def cycles(
    session: Session,
    *,
    lazy: Annotated[bool, Param("Count imports of types, and those in functions")] = False,
    path: PathGlob | None = None,
    limit: Limit = 20,
) -> CycleList:
    """List the groups of files that import each other, the largest first."""
    repository = session.repository

    def work_out() -> list[Cycle]:
        view = repository.work_tree()
        return [_data(tangle) for tangle in Cycles(Imports(view), with_lazy=lazy).tangles(view.languages)]

    scope, every = (
        Scope(repository.graph, path),
        remembered(repository, f"cycles {lazy}", list[Cycle], work_out),
    )
    found = [cycle for cycle in every if any(file in scope for file in cycle.files)]
    return CycleList(found[:limit], len(found))


def _data(tangle: Tangle) -> Cycle:
    return Cycle(tangle.files, [Step(one.path, one.line, one.target) for one in tangle.shortest])
