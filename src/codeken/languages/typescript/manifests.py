"""`package.json` and `tsconfig.json`: the JSON files that say where modules are."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator
from posixpath import basename
from typing import Any

from codeken.core import jsonc
from codeken.core.expressions import UNKNOWN
from codeken.core.facts import FileFacts, Interface, VariableDef

_PACKAGE = "package.json"
_MANIFEST_NAME = re.compile(r"package\.json|[tj]sconfig(?:\..+)?\.json")
_CONFIG_KEY = re.compile('"(?:compilerOptions|extends|references)"')
_DEPENDENCY = "dependency::"
_PACKAGE_KEYS = ("name", "main", "module", "types", "typings", "source", "exports", "imports")
_OPTION_KEYS = ("baseUrl", "paths", "rootDirs")
_LARGEST_MANIFEST = 512 * 1024


def describe_manifest(facts: FileFacts, path: str, text: str) -> None:
    """Add the parts of a JSON file that bear on imports. A tsconfig may have any name, and comments."""
    is_named_so = _MANIFEST_NAME.fullmatch(basename(path)) is not None
    if len(text) > _LARGEST_MANIFEST or not (is_named_so or _CONFIG_KEY.search(text)):
        return
    try:
        data = jsonc.loads(text, parse_int=str)
        json.dumps(data, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        facts.error_line = error.lineno if is_named_so else facts.error_line
        return
    except (ValueError, RecursionError):
        return
    if not isinstance(data, dict):
        return
    if basename(path) != _PACKAGE:
        facts.interface.manifest = _of_config(data)
        return
    facts.interface.manifest = {key: data[key] for key in _PACKAGE_KEYS if key in data}
    # As definitions they are apart from the manifest, so that a new dependency relinks nothing.
    for listed in (data[key] for key in data if key.lower().endswith("dependencies")):
        for name, version in listed.items() if isinstance(listed, dict) else ():
            if not str(version).startswith("workspace:"):
                facts.interface.definitions[_DEPENDENCY + name] = VariableDef(0, UNKNOWN)


def is_dependency(package: str, paths: Iterable[str], read: Callable[[str], Interface]) -> bool:
    """Whether some `package.json` asks for a package, and none is that package's own."""
    packages = [read(path) for path in paths if basename(path) == _PACKAGE]
    is_ours = any((one.manifest or {}).get("name") == package for one in packages)
    return not is_ours and any(_DEPENDENCY + package in one.definitions for one in packages)


def _of_config(data: dict[str, Any]) -> dict[str, Any]:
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
