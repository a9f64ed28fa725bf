"""What the kinds of question have in common."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any, Literal, NamedTuple, Protocol

from codeken.context.enrichment.verdicts import Kind
from codeken.core.redact import redact
from codeken.core.tokens import estimate
from codeken.navigate.sources import Sources
from codeken.navigate.wording import clipped

_LINE_WIDTH = 200


class Question(Protocol):
    @property
    def subject(self) -> str: ...

    @property
    def form(self) -> Any:
        """The type of the model's reply to it."""

    def text(self, sources: Sources) -> str | None:
        """None if its code has changed since the question was drawn up."""

    def answer(self, reply: Any) -> Any:
        """What is kept of a reply."""

    def is_settled_by(self, answer: Any) -> bool:
        """Whether an earlier answer on the same subject still serves."""


class Survey(NamedTuple):
    kind: Kind[Any]
    instructions: str
    questions: Sequence[Question]
    """Those that matter most come first."""


def one_of(options: Iterable[str]) -> Any:
    return Literal[tuple(options)]


def excerpt(lines: Sequence[str], tokens: int, from_the_start: float = 1) -> str:
    """As many lines as fit: that share from the start, and the rest from the end."""
    # They are redacted whole, since half a secret would not be recognised.
    whole = [clipped(line, _LINE_WIDTH) for line in redact("\n".join(lines)).split("\n") if line.strip()]
    if _fitting(whole, tokens) == len(whole):
        return "\n".join(whole)
    head = whole[: _fitting(whole, tokens * from_the_start)]
    tail = whole[len(whole) - _fitting(whole[::-1], tokens * (1 - from_the_start)) :]
    return "\n".join([*head, "...", *tail])


def _fitting(lines: Sequence[str], tokens: float) -> int:
    return sum(total <= tokens for total in accumulate(map(estimate, lines)))
