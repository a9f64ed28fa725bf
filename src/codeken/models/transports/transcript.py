"""A conversation with tools, for a program that takes one prompt and gives one answer.

Each turn replays the conversation so far, and the model calls a tool by naming it in its answer. So ken
runs every tool itself, and sees all that the model is told.
"""

from __future__ import annotations

from typing import Any

from msgspec import Struct

from codeken.models.conversation import Message, Request, Response, Schema
from codeken.models.schemas import as_json, decoded, object_of

_ROLE = "You are the assistant of the conversation that follows. Write its next turn."
_TOOL_RULES = (
    "To use tools, list them in `tool_calls`, each with its arguments as the text of a JSON object, and set "
    "`answer` to null: their results come in the next turn. Once you need no more, leave `tool_calls` empty "
    "and give `answer`. The tools:"
)


class _Call(Struct):
    name: str
    arguments: str


class _Turn(Struct):
    tool_calls: list[_Call]
    answer: Any


def flattened(request: Request) -> tuple[str, str, Schema | None]:
    """The instructions, the prompt, and the schema of the reply."""
    instructions = [message.text for message in request.messages if message.role == "system"] + [_ROLE]
    # Tags also keep a text that starts with a slash from being taken for one of the program's commands.
    prompt = "\n".join(_tagged(message) for message in request.messages if message.role != "system")
    if not request.tools:
        return "\n\n".join(instructions), prompt, request.schema
    instructions.append("\n".join([_TOOL_RULES, *map(as_json, request.tools)]))
    return "\n\n".join(instructions), prompt, _turn_schema(request)


def _tagged(message: Message) -> str:
    # A quoted file must not be able to end its own turn.
    text = message.text.replace("</turn", "<\\/turn")
    calls = [f"tool call {as_json(call)}" for call in message.calls]
    answers = f" answers={as_json(message.call_id)}" if message.call_id else ""
    return "\n".join(filter(None, [f'<turn of="{message.role}"{answers}>', text, *calls, "</turn>"]))


def _turn_schema(request: Request) -> Schema:
    answer = dict(request.schema or {"type": "string"})
    definitions = answer.pop("$defs", None)
    name = {"enum": [tool.name for tool in request.tools]}
    calls = {"type": "array", "items": object_of({"name": name, "arguments": {"type": "string"}})}
    turn = object_of({"tool_calls": calls, "answer": {"anyOf": [answer, {"type": "null"}]}})
    return turn | {"$defs": definitions} if definitions else turn


def with_calls(response: Response) -> Response:
    """A reply that is no turn is passed on as it is, to be judged as an answer."""
    try:
        turn = decoded(response.text, _Turn)
    except ValueError:
        return response
    text = (
        "" if turn.answer is None else turn.answer if isinstance(turn.answer, str) else as_json(turn.answer)
    )
    return response._replace(
        text=text, calls=tuple(("", call.name, call.arguments) for call in turn.tool_calls)
    )
