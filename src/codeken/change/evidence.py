"""What the rules of `check` judge by: the problems and lost edges of each file that a change reaches."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import NamedTuple

from codeken.change.difference import Difference
from codeken.core.edges import Edge
from codeken.core.facts import Role
from codeken.core.symbols import Symbol
from codeken.index.repository import Repository
from codeken.index.views import View
from codeken.link.problems import Problem
from codeken.link.values import Missing


class Located(NamedTuple):
    path: str
    problem: Problem
    offset: int
    """Its line, counted from that of the symbol that holds it."""


class Loss(NamedTuple):
    """An edge that a symbol used to have, and has no more."""

    target: Symbol
    is_gone: bool
    """The target itself was removed."""


class Evidence(Difference):
    def __init__(self, repository: Repository, before: View, after: View) -> None:
        super().__init__(before, after)
        self.repository = repository
        self._losses: dict[str, dict[tuple[int, str], Loss]] = {}

    @cached_property
    def reached(self) -> list[str]:
        """The files whose links may differ between the views."""
        return sorted(self.before.affected | self.after.affected) if self.changes else []

    @cached_property
    def new_problems(self) -> list[Located]:
        """Those that the base lacks. They are matched without line numbers, so moved code is not blamed."""
        old, new = self._old_problems, list(self._problems(self.after))
        for likeness in _LIKENESSES:
            old, new = _without_pairs(old, new, likeness), _without_pairs(new, old, likeness)
        return new

    @cached_property
    def _old_problems(self) -> list[Located]:
        return list(self._problems(self.before))

    @cached_property
    def old_lacks(self) -> set[Missing]:
        """What seemed to be missing in the base too. That code is taken to work, so the name is there."""
        return {one.problem.missing for one in self._old_problems if one.problem.missing}

    def problems_of(self, *rules: str) -> Iterator[tuple[str, Problem]]:
        return ((path, problem) for path, problem, _ in self.new_problems if problem.rule in rules)

    def _problems(self, view: View) -> Iterator[Located]:
        for path in self.reached:
            problems = view.links(path).problems
            lines = {symbol.id: symbol.line for symbol in view.symbols_in(path)} if problems else {}
            for problem in problems:
                yield Located(path, problem, problem.line - lines.get(problem.source, 0))

    def losses(self, path: str) -> dict[tuple[int, str], Loss]:
        """A file's lost edges, by their source and the name written there."""
        if path not in self._losses:
            kept = {(edge.source, edge.name, edge.target) for edge in self.after.edges_in(path)}
            edges = [e for e in self.before.edges_in(path) if (e.source, e.name, e.target) not in kept]
            edges = [edge for edge in edges if edge.role not in (Role.CONSTRUCT, Role.OVERRIDE)]
            targets = self.before.symbols(edge.target for edge in edges)
            self._losses[path] = {
                (edge.source, edge.name): Loss(targets[edge.target], edge.target in self.removed)
                for edge in sorted(edges, key=lambda edge: edge.target in self.removed)
            }
        return self._losses[path]

    def loss_at(self, path: str, source: int, name: str) -> Loss | None:
        """A symbol that is new, perhaps by a rename, has the losses of those that are gone."""
        losses = self.losses(path)
        if source not in self.added:
            return losses.get((source, name))
        return next(
            (loss for (old, lost), loss in losses.items() if lost == name and old in self.removed), None
        )

    def former_edges(self, path: str, source: int, name: str) -> list[Edge]:
        return [edge for edge in self.before.edges_in(path) if edge.source == source and edge.name == name]

    def is_newly_broken(self, path: str) -> bool:
        """Whether the change gave a file a syntax error, so that what it seems to lack proves nothing."""
        return bool(self.after.error_line(path)) and not self.before.error_line(path)


_LIKENESSES: tuple[Callable[[Located], Hashable], ...] = (
    lambda one: (one.problem.source, one.problem.rule, one.problem.name, one.problem.proof, one.offset),
    lambda one: (one.problem.source, one.problem.rule, one.problem.name, one.problem.proof),
    lambda one: (one.problem.rule, one.problem.name, one.problem.proof, one.problem.message),
)


def _without_pairs(
    these: list[Located], others: list[Located], likeness: Callable[[Located], Hashable]
) -> list[Located]:
    waiting = Counter(map(likeness, others))
    unpaired = []
    for one in these:
        waiting[key := likeness(one)] -= 1
        if waiting[key] < 0:
            unpaired.append(one)
    return unpaired
