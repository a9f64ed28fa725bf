"""What passes between ken and a model. It is plain data, so a conversation can be saved and resumed."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

from msgspec import Struct

Schema = dict[str, Any]


class Tool(Struct, frozen=True):
    name: str
    description: str
    parameters: Schema


class ToolCall(Struct, frozen=True):
    id: str
    name: str
    arguments: dict[str, Any]
    """Known only to be an object. Whatever runs the tool checks them."""

    def answered(self, text: str) -> Message:
        return Message("tool", text, call_id=self.id)


class Message(Struct, frozen=True, omit_defaults=True):
    role: Literal["system", "user", "assistant", "tool"]
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    call_id: str = ""
    """The call that a tool's message answers."""
    reasoning: dict[str, Any] = {}
    """A provider's own record of its thinking, which it wants back untouched in the next turn."""


class Usage(Struct, frozen=True):
    requests: int = 0
    """Those that failed included."""
    input_tokens: int = 0
    """Without the cache."""
    output_tokens: int = 0
    """With reasoning."""
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cost: float | None = 0.0
    """In dollars. None if that of any request is unknown."""
    estimated: bool = False
    """The tokens of some request are ken's estimate, since the provider told none."""

    @property
    def sent_tokens(self) -> int:
        return self.input_tokens + self.cache_read_tokens + self.cache_write_tokens

    def __add__(self, other: Usage) -> Usage:
        return Usage(
            self.requests + other.requests,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cache_read_tokens + other.cache_read_tokens,
            self.cache_write_tokens + other.cache_write_tokens,
            None if self.cost is None or other.cost is None else round(self.cost + other.cost, 8),
            self.estimated or other.estimated,
        )

    def __str__(self) -> str:
        about = "~" if self.estimated else ""
        requests = f"{self.requests:,} request{'' if self.requests == 1 else 's'}"
        tokens = f"{about}{self.sent_tokens:,} tokens in, {about}{self.output_tokens:,} out"
        if not self.cost:
            return f"{requests}, {tokens}"
        return f"{requests}, {tokens}, {about}${self.cost:,.{2 if self.cost >= 0.1 else 4}f}"


class Request(NamedTuple):
    """What a transport is given. It has passed the redactor."""

    messages: list[Message]
    tools: list[Tool]
    schema: Schema | None
    """Of the answer, which the model gives once it needs no more tools."""


class Response(NamedTuple):
    """What a transport got, unchecked."""

    text: str = ""
    calls: tuple[tuple[str, str, str], ...] = ()
    """The id, the tool's name, and the arguments as JSON."""
    usage: Usage | None = None
    reasoning: dict[str, Any] | None = None
    is_cut: bool = False
    """It ran into the limit on output."""
    failure: str = ""
    """Why there is no reply, as a sentence with a next step. The request may still have been charged."""
