"""Choosing the filters for a command: the repository's once trusted, then the user's, then the bundled."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from codeken.core import trust
from codeken.core.config import Config
from codeken.core.errors import KenError, NotFoundError
from codeken.core.settings_files import read_settings_file
from codeken.core.suggest import did_you_mean
from codeken.output import commands, shelves
from codeken.output.commands import Words
from codeken.output.definition import Filter
from codeken.output.parsing import BrokenFilterError, parsed_filter
from codeken.output.rules import Rules
from codeken.output.shelves import FilterFile

GENERIC = "generic"


class Match(NamedTuple):
    file: FilterFile
    definition: Filter
    command: str
    """That one of the filter's commands which fits. It holds none of the user's arguments."""


class Choice(NamedTuple):
    matches: Sequence[Match] = ()
    """None, for the generic pass alone."""
    bypass: str = ""
    """Why the output is left as it is, if it is."""

    @property
    def name(self) -> str:
        return "" if self.bypass else "+".join(match.file.name for match in self.matches) or GENERIC

    @property
    def takes_stderr(self) -> bool:
        return all(match.definition.stderr for match in self.matches)

    def label(self, program: str) -> str:
        """What accounts call the command."""
        return " + ".join(match.command for match in self.matches) or commands.program_of(program)


class Catalog:
    """It reads a file once, so it is for one command or one report."""

    def __init__(self, root: str, config: Config) -> None:
        self._root = root
        self.settings = config.filters
        self.files = shelves.filter_files(root)
        self._loaded: dict[str, Filter | None] = {}
        self._fitting: dict[str, list[FilterFile]] = {}

    def choice_for(self, parts: Sequence[Words], folder: str) -> Choice:
        """For the unwrapped commands that share one output. Raises for a broken filter that may fit."""
        inner = [commands.expanded(part, folder) for part in parts]
        everything = [*parts, *(words for expansion in inner for words in expansion)]
        if any(map(commands.asks_for_a_machine_format, everything)):
            return Choice(bypass="it asks for a machine format")
        if not self.is_allowed(everything):
            return Choice(bypass="filters.exclude_commands or filters.only_commands says so")
        found: list[Match | None] = []
        for part, expansion in zip(parts, inner, strict=True):
            own = self._match(part)
            found += [own] if own else map(self._match, expansion)
        matches = {match.file.path: match for match in found if match}
        # One tool's noise could be another's news.
        return Choice(list(matches.values()) if all(found) else ())

    def is_allowed(self, parts: Sequence[Words]) -> bool:
        only = self.settings.only_commands
        return not _names_any(self.settings.exclude_commands, parts) and (not only or _names_any(only, parts))

    def choice_named(self, name: str) -> Choice:
        if name == GENERIC:
            return Choice()
        file = self.named(name)
        definition = self.read(file)
        return Choice([Match(file, definition, definition.commands[0])])

    def rules_for(self, choice: Choice) -> Rules:
        definitions = [match.definition for match in choice.matches]
        return Rules(definitions, self.settings.head_lines, self.settings.tail_lines)

    def named(self, name: str) -> FilterFile:
        """The filter of that name that is in effect."""
        files = [file for file in self.files if file.name == name]
        if usable := [file for file in files if self.is_trusted(file)]:
            return usable[0]
        if files:
            raise KenError(f"the filter {files[0].path} is not trusted; read it, then run `ken trust`")
        hint = did_you_mean(name, [file.name for file in self.files], "`ken filter list` lists them")
        raise NotFoundError(f'there is no filter "{name:.40}"; {hint}')

    def is_trusted(self, file: FilterFile) -> bool:
        try:
            return self._load(file) is not None
        except BrokenFilterError:
            return True

    def is_replaced(self, file: FilterFile) -> bool:
        earlier = self.files[: self.files.index(file)]
        return any(other.name == file.name and self.is_trusted(other) for other in earlier)

    def read(self, file: FilterFile) -> Filter:
        """Even one that is not trusted, to show it or to run its own cases."""
        return self._load(file) or parsed_filter(self._text_of(file), file.path)

    def _match(self, words: Words) -> Match | None:
        if words[0] not in self._fitting:
            self._fitting[words[0]] = [file for file in self.files if shelves.may_fit(file, words[:1])]
        best, best_rank = None, 0
        for file in self._fitting[words[0]]:
            if best and file.origin != best.file.origin:
                break
            definition = None if self.is_replaced(file) else self._load(file)
            for command in definition.commands if definition else ():
                if definition and (rank := commands.specificity(command, words)) > best_rank:
                    best, best_rank = Match(file, definition, command), rank
        if best and any(commands.has_all(words, [argument]) for argument in best.definition.unless):
            return None
        return best

    def _load(self, file: FilterFile) -> Filter | None:
        """None if it waits for trust. The text that is checked is the text that is used."""
        if file.path not in self._loaded:
            if file.origin != shelves.REPOSITORY:
                self._loaded[file.path] = parsed_filter(self._text_of(file), file.path)
            else:
                text = trust.pinned_text(Path(self._root), Path(file.path))
                self._loaded[file.path] = None if text is None else parsed_filter(text, file.path)
        return self._loaded[file.path]

    def _text_of(self, file: FilterFile) -> str:
        inside = Path(self._root) if file.origin == shelves.REPOSITORY else None
        try:
            return read_settings_file(Path(file.path), inside)
        except KenError as error:
            raise BrokenFilterError(file.path, str(error).replace(file.path, "it")) from error


def _names_any(patterns: Sequence[str], parts: Sequence[Words]) -> bool:
    return any(commands.specificity(pattern, words) for pattern in patterns for words in parts)
