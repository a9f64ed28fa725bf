from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Annotated

from codeken.core.errors import KenError
from codeken.core.symbols import FILE_KIND
from codeken.knowledge.mirrors.refs import is_source_ref
from codeken.navigate.grepping import Hit, Hits, grep_files, searcher
from codeken.navigate.scope import Scope
from codeken.navigate.wording import lines_of
from codeken.operations import Group, Limit, Page, Param, PathGlob, Session, counted, operation
from codeken.operations._mirrored import SourceHit, grouped_hits, hits_in_sources


class AllHits(Hits, frozen=True):
    """`total` and `files` count those in sources too."""

    sources: list[SourceHit]
    total_in_sources: int


def write_hits(result: AllHits, page: Page) -> None:
    how = "raise --limit, or narrow with --path"
    page.items(_grouped(result.hits), "hits")
    page.left_out(result.total - result.total_in_sources - len(result.hits), "hits", how)
    if result.sources:
        page.items(grouped_hits(result.sources), "hits")
        page.left_out(result.total_in_sources - len(result.sources), "hits", how)
    if result.total:
        page.line(f"{counted(result.total, 'hit')} in {counted(result.files, 'file')}")
        return
    is_like_regex = re.search(r"[|\\^$\[]|\.[*+]", page.arguments["pattern"]) and not page.arguments["regex"]
    page.line(
        "no hits" + ("; the pattern was read as plain text, so add --regex for a regex" * bool(is_like_regex))
    )
    if result.skipped:
        page.note(f"{counted(result.skipped, 'file')} went unsearched; `ken status --skipped` says why")


def _grouped(hits: list[Hit]) -> Iterator[str]:
    """A hit carries the headings that it opens, so that a cut never leaves one bare."""
    previous = None
    for hit in hits:
        lines, symbol = [], hit.symbol
        if previous is None or previous.path != hit.path:
            lines.append(hit.path)
        if symbol.kind == FILE_KIND:
            lines.append(f"  {hit.line}: {hit.text}")
        elif symbol.line == symbol.end_line == hit.line:
            lines.append(f"  {symbol.handle} {symbol.name}  {hit.line}: {hit.text}")
        else:
            if previous is None or previous.symbol != symbol:
                lines.append(f"  {symbol.handle} {symbol.name}  {lines_of(symbol)}")
            lines.append(f"    {hit.line}: {hit.text}")
        previous = hit
        yield "\n".join(lines)


@operation(
    group=Group.NAVIGATE,
    example="ken grep -i 'out of stock' --path shop",
    text=write_hits,
    exit_code=lambda result: int(not result.total),
)
def grep(
    session: Session,
    pattern: Annotated[str, Param("The text to look for")],
    *,
    regex: Annotated[bool, Param("Read the pattern as a regex (RE2)", short="-E")] = False,
    ignore_case: Annotated[bool, Param("Match either letter case", short="-i")] = False,
    path: PathGlob | None = None,
    limit: Limit = 50,
    sources: Annotated[bool, Param("Also search mirrored third-party sources", needs_sources=True)] = False,
) -> AllHits:
    """Search the text of all files, with each hit under its symbol.

    Source comes first, then tests, then other text. Ignored, binary and credential files are never searched.
    --path also takes a mirror of `ken source`, as @source:NAME, and then only that is searched.
    """
    if not pattern:
        raise KenError("the pattern is empty; give the text to look for")
    if "\n" in pattern:
        raise KenError("the pattern has a line break, and a hit is one line; look for one of its lines")
    search = searcher(pattern, regex, ignore_case)
    if path and is_source_ref(path):
        return _with_sources(Hits([], 0, 0, 0), hits_in_sources(session, search, path), limit)
    own = grep_files(session.repository, search, Scope(session.repository.graph, path), limit)
    return _with_sources(own, hits_in_sources(session, search, None) if sources else (), limit)


def _with_sources(own: Hits, mirrored: Iterable[SourceHit], limit: int) -> AllHits:
    """The limit holds for each list, so that many hits in the repository hide none in a source."""
    kept: list[SourceHit] = []
    total, files = 0, set()
    for total, hit in enumerate(mirrored, 1):
        files.add((hit.source, hit.file))
        if total <= limit:
            kept.append(hit)
    return AllHits(own.hits, own.total + total, own.files + len(files), own.skipped, kept, total)
