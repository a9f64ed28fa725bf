"""Whether anything of some kind reaches a symbol, by a search back along its users."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from codeken.core.symbols import Symbol


class Reachability:
    """Answers are remembered, so asking for every symbol costs about one walk of the graph."""

    def __init__(
        self, users: Callable[[Symbol], Iterable[Symbol]], is_root: Callable[[Symbol], bool]
    ) -> None:
        self._users, self._is_root = users, is_root
        self._known: dict[int, bool] = {}

    def reaches(self, symbol: Symbol) -> bool:
        """Depth first, and each symbol's users one at a time, since the first root settles it."""
        seen: set[int] = set()
        way: list[int] = []
        waiting = [iter([symbol])]
        while waiting:
            current = next(waiting[-1], None)
            if current is None:
                waiting.pop()
                del way[-1:]
            elif current.id not in seen and self._known.get(current.id) is not False:
                seen.add(current.id)
                way.append(current.id)
                if current.id in self._known or self._is_root(current):
                    self._known.update(dict.fromkeys(way, True))
                    return True
                waiting.append(iter(self._users(current)))
        self._known.update(dict.fromkeys(seen, False))
        return False
