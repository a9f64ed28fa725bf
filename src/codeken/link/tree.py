"""The files of one view as the linker sees them. Every question asked here is recorded as a look-up."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any, Protocol

from codeken.core.catalog import Catalog
from codeken.core.facts import ClassDef, Definition, FunctionDef, Interface
from codeken.languages import registry
from codeken.languages.language import Language
from codeken.link import lookups
from codeken.link.memo import Memo


class Declaration:
    """A definition with its place. There is one object for each, so identity compares them."""

    __slots__ = ("definition", "file", "key")

    def __init__(self, file: File, key: str, definition: Definition) -> None:
        self.file, self.key, self.definition = file, key, definition

    @property
    def symbols(self) -> list[int]:
        """Its symbol, or those of its overloads where no one of them stands for all."""
        definition = self.definition
        if definition.symbol or type(definition) is not FunctionDef:
            return [definition.symbol] if definition.symbol else []
        return [signature.symbol for signature in definition.signatures if signature.symbol]

    def __repr__(self) -> str:
        return f"{self.file.path}#{self.key}"


class File:
    """A module: a file of the repository, a folder that acts as one, or a part of a prelude."""

    def __init__(self, path: str, language: Language, interface: Interface, memo: Memo, ours: bool) -> None:
        self.path = path
        self.folder = path.rpartition("/")[0]
        self.language = language
        self.nodes = interface.nodes
        self.ours = ours
        """Whether it is a file of the repository."""
        self.asked: set[int] = set()
        """Every look-up that was made in it."""
        self._interface = interface
        self._memo = memo
        self._declarations: dict[str, Declaration] = {}
        self._answers: dict[str, tuple[int, tuple[Declaration, ...]]] = {}

    def named(self, key: str) -> tuple[Declaration, ...]:
        """What a name stands for once its scope has run: usually one definition, or none."""
        answer = self._answers.get(key)
        if answer is None:
            keys = self._interface.rebound.get(key)
            if keys is None:
                found = (self._declaration(key),) if key in self._interface.definitions else ()
                answer = self._answers[key] = self._lookup(key), found
            else:
                self._record(self._lookup(key))
                return tuple([one for other in keys if (one := self.defined(other))])
        if self.ours:
            self._memo.lookups.add(answer[0])
        return answer[1]

    def defined(self, key: str) -> Declaration | None:
        """The definition under exactly this key."""
        if key not in self._interface.rebound:
            found = self.named(key)
            return found[0] if found else None
        self._record(self._lookup(key))
        return self._declaration(key) if key in self._interface.definitions else None

    def shared(self, name: str) -> list[Declaration]:
        """What it shares under a name. The tree has recorded the look-up of that name."""
        return [found for key in self._interface.shared.get(name, ()) if (found := self.defined(key))]

    def class_of_symbol(self, symbol: int) -> Declaration | None:
        key = self._class_keys.get(symbol)
        return self.defined(key) if key else None

    @cached_property
    def _class_keys(self) -> dict[int, str]:
        definitions = self._interface.definitions
        return {found.symbol: key for key, found in definitions.items() if type(found) is ClassDef}

    @property
    def header(self) -> Interface:
        """The interface, for its star imports, its flags and its manifest."""
        self._record(self._header_lookup)
        return self._interface

    @property
    def listed(self) -> list[str] | None:
        """The names that a star import of it gives, where it lists them."""
        self._record(self._lookup(lookups.LISTED))
        return self._interface.listed

    @cached_property
    def _header_lookup(self) -> int:
        return self._lookup(lookups.HEADER)

    def _lookup(self, key: str) -> int:
        lookup = lookups.of_definition(self.path, key)
        self.asked.add(lookup)
        return lookup

    def _record(self, lookup: int) -> None:
        if self.ours:
            self._memo.lookups.add(lookup)

    def _declaration(self, key: str) -> Declaration:
        if key not in self._declarations:
            self._declarations[key] = Declaration(self, key, self._interface.definitions[key])
        return self._declarations[key]


class Sources(Protocol):
    """Where a tree's facts come from."""

    @property
    def languages(self) -> Mapping[str, str]:
        """The language of every file."""

    def interface(self, path: str) -> Interface: ...

    def files_sharing(self, name: str) -> list[str]: ...


class Tree:
    def __init__(self, sources: Sources, memo: Memo) -> None:
        self._languages = Catalog.of(sources.languages)
        self._read = sources.interface
        self._sharing = cache(sources.files_sharing)
        self._memo = memo
        self._files: dict[str, File] = {}
        self._outside: dict[tuple[Language, str], File] = {}

    def __len__(self) -> int:
        """How many files are loaded."""
        return len(self._files)

    def file(self, path: str) -> File:
        """A file that is code. The caller has made sure that it exists."""
        file = self._files.get(path)
        if file is None:
            language = registry.load(self._languages[path])
            file = self._files[path] = File(path, language, self._read(path), self._memo, ours=True)
        return file

    def is_code(self, path: str) -> bool:
        return self._languages[path] != registry.TEXT

    def folder(self, language: Language, path: str) -> File:
        key = language, f"{path}/"
        if key not in self._outside:
            self._outside[key] = File(key[1], language, Interface.empty(), self._memo, ours=False)
        return self._outside[key]

    def prelude(self, language: Language, module: str) -> File | None:
        language = language.prelude_language
        key = language, module
        if key not in self._outside:
            interface = language.prelude_module(module)
            if interface is None:
                return None
            self._outside[key] = File(module, language, interface, self._memo, ours=False)
        return self._outside[key]

    def has_file(self, path: str) -> bool:
        self._memo.lookups.add(lookups.of_file(path))
        return path in self._languages

    def has_folder(self, path: str) -> bool:
        self._memo.lookups.add(lookups.of_folder(path))
        return path in self._languages.folders

    def files_named(self, name: str) -> list[str]:
        self._memo.lookups.add(lookups.of_name(name.rpartition("/")[2]))
        return self._languages.named(name)

    def files_sharing(self, name: str) -> list[str]:
        self._memo.lookups.add(lookups.of_shared(name))
        return self._sharing(name)

    def files_ending(self, extensions: str) -> list[str]:
        self._memo.lookups.add(lookups.of_ending(extensions))
        return sorted(path for path in self._languages if path.endswith(extensions))

    def manifest(self, path: str) -> dict[str, Any] | None:
        return self.file(path).header.manifest if self.has_file(path) and self.is_code(path) else None
