"""Which source files use which, and the symbols that each is used for."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from math import sqrt
from posixpath import commonpath, dirname

import msgspec

from codeken.core.symbols import FILE_KIND, MINOR_KINDS, Symbol
from codeken.core.testfiles import is_beside_the_product, is_inline_test
from codeken.navigate.source_files import is_vendored
from codeken.navigate.wording import VALUE_KINDS
from codeken.store.graph import Graph
from codeken.store.topology import Use, uses_across_files

# One file in so many, at least, is the product's.
_LEAST_PRODUCT = 5


class FileGraph(msgspec.Struct, frozen=True):
    paths: list[str]
    """Sorted."""
    ties: dict[tuple[str, str], float]
    """How much the first file uses of the second. It is sorted too."""
    users: Counter[int]
    """How many other files use each symbol."""

    def used_by(self) -> Counter[str]:
        return Counter(used for _, used in self.ties)

    def uses(self) -> Counter[str]:
        return Counter(user for user, _ in self.ties)


def product_graph(graph: Graph, paths: Collection[str]) -> FileGraph:
    """Of these files, without the examples, scripts and copied libraries that the product does not use."""
    every = set(paths)
    uses = [use for use in uses_across_files(graph, every) if use.target_path in every]
    product = _product({path for path in every if not is_vendored(graph, path)} or every, uses)
    ties: dict[tuple[str, str], float] = defaultdict(float)
    users: Counter[int] = Counter()
    for use in uses:
        if use.path in product:
            ties[use.path, use.target_path] += sqrt(use.users)
            users[use.target] += 1
    return FileGraph(sorted(product), dict(ties), users)


def _product(paths: set[str], uses: list[Use]) -> set[str]:
    product = {path for path in paths if not is_beside_the_product(path)}
    # All of a Java project may lie in `com/example`.
    if len(product) * _LEAST_PRODUCT < len(paths):
        product = set(paths)
    while reached := {use.target_path for use in uses if use.path in product} - product:
        product |= reached
    return product


def chief_symbols(symbols: list[Symbol], users: Counter[int]) -> list[Symbol]:
    """Of one file's symbols, the top-level ones that say most about it: public, much used and large."""
    holders = {symbol.id for symbol in symbols if symbol.kind in (FILE_KIND, "namespace")}
    use = Counter({symbol.id: users[symbol.id] for symbol in symbols})
    for symbol in symbols:
        use[symbol.parent] = max(use[symbol.parent], users[symbol.id])
    chiefs = {
        symbol.name: symbol
        for symbol in symbols
        if symbol.parent in holders
        and symbol.id not in holders
        and symbol.kind not in MINOR_KINDS
        and not is_inline_test(symbol.name)
        and not symbol.name.startswith("__")
    }

    def order(symbol: Symbol) -> tuple[bool, float]:
        is_minor = symbol.kind in VALUE_KINDS or symbol.short_name.startswith("_")
        # A method may be written apart from its type.
        is_minor |= symbol.name.rpartition(".")[0] in chiefs
        return is_minor, -(1 + use[symbol.id]) * sqrt(symbol.end_line - symbol.line + 1)

    return sorted(chiefs.values(), key=order)


def shared_folder(paths: Iterable[str]) -> str:
    """The deepest one that holds them all, with its `/`; empty for the root."""
    folder = commonpath([dirname(path) for path in paths] or [""])
    return folder and f"{folder}/"
