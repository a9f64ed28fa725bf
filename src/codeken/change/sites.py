"""Telling the references of one name apart, across two versions of a file whose lines may have moved."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from codeken.core import expressions as e
from codeken.core.facts import Reference
from codeken.index.views import View

# The last steps of a way tell it from the others, and the bound keeps a long chain cheap.
_STEPS = 6


def references_at(view: View, path: str, line: int, name: str) -> list[Reference]:
    return [one for one in view.references(path) if one.line == line and one.name == name]


def ways_at(view: View, path: str, line: int, name: str) -> set[Hashable]:
    """How the references on a line reach a name: `self.items.add` and `seen.add` differ."""
    nodes = view.interface(path).nodes
    return {_way(nodes, one.expr, _STEPS) for one in references_at(view, path, line, name)}


def _way(nodes: Sequence[e.Node], expr: e.Expr, steps: int) -> Hashable:
    node = nodes[expr]
    if isinstance(node, e.Defined | e.Global | e.Builtin | e.Imported | e.SelfOf | e.Argument):
        return node
    if steps and type(node) is e.Member:
        return _way(nodes, node.owner, steps - 1), node.name
    if steps and type(node) is e.Call:
        return _way(nodes, node.callee, steps - 1), "()"
    if steps and type(node) is e.InstanceOf:
        return _way(nodes, node.type, steps - 1)
    if steps and isinstance(node, e.Narrowed | e.Guarded | e.Assigned):
        return _way(nodes, node.value, steps - 1)
    if steps and isinstance(node, e.Either | e.FirstOf):
        return frozenset([_way(nodes, option, steps // 2) for option in node.options])
    return type(node)
