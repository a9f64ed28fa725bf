"""The lines that stand for a symbol, when all of them would be too many."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from codeken.core.symbols import Symbol
from codeken.core.terms import terms
from codeken.core.tokens import estimate
from codeken.navigate.sources import Text, all_lines

_AROUND = 4
_HEAD = 3
_GAP_TOKENS = 6


def own_lines(text: Text, symbol: Symbol) -> list[int]:
    """Those of a class or a module without its functions and classes."""
    inner = [
        member for member in text.members(symbol) if member.kind not in ("field", "constant", "variable")
    ]
    taken = {
        line
        for member in inner
        if member.line > symbol.line or not symbol.parent
        for line in all_lines(member)
    }
    return [line for line in all_lines(symbol) if line not in taken]


def cost_of(text: Text, lines: Sequence[int]) -> int:
    return estimate("".join(f"{text.between(line, line)}\n" for line in lines))


def excerpt(
    text: Text, symbol: Symbol, lines: Sequence[int], weights: Mapping[str, float], room: int
) -> list[int]:
    """The first lines, and the passages that hold the most of the task's terms, within `room` tokens."""
    if cost_of(text, lines) <= room:
        return list(lines)
    line_terms = {line: weights.keys() & terms(text.between(line, line)) for line in lines}
    worth = dict(weights)
    allowed, chosen = set(lines), set[int]()
    passage = list(range(symbol.first_line, symbol.line + _HEAD)) if symbol.parent else []
    pending = [line for line in lines if line_terms[line]] or list(lines)
    while True:
        fresh = [line for line in passage if line in allowed and line not in chosen]
        room -= cost_of(text, fresh) + _GAP_TOKENS
        if room < 0:
            break
        chosen.update(fresh)
        # A term that is already on show is worth less, so that the passages differ.
        for term in {term for line in fresh for term in line_terms[line]}:
            worth[term] /= 2
        pending = [line for line in pending if line not in chosen]
        if not pending:
            break
        best = max(pending, key=lambda line: round(sum(worth[term] for term in sorted(line_terms[line])), 6))
        passage = list(range(best - _AROUND, best + _AROUND + 1))
    return sorted(chosen)
