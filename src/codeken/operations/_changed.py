"""Changed files and symbols, as several operations show them."""

from __future__ import annotations

import msgspec
from msgspec.structs import asdict

from codeken.change.diffs import FileDiff
from codeken.change.impact import Changed
from codeken.core.commits import FileChange
from codeken.core.git_state import change_name
from codeken.core.symbols import SymbolData
from codeken.navigate.wording import listed
from codeken.operations import Page, counted

_SYMBOLS_SHOWN = 12


class ChangedSymbol(SymbolData, frozen=True):
    change: str | None
    """added, removed, renamed, re-signed or edited; None for a symbol that was asked about."""
    former: str | None
    """The ref that a renamed symbol had."""

    @classmethod
    def of_change(cls, changed: Changed) -> ChangedSymbol:
        symbol = asdict(SymbolData.of(changed.symbol))
        return cls(**symbol, change=changed.how or None, former=changed.former or None)


class ChangedLines(msgspec.Struct, frozen=True):
    path: str
    change: str
    """added, modified, deleted or renamed."""
    former: str | None
    added: int
    deleted: int

    @classmethod
    def of(cls, change: FileChange) -> ChangedLines:
        return cls(
            change.path, change_name(change.status), change.former or None, change.added, change.deleted
        )


class ChangedFile(ChangedLines, frozen=True):
    symbols: list[ChangedSymbol]

    @classmethod
    def of_diff(cls, diff: FileDiff) -> ChangedFile:
        symbols = [ChangedSymbol.of_change(changed) for changed in diff.symbols]
        return cls(**asdict(ChangedLines.of(diff.change)), symbols=symbols)


def write_changed_files(files: list[ChangedFile], page: Page) -> None:
    most = page.arguments.get("limit") or _SYMBOLS_SHOWN
    page.items((_entry(file, most) for file in files), "files")
    added, deleted = sum(file.added for file in files), sum(file.deleted for file in files)
    symbols = sum(len(file.symbols) for file in files)
    page.line(f"{counted(len(files), 'file')}, {counted(symbols, 'symbol')}, +{added:,} -{deleted:,}")


def _entry(file: ChangedFile, most: int) -> str:
    was = f"  was {file.former}" if file.former else ""
    lines = [f"{file.change} {file.path}  +{file.added} -{file.deleted}{was}"]
    for symbol in file.symbols[:most]:
        was = f"  was {symbol.former.rpartition('#')[2]}" if symbol.former else ""
        lines.append(f"  {symbol.change} {listed(symbol)}{was}")
    if len(file.symbols) > most:
        lines.append(f"  ... {len(file.symbols) - most:,} more symbols; raise --limit")
    return "\n".join(lines)
