"""The symbols that the rest of the code leans on most.

PageRank runs over files, and each file hands its rank on to the symbols that it uses. Over symbols it would
drain into small helpers that call nothing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from math import log10, sqrt
from typing import NamedTuple

from codeken.core.symbols import FILE_KIND, MINOR_KINDS, Symbol
from codeken.navigate.pagerank import pagerank
from codeken.navigate.wording import VALUE_KINDS
from codeken.store.graph import Graph
from codeken.store.topology import uses_across_files

_DAMPING = 0.6
_MOST_SYMBOLS = 3000
_PRIVATE_WEIGHT = 0.3
_VALUE_WEIGHT = 0.6


class Central(NamedTuple):
    symbol: Symbol
    rank: float
    files: int
    """How many other files use it."""


def central_symbols(graph: Graph, users: Collection[str], homes: Collection[str]) -> list[Central]:
    """Best first: the symbols of `homes`, as `users` use them. A class counts the uses of its members."""
    uses = [use for use in uses_across_files(graph, users) if use.target_path in users]
    weights: dict[tuple[str, str], float] = defaultdict(float)
    given: dict[str, float] = defaultdict(float)
    for use in uses:
        weights[use.path, use.target_path] += sqrt(use.users)
        given[use.path] += sqrt(use.users)
    # A file that uses much has more to say than an empty one, or one that imports a single name.
    file_ranks = pagerank(weights, {path: sqrt(total) for path, total in given.items()}, _DAMPING)

    shares: dict[int, float] = defaultdict(float)
    files: dict[int, set[str]] = defaultdict(set)
    for use in uses:
        if use.target_path in homes:
            shares[use.target] += file_ranks[use.path] * sqrt(use.users) / given[use.path]
            files[use.target].add(use.path)
    symbols = graph.symbols(sorted(shares, key=lambda key: (-shares[key], key))[:_MOST_SYMBOLS])
    symbols |= graph.symbols(symbol.parent for symbol in symbols.values())
    ranks = dict.fromkeys(symbols, 0.0)
    for key, symbol in symbols.items():
        ranks[key] += shares.get(key, 0)
        if symbol.parent in symbols:
            ranks[symbol.parent] += shares.get(key, 0)
            files[symbol.parent] |= files[key]
    found = [
        Central(symbol, round(ranks[key] * _weight(symbol), 9), len(files[key]))
        for key, symbol in symbols.items()
        if symbol.kind not in (FILE_KIND, "field", *MINOR_KINDS)
        and symbol.short_name not in ("__init__", "constructor")
    ]
    return sorted(found, key=lambda central: (-central.rank, central.symbol.path, central.symbol.line))


def _weight(symbol: Symbol) -> float:
    """A large definition tells more about a project than a small helper that is used as much."""
    weight = log10(10 + symbol.end_line - symbol.line)
    if symbol.short_name.startswith(("_", "#")):
        weight *= _PRIVATE_WEIGHT
    return weight * (_VALUE_WEIGHT if symbol.kind in (*VALUE_KINDS, "type") else 1)
