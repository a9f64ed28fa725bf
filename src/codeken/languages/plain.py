"""The facts of a text file that is no code: one symbol, and words to search."""

from __future__ import annotations

import re
from zlib import crc32

from codeken.core.facts import FileFacts, Interface
from codeken.core.symbols import file_symbol

# Translations, lock files and data would crowd out code in a search by words. `grep` still reads them.
_NOT_PROSE = re.compile(r"(?:\.(?:pot?|lock|svg|map|[ct]sv|snap|sum|geojson|xlf)|-lock\.(?:json|yaml))$")
_SEARCHED_TEXT_BYTES = 128 * 1024


def is_data(path: str) -> bool:
    return _NOT_PROSE.search(path) is not None


def text_facts(path: str, text: str) -> FileFacts:
    data = text.encode()
    symbol = file_symbol(path, text.count("\n") + (not text.endswith("\n")))
    symbol.body = crc32(data)
    searched = b"" if is_data(path) else data[:_SEARCHED_TEXT_BYTES]
    return FileFacts([symbol], Interface.empty(), [], [searched])
