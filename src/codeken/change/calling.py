"""Calls and signatures as a view's facts hold them, for rules that compare the two."""

from __future__ import annotations

import re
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
    is_async: bool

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
            parameters = signature.parameters[definition.binding != Binding.NONE :]
            as_in_view = view.symbols([symbol.id]).get(symbol.id, symbol)
            return Callee(parameters, signature.declared, has_modifier(as_in_view, "async"))
    return None


def any_takes(view: View, function: Symbol, calls: list[Call]) -> bool:
    """Whether a function that is no member, and may be one of several overloads, takes one of the calls."""
    definitions = view.interface(function.path).definitions.values() if view.is_code(function.path) else ()
    signatures = [way for one in definitions if type(one) is FunctionDef for way in one.signatures]
    own = [signature for signature in signatures if signature.symbol == function.id]
    return any(match(signature.parameters, call).fits for signature in own for call in calls)


def has_modifier(symbol: Symbol, word: str) -> bool:
    """Whether a word such as `private` stands before the parameters, the type and the value."""
    head = re.split(r"[(:<]|=(?!\s*async\b)", symbol.signature, maxsplit=1)[0]
    return word != symbol.short_name and word in head.replace("=", " ").split()


def calls_at(view: View, path: str, line: int, name: str) -> Iterator[Call]:
    nodes = view.interface(path).nodes
    for reference in view.references(path):
        is_it = reference.line == line and reference.name == name and reference.role == Role.CALL
        if is_it and not reference.tolerant and type(call := nodes[reference.expr]) is Call:
            yield call
