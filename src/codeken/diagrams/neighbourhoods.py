"""What lies around one symbol or one file."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from codeken.change.impact import with_members
from codeken.core.edges import Edge
from codeken.core.facts import Role
from codeken.core.symbols import FILE_KIND, Symbol
from codeken.core.testfiles import is_inline_test, is_test
from codeken.core.wording import counted
from codeken.diagrams.model import Diagram, Node, file_node, id_of, symbol_node
from codeken.diagrams.request import Request
from codeken.diagrams.spreading import BOTH_SIDES, Neighbour, Side, spread
from codeken.diagrams.ties import file_ties
from codeken.index.repository import Repository
from codeken.navigate.calls import Calls
from codeken.navigate.uses import is_call


def around(repository: Repository, forms: Sequence[Symbol], request: Request, title: str) -> Diagram:
    """`forms` are a symbol and its overloads. A file's neighbours are files."""
    seed = forms[0]
    with_tests = request.with_tests or is_test(seed.path, repository.config) or is_inline_test(seed.name)
    if seed.kind == FILE_KIND:
        return _around_file(repository, seed.path, request, title, with_tests)
    walk = SymbolWalk(repository, forms, request.kinds, with_tests)
    diagram = spread(title, [symbol_node(seed)], walk.step, BOTH_SIDES, request.depth or 1, request)
    if walk.in_tests:
        diagram.notes.append(f"{counted(len(walk.in_tests), 'neighbour')} in tests not drawn")
    return diagram


def _around_file(
    repository: Repository, path: str, request: Request, title: str, with_tests: bool
) -> Diagram:
    ties = file_ties(repository, request.kinds, with_tests).ties
    tangled = {tie.source for tie in ties if tie.in_cycle}
    by_side = defaultdict(list)
    for tie in sorted(ties, key=lambda tie: (not tie.in_cycle, -tie.sites)):
        by_side[tie.source, "out"].append((tie.target, tie))
        by_side[tie.target, "in"].append((tie.source, tie))

    def node_of(file: str) -> Node:
        node = file_node(file)
        node.in_cycle = file in tangled
        return node

    def step(node: Node, side: Side) -> list[Neighbour]:
        # Each file is one neighbour, by the tie that counts most.
        found: dict[str, Neighbour] = {}
        for far, tie in by_side[node.id, side]:
            found.setdefault(far, Neighbour(node_of(far), tie.kind, tie.sites, tie.is_lazy, tie.in_cycle))
        return list(found.values())

    return spread(title, [node_of(path)], step, BOTH_SIDES, request.depth or 1, request)


class SymbolWalk:
    """A seed stands for its members too, and any other function for the functions inside it."""

    def __init__(
        self, repository: Repository, forms: Sequence[Symbol], kinds: Sequence[str], with_tests: bool
    ) -> None:
        self._graph, self._config = repository.graph, repository.config
        self._kinds, self._with_tests = kinds, with_tests
        self._calls = Calls(self._graph)
        self._seed = forms[0]
        self._in_seed = {one.id for form in forms for one in with_members(repository.work_tree(), form)}
        self._in_seed.update(inner for form in forms for inner in self._calls.within(form))
        self.symbols = {id_of(self._seed): self._seed}
        """Every one that was met, by the id of its node."""
        self.in_tests: set[int] = set()

    def step(self, node: Node, side: Side) -> list[Neighbour]:
        symbol = self.symbols[node.id]
        own = self._in_seed if symbol is self._seed else {symbol.id}
        edges = self._graph.edges_to(own) if side == "in" else self._edges_from(symbol, own)
        ends = self._graph.symbols(end for edge in edges for end in (edge.source, edge.target))
        sites: dict[int, Counter[str]] = defaultdict(Counter)
        for edge in edges:
            far = edge.source if side == "in" else edge.target
            if far in own or edge.target not in ends:
                continue
            if edge.role == Role.CONSTRUCT and (side == "out" or ends[edge.target].parent in own):
                continue  # The call of the class itself says as much.
            kind = "calls" if is_call(edge, ends[edge.target]) else edge.kind
            if kind in self._kinds and self._is_wanted(ends[far]):
                sites[self._seed.id if far in self._in_seed else far][kind] += 1
        ends[self._seed.id] = self._seed
        self.symbols |= {id_of(ends[far]): ends[far] for far in sites}
        found = [
            Neighbour(symbol_node(ends[far]), kinds.most_common(1)[0][0], kinds.total())
            for far, kinds in sites.items()
        ]

        def order(one: Neighbour) -> tuple[bool, bool, int]:
            return is_test(one.node.path, self._config), one.kind != "inherits", -one.sites

        return sorted(found, key=order)

    def _edges_from(self, symbol: Symbol, own: set[int]) -> list[Edge]:
        sources = own if symbol.kind == "class" else own.union(self._calls.within(symbol))
        paths = sorted({one.path for one in self._graph.symbols(own).values()})
        edges = [edge for path in paths for edge in self._graph.edges_in(path)]
        return [edge for edge in edges if edge.source in sources and edge.target not in sources]

    def _is_wanted(self, symbol: Symbol) -> bool:
        if self._with_tests or not (is_test(symbol.path, self._config) or is_inline_test(symbol.name)):
            return True
        self.in_tests.add(symbol.id)
        return False
