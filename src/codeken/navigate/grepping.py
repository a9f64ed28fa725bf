"""Searching the text of the indexed files, line by line."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import msgspec

from codeken.core.errors import KenError
from codeken.core.redact import redact
from codeken.core.regexes import DIALECT, compiled_regex
from codeken.core.symbols import SymbolData
from codeken.core.testfiles import is_test
from codeken.index import reading
from codeken.index.repository import Repository
from codeken.languages.registry import NOT_CODE
from codeken.navigate.refs import innermost
from codeken.navigate.scope import Scope
from codeken.navigate.sources import without_key_blocks

_WIDTH = 200

Search = Callable[[bytes, int, int], int]
"""Where the first match between two offsets of a UTF-8 text starts, or -1."""


class Hit(msgspec.Struct, frozen=True):
    path: str
    line: int
    text: str
    symbol: SymbolData
    """The narrowest one around the line, which may be the file."""


class Hits(msgspec.Struct, frozen=True):
    hits: list[Hit]
    total: int
    """Matching lines, those past the limit included."""
    files: int
    skipped: int
    """Text files that were not searched, being minified, too large or unreadable."""


def searcher(pattern: str, is_regex: bool, ignore_case: bool) -> Search:
    if not is_regex and not ignore_case:
        wanted = pattern.encode()
        return lambda data, start, end: data.find(wanted, start, end)
    try:
        compiled = compiled_regex(
            f"(?m){pattern}" if is_regex else pattern,
            case_sensitive=not ignore_case,
            literal=not is_regex,
            never_capture=True,
        )
    except ValueError as error:
        reason = str(error).replace("(?m)", "")
        raise KenError(
            f"the regex is not valid ({reason:.120}); {DIALECT}, and without --regex it is plain text"
        ) from None

    def search(data: bytes, start: int, end: int) -> int:
        match = compiled.search(data, start, end)
        return -1 if match is None else int(match.start())

    return search


def grep_files(repository: Repository, search: Search, scope: Scope, limit: int | None) -> Hits:
    """Source comes first, then tests, then other text; each by path."""
    records = [record for record in repository.graph.files().values() if record.path in scope]
    records.sort(key=lambda record: (record.language in NOT_CODE, is_test(record.path, repository.config)))
    hits: list[Hit] = []
    total = files = skipped = 0
    for record in records:
        if not record.blob or record.skipped in (reading.BINARY, "minified"):
            skipped += record.skipped != reading.BINARY
            continue
        text = reading.load_text(repository.root, record.path, repository.rules)
        count = sum(1 for _ in _matching_lines(text.encode(), search))
        if count and (limit is None or len(hits) < limit):
            found = _hits_in(repository, record.path, search)
            hits += found
            count = len(found)
        total, files = total + count, files + bool(count)
    return Hits(hits[:limit], total, files, skipped)


def _hits_in(repository: Repository, path: str, search: Search) -> list[Hit]:
    source = repository.source(path)
    if source is None:
        return []
    return [
        Hit(path, number, line, SymbolData.of(innermost(source.symbols, number)))
        for number, line in hits_in_text(source.text, search)
    ]


def hits_in_text(text: str, search: Search) -> Iterator[tuple[int, str]]:
    """The number and the text of each line that matches."""
    for number, line in _matching_lines(without_key_blocks(text).encode(), search):
        yield number, _shortened(line, search)


def _matching_lines(data: bytes, search: Search) -> Iterator[tuple[int, bytes]]:
    position, number = 0, 1
    while position < len(data) and (found := search(data, position, len(data))) >= 0:
        start = data.rfind(b"\n", 0, found) + 1
        if start == len(data):
            return
        end = data.find(b"\n", found)
        end = len(data) if end < 0 else end
        number += data.count(b"\n", position, start)
        # A pattern such as `a\s+b` may have matched across a line end.
        if search(data, start, end) >= 0:
            yield number, data[start:end]
        position, number = end + 1, number + 1


def _shortened(line: bytes, search: Search) -> str:
    """A long line is cut to the part around its match."""
    text = line.decode().strip()
    if len(text) <= _WIDTH:
        return text
    text = redact(text)
    data = text.encode()
    before = len(data[: max(search(data, 0, len(data)), 0)].decode(errors="ignore"))
    start = max(0, min(before - _WIDTH // 4, len(text) - _WIDTH))
    return (
        ("..." if start else "")
        + text[start : start + _WIDTH]
        + ("..." if start + _WIDTH < len(text) else "")
    )
