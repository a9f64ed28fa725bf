"""Matching a call's arguments to a signature's parameters, by count and keyword alone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from codeken.core.expressions import Call
from codeken.core.facts import Parameter, Passing


class Match(NamedTuple):
    parameters: list[Parameter | None]
    """The parameter that each argument reaches."""
    unfilled: list[str]
    surplus: int
    """How many positional arguments reach no parameter."""
    unknown: list[str]
    repeated: list[str]

    @property
    def fits(self) -> bool:
        return not (self.unfilled or self.surplus or self.unknown or self.repeated)


def positional(parameters: Sequence[Parameter]) -> list[Parameter]:
    return [parameter for parameter in parameters if parameter.passing <= Passing.EITHER]


def collector(parameters: Sequence[Parameter], passing: Passing) -> Parameter | None:
    for parameter in parameters:
        if parameter.passing == passing:
            return parameter
    return None


def match(parameters: Sequence[Parameter], call: Call) -> Match:
    by_position = positional(parameters)
    count = len(call.arguments) - len(call.keywords)
    if call.bundles_keywords and call.keywords and not _takes_keywords(parameters):
        bundled = match(parameters, replace(call, arguments=call.arguments[: count + 1], keywords=()))
        return bundled._replace(parameters=bundled.parameters + [None] * (len(call.keywords) - 1))
    reached: list[Parameter | None] = list(by_position[:count])
    filled = {parameter.name for parameter in by_position[:count]}
    surplus = count - len(reached)
    if surplus:
        rest = collector(parameters, Passing.OTHER_POSITIONS)
        reached += [rest] * surplus
        surplus = 0 if rest else surplus

    unknown, repeated = [], []
    by_name = {p.name: p for p in parameters if p.passing in (Passing.EITHER, Passing.KEYWORD)}
    for keyword in call.keywords:
        parameter = by_name.get(keyword)
        if parameter is None:
            parameter = collector(parameters, Passing.OTHER_KEYWORDS)
            if parameter is None:
                unknown.append(keyword)
        elif keyword in filled:
            repeated.append(keyword)
        else:
            filled.add(keyword)
        reached.append(parameter)

    unfilled = [p.name for p in parameters if not p.optional and p.name not in filled and _needs(p, call)]
    return Match(reached, unfilled, surplus, unknown, repeated)


def _takes_keywords(parameters: Sequence[Parameter]) -> bool:
    return any(parameter.passing in (Passing.KEYWORD, Passing.OTHER_KEYWORDS) for parameter in parameters)


def _needs(parameter: Parameter, call: Call) -> bool:
    """Whether a parameter is still empty after whatever the call spreads."""
    if parameter.passing == Passing.POSITION:
        return not call.spreads_positions
    if parameter.passing == Passing.KEYWORD:
        return not call.spreads_keywords
    return parameter.passing == Passing.EITHER and not (call.spreads_positions or call.spreads_keywords)
