"""Calls and signatures as a view's facts hold them, for rules that compare the two."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from codeken.core.expressions import Call
from codeken.core.facts import Binding, FunctionDef, Parameter, Role
from codeken.core.symbols import Symbol
from codeken.index.views import View
from codeken.link.arguments import match


class Callee(NamedTuple):
    parameters: tuple[Parameter, ...]
    """Those that a call fills."""
    returns: str

    def takes(self, call: Call) -> bool:
        return match(self.parameters, call).fits


def callee_of(view: View, symbol: Symbol) -> Callee | None:
    """None for what is no function, or has overloads."""
    for definition in view.interface(symbol.path).definitions.values() if view.is_code(symbol.path) else ():
        if (
            type(definition) is FunctionDef
            and definition.symbol == symbol.id
            and len(definition.signatures) == 1
        ):
            signature = definition.signatures[0]
            return Callee(signature.parameters[definition.binding != Binding.NONE :], signature.declared)
    return None


def calls_at(view: View, path: str, line: int, name: str) -> Iterator[Call]:
    nodes = view.interface(path).nodes
    for reference in view.references(path):
        is_it = reference.line == line and reference.name == name and reference.role == Role.CALL
        if is_it and not reference.tolerant and type(call := nodes[reference.expr]) is Call:
            yield call
