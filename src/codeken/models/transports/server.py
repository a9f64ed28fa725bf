"""One request to a model's server, and what its failures mean."""

from __future__ import annotations

import time
from urllib.parse import urlsplit

from codeken.core.config.model_routes import Route
from codeken.core.foreign_text import plain
from codeken.core.network import is_loopback
from codeken.core.redact import MASK
from codeken.models.conversation import Request, Response
from codeken.models.errors import ModelError, TooSlowError
from codeken.models.keys import key_for
from codeken.models.schemas import as_json
from codeken.models.transports.chat_protocol import completion_in, request_body

# Far more than any limit on output lets a model write.
MAX_REPLY_BYTES = 8 * 1024 * 1024
_CONNECT_SECONDS = 15.0
# A refusal is cut to a line only after a key in it has been masked.
_QUOTED_BYTES = 64 * 1024


class Server:
    def __init__(self, route: Route, timeout: float) -> None:
        import httpx2  # Takes longer to import than most commands take to run.

        self._route, self._timeout = route, timeout
        self._host = urlsplit(route.url).netloc
        self._key = key_for(route.url)
        if not self._key and route.transport == "openrouter":
            raise ModelError(f"there is no key for {route.url}; `ken auth set {route.name}` stores one")
        headers = {"User-Agent": "codeken", "Content-Type": "application/json"}
        headers |= {"Authorization": f"Bearer {self._key}"} if self._key else {}
        limits = httpx2.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS))
        # A proxy could read plain http, and a redirect could lead anywhere. Certificates are slow to load.
        has_tls = route.url.startswith("https:")
        try:
            self._http = httpx2.Client(
                headers=headers, timeout=limits, follow_redirects=False, trust_env=has_tls, verify=has_tls
            )
        except (ImportError, OSError, ValueError, httpx2.InvalidURL) as error:
            raise self._unreachable(error) from None

    def close(self) -> None:
        self._http.close()

    def send(self, request: Request) -> Response:
        status, content = self._post(as_json(request_body(self._route, request)))
        completion = completion_in(content)
        usage, complaint = completion.counted(), self._quoted(completion.complaint)
        if status != 200 and not complaint and not content.lstrip().startswith(b"<"):
            complaint = self._quoted(content[:_QUOTED_BYTES].decode("utf-8", "replace"))
        if status != 200 or complaint:
            cause = ": ".join(filter(None, ["" if status == 200 else f"HTTP {status}", complaint]))
            return Response(usage=usage, failure=self._refusal(status, cause))
        if not completion.choices:
            return Response(
                usage=usage, failure=f"{self._route.url} sent no chat completion; check the route's url"
            )
        if usage and usage.cost and not self._route.is_paid:
            failure = f"{self._host} charged for the free route {self._route.name}; set its billing to api"
            return Response(usage=usage, failure=failure)
        return completion.response()

    def _post(self, body: str) -> tuple[int, bytes]:
        import httpx2

        content, deadline = bytearray(), time.monotonic() + self._timeout
        try:
            with self._http.stream("POST", f"{self._route.url}/chat/completions", content=body) as reply:
                for chunk in reply.iter_bytes():
                    content += chunk
                    if len(content) > MAX_REPLY_BYTES:
                        raise ModelError(f"{self._host} sent over 8 MB at once; check the route's url")
                    # Some servers send blanks while the model works, so no single read times out.
                    if time.monotonic() > deadline:
                        raise TooSlowError(self._route.name, self._timeout)
        except httpx2.ReadTimeout:
            raise TooSlowError(self._route.name, self._timeout) from None
        except (httpx2.ReadError, httpx2.RemoteProtocolError):
            raise ModelError(f"{self._host} broke the connection; try again") from None
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            raise self._unreachable(error) from None
        return reply.status_code, bytes(content)

    def _refusal(self, status: int, cause: str) -> str:
        host, name = self._host, self._route.name
        if 300 <= status < 400:
            return f"{host} answered with a redirect, which is never followed; give {name} the real address"
        if status in (401, 403):
            problem = "refused the key" if self._key else "wants a key"
            return f"{host} {problem} ({cause}); `ken auth set {name}` stores one"
        if status == 402:
            return f"{host} wants payment ({cause}); add credit, or use another route"
        if status == 429:
            return f"the rate limit of {host} is reached ({cause}); try again later"
        if status >= 500 or status == 200:
            return f"{host} failed ({cause}); try again later"
        if "response_format" in cause or "json_schema" in cause:
            return f"{host} takes no schema ({cause}); set structured_output = false for {name}"
        return f"{host} refused the request ({cause}); check the url and the model of {name}"

    def _quoted(self, text: str) -> str:
        """A server may repeat what it was sent."""
        return plain(text.replace(self._key, MASK) if self._key else text)[:300]

    def _unreachable(self, error: Exception) -> ModelError:
        cause = self._quoted(str(error)) or type(error).__name__
        remedy = "start the server" if is_loopback(self._route.url) else "check the network"
        return ModelError(
            f"cannot reach {self._host} ({cause}); {remedy}, or mend the url of {self._route.name}"
        )
