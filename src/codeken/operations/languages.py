from __future__ import annotations

import msgspec

from codeken.core.config import Config, load_config
from codeken.core.errors import KenError
from codeken.core.installed import language_plugins
from codeken.languages import registry
from codeken.operations import Group, Page, Session, operation


class LanguageInfo(msgspec.Struct, frozen=True):
    name: str
    depth: str
    """`deep` or `outline`."""
    extensions: list[str]
    file_names: list[str]
    enabled: bool
    plugin: str | None
    """The package that adds it."""
    problem: str | None
    """Why it cannot be read, with the remedy."""


class Languages(msgspec.Struct, frozen=True):
    languages: list[LanguageInfo]


def write_languages(result: Languages, page: Page) -> None:
    page.table(map(_cells, result.languages), "languages")


def _cells(language: LanguageInfo) -> tuple[str, ...]:
    notes = [
        language.plugin and f"from {language.plugin}",
        "" if language.enabled else "off",
        language.problem,
    ]
    note = "; ".join(filter(None, notes))
    files = " ".join([*language.extensions, *language.file_names])
    return language.name, language.depth, files, note and f"({note})"


@operation(group=Group.INDEX, example="ken languages", text=write_languages, needs_graph=False)
def languages(session: Session) -> Languages:
    """List the languages, each with its depth and its extensions.

    Calls and types are resolved in a deep language. An outline has symbols, and the references that are sure.
    """
    config = _config(session)
    entries = registry.entries()
    claimed = [ending for entry in entries.values() for ending in entry.extensions]
    endings = list(dict.fromkeys([*claimed, *config.extensions]))
    found = []
    for name, entry in sorted(entries.items(), key=lambda item: (item[1].depth, item[0])):
        enabled = name not in config.disabled_languages
        found.append(
            LanguageInfo(
                name,
                entry.depth,
                [end for end in endings if registry.language_name(f"file{end}", config.extensions) == name],
                [file for file in entry.names if registry.language_name(file, config.extensions) == name],
                enabled,
                language_plugins()[name].package if registry.is_plugin(name) else None,
                (enabled and registry.problem(name)) or None,
            )
        )
    for name, problem in registry.refused_plugins().items():
        found.append(
            LanguageInfo(name, registry.OUTLINE, [], [], True, language_plugins()[name].package, problem)
        )
    return Languages(found)


def _config(session: Session) -> Config:
    """It answers outside a repository too."""
    try:
        _ = session.root
    except KenError:
        if session.given_root is not None:
            raise
        return load_config(None)
    return session.config
