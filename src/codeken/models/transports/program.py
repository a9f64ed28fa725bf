"""An agent's program as a plain model: run in an empty folder, with no tools of its own and no stray key."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, NamedTuple

from codeken.core.config.model_routes import Route
from codeken.core.foreign_text import plain
from codeken.core.platforms.processes import APART, kill_group
from codeken.core.programs import path_outside, program_outside
from codeken.models.conversation import Request, Response, Schema
from codeken.models.errors import ModelError, TooSlowError
from codeken.models.transports import transcript

_MOST_OUTPUT_BYTES = 8 * 1024 * 1024
# What would make a program bill another account, or ask another server, than its sign-in says.
_PROVIDER_VARIABLES = r"ANTHROPIC_|CLAUDE_CODE_USE_|OPENAI_|OPENROUTER_|AZURE_|AWS_|CLOUD_ML_|GOOGLE_"
_SECRET_VARIABLES = r"KEN_|.*(?:API_?KEY|_KEY$|TOKEN$|SECRET|PASSW|CREDENTIAL)"


class Finished(NamedTuple):
    code: int
    output: str
    errors: str


class Program(ABC):
    SIGN_IN: ClassVar[str]
    """The command that signs in."""
    SUBSCRIPTION_VARIABLES: ClassVar[tuple[str, ...]] = ()
    API_VARIABLES: ClassVar[tuple[str, ...]]
    """How the names of the credentials start that it keeps under each way of billing."""
    SETTINGS: ClassVar[Mapping[str, str]] = {}

    def __init__(self, route: Route, timeout: float, work_tree: Path | None) -> None:
        self.route, self._timeout, self._work_tree = route, timeout, work_tree
        self.is_on_subscription = route.billing == "subscription"
        program = program_outside(route.transport, work_tree)
        if program is None:
            raise ModelError(f"{route.transport} is not on the PATH; install it, and run `{self.SIGN_IN}`")
        self._program = program
        if self.is_on_subscription and not self.has_subscription():
            raise ModelError(
                f"{route.transport} is not signed in to a subscription; run `{self.SIGN_IN}`, "
                f"or add the route {route.name} again with --billing api"
            )

    @abstractmethod
    def has_subscription(self) -> bool:
        """A program may also be signed in with a key that it stored, which no scrubbing removes."""

    @abstractmethod
    def complete(self, folder: Path, instructions: Path, prompt: str, schema: Schema | None) -> Response:
        """One run. `folder` takes its other files."""

    def send(self, request: Request) -> Response:
        instructions, prompt, schema = transcript.flattened(request)
        with tempfile.TemporaryDirectory(prefix="ken-", ignore_cleanup_errors=True) as folder:
            file = Path(folder, "instructions.md")
            file.write_text(instructions, encoding="utf-8")
            response = self.complete(Path(folder), file, prompt, schema)
        return transcript.with_calls(response) if request.tools else response

    def close(self) -> None:  # noqa: B027
        """Each request is a process of its own, so nothing stays open."""

    def run(self, arguments: list[str], prompt: str = "") -> Finished:
        """The prompt goes to standard input, since other users can read a process's arguments."""
        with (
            tempfile.TemporaryDirectory(prefix="ken-", ignore_cleanup_errors=True) as empty,
            tempfile.TemporaryFile() as output,
            tempfile.TemporaryFile() as errors,
        ):
            try:
                process = subprocess.Popen(
                    [self._program, *arguments],
                    cwd=empty,
                    env=self._environment(),
                    stdin=subprocess.PIPE,
                    stdout=output,
                    stderr=errors,
                    **APART,
                )
            except OSError as error:
                raise ModelError(f"cannot run {self._program} ({error.strerror}); install it again") from None
            try:
                process.communicate(prompt.encode(), self._timeout)
            except subprocess.TimeoutExpired:
                raise TooSlowError(self.route.name, self._timeout) from None
            finally:
                _end(process)
            output.seek(0)
            errors.seek(0)
            texts = [file.read(_MOST_OUTPUT_BYTES).decode("utf-8", "replace") for file in (output, errors)]
        return Finished(process.returncode, *texts)

    def failure(self, finished: Finished, reason: str = "") -> str:
        complaints = [line for line in finished.errors.splitlines() if line.strip()]
        told = [line for line in complaints if line.lower().startswith("error")] or complaints[-1:]
        cause = plain(reason or "".join(told[:1]))[:300] or f"exit code {finished.code}, and no answer"
        return f"{self.route.transport} failed ({cause}); check that it is up to date and works by itself"

    def _environment(self) -> dict[str, str]:
        kept = self.SUBSCRIPTION_VARIABLES if self.is_on_subscription else self.API_VARIABLES
        removed = f"(?i){_PROVIDER_VARIABLES}|{_SECRET_VARIABLES}"
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name.startswith(kept) or not re.match(removed, name)
        }
        return {**inherited, **self.SETTINGS, "PATH": os.pathsep.join(path_outside(self._work_tree))}


def _end(process: subprocess.Popen[bytes]) -> None:
    """A launcher's children would go on, and be paid for, after the launcher alone was ended."""
    if process.poll() is None:
        kill_group(process.pid)
    process.wait()
    if process.stdin is not None:
        with suppress(OSError):
            process.stdin.close()
