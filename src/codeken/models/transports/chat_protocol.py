"""The bodies of OpenAI's chat protocol, as Ollama, vLLM, llama.cpp and OpenRouter also speak it."""

from __future__ import annotations

from typing import Any
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from codeken.core.config.model_routes import Route
from codeken.models.conversation import Message, Request, Response, Tool, Usage
from codeken.models.schemas import as_json

# Many servers cannot call tools while they hold a reply to a schema, so the answer is then one more tool.
_FINAL_TOOL = "final_answer"
# Their newer models refuse `max_tokens`, which is all that some other servers know.
_OPENAI_HOSTS = (".openai.com", ".azure.com")
_NO_CHARGE = {"prompt": 0, "completion": 0, "request": 0, "image": 0}


def request_body(route: Route, request: Request) -> dict[str, Any]:
    is_openai = (urlsplit(route.url).hostname or "").endswith(_OPENAI_HOSTS)
    messages, tools = list(request.messages), list(request.tools)
    body: dict[str, Any] = {
        "model": route.model,
        "max_completion_tokens" if is_openai else "max_tokens": route.output_tokens,
        "stream": False,
    }
    if request.schema and tools:
        tools.append(Tool(_FINAL_TOOL, "Give your answer, once you need no other tool.", request.schema))
    elif request.schema and route.structured_output:
        schema = {"name": "answer", "strict": True, "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    elif request.schema:
        demand = f"\n\nReply with one JSON object alone, of this schema: {as_json(request.schema)}"
        messages[-1] = msgspec.structs.replace(messages[-1], text=messages[-1].text + demand)
    if tools:
        body["tools"] = [{"type": "function", "function": msgspec.structs.asdict(tool)} for tool in tools]
    if route.transport == "openrouter":
        body["provider"] = {"allow_fallbacks": False, "require_parameters": True}
        if not route.is_paid:
            body["provider"]["max_price"] = _NO_CHARGE
    return body | {"messages": [_message_body(message) for message in messages]}


def _message_body(message: Message) -> dict[str, Any]:
    body = {**message.reasoning, "role": message.role, "content": message.text}
    if message.call_id:
        body["tool_call_id"] = message.call_id
    if message.calls:
        body["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": as_json(call.arguments)},
            }
            for call in message.calls
        ]
    return body


class _Function(Struct):
    name: str = ""
    arguments: Any = ""


class _Call(Struct):
    function: _Function
    id: str | None = None


class _Part(Struct):
    text: str = ""


class _Message(Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    tool_calls: list[_Call] | None = None
    reasoning_details: Any = None
    reasoning_content: Any = None


class _Choice(Struct):
    message: _Message = msgspec.field(default_factory=_Message)
    finish_reason: str | None = None
    error: Any = None


class _Cache(Struct):
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: _Cache | None = None
    cost: Any = None


class Completion(Struct):
    """The body of a reply, or of a refusal."""

    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: Any = None
    message: Any = None
    detail: Any = None

    @property
    def complaint(self) -> str:
        """What the server says went wrong. OpenRouter can say so in a reply of status 200."""
        error = self.choices[0].error if self.choices else self.error or self.message or self.detail
        return str((error.get("message", error) if isinstance(error, dict) else error) or "")

    def counted(self) -> Usage | None:
        usage = self.usage
        if usage is None or not (usage.prompt_tokens or usage.completion_tokens):
            return None
        cache = usage.prompt_tokens_details or _Cache()
        read, written = cache.cached_tokens or 0, cache.cache_write_tokens or 0
        fresh = max((usage.prompt_tokens or 0) - read - written, 0)
        cost = usage.cost if isinstance(usage.cost, int | float) else None
        return Usage(0, fresh, usage.completion_tokens or 0, read, written, cost)

    def response(self) -> Response:
        choice = (self.choices or [_Choice()])[0]
        message = choice.message
        content = message.content or message.refusal or ""
        text = content if isinstance(content, str) else "".join(part.text for part in content)
        calls = []
        for call in message.tool_calls or ():
            given = call.function.arguments or ""
            arguments = given if isinstance(given, str) else as_json(given)
            if call.function.name == _FINAL_TOOL:
                text = arguments
            else:
                calls.append((call.id or "", call.function.name, arguments))
        thoughts = {
            "reasoning_details": message.reasoning_details,
            "reasoning_content": message.reasoning_content,
        }
        reasoning = {key: value for key, value in thoughts.items() if value and calls}
        return Response(
            text, tuple(calls), self.counted(), reasoning, is_cut=choice.finish_reason == "length"
        )


def completion_in(content: bytes) -> Completion:
    """An empty one if the content is anything else."""
    try:
        return msgspec.json.decode(content, type=Completion, strict=False)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return Completion()
