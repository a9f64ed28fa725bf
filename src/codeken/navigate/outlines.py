"""What a file or a folder holds, without any body."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

import msgspec
from msgspec.structs import asdict

from codeken.core.symbols import CALLABLE_KINDS, FILE_KIND, Symbol, SymbolData
from codeken.core.tokens import estimate
from codeken.navigate.sources import Text
from codeken.navigate.wording import VALUE_KINDS, first_sentence, listed, some_of
from codeken.store.graph import Graph

_WITH_BODY = (*CALLABLE_KINDS, "property")
# A folder with more files than this shows its subfolders as one line each.
_MOST_FILES = 40
_MOST_FIELD_LINES = 25
_FIELDS_SHOWN = 24


class Outlined(SymbolData, frozen=True):
    depth: int
    """0 at the top level."""
    set_by_method: bool
    """A field that is only assigned, within a method."""


class FileEntry(msgspec.Struct, frozen=True):
    path: str
    lines: int
    names: list[str]
    """Its top-level definitions, with large classes and functions first."""
    skipped: str


class FolderEntry(msgspec.Struct, frozen=True):
    path: str
    files: int
    lines: int


class Outline(msgspec.Struct, frozen=True):
    path: str
    """A folder's ends with `/`."""
    lines: int
    tokens: int
    """Of the whole text."""
    summary: str = ""
    symbols: list[Outlined] = []
    files: list[FileEntry] = []
    folders: list[FolderEntry] = []
    skipped: str = ""
    """Why a file was not parsed."""


def outline_of(text: Text, top: Symbol) -> Outline:
    """Of a file, or of one symbol in it."""
    inner = members_of(text.symbols, top, depth=int(top.kind != FILE_KIND))
    symbols = inner if top.kind == FILE_KIND else [_outlined(top, 0), *inner]
    lines = len(text.lines[top.first_line - 1 : top.end_line])
    return Outline(top.path, lines, estimate(text.of(top) + "\n"), first_sentence(top.doc), symbols)


def members_of(symbols: Sequence[Symbol], top: Symbol, depth: int = 0) -> list[Outlined]:
    """All that is below a symbol, each under its parent, without the local variables of functions."""
    children = defaultdict(list)
    for symbol in symbols:
        children[symbol.parent].append(symbol)
    found = []
    pending = [(child, depth, top) for child in reversed(children[top.id])]
    set_by_methods = _set_by_methods(symbols)
    while pending:
        symbol, level, parent = pending.pop()
        if symbol.kind in ("variable", "constant") and parent.kind in _WITH_BODY:
            continue
        found.append(_outlined(symbol, level, symbol.id in set_by_methods))
        pending += [(child, level + 1, symbol) for child in reversed(children[symbol.id])]
    return found


def _set_by_methods(symbols: Sequence[Symbol]) -> set[int]:
    found, around = set(), None
    for symbol in symbols:
        is_inside = around is not None and around.line < symbol.line <= around.end_line
        if is_inside and symbol.kind == "field":
            found.add(symbol.id)
        elif not is_inside and symbol.kind in _WITH_BODY:
            around = symbol
    return found


def _outlined(symbol: Symbol, depth: int, set_by_method: bool = False) -> Outlined:
    data = SymbolData.of(symbol)
    if set_by_method:
        # The value is a piece of the method's body.
        data = msgspec.structs.replace(data, signature=data.signature.partition("=")[0].rstrip())
    return Outlined(**asdict(data), depth=depth, set_by_method=set_by_method)


def outline_lines(symbols: Sequence[Outlined], every_field: bool = False) -> list[str]:
    """A line for each symbol. Fields that methods set share one, as do all plain fields if there are many."""
    owners = {symbol.name.rpartition(".")[0] for symbol in symbols}
    plain = {s.handle for s in symbols if s.kind in ("field", "column") and s.depth and s.name not in owners}
    shared = {symbol.handle for symbol in symbols if symbol.set_by_method}
    if len(plain - shared) > _MOST_FIELD_LINES and not every_field:
        shared |= plain
    fields: dict[str, list[str]] = defaultdict(list)
    for symbol in symbols:
        if symbol.handle in shared:
            owner, _, name = symbol.name.rpartition(".")
            fields[owner].append(name)
    lines = []
    for place, symbol in enumerate(symbols):
        indent = "  " * symbol.depth
        if _is_inner_key(symbol) and not every_field:
            if place == 0 or not _is_inner_key(symbols[place - 1]):
                keys = [key.signature for key in takewhile(_is_inner_key, symbols[place:])]
                lines.append(indent + some_of(keys, _FIELDS_SHOWN))
        elif symbol.handle not in shared:
            lines.append(indent + listed(symbol, qualified=symbol.depth == 0))
        elif names := fields.pop(symbol.name.rpartition(".")[0], None):
            lines.append(f"{indent}fields: {some_of(names, _FIELDS_SHOWN)}")
    return lines


def _is_inner_key(symbol: Outlined) -> bool:
    """With a line each, these would make the outline as long as the file."""
    return symbol.kind == "key" and symbol.depth > 0


def outline_header(outline: Outline, lines: Sequence[str]) -> str:
    size = f"{outline.lines:,} line{'' if outline.lines == 1 else 's'}"
    own = estimate("".join(f"{line}\n" for line in lines))
    return f"{outline.path}  {size}  ~{f'{own:,} of ~' if lines else ''}{outline.tokens:,} tok"


def folder_outline(graph: Graph, folder: str) -> Outline:
    prefix = f"{folder}/" if folder else ""
    records = [record for path, record in graph.files().items() if path.startswith(prefix)]
    groups = defaultdict(list)
    for record in records:
        first, slash, _ = record.path.removeprefix(prefix).partition("/")
        groups[first if slash and len(records) > _MOST_FILES else ""].append(record)
    own = groups.pop("", [])
    files = [FileEntry(r.path, r.lines, _top_names(graph.symbols_in(r.path)), r.skipped) for r in own]
    folders = [
        FolderEntry(_shared_folder(group[0].path, group[-1].path), len(group), sum(r.lines for r in group))
        for group in groups.values()
    ]
    tokens = sum(-(-record.size // 4) for record in records if not record.skipped)
    return Outline(prefix or "./", sum(r.lines for r in records), tokens, files=files, folders=folders)


def _shared_folder(first: str, last: str) -> str:
    """A folder that holds only another folder is passed through."""
    return posixpath.commonpath([posixpath.dirname(first), posixpath.dirname(last)]) + "/"


def _top_names(symbols: Sequence[Symbol]) -> list[str]:
    top = [symbol for symbol in symbols[1:] if symbol.parent == symbols[0].id]
    top.sort(
        key=lambda symbol: (symbol.kind in VALUE_KINDS, not symbol.exported, symbol.line - symbol.end_line)
    )
    return list(dict.fromkeys(symbol.name for symbol in top))
