"""The text of files and symbols, as it is on disk now."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from codeken.core.errors import KenError, NotFoundError
from codeken.core.redact import redact
from codeken.core.symbols import Symbol
from codeken.core.text import decode
from codeken.index import reading
from codeken.index.repository import Repository
from codeken.navigate.wording import clipped

LINE_WIDTH = 140
_LONGEST_COMMENT = 20


class Text(NamedTuple):
    """A file's lines, with the symbols of exactly those lines. The file's own symbol comes first."""

    lines: list[str]
    symbols: list[Symbol]

    def between(self, first: int, last: int) -> str:
        return "\n".join(self.lines[first - 1 : last])

    def of(self, symbol: Symbol) -> str:
        return self.between(symbol.first_line, symbol.end_line)

    def start_with_comment(self, symbol: Symbol) -> int:
        """The first line, or that of a short `/** */` comment just above, which may hold the types."""
        above = symbol.first_line - 1
        if above and self.between(above, above).rstrip().endswith("*/"):
            for line in range(above, max(above - _LONGEST_COMMENT, 0), -1):
                start = self.between(line, line).lstrip()
                if not start.startswith("*"):
                    return line if start.startswith("/**") else symbol.first_line
        return symbol.first_line

    def current(self, symbol: Symbol) -> Symbol | None:
        """The symbol where it stands now, which differs if the graph is behind the file."""
        return next((other for other in self.symbols if other.id == symbol.id), None)

    def members(self, symbol: Symbol) -> list[Symbol]:
        return [other for other in self.symbols if other.parent == symbol.id]


class Sources:
    """Reads each file once, for the span of one answer."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._texts: dict[str, Text | None] = {}
        self._indexed_lines: dict[str, list[str]] = {}

    def text(self, path: str) -> Text | None:
        if path not in self._texts:
            source = self._repository.source(path)
            self._texts[path] = source and Text(split_lines(source.text), source.symbols)
        return self._texts[path]

    def required(self, path: str) -> Text:
        if text := self.text(path):
            return text
        record = self._repository.graph.file(path)
        if record is not None and record.skipped:
            raise KenError(f"{path} is not read ({record.skipped}); `ken status --skipped` lists such files")
        raise NotFoundError(f"{path} cannot be read any more; ask again without --no-refresh")

    def holding(self, symbol: Symbol) -> tuple[Text, Symbol]:
        """A symbol's file, and the symbol where it stands in that text."""
        text = self.required(symbol.path)
        current = text.current(symbol)
        if current is None:
            raise NotFoundError(f"{symbol.ref} is no longer there; ask again without --no-refresh")
        return text, current

    def quote(self, path: str, line: int) -> str:
        """The line that an edge points at, shortened. It is empty if the file has changed since."""
        if path not in self._indexed_lines:
            repository = self._repository
            record, data = (
                repository.graph.file(path),
                reading.load(repository.root, path, repository.rules).data,
            )
            is_same = record is not None and record.blob == reading.blob_id(data)
            self._indexed_lines[path] = split_lines(decode(data) or "") if is_same else []
        return clipped("".join(self._indexed_lines[path][line - 1 : line]).strip(), LINE_WIDTH)


def without_key_blocks(text: str) -> str:
    """A private key spans lines, so the redactor must see it before any are cut out."""
    return redact(text) if "PRIVATE KEY" in text else text


def split_lines(text: str) -> list[str]:
    """Only LF ends a line: `splitlines` would also break at a form feed, and lose count."""
    return without_key_blocks(text).removesuffix("\n").split("\n") if text else []


def numbered(text: str, first_line: int) -> str:
    lines = text.split("\n")
    width = len(str(first_line + len(lines) - 1))
    return "\n".join(f"{number:>{width}}  {line}" for number, line in enumerate(lines, first_line))


def runs(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """Ascending line numbers as first and last of each unbroken run."""
    found: list[tuple[int, int]] = []
    for number in numbers:
        if found and found[-1][1] == number - 1:
            found[-1] = (found[-1][0], number)
        else:
            found.append((number, number))
    return found


def all_lines(symbol: Symbol) -> list[int]:
    return list(range(symbol.first_line, symbol.end_line + 1))
