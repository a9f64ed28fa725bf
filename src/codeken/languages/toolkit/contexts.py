"""Contexts: the type that the code around an unnamed function expects of it, which types its parameters.

A function's body is walked after the code around it, so by then its context is complete.
"""

from __future__ import annotations

from collections.abc import Iterable

from codeken.core.expressions import UNKNOWN, Either, Expected, Expr
from codeken.languages.toolkit.builder import Builder


class Contexts:
    def __init__(self, facts: Builder) -> None:
        self._facts = facts
        self._types: dict[Expr, Expr] = {}
        self._holders: dict[Expr, tuple[Expr, int | str]] = {}

    def __contains__(self, value: Expr) -> bool:
        return value in self._types

    def wants(self, value: Expr) -> None:
        """Note a value that can make use of an expected type."""
        self._types.setdefault(value, UNKNOWN)

    def expect(self, value: Expr, expected: Expr) -> None:
        for option in self._facts.options(value):
            if self._types.get(option) == UNKNOWN:
                self._types[option] = expected

    def pass_arguments(self, call: Expr, arguments: Iterable[Expr]) -> None:
        if not self._types:
            return
        for position, argument in enumerate(arguments):
            if argument in self._types or type(self._facts.nodes[argument]) is Either:
                for option in self._facts.options(argument):
                    self.hold(call, position, option)

    def hold(self, holder: Expr, place: int | str, value: Expr) -> None:
        """Note that a value is an argument of a call, or a member of an object."""
        if value in self._types and value not in self._holders and not self._is_inside(holder, value):
            self._holders[value] = holder, place
            self.wants(holder)

    def _is_inside(self, inner: Expr, outer: Expr) -> bool:
        while inner != outer and inner in self._holders:
            inner = self._holders[inner][0]
        return inner == outer

    def of(self, value: Expr) -> Expr:
        expected = self._types.get(value, UNKNOWN)
        if expected or value not in self._holders:
            return expected
        holder, place = self._holders[value]
        if isinstance(place, str):
            return self._facts.member(self.of(holder), place)
        return self._facts.add(Expected(holder, place, self.of(holder)))
