"""Names at the level of modules: imports, exports, star imports and globals."""

from __future__ import annotations

from posixpath import commonpath
from typing import TYPE_CHECKING

from codeken.core.edges import Rule
from codeken.core.facts import AMBIENT, TYPE_MARK, WHOLE_MODULE, ForwardDef, bare_name
from codeken.languages.language import Language, Location, ModuleFile, ModuleFolder, Package, SharedScope
from codeken.link.shared import is_found
from codeken.link.tree import Declaration, File
from codeken.link.values import (
    ANYTHING,
    Asset,
    External,
    Found,
    Intersection,
    Lack,
    Missing,
    Module,
    Namespace,
    Targets,
    Value,
)

if TYPE_CHECKING:
    from codeken.link.evaluate import Evaluator

BUILTINS = "builtins"


def declarations(file: File, key: str, as_type: bool) -> tuple[Declaration, ...]:
    """Where a type and a value share a name, the one that is asked for; else whichever there is."""
    if as_type:
        return file.named(key + TYPE_MARK) or file.named(key)
    return file.named(key) or file.named(key + TYPE_MARK)


class Names:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._tree = evaluator.tree
        self._ask = evaluator.memo.ask

    def module(self, importer: File, specifier: str) -> Value:
        if not specifier:
            return Module(importer)
        if not importer.ours:
            return self._module_at(importer.language, Package(specifier), specifier)
        return self._ask((self._module, importer.language, importer.folder, specifier), ANYTHING)

    def _module(self, language: Language, folder: str, specifier: str) -> Value:
        location = language.locate(self._tree, folder, specifier)
        if isinstance(location, SharedScope):
            return Namespace(location.name, folder, location.closed)
        module = self._module_at(language, location, specifier)
        if type(module) is External and (described := self._ambient(language, folder, f'"{specifier}"')):
            return Intersection((self._evaluator.value_of_all(described), module))
        return module

    def _module_at(self, language: Language, location: Location, specifier: str) -> Value:
        if isinstance(location, ModuleFile):
            is_code = self._tree.is_code(location.path)
            return Module(self._tree.file(location.path)) if is_code else Asset(location.path)
        if isinstance(location, ModuleFolder):
            return Module(self._tree.folder(language, location.path))
        if isinstance(location, Package):
            prelude = self._tree.prelude(language, ".".join(filter(None, location)))
            return Module(prelude) if prelude else External(*location)
        return Missing(Lack.MODULE, specifier, "", closed=True, stem=location[0])

    def follow(self, found: tuple[Declaration, ...], rule: Rule, as_type: bool) -> Targets:
        """The definitions behind these, past imports and re-exports."""
        targets: Targets = ()
        for declaration in found:
            definition = declaration.definition
            if type(definition) is ForwardDef:
                targets += self._evaluator.targets_in(declaration.file, definition.target, as_type)
            else:
                targets += (Found(declaration, rule),)
        return targets

    def export(self, file: File, name: str, as_type: bool) -> Targets:
        # A package that imports its own submodule asks for itself, and then must find the file.
        return self._exported(file, name, as_type) or self._unexported(file, name, as_type)

    def _exported(self, file: File, name: str, as_type: bool) -> Targets:
        return self._ask((self._export, file, name, as_type), ())

    def _export(self, file: File, name: str, as_type: bool) -> Targets:
        own = declarations(file, file.language.export_prefix + name, as_type)
        return self.follow(own, Rule.MODULE, as_type) or self._from_stars(file, name, as_type)

    def _from_stars(self, file: File, name: str, as_type: bool) -> Targets:
        for star in reversed(file.header.stars):
            module = self._evaluator.value_in(file, star)
            if type(module) is not Module:
                if is_found(found := self._evaluator.members.of(module, name, as_type)):
                    return found
                continue
            listed = module.file.listed
            if name in listed if listed is not None else file.language.star_gives(name):
                found = self._exported(module.file, name, as_type)
                if not found and (listed is not None or self.whole(module.file)):
                    found = self._unexported(module.file, name, as_type)
                    found = tuple([target for target in found if type(target) is not Missing])
                if found:
                    return found
        return ()

    def whole(self, file: File, as_type: bool = False) -> Targets:
        """What the module as a whole was set to, if anything."""
        key = file.language.export_prefix + WHOLE_MODULE
        return self.follow(file.named(key), Rule.MODULE, as_type)

    def _unexported(self, file: File, name: str, as_type: bool) -> Targets:
        language = file.language
        is_folder = file.path.endswith("/")
        if not file.ours and not is_folder:
            package, _, members = file.path.partition(".")
            return (External(package, f"{members}.{name}".lstrip(".")),)
        location = language.submodule(self._tree, file.path, name)
        stem = ""
        if isinstance(location, ModuleFile | ModuleFolder):
            return (self._module_at(language, location, name),)
        if location is not None:
            stem = location[0]
        if whole := self.whole(file):
            return self._ask((self._member_of_whole, whole, name, as_type, language), (ANYTHING,))
        header = file.header
        if name == language.default_export and header.open:
            return (Module(file),)
        if header.broken or language.is_module_attribute(name):
            return (ANYTHING,)
        return (Missing(Lack.EXPORT, name, file.path, self.is_closed(file), stem),)

    def _member_of_whole(self, whole: Targets, name: str, as_type: bool, language: Language) -> Targets:
        if name == language.default_export:
            return whole
        return self._evaluator.members.of(self._evaluator.value_of_all(whole), name, as_type)

    def is_closed(self, file: File) -> bool:
        """Whether the linker sees every name that a file defines or takes over."""
        return self._ask((self._is_closed, file), True)

    def _is_closed(self, file: File) -> bool:
        header = file.header
        if header.open or header.broken:
            return False
        for star in header.stars:
            module = self._evaluator.value_in(file, star)
            if type(module) is Namespace and module.closed and self._evaluator.shared.is_whole(module):
                continue
            if type(module) is not Module or not self.is_closed(module.file):
                return False
        return True

    def global_name(self, file: File, name: str, outside: bool, as_type: bool) -> Targets:
        language = file.language
        shares_scope_with_exports = not language.export_prefix
        if shares_scope_with_exports and not outside and (found := self._exported(file, name, as_type)):
            return found
        for path in language.enclosing_files(self._tree, file.path, name):
            if found := self._exported(self._tree.file(path), name, as_type):
                return found
        if found := self.builtin(language, name, as_type):
            return found
        is_builtin = language.is_builtin(name)
        if is_builtin:
            return (External(BUILTINS, name),)
        if file.ours and (found := self._ambient(language, file.folder, name, as_type)):
            return found
        if file.header.broken:
            return (ANYTHING,)
        closed = is_builtin is False and self.is_closed(file)
        return (Missing(Lack.NAME, bare_name(name), file.path, closed),)

    def _ambient(self, language: Language, folder: str, name: str, as_type: bool = False) -> Targets:
        """What the nearest file that declares a name for others says of it."""
        declaring: dict[str, list[File]] = self._ask((self._ambient_files, language), {})
        visible = [
            file for file in declaring.get(name, ()) if language.sees_ambient(self._tree, folder, file.path)
        ]
        if not visible:
            return ()
        nearest = max(visible, key=lambda file: len(commonpath([file.folder, folder])))
        return self._exported(nearest, AMBIENT + name, as_type)

    def _ambient_files(self, language: Language) -> dict[str, list[File]]:
        declaring: dict[str, list[File]] = {}
        for path in language.ambient_files(self._tree):
            if self._tree.has_file(path) and self._tree.is_code(path):
                file = self._tree.file(path)
                for name in file.header.ambient:
                    declaring.setdefault(name, []).append(file)
        return declaring

    def builtin(self, language: Language, name: str, as_type: bool) -> Targets:
        prelude = self._tree.prelude(language, BUILTINS)
        return self.follow(declarations(prelude, name, as_type), Rule.SCOPE, as_type) if prelude else ()
