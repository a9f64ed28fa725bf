"""TOML that a person typed or pasted."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from typing import Any


def toml_table(text: str) -> dict[str, Any]:
    """Raises a ValueError, which names a character that only looks like a space or a quote."""
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{error}{_look_alike(text, str(error))}") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _look_alike(text: str, message: str) -> str:
    # Before Python 3.14, only the message holds the place.
    place = re.search(r"\(at line (\d+), column (\d+)\)$", message)
    if place is None:
        return ""
    line, column = map(int, place.groups())
    character = text.split("\n")[line - 1][column - 1 : column]
    if character.isascii() or character.isalnum():
        return ""
    return f", where it has U+{ord(character):04X} {unicodedata.name(character, '')}".rstrip()
