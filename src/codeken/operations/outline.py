from __future__ import annotations

from typing import Annotated

from msgspec.structs import asdict, replace

from codeken.core.symbols import FILE_KIND
from codeken.knowledge.mirrors.refs import is_source_ref
from codeken.knowledge.notes import Note, notes_in, notes_within
from codeken.navigate.outlines import Outline, folder_outline, outline_header, outline_lines, outline_of
from codeken.navigate.refs import folder_named, resolve
from codeken.navigate.sources import Sources
from codeken.navigate.wording import some_of
from codeken.operations import Group, Page, Param, Session, counted, operation
from codeken.operations._mirrored import outline_of_source, write_outline_of_source

_NAMES_SHOWN = 5
_NOTE_WIDTH = 200


class NotedOutline(Outline, frozen=True, kw_only=True):
    notes: list[Note]
    third_party: bool = False


def write_outline(result: NotedOutline, page: Page) -> None:
    if result.third_party:
        write_outline_of_source(result, page)
        return
    (_write_folder if result.path.endswith("/") else _write_file)(result, page)
    if result.notes:
        page.items((note.line(note.name, _NOTE_WIDTH) for note in result.notes), "notes")


def _write_file(result: Outline, page: Page) -> None:
    lines = outline_lines(result.symbols)
    page.heading(outline_header(result, lines))
    if result.summary:
        page.note(f"# {result.summary}")
    page.items(lines, "symbols")
    if result.skipped:
        page.note(f"not parsed ({result.skipped}); `ken read` prints its text")
    elif not lines:
        page.note("no symbols; `ken read` prints its text")


def _write_folder(result: Outline, page: Page) -> None:
    count = len(result.files) + sum(folder.files for folder in result.folders)
    page.heading(f"{result.path}  {counted(count, 'file')}  {counted(result.lines, 'line')}")
    folders = (
        (folder.path.removeprefix(result.path), counted(folder.files, "file"), counted(folder.lines, "line"))
        for folder in result.folders
    )
    files = (
        (
            file.path.removeprefix(result.path),
            f"({file.skipped})" if file.skipped else counted(file.lines, "line"),
            some_of(file.names, _NAMES_SHOWN),
        )
        for file in result.files
    )
    if result.folders:
        page.table(folders, "folders")
    if result.files:
        page.table(files, "files")


@operation(group=Group.NAVIGATE, example="ken outline shop/cart.py", text=write_outline)
def outline(
    session: Session, path: Annotated[str, Param("A file, folder or class", is_path=True)] = "."
) -> NotedOutline:
    """List the symbols of a file, or the files of a folder, without bodies.

    @source:NAME lists the files of a mirror of `ken source`, and @source:NAME/FILE the headings of one.
    """
    if is_source_ref(path):
        return NotedOutline(**asdict(outline_of_source(session, path)), notes=[], third_party=True)
    graph = session.repository.graph
    folder = folder_named(graph, path)
    if folder is not None:
        listing = folder_outline(graph, folder)
        notes = notes_in(session.repository, [file.path for file in listing.files], session.warn)
        on_files = [note for note in notes if note.symbol and note.symbol.kind == FILE_KIND]
        return NotedOutline(**asdict(listing), notes=on_files)
    symbol = resolve(graph, path)
    text, symbol = Sources(session.repository).holding(symbol)
    record = graph.file(symbol.path)
    listing = replace(outline_of(text, symbol), skipped=record.skipped if record else "")
    notes = notes_within(notes_in(session.repository, [symbol.path], session.warn), symbol)
    return NotedOutline(**asdict(listing), notes=notes)
