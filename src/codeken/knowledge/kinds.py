"""Which files and documents are of a kind that no one expects to keep in step."""

from __future__ import annotations

import re

from codeken.languages import registry

_RETIRED = re.compile(
    r"\W*(?:retired|deprecated|archived?|super[sc]eded|obsoleted?|outdated|rejected|withdrawn|abandoned"
    r"|historic(?:al)?|replaced)\b",
    re.I,
)
_RECORD = re.compile(
    r"(?:^|/)(?:(?:change[-_]?logs?|changes|release[-_ ]?notes)(?:[-_. ][^/]*)?\.\w+$"
    r"|(?:history|news|releases)(?:[-_.]v?\d[^/]*)?\.\w+$"
    r"|(?:\.changeset|change[-_]?logs?(?:\.d)?|release[-_]?notes|releases|_posts|versioned_docs)/)",
    re.I,
)
_PROSE_OR_MEDIA = re.compile(
    r"(?i:\.(?:mdx?|markdown|rst|adoc|pdf|png|jpe?g|gif|svg|webp|avif|ico|mp[34]|webm|mov|zip|woff2?|ttf))$"
    r"|(?:^|/)(?:LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|CHANGELOG|CHANGES|README)(?:[-_A-Z\d.]*|\.txt)$"
)
_MANIFEST = re.compile(
    r"(?:^|/)(?:package(?:-lock)?\.json|pyproject\.toml|Cargo\.toml|go\.(?:mod|sum)|composer\.json|pom\.xml"
    r"|[^/]+\.lock|pnpm-lock\.yaml)$"
)
_TOOL_SETTINGS = re.compile(r"^\.|\.conf(?:ig)?\.|^(?:setup|conftest)\.py$")


def is_retired(status: str) -> bool:
    return _RETIRED.match(status) is not None


def is_record(document: str) -> bool:
    """A changelog or a dated post says how things were, so its links never fall behind."""
    return _RECORD.search(document) is not None


def is_prose_or_media(path: str) -> bool:
    return _PROSE_OR_MEDIA.search(path) is not None


def is_manifest(path: str) -> bool:
    """It changes with every release and upgrade, which is no news to a page that points at it."""
    return _MANIFEST.search(path) is not None


def is_in_every_project(name: str) -> bool:
    """A fence with a title such as `tsconfig.json` shows the reader's file, not this repository's."""
    name = name.removeprefix("./").removeprefix("/")
    is_source = registry.language_name(name, {}) not in registry.NOT_CODE
    return "/" not in name and (not is_source or _TOOL_SETTINGS.search(name) is not None)
