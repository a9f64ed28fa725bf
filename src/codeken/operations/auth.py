from __future__ import annotations

import sys
from typing import Annotated

import msgspec

from codeken.core.config.model_routes import URL_RULE, base_url
from codeken.core.errors import KenError, NotFoundError
from codeken.core.text import decode
from codeken.models import keys
from codeken.models.routes import PRESETS, all_routes, checked_route
from codeken.operations import Group, Page, Param, Session, Surface, operation

Target = Annotated[str, Param("A route's name, or the base URL of its server", metavar="ROUTE_OR_URL")]


class Key(msgspec.Struct, frozen=True):
    url: str
    routes: list[str]
    """Those that use it."""


class Keys(msgspec.Struct, frozen=True):
    keys: list[Key]


def write_stored(key: Key, page: Page) -> None:
    page.line(f"stored a key for {key.url}, which alone will get it")
    if not key.routes:
        page.note("no route uses that URL yet; `ken models add` makes one")


def write_keys(result: Keys, page: Page) -> None:
    if result.keys:
        page.table(((key.url, ", ".join(key.routes) or "no route") for key in result.keys), "keys")
    else:
        page.line("no keys; `ken auth set ROUTE` stores one")


def write_removed(key: Key, page: Page) -> None:
    page.line(f"removed the key for {key.url}")


@operation(
    group=Group.SETUP,
    example="ken auth set openrouter",
    text=write_stored,
    writes=True,
    surfaces=Surface.CLI,
    needs_graph=False,
)
def auth_set(session: Session, target: Target) -> Key:
    """Store the API key of a model's server.

    It asks for the key, or reads it from standard input. Only you can read the stored key, and only that URL
    is sent it. Variables such as OPENAI_API_KEY are never used.
    """
    url = _url_of(session, target)
    keys.store_key(url, _typed_key(url))
    return _described(session, url)


@operation(
    group=Group.SETUP, example="ken auth list", text=write_keys, surfaces=Surface.PERSON, needs_graph=False
)
def auth_list(session: Session) -> Keys:
    """List the URLs that have a key. No command prints a key."""
    return Keys([_described(session, url) for url in keys.urls_with_keys()])


@operation(
    group=Group.SETUP, example="ken auth rm openrouter", text=write_removed, writes=True, needs_graph=False
)
def auth_rm(session: Session, target: Target) -> Key:
    """Remove a stored key."""
    url = _url_of(session, target)
    if url not in keys.urls_with_keys():
        raise NotFoundError(f"there is no key for {url}; `ken auth list` lists them")
    keys.remove_key(url)
    return _described(session, url)


def _url_of(session: Session, target: str) -> str:
    """No refusal repeats the target, which may be a key that was typed in the wrong place."""
    route = all_routes(session.config).get(target)
    if route is None and target in PRESETS:
        route = checked_route(target, {"model": "any", **PRESETS[target]})
    if route is not None and route.runs_a_program:
        raise KenError(f"{route.transport} keeps its own sign-in, so ken stores no key for it; sign in there")
    if route is not None:
        return route.url
    if "://" not in target:
        raise KenError(
            "that is neither a route nor a URL; name one that `ken models` lists, and never the key itself"
        )
    url = base_url(target)
    if url is None:
        raise KenError(f"a key needs {URL_RULE}")
    return url


def _typed_key(url: str) -> str:
    if sys.stdin is None or not sys.stdin.isatty():
        # Four bytes for each character, and a byte order mark, are the most that an encoding takes.
        data = sys.stdin.buffer.read(4 * (keys.LONGEST_KEY + 4)) if sys.stdin else b""
        return decode(data) or ""
    from getpass import getpass

    try:
        return getpass(f"Key for {url}: ")
    except EOFError:
        return ""


def _described(session: Session, url: str) -> Key:
    return Key(url, [name for name, route in all_routes(session.config).items() if route.url == url])
