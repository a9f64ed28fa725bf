"""HTTP clients: `fetch`, axios, requests, httpx, htmx, and the `HttpClient` of Angular, .NET and Java."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from codeken.languages.frameworks import express
from codeken.languages.frameworks.marks import SCRIPTS, extension_of
from codeken.languages.frameworks.records import ANY, VERBS, Place
from codeken.languages.frameworks.sketch import terms as t
from codeken.languages.frameworks.sketch.markup import HTMX
from codeken.languages.frameworks.tracing import values as v
from codeken.languages.frameworks.tracing.builtins import resolved
from codeken.languages.frameworks.tracing.values import UNKNOWN, Arguments, Model, Value

if TYPE_CHECKING:
    from codeken.languages.frameworks.tracing.tracer import Tracer

# Such as `PostAsJsonAsync` in .NET, and `getForObject` in Spring.
_LONG_NAME = re.compile(r"(get|post|put|patch|delete|head)(?:[a-z]{0,12}async|for[a-z]{1,12}|form)")
_BASE_KEYS = ("baseURL", "base_url", "BaseAddress")
_SERVERS = ("app", "router", "server", "fastify")


def _method(tracer: Tracer, given: Value) -> str:
    name = tracer.name_of(given).lower()
    return name.upper() if name in VERBS else ANY


def _method_in(tracer: Tracer, options: Value) -> str:
    table = tracer.force(options)
    if isinstance(table, dict) and "method" in table:
        is_overridable = v.OPEN in list(table)[list(table).index("method") :]
        return ANY if is_overridable else _method(tracer, table["method"])
    return "GET" if table is None or (isinstance(table, dict) and v.OPEN not in table) else ANY


class Client(v.Modelled):
    """An object with a method for each verb."""

    def __init__(self, tracer: Tracer, base: Value = None) -> None:
        self._tracer, self._base = tracer, base

    def assign(self, name: str, value: Value) -> None:
        if name in _BASE_KEYS:
            self._base = value

    def member(self, name: str) -> Value:
        return (
            self
            if name == "defaults"
            else UNKNOWN
            if name in ("headers", "cookies")
            else v.Method(self, name)
        )

    def call(self, method: str, arguments: Arguments) -> Value:
        tracer, first = self._tracer, arguments.get(0, "url")
        long_name = _LONG_NAME.fullmatch(method.lower())
        verb = long_name[1] if long_name else method
        if verb in VERBS and first is None:
            return _Builder(tracer, verb.upper(), self)
        if verb in VERBS:
            self.send(verb.upper(), first, arguments.site, arguments.positional[1:])
        elif method == "exchange":
            self.send(_method(tracer, arguments.get(1)), first, arguments.site)
        elif method in ("", "request", "stream"):
            self._request(method, arguments)
        return UNKNOWN

    def _request(self, method: str, arguments: Arguments) -> None:
        tracer, second = self._tracer, arguments.get(1, "url")
        first = tracer.force(arguments.get(0, "method"))
        if isinstance(first, dict):
            self.send(_method_in(tracer, first), first.get("url"), arguments.site, [first])
        elif method and second is not None and not isinstance(tracer.force(second), dict):
            self.send(_method(tracer, first), second, arguments.site)
        else:
            self.send(_method_in(tracer, second), first, arguments.site, [second])

    def send(self, method: str, url: Value, site: Place, options: list[Value] | None = None) -> None:
        tables = [table for one in options or () if isinstance(table := self._tracer.peek(one), dict)]
        given = next((table["baseURL"] for table in tables if "baseURL" in table), self._base)
        base, path = self._tracer.optional_text(given), self._tracer.text(url)
        if base and "://" not in path.partition("?")[0]:
            path = (
                resolved(base, path)
                if site.path.endswith(".cs")
                else f"{base.rstrip('/')}/{path.lstrip('/')}"
            )
        self._tracer.request(method, path, site)


class _Builder(v.Modelled):
    """A request that a chain of calls puts together, as in Java."""

    def __init__(self, tracer: Tracer, method: str, client: Client | None = None) -> None:
        self._tracer, self._method, self._client = tracer, method, client
        self._url: Value = None
        self._site: Place | None = None

    def call(self, method: str, arguments: Arguments) -> Value:
        if method == "uri" and self._client:
            self._client.send(self._method, arguments.get(0), arguments.site)
            return UNKNOWN
        if method in ("uri", "newBuilder") and arguments.positional:
            self._url, self._site = arguments.get(0), arguments.site
        elif method.lower() in VERBS or method == "method":
            self._method = _method(self._tracer, arguments.get(0) if method == "method" else method)
        elif method == "build" and self._site:
            self._tracer.request(self._method, self._tracer.text(self._url), self._site)
        return self


def _session(tracer: Tracer, arguments: Arguments) -> Value:
    """A client that was made elsewhere may have any base."""
    options = tracer.force(arguments.get(0))
    given = options if isinstance(options, dict) else arguments.keywords
    is_open = v.DECLARED in given or v.OPEN in given or options is UNKNOWN
    return Client(
        tracer, next((given[key] for key in _BASE_KEYS if key in given), UNKNOWN if is_open else None)
    )


def _without_base(tracer: Tracer, arguments: Arguments) -> Value:
    return Client(tracer)


def _with_unknown_base(tracer: Tracer, arguments: Arguments) -> Value:
    return Client(tracer, UNKNOWN)


def _function(package: str, method: str) -> Model:
    return lambda tracer, given: Client(tracer, tracer.assigned.get((package, "baseURL"))).call(method, given)


def _fetch(tracer: Tracer, arguments: Arguments) -> Value:
    Client(tracer).send(
        _method_in(tracer, arguments.get(1)), arguments.get(0), arguments.site, [arguments.get(1)]
    )
    return UNKNOWN


def _request_message(tracer: Tracer, arguments: Arguments) -> Value:
    method = _method(tracer, arguments.get(0, "Method"))
    Client(tracer, UNKNOWN).send(method, arguments.get(1, "RequestUri"), arguments.site)
    return UNKNOWN


def guess(tracer: Tracer, term: t.Call, arguments: Arguments) -> None:
    """A call that reads like a request, on a client that could not be followed. Its base is unknown."""
    callee = term.callee
    name = callee.name if isinstance(callee, t.Name | t.Attribute) else ""
    owner = callee.owner if isinstance(callee, t.Attribute) else None
    receiver = owner.name if isinstance(owner, t.Name | t.Attribute) else ""
    tables = [one for one in map(tracer.peek, arguments.positional) if isinstance(one, dict) and "url" in one]
    client, has_handler = (
        Client(tracer, UNKNOWN),
        any(map(tracer.handler, map(tracer.peek, arguments.positional[1:]))),
    )
    if name == "fetch":
        _fetch(tracer, arguments)
    elif receiver in _SERVERS or (has_handler and name in express.METHODS and not tables):
        if receiver in _SERVERS and name in express.METHODS and extension_of(arguments.site.path) in SCRIPTS:
            express.Presumed(tracer, arguments).call(name, arguments)
    elif tables and (name in VERBS or "method" in tables[0]):
        method = name.upper() if name in VERBS else _method_in(tracer, tables[0])
        client.send(method, tables[0]["url"], arguments.site)
    elif owner is not None and (name in VERBS or _LONG_NAME.fullmatch(name.lower())):
        client.call(name, arguments)


MODELS: dict[tuple[str, str], Model] = {
    **{
        (name, name): _fetch
        for name in ("fetch", "$fetch", "useFetch", "useLazyFetch", "node-fetch", "cross-fetch")
    },
    **{(package, "fetch"): _fetch for package in ("window", "globalThis", "undici", "cross-fetch")},
    **{
        (package, method): _function(package, method)
        for package in ("axios", "requests", "httpx", HTMX)
        for method in (*VERBS, "request", "stream")
    },
    ("axios", "axios"): _function("axios", ""),
    **{("axios", name): _session for name in ("create", "AxiosInstance")},
    **{("httpx", name): _session for name in ("Client", "AsyncClient")},
    **{("requests", name): _without_base for name in ("Session", "session")},
    **{(package, "TestClient"): _without_base for package in ("fastapi", "starlette")},
    ("flask", "FlaskClient"): _without_base,
    ("supertest", "supertest"): _without_base,
    ("@angular/common/http", "HttpClient"): _without_base,
    ("HttpClient", "HttpClient"): _session,
    ("HttpRequestMessage", "HttpRequestMessage"): _request_message,
    ("HttpRequest", "newBuilder"): lambda tracer, given: _Builder(tracer, "GET").call("newBuilder", given),
    **{
        (name, name): _with_unknown_base
        for name in ("RestTemplate", "TestRestTemplate", "WebClient", "RestClient")
    },
}
