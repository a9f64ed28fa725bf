"""Build constraints: which of several files that define one name an ordinary build takes.

The ordinary build is for Linux on amd64, so that the graph is the same on every machine.
"""

from __future__ import annotations

import re

_SET_TAGS = re.compile(r"linux|unix|amd64|gc|cgo|go1\.\d+")
_OTHER_PLATFORM = re.compile(
    r"_(?:aix|android|darwin|dragonfly|freebsd|illumos|ios|js|netbsd|openbsd|plan9|solaris|wasip1|windows|zos"
    r"|386|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)(?:_amd64)?(?:_test)?\.go$"
)
_CONSTRAINT = re.compile(r"^//(go:build| \+build) (.{1,400})$", re.MULTILINE)


def is_built_by_default(path: str, text: str) -> bool:
    found = _CONSTRAINT.search(text.partition("\npackage ")[0])
    if _OTHER_PLATFORM.search(path) or found is None:
        return not _OTHER_PLATFORM.search(path)
    constraint = found[2] if found[1] == "go:build" else "||".join(found[2].split()).replace(",", "&&")
    tokens = re.findall(r"[\w.]+|&&|\|\||[!()]", constraint)[::-1]
    return _any_holds(tokens)


def _any_holds(tokens: list[str]) -> bool:
    """Takes tokens from the end of the list, up to a closing bracket."""
    alternatives, is_negated = [True], False
    while tokens and (token := tokens.pop()) != ")":
        if token == "||":
            alternatives.append(True)
        elif token == "!":
            is_negated = not is_negated
        elif token != "&&":
            holds = _any_holds(tokens) if token == "(" else _SET_TAGS.fullmatch(token) is not None
            alternatives[-1] &= holds != is_negated
            is_negated = False
    return any(alternatives)
