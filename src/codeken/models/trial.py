"""Two small tasks that show what a route can do. Each returns what went wrong, or nothing."""

from __future__ import annotations

from typing import Literal

import msgspec

from codeken.models.client import Client, Reply
from codeken.models.conversation import Message, Tool
from codeken.models.errors import MalformedReplyError, ModelError
from codeken.models.schemas import object_of

_STOCK = Tool("count_stock", "Count an item in the warehouse.", object_of({"item": {"type": "string"}}))
_IN_STOCK = 417


class _Language(msgspec.Struct):
    language: Literal["Go", "Python", "SQL"]


class _Count(msgspec.Struct):
    count: int


def structured_output(client: Client) -> str:
    """A route that cannot be reached at all raises its error."""
    try:
        client.ask("Name the language of the code, as JSON.", "def add(a, b): return a + b", _Language)
    except MalformedReplyError as error:
        return str(error)
    return ""


def tool_calls(client: Client) -> str:
    messages = [Message("user", f"How many pears are in the warehouse? Use {_STOCK.name}.")]
    try:
        first: Reply[_Count] = client.chat(messages, tools=[_STOCK])
        if not first.calls:
            return "the model answered without calling the tool"
        messages += [first.message, *(call.answered(str(_IN_STOCK)) for call in first.calls)]
        count = client.chat(messages, tools=[_STOCK], answer=_Count).answer
    except ModelError as error:
        return str(error)
    return "" if count == _Count(_IN_STOCK) else "the model called the tool, but did not use its result"
