"""What a verdict is filed under: a hash of the code that was judged.

So a verdict outlives a rebuild, a move and a visit to another branch, and is not shown once its code changes.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from hashlib import blake2b

from codeken.core.symbols import Symbol

_BODY_DIGITS = 8


class Bodies:
    """The hashes of one file's symbols."""

    def __init__(self, symbols: Sequence[Symbol]) -> None:
        self._members: dict[int, list[Symbol]] = defaultdict(list)
        for symbol in symbols:
            self._members[symbol.parent].append(symbol)

    def subject(self, symbol: Symbol) -> str:
        """It starts with the graph's checksum, by which the symbol can be found again."""
        within = [symbol]
        for holder in within:
            within += self._members.get(holder.id, ())
        return f"{symbol.body:0{_BODY_DIGITS}x}{digest([(s.kind, s.name, s.body) for s in within])}"


def body_of(subject: str) -> int:
    return int(subject[:_BODY_DIGITS], 16)


def digest(parts: Sequence[tuple[object, ...]]) -> str:
    text = "\n".join("\0".join(map(str, part)) for part in parts)
    return blake2b(text.encode("utf-8", "replace"), digest_size=12).hexdigest()
