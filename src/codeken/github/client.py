"""One GraphQL request, and what its failures mean."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from codeken.core.foreign_text import plain
from codeken.core.network import is_offline
from codeken.core.redact import MASK
from codeken.github.access import Endpoint, Token
from codeken.github.errors import GitHubError, RateLimitError, ScopeError, TooSlowError

# The largest page that ken asks for is about 1 MB.
MAX_ANSWER_BYTES = 16 * 1024 * 1024
# GitHub asks for a minute's pause when it names no time.
_PAUSE_SECONDS = 60.0
# Its limits are per hour, so a longer wait comes from a wrong clock.
_LONGEST_WAIT_SECONDS = 3600.0
_MOST_WAITS = 3
_RATE_LIMIT_TYPES = ("RATE_LIMITED", "RATE_LIMIT")
_TOO_LARGE_TYPES = ("MAX_NODE_LIMIT_EXCEEDED", "RESOURCE_LIMITS_EXCEEDED")


class Fault(NamedTuple):
    """An entry of GraphQL's `errors`."""

    type: str
    path: tuple[object, ...]
    message: str


class Answer(NamedTuple):
    data: dict[str, Any]
    faults: list[Fault]
    """Why parts of the data are null."""


class _Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: dict[str, Any]
    """Empty if it was no JSON object."""


class Client:
    def __init__(self, endpoint: Endpoint, token: Token, timeout: float, patience: float) -> None:
        """`patience` is the longest pause that is sat out when GitHub asks for one, in seconds."""
        if is_offline():
            raise GitHubError("KEN_OFFLINE is set, so GitHub is not asked; unset it to sync")
        import httpx2  # Takes longer to import than most commands take to run.

        self.host = endpoint.host
        self.requests = 0
        self._url, self._token, self._timeout, self._patience = endpoint.url, token, timeout, patience
        headers = {"Authorization": f"Bearer {token.secret}", "User-Agent": "codeken"}
        # A proxy could read the token from plain http, and a redirect could lead anywhere.
        is_encrypted = endpoint.url.startswith("https:")
        try:
            self._http = httpx2.Client(
                headers=headers, timeout=timeout, follow_redirects=False, trust_env=is_encrypted
            )
        except (ImportError, OSError, ValueError, httpx2.InvalidURL) as error:
            raise self._unreachable(error) from None

    def close(self) -> None:
        self._http.close()

    def ask(self, query: str, variables: Mapping[str, object]) -> Answer:
        for _ in range(_MOST_WAITS):
            try:
                return self._answer(self._post(query, variables))
            except RateLimitError as limit:
                if limit.wait > self._patience:
                    raise
                time.sleep(limit.wait)
        return self._answer(self._post(query, variables))

    def _post(self, query: str, variables: Mapping[str, object]) -> _Reply:
        import httpx2

        self.requests += 1
        request, content = {"query": query, "variables": variables}, bytearray()
        deadline = time.monotonic() + self._timeout
        try:
            with self._http.stream("POST", self._url, json=request) as reply:
                for chunk in reply.iter_bytes():
                    content += chunk
                    if len(content) > MAX_ANSWER_BYTES:
                        raise GitHubError(f"{self.host} sent over 16 MB at once; check that it is GitHub")
                    if time.monotonic() > deadline:
                        raise self._too_slow(f"over {self._timeout:g} s")
        except httpx2.ReadTimeout:
            raise self._too_slow(f"over {self._timeout:g} s") from None
        except (httpx2.ReadError, httpx2.RemoteProtocolError):
            raise TooSlowError(f"{self.host} broke the connection; try again later", _PAUSE_SECONDS) from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise self._unreachable(error) from None
        body = None
        with suppress(ValueError, RecursionError):
            body = json.loads(content)
        return _Reply(reply.status_code, reply.headers, body if isinstance(body, dict) else {})

    def _answer(self, reply: _Reply) -> Answer:
        errors, data = reply.body.get("errors"), reply.body.get("data")
        faults = [self._fault(error) for error in errors] if isinstance(errors, list) else []
        reason = faults[0].message if faults else self._quoted(reply.body.get("message"))
        types = {fault.type for fault in faults}
        is_refused = reply.status != 200 or not isinstance(data, dict)
        if types.intersection(_RATE_LIMIT_TYPES) or (is_refused and _is_limited(reply, reason)):
            wait = _wait_asked_by(reply.headers)
            until = time.strftime("%H:%M", time.localtime(time.time() + wait + 59))
            raise RateLimitError(f"the rate limit of {self.host} is reached; try again at {until}", wait)
        if reply.status != 200:
            raise self._refusal(reply.status, reason)
        if types.intersection(_TOO_LARGE_TYPES) or (is_refused and "timeout" in reason):
            raise self._too_slow("it gave up on the query")
        if "INSUFFICIENT_SCOPES" in types and is_refused:
            raise ScopeError(f"{self._token} lacks a scope ({reason}); grant it, or use another token")
        if not isinstance(data, dict):
            cause = reason or "its answer is not GraphQL"
            raise GitHubError(f"{self.host} did not run the query ({cause}); check the server's URL")
        return Answer(data, faults)

    def _refusal(self, status: int, reason: str) -> GitHubError:
        cause = f"HTTP {status}: {reason}" if reason else f"HTTP {status}"
        if status in (502, 504):
            return self._too_slow(cause)
        if status in (401, 403):
            return GitHubError(f"{self.host} refused {self._token} ({cause}); renew it, or use another")
        if 300 <= status < 400:
            return GitHubError(
                f"{self.host} answered with a redirect, which a token never follows; "
                "set github.api_url to the server's real address"
            )
        if status >= 500:
            return GitHubError(f"{self.host} failed ({cause}); try again later", _PAUSE_SECONDS)
        return GitHubError(f"{self.host} did not run the query ({cause}); check the server's URL")

    def _fault(self, error: object) -> Fault:
        fields = error if isinstance(error, dict) else {"message": error}
        path = fields.get("path")
        steps = tuple(path) if isinstance(path, list) else ()
        return Fault(str(fields.get("type")), steps, self._quoted(fields.get("message")))

    def _quoted(self, text: object) -> str:
        """A server may repeat what it was sent."""
        return plain(str(text or "").replace(self._token.secret, MASK))

    def _too_slow(self, cause: str) -> TooSlowError:
        return TooSlowError(f"{self.host} timed out ({cause}); try again later", _PAUSE_SECONDS)

    def _unreachable(self, error: Exception) -> GitHubError:
        cause = self._quoted(str(error)) or type(error).__name__
        return GitHubError(
            f"cannot reach {self.host} ({cause}); check the network, or set KEN_OFFLINE=1", _PAUSE_SECONDS
        )


def _is_limited(reply: _Reply, reason: str) -> bool:
    is_used_up = reply.headers.get("x-ratelimit-remaining") == "0"
    is_told = "retry-after" in reply.headers or "rate limit" in reason.lower()
    return reply.status == 429 or (reply.status in (200, 403) and (is_used_up or is_told))


def _wait_asked_by(headers: Mapping[str, str]) -> float:
    wait = _PAUSE_SECONDS
    with suppress(KeyError, ValueError, OverflowError):
        if "retry-after" in headers:
            wait = float(int(headers["retry-after"]))
        elif headers["x-ratelimit-remaining"] == "0":
            wait = max(int(headers["x-ratelimit-reset"]) - time.time(), 1.0)
    return min(max(wait, 0.0), _LONGEST_WAIT_SECONDS)
