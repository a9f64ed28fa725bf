"""Types as written, brought to one spelling, so that `Optional[List[x]]` equals `list[x] | None`."""

from __future__ import annotations

import re

_TOKEN = re.compile(r"[\w$]+|[^\s\w$'\"]")
_QUALIFIER = re.compile(r"\b[\w$]+\.(?=[A-Za-z_])")
_CLOSERS = {"[": "]", "<": ">", "(": ")", "{": "}"}


def options_in(written: str) -> set[str]:
    """The members of a union. Any other type is a union of one."""
    tokens = _TOKEN.findall(_QUALIFIER.sub("", written).lower().replace("=>", "→"))
    return set().union(*_listed(tokens[::-1], closer=""))


def _listed(tokens: list[str], closer: str) -> list[set[str]]:
    """Takes tokens from the end of the list, up to a closing bracket. Gives the types between its commas."""
    types: list[set[str]] = [set()]
    current = ""
    while tokens and (token := tokens.pop()) != closer:
        if token in ("|", ","):
            types[-1].add(current)
            types += [set()] if token == "," else []
            current = ""
        elif token not in _CLOSERS:
            current += token
        elif current in ("union", "optional"):
            types[-1].update(*_listed(tokens, _CLOSERS[token]), ["none"] if current == "optional" else [])
            current = ""
        else:
            inner = ",".join("|".join(sorted(one)) for one in _listed(tokens, _CLOSERS[token]))
            current += f"{token}{inner}{_CLOSERS[token]}"
    types[-1].add(current)
    return [one - {""} for one in types if one - {""}]
