"""What a language supplies: an extractor, a way to find modules, and a few rules for the linker."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from codeken.core.facts import FileFacts, Interface, Reference
from codeken.core.symbols import Symbol


class ParseLimits(NamedTuple):
    seconds: float = 5
    nesting: int = 2000


class Layout(Protocol):
    """The files of a view. Each question is recorded, so that a changed answer relinks the asker."""

    def has_file(self, path: str) -> bool: ...

    def has_folder(self, path: str) -> bool: ...

    def files_named(self, name: str) -> list[str]:
        """Every path whose last part is `name`, or whose last parts are, sorted."""

    def files_ending(self, extensions: str) -> list[str]:
        """Every path whose name ends in these two extensions, such as `.d.ts`, sorted."""

    def manifest(self, path: str) -> dict[str, Any] | None: ...

    def files_sharing(self, name: str) -> list[str]:
        """Every file that shares something under this name, sorted."""


class ModuleFile(NamedTuple):
    path: str


class ModuleFolder(NamedTuple):
    """A folder that is a module without a file of its own."""

    path: str


class Package(NamedTuple):
    """A module outside the repository."""

    name: str
    members: str = ""


class SharedScope(NamedTuple):
    """A package or a namespace: its members are shared under its name, a dot and their own."""

    name: str
    closed: bool = False
    """Nothing outside the repository adds to it."""


class NoModule(NamedTuple):
    """A module that must be in the repository, and is not."""

    stem: str
    """Where it was expected, without an extension."""


Location = ModuleFile | ModuleFolder | SharedScope | Package | NoModule


class Language(ABC):
    prelude: Path | None = None
    """A folder of declarations, in the language itself, for the built-in types that carry others."""
    prelude_suffix = ""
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
    allows_surplus = False
    """Whether too many arguments are let through, though too few are not."""
    checks_privacy = False
    """Whether a private member is refused to other classes, even though nothing is compiled."""
    ignores_case = False
    """Whether a method may be called by its name in another case."""
    reads_are_calls = False
    """Whether a property and a method without parameters are used in the same way."""
    checks_imports = True
    """Whether importing a name that does not exist fails, even if nothing uses it."""
    overloads_by_type = False
    """Whether functions of one name, in a class and its bases, are told apart by their arguments' types."""
    inherits_overloads = True
    """Whether a base's overloads stay in sight beside those of a subclass."""
    has_unseen_overloads = False
    """Whether a function may have overloads in scopes that the linker does not search."""
    reopens_modules = False
    """Whether code may add to a class or a module of a dependency by declaring it again."""
    interfaces_are_bases = False
    """Whether a class takes members from its interfaces, and must still implement the abstract ones."""
    parts_override = True
    """Whether a part of a class is just more of its body, rather than the implementation of one interface."""
    extension_scope = ""
    """The shared scope of functions that can be called as members of their first argument."""
    interface_scope = ""
    """The shared scope where interfaces that are met by shape list themselves under each member's name."""
    unbound_is_outside = False
    """Whether a name that the repository lacks is taken to come from a dependency."""
    default_constructor = False
    """Whether a class with no constructor, of its own or inherited, takes no arguments."""
    imports_files = False
    """Whether an import loads a file, so that a cycle of them matters."""
    checks_reads = True
    """Whether reading a member that does not exist fails."""
    has_macros = False
    """Whether any type may have members that its text does not show, so that only a near miss is telling."""
    marks_macros = False
    """Whether a file or a type is `open` wherever a macro is used on it."""

    @abstractmethod
    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        """A pure function of its arguments. It raises `TimeoutError` past the limit."""

    def locate(self, layout: Layout, folder: str, specifier: str) -> Location:
        """The module that a file in `folder` means by `specifier`."""
        return Package(specifier)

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

    def is_built(self, layout: Layout, path: str) -> bool:
        """Of several files that share one name, whether this one seems to take part in the build."""
        return True

    def star_gives(self, name: str) -> bool:
        """Whether a star import takes this name from a module that lists none."""
        return True

    def is_builtin(self, name: str) -> bool | None:
        """Whether the name needs no definition; None where the environment decides."""
        return None

    def is_host_global(self, name: str) -> bool | None:
        """Whether a host may define a name that `is_builtin` leaves open; None where that is unlikely."""
        return True

    def needs_import(self, name: str) -> bool | None:
        """Whether a name is out of scope until a file imports or defines it.

        True for a well-known name of the standard library, and None for any other that is out of scope.
        """
        return False

    def needs_declaring(self, path: str) -> bool:
        """Whether a file is compiled as a module only if another one imports it."""
        return False

    def imports_by_itself(self, paths: Iterable[str], read: Callable[[str], Interface]) -> bool:
        """Whether the build adds the imports that a file lacks, going by the manifests among these files."""
        return False

    def asks_the_application(self, interface: Interface, reference: Reference) -> bool:
        """Whether a name is in no scope of its file, and must be registered for the whole application."""
        return False

    def may_register(self, reference: Reference) -> bool:
        """Whether a reference, in any file, may be to what registers such names."""
        return False

    def is_system_function(self, name: str) -> bool:
        """Whether the system has a function of this name, which one of the repository may overload."""
        return False

    def is_standard_module(self, specifier: str) -> bool:
        return False

    def is_dependency(self, specifier: str, paths: Iterable[str], read: Callable[[str], Interface]) -> bool:
        """Whether a module is installed from outside, going by the manifests among these files."""
        return False

    def is_lazy_import(self, lines: list[str], line: int) -> bool:
        """Whether the text shows that the import on a line does not run when its file is loaded."""
        return False

    def is_called_implicitly(self, name: str) -> bool:
        """Whether syntax calls a member of this name, so that its uses leave no references."""
        return False

    def is_private(self, symbol: Symbol) -> bool:
        """Whether a symbol is private although its signature does not say `private`."""
        return False

    def sees_private(self, home: str, path: str) -> bool | None:
        """Whether a file may use what is private in the file `home`; None where that goes by class."""
        return None

    def is_from_outside(self, text: str, name: str) -> bool | None:
        """Whether a line calls a member in a way that privacy forbids; None where the line cannot tell."""
        return None

    def is_module_attribute(self, name: str) -> bool:
        """Whether every module has this name without defining it."""
        return False

    @property
    def prelude_language(self) -> Language:
        """The language whose prelude it shares."""
        return self

    def prelude_module(self, name: str) -> Interface | None:
        file = _prelude_files(self).get(name)
        return None if file is None else _prelude_module(self, file)


@cache
def _prelude_files(language: Language) -> dict[str, Path]:
    files = language.prelude.iterdir() if language.prelude else ()
    return {file.name.removesuffix(language.prelude_suffix): file for file in files}


@cache
def _prelude_module(language: Language, file: Path) -> Interface:
    return language.extract(file.name, file.read_text(encoding="utf-8"), ParseLimits(seconds=60)).interface
