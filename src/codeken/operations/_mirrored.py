"""What `show`, `outline` and `grep` say of mirrored text. Each line of it is quoted, under a mark."""

from __future__ import annotations

from collections.abc import Iterator

import msgspec

from codeken.core.symbols import Symbol
from codeken.core.tokens import estimate
from codeken.knowledge.mirrors.entries import MARK
from codeken.knowledge.mirrors.passages import quoted, readable_copies
from codeken.knowledge.mirrors.refs import Place, place_named, ref_to
from codeken.knowledge.mirrors.sections import span_of
from codeken.navigate.grepping import Search, hits_in_text
from codeken.navigate.outlines import FileEntry, Outline, Outlined
from codeken.navigate.sources import numbered
from codeken.navigate.wording import clipped, lines_of
from codeken.operations import Page, Session, counted

_HEADING_WIDTH = 160


class Excerpt(msgspec.Struct, frozen=True):
    ref: str
    source: str
    file: str
    """Empty for a folder, which has `files` and no lines."""
    line: int = 0
    end_line: int = 0
    text: str = ""
    members: list[Outlined] = []
    files: list[FileEntry] = []
    third_party: bool = True


class SourceHit(msgspec.Struct, frozen=True):
    ref: str
    source: str
    file: str
    line: int
    text: str
    third_party: bool = True


def excerpt_of(session: Session, ref: str, with_members: bool, with_text: bool) -> Excerpt:
    place = place_named(session.root, session.config, ref)
    whole = session.ref_prefix + place.ref
    if place.is_folder:
        return Excerpt(whole, place.source, "", files=_files(place, session.ref_prefix))
    span = span_of(place, session.repository.rules)
    members = _outlined(whole, span.symbols) if with_members else []
    lines = span.line, span.end_line
    ref = f"{whole}:{span.line}-{span.end_line}"
    return Excerpt(ref, place.source, place.path, *lines, span.text if with_text else "", members)


def write_excerpt(excerpt: Excerpt, page: Page) -> None:
    page.heading(f"{excerpt.ref} ({MARK})")
    _write_parts(excerpt.files, excerpt.members, page)
    if text := excerpt.text:
        page.code(quoted(numbered(text, excerpt.line) if page.arguments["line_numbers"] else text))


def outline_of_source(session: Session, ref: str) -> Outline:
    place = place_named(session.root, session.config, ref)
    whole = session.ref_prefix + place.ref
    if place.is_folder:
        files, size = _files(place, session.ref_prefix), sum(map(len, place.pages.values()))
        return Outline(whole, sum(file.lines for file in files), -(-size // 4), files=files)
    span = span_of(place, session.repository.rules)
    lines = span.end_line - span.line + 1
    return Outline(whole, lines, estimate(span.text), symbols=_outlined(whole, span.symbols))


def write_outline_of_source(outline: Outline, page: Page) -> None:
    page.heading(f"{outline.path}  {counted(outline.lines, 'line')}  ~{outline.tokens:,} tok ({MARK})")
    _write_parts(outline.files, outline.symbols, page)
    if not outline.files and not outline.symbols:
        page.note("no headings; `ken show` prints its text")


def _write_parts(files: list[FileEntry], symbols: list[Outlined], page: Page) -> None:
    if files:
        page.items((quoted(f"{file.path}  {counted(file.lines, 'line')}") for file in files), "files")
    if symbols:
        lines = (f"{'  ' * s.depth}{clipped(s.signature, _HEADING_WIDTH)}  {lines_of(s)}" for s in symbols)
        page.items(map(quoted, lines), "headings" if symbols[0].kind == "section" else "symbols")


def _files(place: Place, ref_prefix: str) -> list[FileEntry]:
    pages = place.pages.items()
    return [
        FileEntry(ref_prefix + ref_to(place.source, file), text.count("\n") + 1, [], "")
        for file, text in pages
    ]


def _outlined(file_ref: str, symbols: list[Symbol]) -> list[Outlined]:
    """They are not in the graph, so a ref stands for each one's handle."""
    depths: dict[int, int] = {}
    found = []
    for symbol in symbols:
        depth = depths[symbol.id] = depths.get(symbol.parent, -1) + 1
        handle = f"{file_ref}:{symbol.first_line}-{symbol.end_line}"
        about = symbol.kind, symbol.name, file_ref, symbol.line, symbol.end_line, symbol.signature
        found.append(Outlined(handle, *about, depth, set_by_method=False))
    return found


def hits_in_sources(session: Session, search: Search, within: str | None) -> Iterator[SourceHit]:
    """`within` is a ref to a source, or to a folder or file of one."""
    if within is None:
        copies = [
            (one.entry.name, pages)
            for one, pages in readable_copies(session.root, session.config, session.warn, session.ref_prefix)
        ]
    else:
        place = place_named(session.root, session.config, within)
        copies = [(place.source, place.pages)]
    for name, pages in copies:
        for file, text in pages.items():
            for number, line in hits_in_text(text, search):
                yield SourceHit(
                    f"{session.ref_prefix}{ref_to(name, file)}:{number}", name, file, number, line
                )


def grouped_hits(hits: list[SourceHit]) -> Iterator[str]:
    """A file's first hit carries its mark, so that a cut never parts them."""
    previous = ""
    for hit in hits:
        ref = hit.ref.removesuffix(f":{hit.line}")
        yield f"{ref} ({MARK})\n" * (ref != previous) + quoted(f"{hit.line}: {hit.text}")
        previous = ref
