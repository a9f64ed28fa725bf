"""`find` in many repositories. A quick look at their names spares most of them the whole search."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from codeken.core.symbols import MINOR_KINDS
from codeken.federation.members import Member
from codeken.navigate.finding import EXACT, PATH, PREFIX, WORDS
from codeken.operations._widening.merging import Answer

_BY_NAME = (EXACT, PREFIX, WORDS, PATH)


def answers_to_find(
    members: list[Member],
    closest_way: Callable[[Member, Sequence[str]], str | None],
    ask: Callable[[Member], Answer | None],
    limit: int,
) -> list[Answer]:
    """Those with the closest names are asked first, until no other could get onto the list."""
    answers: dict[Member, Answer | None] = {}
    closest = {member: closest_way(member, [EXACT]) for member in members}
    for place, way in enumerate(_BY_NAME):
        good_enough = _BY_NAME[: place + 1]
        if way == PREFIX:
            closest = {one: closest_way(one, _BY_NAME[1:]) for one in members if one not in answers}
        for member in [one for one, own in closest.items() if one not in answers and own in good_enough]:
            answers[member] = ask(member)
            if sum(bool(_matches(one, good_enough)) for one in answers.values()) > limit:
                break
        if sum(len(_matches(one, good_enough)) for one in answers.values()) > limit:
            break
    if not any(_matches(one, _BY_NAME) for one in answers.values()):
        answers |= {member: ask(member) for member in members if member not in answers}
    return [answer for member in members if (answer := answers.get(member))]


def _matches(answer: Answer | None, ways: tuple[str, ...]) -> list[Any]:
    found = answer.result.symbols if answer else []
    return [one for one in found if one.match in ways and one.kind not in MINOR_KINDS]
