"""`package.json` and `tsconfig.json`: the JSON files that say where modules are."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from posixpath import basename
from typing import Any

_PACKAGE_KEYS = ("name", "main", "module", "types", "typings", "source", "exports", "imports")
_OPTION_KEYS = ("baseUrl", "paths", "rootDirs")
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[}}\]])")
_LARGEST_MANIFEST = 512 * 1024


def read_manifest(path: str, text: str) -> dict[str, Any] | None:
    """The parts of a JSON file that bear on imports. A tsconfig may have any name, and comments."""
    is_package = basename(path) == "package.json"
    if len(text) > _LARGEST_MANIFEST or not (
        is_package or re.search('"(?:compilerOptions|extends|references)"', text)
    ):
        return None
    try:
        data = json.loads(_TRAILING_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text)), parse_int=str)
        json.dumps(data, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return None
    if not isinstance(data, dict):
        return None
    if is_package:
        return {key: data[key] for key in _PACKAGE_KEYS if key in data}
    options = data.get("compilerOptions")
    manifest = {key: options[key] for key in _OPTION_KEYS if isinstance(options, dict) and key in options}
    manifest["extends"] = list(strings(data.get("extends")))
    manifest["references"] = list(strings(data.get("references")))
    return manifest


def strings(value: object) -> Iterator[str]:
    """Every string in a JSON value, in order."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)
