"""The tree of folders, weighted by what it would cost to read, and opened where it is heaviest."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush

import msgspec

from codeken.core.testfiles import is_test
from codeken.index.repository import Repository
from codeken.languages.registry import NOT_CODE
from codeken.navigate.scope import Scope


class Weighed(msgspec.Struct, frozen=True):
    path: str
    """A folder's ends in `/`."""
    depth: int
    tokens: int
    files: int
    hidden: int
    """How many of a folder's own entries are not listed, if any are."""
    hidden_tokens: int


class TokenMap(msgspec.Struct, frozen=True):
    entries: list[Weighed]
    """The top folder comes first, each folder before its entries, and those the heaviest first."""
    tokens: int
    files: int
    source_tokens: int
    test_tokens: int
    skipped: int
    """Files that ken does not read, such as images. They weigh nothing."""


@dataclass
class _Node:
    path: str
    tokens: int = 0
    files: int = 0
    children: dict[str, _Node] = field(default_factory=dict)

    def heaviest_first(self) -> list[_Node]:
        return sorted(
            (child.collapsed() for child in self.children.values()), key=lambda n: (-n.tokens, n.path)
        )

    def collapsed(self) -> _Node:
        """A folder that holds one thing is shown as that thing."""
        node = self
        while len(node.children) == 1:
            (node,) = node.children.values()
        return node


class WeighedTree:
    def __init__(self, repository: Repository, scope: Scope) -> None:
        self._root = _Node("./")
        self._source = self._tests = self._skipped = 0
        for path, record in repository.graph.files().items():
            if path not in scope:
                continue
            if record.skipped:
                self._skipped += 1
                continue
            tokens = -(-record.size // 4)
            self._add(path, tokens)
            if is_test(path, repository.config):
                self._tests += tokens
            elif record.language not in NOT_CODE:
                self._source += tokens

    def _add(self, path: str, tokens: int) -> None:
        node = self._root
        ends = [end + 1 for end, letter in enumerate(path) if letter == "/"]
        for part in (*(path[:end] for end in ends), path, None):
            node.tokens += tokens
            node.files += 1
            if part is not None:
                node = node.children.get(part) or node.children.setdefault(part, _Node(part))

    def by_weight(self, depth: int | None) -> Iterator[str]:
        """Every path, the heaviest first, and so each after its folder."""
        waiting = [(0, self._top().path, 0, self._top())]
        while waiting:
            _, path, level, node = heappop(waiting)
            yield path
            for child in node.heaviest_first() if depth is None or level < depth else ():
                heappush(waiting, (-child.tokens, child.path, level + 1, child))

    def showing(self, paths: set[str]) -> TokenMap:
        """`paths` are the first few of `by_weight`."""
        entries: list[Weighed] = []
        waiting = [(self._top(), 0)]
        while waiting:
            node, depth = waiting.pop()
            children = node.heaviest_first()
            shown = [child for child in children if child.path in paths]
            # A line that stands for one entry might as well name it.
            shown = children if len(shown) == len(children) - 1 > 0 else shown
            hidden = [child.tokens for child in children[len(shown) :]] if shown else []
            entries.append(Weighed(node.path, depth, node.tokens, node.files, len(hidden), sum(hidden)))
            waiting += [(child, depth + 1) for child in reversed(shown)]
        return TokenMap(
            entries, self._root.tokens, self._root.files, self._source, self._tests, self._skipped
        )

    def _top(self) -> _Node:
        return self._root.collapsed()
