from __future__ import annotations

from typing import Annotated

import msgspec

from codeken.core.errors import KenError
from codeken.knowledge.memory import Kind, Memories, Memory, Scope, search
from codeken.operations import Group, Limit, Page, Param, Session, Surface, operation

Text = Annotated[str, Param("What to remember", is_prose=True)]
OfKind = Annotated[Kind, Param("What sort of thing it is")]
InScope = Annotated[Scope, Param("This project's memory, or yours for every project")]
Id = Annotated[str, Param("As `ken memory list` shows it", metavar="ID")]


class Remembered(msgspec.Struct, frozen=True):
    memories: list[Memory]
    left_out: int = 0


def write_kept(memory: Memory, page: Page) -> None:
    page.line(f"kept {memory.kind} {memory.id} for {'every' if memory.scope == 'user' else 'this'} project")


def write_memories(result: Remembered, page: Page) -> None:
    if result.memories:
        page.items((memory.line() for memory in result.memories), "memories")
        page.left_out(result.left_out, "memories")
    elif "query" in page.arguments:
        page.line("no memory shares a word with that; `ken memory list` lists them all")
    else:
        page.line("no memories; `ken memory add TEXT` keeps one")


def write_removed(result: Remembered, page: Page) -> None:
    page.items((f"removed {memory.line()}" for memory in result.memories), "memories")


@operation(
    group=Group.KNOWLEDGE,
    example="ken memory add 'Money is kept in whole cents' --kind decision",
    text=write_kept,
    writes=True,
    surfaces=Surface.ALL,
    needs_graph=False,
)
def memory_add(
    session: Session, text: Text, *, kind: OfKind = "decision", scope: InScope = "project"
) -> Memory:
    """Keep a preference, decision or plan. `context` includes those that fit a task."""
    return Memories(session.root_if_any).add(text, kind, scope)


@operation(
    group=Group.KNOWLEDGE, example="ken memory list --kind plan", text=write_memories, needs_graph=False
)
def memory_list(session: Session, *, kind: OfKind | None = None, scope: InScope | None = None) -> Remembered:
    """List the project's memory and the user's, newest first."""
    for reminder in Memories(session.root_if_any).reminders():
        session.warn(reminder)
    return Remembered(_chosen(session, kind, scope))


@operation(
    group=Group.KNOWLEDGE,
    example="ken memory search money",
    text=write_memories,
    exit_code=lambda result: int(not result.memories),
    needs_graph=False,
)
def memory_search(
    session: Session,
    query: Annotated[str, Param("Words to look for", is_prose=True)],
    *,
    kind: OfKind | None = None,
    scope: InScope | None = None,
    limit: Limit = 20,
) -> Remembered:
    """Search the memory by words, best first."""
    if not query.strip():
        raise KenError("the query is empty; give a few words, or see `ken memory list`")
    found = search(_chosen(session, kind, scope), query)
    return Remembered(found[:limit], len(found[limit:]))


def _chosen(session: Session, kind: Kind | None, scope: Scope | None) -> list[Memory]:
    return [memory for memory in Memories(session.root_if_any).all(scope) if kind in (None, memory.kind)]


@operation(
    group=Group.KNOWLEDGE,
    example="ken memory edit p3 'Money is kept as Decimal'",
    text=write_kept,
    writes=True,
    needs_graph=False,
)
def memory_edit(session: Session, id: Id, text: Text | None = None, *, kind: OfKind | None = None) -> Memory:
    """Replace a memory's text, or its kind."""
    if text is None and kind is None:
        raise KenError("there is nothing to change; give the new text, or --kind")
    return Memories(session.root_if_any).edit(id, text, kind)


@operation(
    group=Group.KNOWLEDGE, example="ken memory rm p3", text=write_removed, writes=True, needs_graph=False
)
def memory_rm(session: Session, ids: list[Id]) -> Remembered:
    """Remove memories."""
    return Remembered(Memories(session.root_if_any).remove(ids))
