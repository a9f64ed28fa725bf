"""The code that a sentence names outright: paths, stack frames, and words that are spelt like identifiers."""

from __future__ import annotations

import re
from typing import NamedTuple

from codeken.core.symbols import FILE_KIND, Symbol
from codeken.core.terms import UNSPACED
from codeken.navigate.refs import candidates, files_named, innermost
from codeken.store.graph import Graph

# Each costs a few look-ups, and a pasted log may hold thousands.
_MOST_WORDS = 60
_LONGEST_WORD = 300
_WORD = re.compile(r"""`?[\w$@/\\.#\[\]-]*[\w$](?:::?[\w.]+)*(?:", line \d+|[`(])?""")
# The spaces within `"a.py", line 3` are no gap, and Chinese has only its punctuation for one.
_GAP = re.compile(r'(?<!",)(?<!", line)\s+|[\u3001\u3002\uff01\uff0c\uff1a\uff1b\uff1f]')
_IDENTIFIER = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]*(?:\.[A-Za-z_$][A-Za-z0-9_$]*)*")
_LIKE_CODE = re.compile(r"[_$`(@/]|\w\.\w|[a-z0-9][A-Z]|[A-Z]{2}[a-z]")
_PLACE = re.compile(r'(.*?\.[A-Za-z0-9]+)(?:(?::|", line )(\d{1,9}).*)?')
_FOREIGN_LETTER = re.compile(r"[^\W\d_a-zA-Z\xc0-\u024f]")


class Mention(NamedTuple):
    written: str
    symbols: list[Symbol]
    """All that it may mean."""


def mentions(graph: Graph, text: str, only: re.Pattern[str] | None = None) -> list[Mention]:
    """In the order of the text, except that plain words come last. `only` picks the words to look up."""
    if len(text) <= _LONGEST_WORD and (symbols := candidates(graph, text.strip())):
        return [Mention(text.strip(), symbols)]
    pieces = (piece for piece in _GAP.split(text) if len(piece) <= _LONGEST_WORD)
    words = dict.fromkeys(word for piece in pieces for word in _WORD.findall(piece))
    wanted = [word for word in words if (only or _LIKE_CODE).search(word)]
    # Among words of another script, any Latin word stands out as code.
    wanted += [word for word in words if word not in wanted] if is_foreign(text) else []
    found = []
    for word in wanted[:_MOST_WORDS]:
        written = word.strip("`(")
        if symbols := candidates(graph, written) or _place(graph, written):
            found.append(Mention(written, symbols))
        elif "/" not in written:
            names = _IDENTIFIER.findall(written)
            inner = (Mention(name, _by_tail(graph, name)) for name in names[:4])
            found += [mention for mention in inner if mention.symbols]
    return found


def is_foreign(text: str) -> bool:
    return len(_FOREIGN_LETTER.findall(text)) * 5 > len(text)


def _place(graph: Graph, written: str) -> list[Symbol]:
    """A path from another machine, or one that runs into the words around it, with any line after it."""
    match = _PLACE.fullmatch(written.replace("\\", "/"))
    if match is None and not written.isascii() and re.search(f"[{UNSPACED}]", written):
        match = re.match(r"(.*\.[A-Za-z0-9]+)()", written)
    if match is None:
        return []
    path, line = match[1], match[2]
    starts = [0] + [at.end() for at in re.finditer("/" if path.isascii() else f"/|[{UNSPACED}]", path)]
    for start in starts:
        # A bare file name at the end of a foreign path is most likely another project's.
        if path[start - 1 : start] == "/" and "/" not in path[start:] and not graph.file(path[start:]):
            continue
        if files := files_named(graph, path[start:]):
            return [innermost(graph.symbols_in(f.path), int(line)) for f in files] if line else files
    return []


def _by_tail(graph: Graph, dotted: str) -> list[Symbol]:
    """In `self.cart.total` only the end is a symbol's name."""
    parts = dotted.split(".")[-4:]
    for start in range(len(parts)):
        tail = ".".join(parts[start:])
        if found := [symbol for symbol in candidates(graph, tail) if symbol.kind != FILE_KIND]:
            return found
    return []
