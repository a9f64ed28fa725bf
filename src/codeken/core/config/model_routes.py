"""The value of `models.routes`: the named ways to a language model."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import msgspec

from codeken.core.network import is_loopback, may_carry_secrets
from codeken.core.suggest import did_you_mean

OPENROUTER_URL = "https://openrouter.ai/api/v1"
URL_RULE = "an https URL without a user name or a query; plain http is only for this machine"

Transport = Literal["openai", "openrouter", "claude", "codex"]
Billing = Literal["free", "api", "subscription"]
_Price = Annotated[float, msgspec.Meta(ge=0, le=1e6)]

_PROGRAMS = ("claude", "codex")
# Local servers start with a small window, and some drop what does not fit without a word.
_LOCAL_CONTEXT_TOKENS = 8_192
_HOSTED_CONTEXT_TOKENS = 100_000
_MOST_OUTPUT_TOKENS = 8_192


class Route(msgspec.Struct, kw_only=True):
    """One table of `models.routes`, with what it leaves out filled in."""

    name: str
    transport: Transport = "openai"
    url: str = ""
    model: str = ""
    billing: Billing | None = None
    consent: bool = False
    context_tokens: Annotated[int, msgspec.Meta(ge=1_024, le=10**8)] = 0
    output_tokens: Annotated[int, msgspec.Meta(ge=16)] = 0
    input_price: _Price | None = None
    output_price: _Price | None = None
    """Both are in dollars for a million tokens."""
    structured_output: bool = True
    """False for a server that takes no JSON schema, which then goes in the prompt."""

    @property
    def runs_a_program(self) -> bool:
        return self.transport in _PROGRAMS

    @property
    def model_name(self) -> str:
        """What its verdicts are signed with."""
        return self.model or self.transport

    @property
    def is_paid(self) -> bool:
        return self.billing != "free"

    @property
    def prompt_tokens(self) -> int:
        """The room for one request."""
        return self.context_tokens - self.output_tokens

    def cost(self, input_tokens: int, output_tokens: int) -> float | None:
        """In dollars, if the route says enough to tell."""
        if not self.is_paid:
            return 0.0
        if self.input_price is None or self.output_price is None:
            return None
        return (input_tokens * self.input_price + output_tokens * self.output_price) / 1e6


def routes(value: object) -> dict[str, dict[str, Any]]:
    """The check of the setting. It keeps each table as it was written."""
    if not isinstance(value, Mapping) or not all(isinstance(table, Mapping) for table in value.values()):
        raise ValueError(
            'be a table such as { local = { url = "http://localhost:8080/v1", model = "qwen3" } }'
        )
    for name, table in value.items():
        try:
            route_from(name, table)
        except ValueError as error:
            raise ValueError(f'hold usable routes, but "{name:.40}" {error}') from None
    return {name: dict(table) for name, table in value.items()}


def route_from(name: str, table: Mapping[str, Any]) -> Route:
    """Raises a ValueError that completes "The route ..."."""
    if not re.fullmatch(r"\w[\w.-]{0,39}", name):
        raise ValueError("needs a name of up to 40 letters, digits and dashes")
    _check_keys(table)
    try:
        route = msgspec.convert({**table, "name": name}, Route)
    except msgspec.ValidationError as error:
        problem, _, key = str(error).partition(" - at `$.")
        raise ValueError(f"has a wrong {key.rstrip('`')} ({problem[0].lower()}{problem[1:]})") from None
    route.model = route.model.strip()
    if not re.fullmatch(r"(?!-)[^\0-\x1f]{0,300}", route.model):
        raise ValueError("has a model whose name starts with a dash, or is not one short line")
    if route.runs_a_program:
        _complete_program(route)
    else:
        _complete_server(route)
    is_local = is_loopback(route.url) and route.transport == "openai"
    route.context_tokens = route.context_tokens or (
        _LOCAL_CONTEXT_TOKENS if is_local else _HOSTED_CONTEXT_TOKENS
    )
    route.output_tokens = route.output_tokens or min(route.context_tokens // 4, _MOST_OUTPUT_TOKENS)
    if route.output_tokens >= route.context_tokens:
        raise ValueError(f"needs output_tokens below its context_tokens of {route.context_tokens}")
    return route


def base_url(text: str) -> str | None:
    """One spelling for each endpoint, since a key is tied to it. None if it breaks `URL_RULE`."""
    url = text.strip()
    if not may_carry_secrets(url) or re.search(r"[?#\s]", url):
        return None
    parts = urlsplit(url)
    server = parts.netloc.lower().removesuffix(":443" if parts.scheme == "https" else ":80")
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    if parts.scheme == "https" and server == urlsplit(OPENROUTER_URL).netloc and path in ("", "/api"):
        return OPENROUTER_URL
    return f"{parts.scheme}://{server}{path or '/v1'}"


def _check_keys(table: Mapping[str, Any]) -> None:
    known = [field for field in Route.__struct_fields__ if field != "name"]
    for key in table.keys() - known:
        if re.search(r"(?i)key|secret|token$", key):
            raise ValueError("holds a key, which belongs in `ken auth set` instead")
        hint = did_you_mean(key, known, f"it takes {', '.join(known)}")
        raise ValueError(f'has the unknown field "{key:.40}" ({hint})')


def _complete_program(route: Route) -> None:
    route.billing = route.billing or "subscription"
    if route.url:
        raise ValueError(f"runs {route.transport}, so it takes no url")
    if route.billing == "free":
        raise ValueError(f"runs {route.transport}, so its billing is subscription or api")


def _complete_server(route: Route) -> None:
    if not route.url and route.transport == "openai":
        raise ValueError("needs a url")
    url = base_url(route.url or OPENROUTER_URL)
    if url is None:
        raise ValueError(f"needs {URL_RULE}")
    route.url = url
    # However it was set up, a free route to OpenRouter must ask for a price of zero.
    if urlsplit(url).hostname == urlsplit(OPENROUTER_URL).hostname:
        route.transport = "openrouter"
    if not route.model:
        raise ValueError("needs a model")
    if route.billing == "subscription":
        raise ValueError("asks a server, so its billing is free or api")
    is_free = (
        route.model.endswith((":free", "/free")) if route.transport == "openrouter" else is_loopback(url)
    )
    route.billing = route.billing or ("free" if is_free else "api")
