"""The entries of `[source]`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from codeken.core.config import values
from codeken.core.errors import KenError
from codeken.core.times import parse_duration

DEFAULT_TTL = "7d"
SOURCE_SCOPE = "@source"
"""It stands before the colon of a ref to a source, so no repository may have it as its name."""


def entries(value: object) -> dict[str, dict[str, Any]]:
    if not isinstance(value, Mapping):
        raise ValueError('hold tables such as [source.spec], each with a line uri = "https://..."')
    return {name: _entry(name, fields) for name, fields in value.items()}


def _entry(name: str, given: object) -> dict[str, Any]:
    if not re.fullmatch(r"\w[\w.-]{0,79}", name):
        raise ValueError(f"have names of letters, digits, `.`, `_` and `-`, unlike {name[:80]!r}")
    table = given if isinstance(given, Mapping) else {"uri": given}
    fields = {key.lower(): item for key, item in table.items()}
    uri, ttl = fields.pop("uri", None) or fields.pop("url", None), fields.pop("ttl", DEFAULT_TTL)
    covers = values.path_patterns(fields.pop("covers", ()))
    if not isinstance(uri, str) or not uri.strip() or not uri.strip().isprintable() or fields:
        raise ValueError(f'give "{name}" a uri, and besides it only covers and ttl')
    try:
        parse_duration(str(ttl))
    except KenError:
        raise ValueError(f'give "{name}" a ttl such as 12h or 7d') from None
    return {"uri": uri.strip(), "covers": covers, "ttl": str(ttl).strip()}
