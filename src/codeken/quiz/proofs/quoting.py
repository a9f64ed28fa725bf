"""Code as a question shows it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from textwrap import dedent

from tree_sitter import Node

from codeken.languages.control import conditions, statements
from codeken.languages.control.conditions import Guard
from codeken.languages.control.messages import without_messages
from codeken.navigate.wording import clipped

_QUOTED = 70
_LONGEST_LINE = 200


def quoted(node: Node) -> str:
    """A statement with a block of its own goes by its heading. A message would give the answer away."""
    text, body = without_messages(node), node.child_by_field_name("body")
    heading = text.removesuffix(without_messages(body)).strip() if body else text
    return f"`{clipped((heading or text).rstrip(';:'), _QUOTED)}`"


def line_of(node: Node) -> int:
    return node.start_point.row + 1


def way_to(statement: Node, guards: Iterable[Guard], source: str) -> list[tuple[int, str]]:
    """The lines that decide whether a statement runs, and its own. The diff may show none of them."""
    condition = conditions.condition_of(statement)
    own = range(line_of(statement), (condition.end_point if condition else statement.start_point).row + 2)
    numbers = sorted({*own, *(number for guard in guards for number in _deciding(guard, statement))})
    lines = source.split("\n")
    texts = dedent("\n".join(lines[number - 1].rstrip()[:_LONGEST_LINE] for number in numbers))
    return list(zip(numbers, texts.split("\n"), strict=True))


def _deciding(guard: Guard, statement: Node) -> Iterator[int]:
    condition = conditions.condition_of(guard.node) or guard.node
    yield from range(line_of(guard.node), condition.end_point.row + 2)
    if guard.is_passed:
        yield line_of(statements.statements_of(conditions.branch_of(guard.node))[-1])
    for other in guard.node.children_by_field_name("alternative"):
        if other.start_byte <= statement.start_byte < other.end_byte:
            yield line_of(other)
