"""A walk for languages whose classes are found by name, but whose locals hold what they were last given."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from tree_sitter import Node

from codeken.core.expressions import UNKNOWN, Expr, Narrowed
from codeken.core.facts import FileFacts
from codeken.languages.toolkit.scopes import Flow, Local, Scope
from codeken.languages.toolkit.syntax import Syntax
from codeken.languages.toolkit.typed import TypedWalk
from codeken.languages.toolkit.walk import Outcomes

UNDECIDED = Outcomes(UNKNOWN, {}, {})


class DynamicWalk(TypedWalk):
    def __init__(self, path: str, original: bytes, syntax: Syntax) -> None:
        super().__init__(path, original, syntax)
        self.probed: set[str] = set()
        """Names whose existence the file tests for, so that it expects them to be absent at times."""

    def finish(self) -> FileFacts:
        facts = super().finish()
        for reference in facts.references if self.probed else ():
            reference.tolerant |= reference.name in self.probed
        return facts

    @contextmanager
    def apart(self, scope: Scope) -> Iterator[Scope]:
        """Walk a body that does not run where it stands."""
        outer = self.scope, self.flow, self.reachable, self.jumps, self.tolerant
        self.scope, self.flow, self.reachable, self.jumps = scope, {}, True, []
        yield scope
        self.scope, self.flow, self.reachable, self.jumps, self.tolerant = outer

    @contextmanager
    def tolerating(self, may_fail: bool = True) -> Iterator[None]:
        outer = self.tolerant
        self.tolerant |= may_fail
        yield
        self.tolerant = outer

    def meet(self, ends: Iterable[Flow | None]) -> None:
        """Where one way failed all tests of a value, the ways that passed one say nothing of it any more."""
        flows = [end for end in ends if end is not None]
        super().meet(flows)
        for place, joined in self.flow.items() if len(flows) > 2 else ():
            if joined != flows[0][place]:
                values = [flow[place] for flow in flows]
                untested = self.without_tests(values[0])
                is_one_value = all(self.without_tests(value) == untested for value in values)
                if is_one_value and any(self._passed_no_test(value) for value in values):
                    self.flow[place] = untested

    def _passed_no_test(self, value: Expr) -> bool:
        node = self.facts.nodes[value]
        while type(node) is Narrowed and not node.holds:
            node = self.facts.nodes[node.value]
        return type(node) is not Narrowed

    def set_local(self, name: str, value: Expr) -> None:
        """Assign to a local of the innermost scope."""
        self.give(name, self.scope.names.setdefault(name, Local()), value)

    def value_of_choice(
        self, outcomes: Outcomes, then: Callable[[], Expr], otherwise: Callable[[], Expr]
    ) -> Expr:
        values: list[Expr] = []
        self.choose(outcomes, lambda: values.append(then()), lambda: values.append(otherwise()))
        return self.facts.either(values)

    def visit_to_end(self, node: Node | None, values: list[Expr]) -> None:
        """Visit one way through the code, and keep its value if it gets to its end."""
        value = self.visit(node)
        if self.reachable:
            values.append(value)
