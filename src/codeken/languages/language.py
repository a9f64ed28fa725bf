"""What a language supplies: an extractor, a way to find modules, and a few rules for the linker."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from codeken.core.facts import FileFacts, Interface


class ParseLimits(NamedTuple):
    seconds: float = 5
    nesting: int = 2000


class Layout(Protocol):
    """The files of a view. Each question is recorded, so that a changed answer relinks the asker."""

    def has_file(self, path: str) -> bool: ...

    def has_folder(self, path: str) -> bool: ...

    def files_named(self, name: str) -> list[str]:
        """Every path whose last part is `name`, sorted."""

    def files_ending(self, extensions: str) -> list[str]:
        """Every path whose name ends in these two extensions, such as `.d.ts`, sorted."""

    def manifest(self, path: str) -> dict[str, Any] | None: ...


class ModuleFile(NamedTuple):
    path: str


class ModuleFolder(NamedTuple):
    """A folder that is a module without a file of its own."""

    path: str


class Package(NamedTuple):
    """A module outside the repository."""

    name: str
    members: str = ""


class NoModule(NamedTuple):
    """A module that must be in the repository, and is not."""

    stem: str
    """Where it was expected, without an extension."""


Location = ModuleFile | ModuleFolder | Package | NoModule


class Language(ABC):
    prelude: Path
    """A folder of declarations, in the language itself, for the built-in types that carry others."""
    prelude_suffix: str
    export_prefix = ""
    """What the keys of a module's exports start with."""
    default_export = ""
    """The export that falls back to the module itself."""
    constructor = ""
    call_member = ""
    """The member that a call of an instance runs."""
    construct_member = ""
    """The member that `new` runs on an instance."""
    descriptor_member = ""
    """The member that turns a class's variable into what reading it gives."""
    root_class = ""
    """The prelude's class whose members every instance has."""
    class_class = ""
    """The prelude's class whose members every class has."""
    function_class = ""
    tuple_class = ""
    separate_statics = False
    """Whether a class and its instances have different members."""
    compiled = False
    """Whether a compiler refuses an undeclared member or an unimplemented one."""
    checks_arguments = True
    """Whether a call with too many or too few arguments fails."""
    checks_reads = True
    """Whether reading a member that does not exist fails."""

    @abstractmethod
    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        """A pure function of its arguments. It raises `TimeoutError` past the limit."""

    @abstractmethod
    def locate(self, layout: Layout, folder: str, specifier: str) -> Location:
        """The module that a file in `folder` means by `specifier`."""

    def submodule(self, layout: Layout, module: str, name: str) -> Location | None:
        """A module that is reached as a member of another, given by its file or folder."""
        return None

    def enclosing_files(self, layout: Layout, path: str, name: str) -> Iterable[str]:
        """Other files whose top-level `name` this file sees without an import, nearest first."""
        return ()

    def ambient_files(self, layout: Layout) -> Iterable[str]:
        """The files that may declare globals, or describe packages."""
        return ()

    def sees_ambient(self, layout: Layout, folder: str, path: str) -> bool:
        """Whether the code in a folder sees what one of those files declares."""
        return True

    def star_gives(self, name: str) -> bool:
        """Whether a star import takes this name from a module that lists none."""
        return True

    def is_builtin(self, name: str) -> bool | None:
        """Whether the name needs no definition; None where the environment decides."""
        return None

    def is_module_attribute(self, name: str) -> bool:
        """Whether every module has this name without defining it."""
        return False

    @property
    def prelude_language(self) -> Language:
        """The language whose prelude it shares."""
        return self

    def prelude_module(self, name: str) -> Interface | None:
        return _prelude_module(self, name) if name in _prelude_names(self) else None


@cache
def _prelude_names(language: Language) -> frozenset[str]:
    return frozenset(file.name.removesuffix(language.prelude_suffix) for file in language.prelude.iterdir())


@cache
def _prelude_module(language: Language, name: str) -> Interface:
    file = language.prelude / f"{name}{language.prelude_suffix}"
    return language.extract(file.name, file.read_text(encoding="utf-8"), ParseLimits(seconds=60)).interface
