"""The feed of changes: what happened to symbols between two epochs."""

from __future__ import annotations

from codeken.core.changes import ADDED, EDITED, RE_SIGNED, REMOVED, Change
from codeken.store.graph import Graph
from codeken.store.writer import KEPT_EPOCHS


def oldest_epoch(graph: Graph) -> int:
    """The earliest epoch after which every change is known."""
    return max(int(graph.meta("built_at_epoch")), graph.epoch - KEPT_EPOCHS)


def net_changes(graph: Graph, since: int) -> list[tuple[int, Change]]:
    """One change for each symbol, with its latest epoch. One that came and went again has none."""
    net: dict[int, tuple[int, Change]] = {}
    for epoch, change in graph.changes_after(since):
        earlier = net.pop(change.symbol.id, None)
        if how := _combined(earlier[1].how if earlier else "", change.how):
            net[change.symbol.id] = epoch, change._replace(how=how)
    current = graph.symbols(net)
    changes = [(epoch, Change(how, current.get(old.id, old))) for epoch, (how, old) in net.values()]
    return sorted(changes, key=lambda one: (one[1].symbol.path, one[1].symbol.line))


def _combined(first: str, second: str) -> str:
    if first == ADDED:
        return "" if second == REMOVED else ADDED
    if first == REMOVED:
        return EDITED
    return RE_SIGNED if first == RE_SIGNED and second == EDITED else second
