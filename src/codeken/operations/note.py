from __future__ import annotations

from contextlib import suppress
from typing import Annotated

import msgspec

from codeken.core.errors import KenError, NotFoundError
from codeken.core.git import Git
from codeken.knowledge.notes import Note, Notebook, notes_within
from codeken.navigate.refs import folder_named, resolve
from codeken.operations import Group, Page, Param, Ref, Session, Surface, operation
from codeken.store.graph import Graph

NoteId = Annotated[int, Param("As `ken note list` shows it", metavar="ID")]
NoteText = Annotated[str, Param("What the code does not say", is_prose=True)]


class Notes(msgspec.Struct, frozen=True):
    notes: list[Note]


def write_added(note: Note, page: Page) -> None:
    page.line(f"kept note {note.id} on {note.ref}")


def write_notes(result: Notes, page: Page) -> None:
    if result.notes:
        page.items((note.line(note.ref) for note in result.notes), "notes")
    elif page.arguments["stale"]:
        page.line("no stale notes")
    else:
        page.line("no notes; `ken note add REF TEXT` keeps one")


def write_removed(result: Notes, page: Page) -> None:
    page.items((f"removed {note.line(note.ref)}" for note in result.notes), "notes")


@operation(
    group=Group.KNOWLEDGE,
    example="ken note add Cart.total 'Rounds down, as the tax office asks'",
    text=write_added,
    writes=True,
    surfaces=Surface.ALL,
)
def note_add(
    session: Session,
    ref: Ref,
    text: NoteText,
    *,
    author: Annotated[str | None, Param("Who says so", metavar="NAME")] = None,
) -> Note:
    """Keep a note on a symbol or a file. `outline`, `show` and `context` print it.

    It follows a rename or a move, and turns stale when the code changes. Adding the same text again confirms
    a stale note. The author is git's user.name, or "agent" over MCP.
    """
    symbol = resolve(session.repository.graph, ref)
    return Notebook(session.repository).add(symbol, text, _own_name(session) if author is None else author)


def _own_name(session: Session) -> str:
    if session.surface is Surface.MCP:
        return "agent"
    with suppress(KenError):
        if git := Git.at(session.root):
            return git.run("config", "user.name").decode(errors="replace")
    return ""


@operation(group=Group.KNOWLEDGE, example="ken note list shop/cart.py", text=write_notes)
def note_list(
    session: Session,
    ref: Ref | None = None,
    *,
    stale: Annotated[bool, Param("Only those whose code has changed or is gone")] = False,
) -> Notes:
    """List the notes, or those within a symbol, file or folder."""
    notebook = Notebook(session.repository)
    for reminder in notebook.reminders():
        session.warn(reminder)
    notes = notebook.all()
    if ref:
        notes = _about(session.repository.graph, ref, notes)
    return Notes([note for note in notes if note.stale or not stale])


def _about(graph: Graph, ref: str, notes: list[Note]) -> list[Note]:
    """The ref may name something that is gone."""
    folder = folder_named(graph, ref)
    if folder is not None:
        return [note for note in notes if not folder or note.ref.startswith(f"{folder}/")]
    gone = [note for note in notes if note.gone]
    try:
        top = resolve(graph, ref)
    except NotFoundError:
        named = [note for note in gone if _lies_in(note, ref) or note.ref.endswith((f"#{ref}", f".{ref}"))]
        if not named:
            raise
        return named
    return notes_within(notes, top) + [note for note in gone if _lies_in(note, top.ref)]


def _lies_in(note: Note, ref: str) -> bool:
    return note.ref == ref or note.ref.startswith((f"{ref}#", f"{ref}.", f"{ref.rstrip('/')}/"))


@operation(
    group=Group.KNOWLEDGE,
    example="ken note edit 3 'Rounds half up since 2024'",
    text=write_added,
    writes=True,
    surfaces=Surface.PERSON | Surface.WEB,
)
def note_edit(session: Session, id: NoteId, text: NoteText) -> Note:
    """Replace a note's text. It is then about the code as it is now, so it is not stale."""
    return Notebook(session.repository).edit(id, text)


@operation(
    group=Group.KNOWLEDGE,
    example="ken note rm 3",
    text=write_removed,
    writes=True,
    surfaces=Surface.PERSON | Surface.WEB,
)
def note_rm(session: Session, ids: list[NoteId]) -> Notes:
    """Remove notes."""
    return Notes(Notebook(session.repository).remove(ids))
