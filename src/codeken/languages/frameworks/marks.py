"""Which files can hold routes or client calls. This sees every file, so it only searches the text."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from codeken.core.text import decode

SERVES: Final = 1
REQUESTS: Final = 2

SCRIPTS: Final = ("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts")
COMPONENTS: Final = ("vue", "svelte")
TEMPLATES: Final = ("html", "htm", "jinja", "jinja2", "j2", "njk", "ejs", "hbs", "cshtml", "razor", "jsp")

# A file whose lines are this long on average is a bundle, which repeats the calls of its sources.
_BUNDLE_LINE = 200


class _Signs(NamedTuple):
    words: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    """Each starts with fixed text, which lets the search skip ahead."""

    def are_in(self, text: str) -> bool:
        return any(word in text for word in self.words) or any(re.search(p, text) for p in self.patterns)


_PYTHON = (
    _Signs(
        (
            *("urlpatterns", "ROOT_URLCONF", "fastapi", "flask", "Router(", "_router(", "router.register("),
            *("INSTALLED_APPS", "AUTH_USER_MODEL =", "AdminSite", "ModelAdmin", "admin.register("),
            *("site.register(", "site.unregister("),
        ),
        (r"@[\w.]{1,80}\.(?:route|get|post|put|patch|delete|websocket)\(", r"\.add_(?:url_rule|resource)\("),
    ),
    _Signs(
        ("import requests", "from requests", "httpx"),
        # Django's `self.client` is left out: its requests go to whichever URLconf a test has put in place.
        tuple(
            rf"{client}\.(?<!\.client\.)(?:get|post|put|patch|delete)\(\s{{0,40}}f?[\"'][/{{]"
            for client in ("client", "session", "http", "api")
        ),
    ),
)
_SCRIPT = (
    _Signs(
        ("express'", 'express"', "Router("),
        (r"\.(?:use|route|all)\(\s{0,40}['\"`]/", r"app\.[a-z]{3,6}\(", r"router\.[a-z]{3,6}\((?<!push\()"),
    ),
    _Signs(
        ("fetch(", "Fetch(", "fetch<", "Fetch<", "axios", "HttpClient", "hx-"),
        (
            r"""\(\s{0,40}["'`](?:\$\{[^{}\n]{1,80}\})?/[\w$]""",
            r"""url:\s{0,40}["'`]/""",
            r"\.(?:get|post|put|patch|delete)(?:<|\(\s{0,40}(?:`|[A-Z][A-Z_]|['\"][\w-]{1,40}/))",
        ),
    ),
)
_MARKUP = (_Signs(), _Signs(("hx-", "fetch(", "axios")))
_SIGNS = {
    "py": _PYTHON,
    "java": (
        _Signs(("Mapping", "Controller")),
        _Signs(("HttpRequest", "RestTemplate", "WebClient", "RestClient")),
    ),
    "cs": (
        _Signs(
            ("Controller", "WebApplication", "RouteBuilder", "RouteGroupBuilder", "UseEndpoints", "[Http")
        ),
        _Signs(("HttpClient", "HttpRequestMessage", "JsonAsync")),
    ),
    **dict.fromkeys(SCRIPTS, _SCRIPT),
    **dict.fromkeys(COMPONENTS, (_Signs(), _SCRIPT[1])),
    **dict.fromkeys(TEMPLATES, _MARKUP),
}


def extension_of(path: str) -> str:
    return path.rpartition(".")[2].lower()


def marks_of(path: str, data: bytes) -> int:
    signs = _SIGNS.get(extension_of(path))
    if signs is None or path.endswith(".d.ts"):
        return 0
    text = decode(data) or ""
    if len(text) > _BUNDLE_LINE * (text.count("\n") + 10):
        return 0
    return SERVES * signs[0].are_in(text) | REQUESTS * signs[1].are_in(text)
