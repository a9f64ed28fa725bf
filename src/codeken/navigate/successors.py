"""What became of a symbol or a file that is gone, as far as the feed of changes goes back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from codeken.core.changes import ADDED, REMOVED
from codeken.core.symbols import Symbol, file_symbol_id
from codeken.store.graph import Graph


def fate_of_symbol(graph: Graph, is_meant: Callable[[Symbol], bool]) -> tuple[Symbol | None, list[Symbol]]:
    """The symbol as it was, and those that came since with its name, or else in its place."""
    removed, added = _last_removed(graph, is_meant)
    if not removed:
        return None, []
    former = removed[0]
    alike = [new for new in added if new.kind == former.kind]
    moved = [new for new in alike if new.name == former.name]
    renamed = [new for new in alike if (new.path, new.line) == (former.path, former.line)]
    successors = [new.id for new in moved or renamed]
    return former, list(graph.symbols(successors).values())


def successors_of_file(graph: Graph, path: str) -> list[Symbol]:
    """The files that have since gained most of its names."""
    removed, added = _last_removed(graph, lambda symbol: symbol.path == path)
    names = {symbol.name for symbol in removed}
    gained = Counter(other for other, name in {(new.path, new.name) for new in added} if name in names)
    heirs = [file_symbol_id(other) for other, count in gained.items() if count > len(names) / 2]
    return list(graph.symbols(heirs).values())


def _last_removed(graph: Graph, is_meant: Callable[[Symbol], bool]) -> tuple[list[Symbol], list[Symbol]]:
    """Those of the last epoch that removed any, and all symbols that were added from then on."""
    feed = graph.changes_after(0)
    gone = [(epoch, symbol) for epoch, (how, symbol) in feed if how == REMOVED and is_meant(symbol)]
    if not gone:
        return [], []
    last = max(epoch for epoch, _ in gone)
    added = [symbol for _, (how, symbol) in graph.changes_after(last - 1) if how == ADDED]
    return [symbol for epoch, symbol in gone if epoch == last], added
