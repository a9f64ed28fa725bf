"""Claude Code as a plain model."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

import msgspec

from codeken.models.conversation import Response, Schema, Usage
from codeken.models.schemas import as_json, decoded
from codeken.models.transports.program import Program

# `--bare` would be shorter, but it ignores a subscription.
_PLAIN = (
    "--tools=",
    "--safe-mode",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--no-session-persistence",
)
# The user's settings can name a key, a server and a fallback model, and the key wins over a subscription.
_NO_SETTINGS = "--setting-sources="
_SUBSCRIPTIONS = ("claude.ai", "oauth_token")


class _Status(msgspec.Struct, rename="camel"):
    auth_method: str = ""
    api_key_source: str | None = None


class _Tokens(msgspec.Struct):
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_input_tokens: int = 0
    cache_creation_input_tokens: int = 0


class _Result(msgspec.Struct):
    is_error: bool
    subtype: str = ""
    result: str | None = None
    structured_output: Any = None
    usage: _Tokens = msgspec.field(default_factory=_Tokens)
    total_cost_usd: float | None = None


class Claude(Program):
    SIGN_IN = "claude auth login"
    SUBSCRIPTION_VARIABLES = ("CLAUDE_CODE_OAUTH_TOKEN",)
    API_VARIABLES = ("ANTHROPIC_", "CLAUDE_CODE_USE_", "AWS_", "AZURE_", "CLOUD_ML_", "GOOGLE_APPLICATION_")
    SETTINGS: ClassVar[Mapping[str, str]] = {
        # Otherwise `@path` in quoted code makes it read that file, and send it past the redactor.
        "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
    }

    def has_subscription(self) -> bool:
        with suppress(ValueError):
            status = decoded(self.run([_NO_SETTINGS, "auth", "status"]).output, _Status)
            return status.auth_method in _SUBSCRIPTIONS and not status.api_key_source
        return False

    def complete(self, folder: Path, instructions: Path, prompt: str, schema: Schema | None) -> Response:
        arguments = ["--print", "--output-format=json", f"--system-prompt-file={instructions}", *_PLAIN]
        arguments += [_NO_SETTINGS] if self.is_on_subscription else []
        arguments += [f"--model={self.route.model}"] if self.route.model else []
        arguments += [f"--json-schema={as_json(schema)}"] if schema else []
        finished = self.run(arguments, prompt)
        try:
            result = decoded(finished.output, _Result)
        except ValueError:
            return Response(failure=self.failure(finished))
        # On a subscription it still names a list price, which nobody is charged.
        cost = None if self.is_on_subscription else result.total_cost_usd
        tokens = result.usage
        cache = tokens.cache_read_input_tokens, tokens.cache_creation_input_tokens
        usage = Usage(0, tokens.input_tokens, tokens.output_tokens, *cache, cost=cost)
        if result.is_error and "structured_output" not in result.subtype:
            return Response(usage=usage, failure=self.failure(finished, result.result or result.subtype))
        answer = result.structured_output
        return Response(result.result or "" if answer is None else as_json(answer), usage=usage)
