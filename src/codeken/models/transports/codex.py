"""Codex as a plain model."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec

from codeken.models.conversation import Response, Schema, Usage
from codeken.models.schemas import as_json, decoded
from codeken.models.transports.program import Program

# The user's config can name another provider, and servers and hooks that would run.
_PLAIN = (
    *(
        "--ephemeral",
        "--skip-git-repo-check",
        "--sandbox=read-only",
        "--ignore-user-config",
        "--ignore-rules",
    ),
    *(
        "-c",
        'approval_policy="never"',
        "-c",
        'web_search="disabled"',
        "-c",
        "skills.include_instructions=false",
    ),
)
# With these, the model could read files or reach the network without passing the redactor.
_UNWANTED_FEATURES = (
    *("shell_tool", "unified_exec", "view_image", "browser_use", "computer_use", "image_generation"),
    *("hooks", "apps", "plugins", "memories", "multi_agent", "goals", "unbounded_connection_retries"),
)


class _Text(msgspec.Struct):
    type: str = ""
    text: str = ""
    message: str = ""


class _Tokens(msgspec.Struct):
    input_tokens: int = 0
    output_tokens: int = 0
    cached_input_tokens: int = 0
    cache_write_input_tokens: int = 0


class _Event(msgspec.Struct):
    type: str
    item: _Text | None = None
    error: _Text | None = None
    usage: _Tokens | None = None


class Codex(Program):
    SIGN_IN = "codex login"
    API_VARIABLES = ("OPENAI_", "CODEX_API_KEY")

    def has_subscription(self) -> bool:
        status = self.run(["login", "status"])
        return status.code == 0 and "using ChatGPT" in status.output + status.errors

    @cached_property
    def _switches(self) -> list[str]:
        """It refuses a feature that it does not know, and each version knows others."""
        listed = self.run(["features", "list"]).output.split()
        return [f"--disable={name}" for name in _UNWANTED_FEATURES if name in listed or not listed]

    def complete(self, folder: Path, instructions: Path, prompt: str, schema: Schema | None) -> Response:
        arguments = ["exec", "--json", *_PLAIN, *self._switches]
        arguments += ["-c", f"model_instructions_file={as_json(str(instructions))}"]
        arguments += [f"--model={self.route.model}"] if self.route.model else []
        if schema:
            (folder / "schema.json").write_text(as_json(schema), encoding="utf-8")
            arguments.append(f"--output-schema={folder / 'schema.json'}")
        finished = self.run([*arguments, "-"], prompt)
        text, usage, reason = "", None, ""
        for event in _events(finished.output):
            if event.item and event.item.type == "agent_message":
                text = event.item.text
            elif event.type == "turn.completed":
                usage = _usage(event.usage or _Tokens())
            elif event.type == "turn.failed" and event.error:
                reason = event.error.message
        if usage is None:
            return Response(failure=self.failure(finished, reason))
        return Response(text, usage=usage)


def _events(output: str) -> list[_Event]:
    events = []
    for line in output.split("\n"):
        with suppress(ValueError):
            events.append(decoded(line, _Event))
    return events


def _usage(tokens: _Tokens) -> Usage:
    read, written = tokens.cached_input_tokens, tokens.cache_write_input_tokens
    return Usage(0, max(tokens.input_tokens - read - written, 0), tokens.output_tokens, read, written, None)
