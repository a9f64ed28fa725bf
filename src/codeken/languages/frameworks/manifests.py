"""The dependencies that a package's manifest declares. A manifest that cannot be read declares none."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterator
from posixpath import basename, dirname
from typing import Any

from codeken.core import jsonc

Dependencies = dict[str, str]
"""The version as it is declared, which may be empty, by the name in lower case."""

_REQUIREMENT = re.compile(r"\s*+([A-Za-z0-9][\w.-]*+)\s*+(?:\[[^\]]*+\])?\s*+\(?([<>=!~][^;#\\)]*+)?")
_QUOTED = re.compile(r"""["']([^"'\n]{1,200}+)["']""")
_XML_COMMENT = re.compile(r"<!--(?:[^-]++|-(?!->))*+(?:-->)?")
_MAVEN = re.compile(r"<artifactId>([^<]++)</artifactId>\s*+(?:<version>([^<]++)<)?")
_GRADLE = re.compile(
    r"""["'](?:[\w.-]++:([\w.-]++)(?::([\w.-]++))?["']|([\w.-]++)["']\)?\s*+version\s*+["']([\w.-]++))"""
)
_NUGET = re.compile(r'(?:Include|Sdk)="([\w.]++)"(?:\s++Version="([^"]*+)")?')
_SECTIONS = ("peerDependencies", "devDependencies", "dependencies")


def _npm(text: str) -> Dependencies:
    data = jsonc.loads(text)
    tables = [data.get(section) for section in _SECTIONS] if isinstance(data, dict) else []
    pairs = [pair for table in tables if isinstance(table, dict) for pair in table.items()]
    return {name.lower(): version for name, version in pairs if isinstance(version, str)}


def _requirements(lines: list[str]) -> Dependencies:
    found = filter(None, map(_REQUIREMENT.match, lines))
    return {one[1].lower().replace("_", "-"): (one[2] or "").strip().removeprefix("==") for one in found}


def _toml_requirements(table: dict[str, Any]) -> Iterator[str]:
    for key, value in table.items():
        holds_them = key.endswith(("dependencies", "packages", "dependency-groups"))
        if holds_them and isinstance(value, list):
            yield from map(str, value)
        elif holds_them and isinstance(value, dict):
            for name, entry in value.items():
                version = entry.get("version", "") if isinstance(entry, dict) else entry
                yield from (
                    map(str, entry) if isinstance(entry, list) else [f"{name}=={str(version).lstrip('=*')}"]
                )
        elif isinstance(value, dict):
            yield from _toml_requirements(value)


def _toml(text: str) -> Dependencies:
    return _requirements(list(_toml_requirements(tomllib.loads(text))))


def _setup(text: str) -> Dependencies:
    listed = text.lower().partition("install_requires")[2].lstrip("=: \t")
    if listed.startswith("["):
        return _requirements(_QUOTED.findall(re.split(r"""(?<=["'\s,\[])\]""", listed, maxsplit=1)[0]))
    return _requirements(re.split(r"\n\S", listed, maxsplit=1)[0].splitlines())


def _maven(text: str) -> Dependencies:
    text, found = _XML_COMMENT.sub("", text), {}
    for name, version in _MAVEN.findall(text):
        if version.startswith("${"):
            version = text.partition(f"<{version[2:-1]}>")[2].partition("<")[0]
        found[name.strip().lower()] = version.strip()
    return found


def _gradle(text: str) -> Dependencies:
    return {(one[0] or one[2]).lower(): one[1] or one[3] for one in _GRADLE.findall(text)}


def _dotnet(text: str) -> Dependencies:
    """The framework's own version is that of the target."""
    text = _XML_COMMENT.sub("", text)
    target = re.search(r"<TargetFrameworks?>net[a-z]*+([\d.]++)", text)
    return {name.lower(): version or (target[1] if target else "") for name, version in _NUGET.findall(text)}


_READERS: dict[str, Callable[[str], Dependencies]] = {
    "package.json": _npm,
    **dict.fromkeys(("pyproject.toml", "Pipfile"), _toml),
    **dict.fromkeys(("setup.py", "setup.cfg"), _setup),
    "pom.xml": _maven,
    **dict.fromkeys(("build.gradle", "build.gradle.kts"), _gradle),
}


def _reader(path: str) -> Callable[[str], Dependencies] | None:
    name = basename(path)
    if name.endswith((".txt", ".in")) and "requirements" in name + basename(dirname(path)):
        return lambda text: _requirements(text.splitlines())
    return _dotnet if name.endswith((".csproj", ".fsproj", ".vbproj")) else _READERS.get(name)


def package_of(path: str) -> str | None:
    """The folder of the package that a manifest describes; None for any other file."""
    if _reader(path) is None:
        return None
    folder = dirname(path)
    return dirname(folder) if basename(folder) == "requirements" else folder


def dependencies(path: str, text: str) -> Dependencies:
    read = _reader(path)
    try:
        return read(text) if read else {}
    except (ValueError, RecursionError):
        return {}
