"""Text that only tells a person something: the wording of an error, a warning or a log line."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from codeken.languages.control.statements import ancestors, descendants
from codeken.languages.control.tokens import text_of

_TELLING = re.compile(
    r"(?:raise|throw)\b|(?:[\w$]+(?:\.|::|->))*(?:warn|warning|info|debug|error|exception|critical|log)!?\("
)
_PROSE = re.compile(r"[A-Za-z] [A-Za-z]")


def message_around(node: Node) -> Node | None:
    """The whole message that a token is a part of."""
    line = [node, *ancestors(node)]
    whole = next((one for one in reversed(line) if one.is_named and "string" in one.type), None)
    if whole is None or not _PROSE.search(text_of(whole)):
        return None
    # An argument of a call within the telling one may be a key or a query, and no message.
    call = next((one for one in line[line.index(whole) + 1 :] if _is_a_call(one)), None)
    tellers = (call, call.parent) if call else (whole.parent,)
    return whole if any(one and _TELLING.match(text_of(one)) for one in tellers) else None


def without_messages(node: Node) -> str:
    """Its text on one line, with `"..."` for each message."""
    text = text_of(node)
    for message in _messages_in(node):
        text = text.replace(text_of(message), '"..."')
    return text


def _messages_in(node: Node) -> Iterator[Node]:
    return (one for one in descendants(node) if "string" in one.type and message_around(one) == one)


def _is_a_call(node: Node) -> bool:
    return node.child_by_field_name("arguments") is not None or node.type == "macro_invocation"
