"""What a name in a question stands for: symbols, files or folders. A near match never counts."""

from __future__ import annotations

import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from codeken.ask.coverage import reached_by_tests
from codeken.ask.meaning import UnreadableError
from codeken.ask.traits import DEPRECATED, declared_traits, is_deprecated
from codeken.core.config import Config
from codeken.core.facts import Role
from codeken.core.symbols import CALLABLE_KINDS, FILE_KIND, MINOR_KINDS, TYPE_KINDS, Symbol, ids_of_handle
from codeken.core.testfiles import is_beside_the_product, is_inline_test, is_test
from codeken.navigate.hierarchy import above
from codeken.navigate.refs import candidates, files_named, resolve
from codeken.navigate.source_files import is_vendored
from codeken.navigate.sources import Sources
from codeken.store.graph import Graph
from codeken.store.names import paths_holding, paths_under, symbols_named_any

FOLDER, GLOB, UNKNOWN = "folder", "glob", "unknown"
MEMBER_KINDS = ("method", "property", "field")
KINDS_OF_WORD = {
    "class": ("class",),
    "interface": ("interface",),
    "enum": ("enum",),
    "type": TYPE_KINDS,
    "function": ("function", "method", "macro"),
    "method": ("method", "property"),
    "field": ("field", "property"),
    "constant": ("constant", "variable"),
    "variable": ("variable", "constant", "field"),
}
_NOT_CODE = ("markdown", "json", "yaml", "toml", "html", "css", "text", "")
_BUILT_IN_BASES = ("Error", "Exception", "BaseException", "RuntimeException", "RuntimeError", "ValueError")
# Code uses these without importing them.
_GLOBALS = ("process", "console", "window", "document", "globalThis", "JSON", "Math", "Promise", "System")
_COMMON_JS = re.compile(r"\bmodule\.exports\b|^exports\.")
_BUILT = re.compile(r"(?:^|/)dist/|^build/")
_DECLARATIONS = re.compile(r"\.d\.[cm]?ts$|\.pyi$")
_ON_A_RECEIVER = re.compile(r"(?:self|this|cls|[a-z])\.\w+$")
_PLACE_SORTS = ("file", "module", FOLDER)


class Target(NamedTuple):
    ref: str
    """What an operation is given: the name as it was typed, where that is enough."""
    kind: str
    address: str
    """`path#name`, or a path."""

    @property
    def path(self) -> str:
        return self.address.partition("#")[0]

    @property
    def is_place(self) -> bool:
        return self.kind in (FILE_KIND, FOLDER, GLOB)

    @property
    def is_only_declared(self) -> bool:
        return _DECLARATIONS.search(self.path) is not None


ROOT = Target(".", FOLDER, ".")


def holds(outer: str, inner: str) -> bool:
    """Whether one address is the other, or lies around it."""
    separators = "." if "#" in outer else "/#"
    return outer in (inner, ".") or any(inner.startswith(outer + separator) for separator in separators)


class Names:
    def __init__(self, graph: Graph, config: Config, root: Path, sources: Sources | None = None) -> None:
        """Without `sources`, it knows nothing that only a file's text tells."""
        self.root = root
        self.repository = root.name
        self._graph = graph
        self._config = config
        self._text = sources.text if sources else lambda path: None
        self._spelt: dict[str, bool] = {}
        self._found: dict[str, tuple[list[Target], list[Target]]] = {}

    def knows(self, name: str) -> bool:
        if name.isalpha() and not self._may_know(name):
            return False
        return any(self._lookup(name))

    def spells(self, name: str) -> bool:
        """Whether a symbol has this name, in this letter case."""
        if name not in self._spelt:
            namesakes = self._graph.symbols_named(name)
            self._spelt[name] = any(s.short_name == name and s.kind not in MINOR_KINDS for s in namesakes)
        return self._spelt[name]

    def has_folder(self, name: str) -> bool:
        places = self._lookup(name)[1] if name in self._path_words else []
        return any(place.kind == FOLDER and not self.is_aside(place) for place in places)

    def spelt_as(self, words: list[str]) -> str | None:
        """The name that some words spell out, as "trie router" does `TrieRouter`."""
        joined = ["".join(words), "_".join(words), "-".join(words)]
        is_named = (name for name in joined if self._graph.symbols_named(name) or name in self._path_words)
        return next(filter(self.knows, is_named), None)

    def targets(self, name: str, sort: str = "", wants_place: bool = False) -> list[Target]:
        """`sort` is the noun that came with the name. An unknown name is left for an operation to explain."""
        name = _without_brackets(name)
        symbols, places = self._lookup(name)
        if sort in _PLACE_SORTS:
            fitting = [
                place for place in places if sort == "module" or (place.kind == FOLDER) == (sort == FOLDER)
            ]
            found = fitting or places or symbols
        elif sort == "fixture":
            functions = [one for one in self._symbols(name, every=True) if one.kind == "function"]
            found = [one for one in functions if one.address.endswith(f"#{name}") and self.is_aside(one)]
        elif sort in KINDS_OF_WORD:
            symbols = self._symbols(name, every=True) if sort in ("method", "field") else symbols
            kinds = ("function",) if sort == "function" else KINDS_OF_WORD[sort]
            found = [symbol for symbol in symbols if symbol.kind in kinds]
            found = (
                found or [one for one in self._in_any_case(name) if one.kind in kinds] or symbols or places
            )
        else:
            is_weak = all(one.kind in MEMBER_KINDS or self.is_aside(one) for one in symbols)
            folders = [place.address for place in places if place.kind == FOLDER]
            is_weak = is_weak or (
                name.islower() and all(any(holds(f, s.address) for f in folders) for s in symbols)
            )
            # JavaScript names a module's exported object after its file.
            is_weak = is_weak or all(s.kind in ("constant", "variable") or self.is_aside(s) for s in symbols)
            is_exact = any(one.address.endswith((f"#{name}", f".{name}")) for one in symbols)
            last = name.rpartition(".")[2]
            is_exact = is_exact or any(
                s.kind in TYPE_KINDS and s.address.endswith(f"#{last}") for s in symbols
            )
            is_exact = is_exact and not (is_weak and name.lower() == self.repository.lower())
            found = places if places and ((wants_place and is_weak) or not is_exact) else symbols
        return found or [Target(name, GLOB if "*" in name else UNKNOWN, name)]

    def inside(self, name: str, homes: list[Target]) -> list[Target]:
        """The things of a name within a class, file or folder."""
        name = _without_brackets(name)
        symbols, places = self._symbols(name, every=True), self._lookup(name)[1]
        found = [one for one in symbols or places if any(holds(home.address, one.address) for home in homes)]
        hidden = self._symbols(_as_private(name), every=True)
        found = found or [
            one for one in places + hidden if any(holds(home.address, one.address) for home in homes)
        ]
        # A file's own function comes before the methods of that name in its classes.
        found = [one for one in found if one.address.endswith(f"#{name}")] or found
        for home in homes if not found else ():
            if home.kind in TYPE_KINDS:
                found += self._symbols(f"{home.address}.{name}")
        if not found:
            raise UnreadableError(f'"{name}" is not in {homes[0].ref}')
        return [self._shortened(one) for one in dict.fromkeys(found)]

    def without_asides(self, targets: list[Target]) -> list[Target]:
        """A namesake in a test, an example or a copy is seldom the one that is meant."""
        return [one for one in targets if not self.is_aside(one)] or targets

    def homes_of_methods(self, owner: Target) -> list[str]:
        """The files with a type's methods, if some stand apart from it, as in Go and Rust."""
        folder, name = owner.path.rpartition("/")[0], owner.address.partition("#")[2]
        [own, *_] = candidates(self._graph, owner.address)
        beside = [path for path in paths_under(self._graph, folder) if path.rpartition("/")[0] == folder]
        if any(
            s.parent == own.id and s.kind == "method" and own.line <= s.line <= own.end_line
            for s in self._graph.symbols_in(own.path)
        ):
            return []
        symbols = (symbol for path in beside for symbol in self._graph.symbols_in(path))
        return list(
            dict.fromkeys(s.path for s in symbols if s.kind == "method" and s.name.rpartition(".")[0] == name)
        )

    def methods_of(self, owner: Target) -> list[str]:
        name = owner.address.partition("#")[2]
        paths = self.homes_of_methods(owner) or [owner.path]
        symbols = (symbol for path in paths for symbol in self._graph.symbols_in(path))
        methods = (s for s in symbols if s.kind == "method" and s.name.rpartition(".")[0] == name)
        return [self.ref_of(method.ref, method.handle) for method in methods]

    def functions_in(self, path: str) -> list[str]:
        found = (symbol for symbol in self._graph.symbols_in(path) if symbol.kind in CALLABLE_KINDS)
        return [self.ref_of(symbol.ref, symbol.handle) for symbol in found]

    def code_under(self, folder: str) -> list[str]:
        paths = paths_under(self._graph, "" if folder == "." else folder)
        return [path for path in paths if self._languages.get(path, "") not in _NOT_CODE]

    def refuse(self, name: str) -> None:
        """Raise the error for a name that names nothing, with what it may have meant."""
        resolve(self._graph, name)

    def is_in_tests(self, address: str) -> bool:
        path, _, name = address.partition("#")
        return is_test(path, self._config) or is_inline_test(name)

    def is_tested(self, address: str) -> bool:
        return address in self._tested

    def is_code(self, target: Target) -> bool:
        return self._languages.get(target.path, "") not in _NOT_CODE

    def is_in_common_js(self, target: Target) -> bool:
        text = self._text(target.path) if target.path.endswith((".js", ".cjs")) else None
        return text is not None and any(map(_COMMON_JS.search, text.lines))

    def has_docs(self, address: str) -> bool:
        return not address or any(symbol.doc for symbol in candidates(self._graph, address))

    def overrides_one_of(self, target: Target, others: list[Target]) -> bool:
        members = candidates(self._graph, target.address) if len(others) > 1 else []
        overridden = {base.ref for member in members for base in above(self._graph, member, Role.OVERRIDE)}
        return any(other.address in overridden for other in others)

    def has_trait(self, handle: str, trait: str) -> bool:
        symbols = self._graph.symbols_with_ids_in(ids_of_handle(handle))
        if trait == DEPRECATED:
            return any(is_deprecated(one, text) for one in symbols if (text := self._text(one.path)))
        return any(trait in declared_traits(symbol) for symbol in symbols)

    def ref_of(self, address: str, handle: str) -> str:
        """`path#name` is easier to read than a handle, where it is enough."""
        return handle if handle and "#" in address and len(candidates(self._graph, address)) != 1 else address

    def is_outside(self, name: str) -> bool:
        """Whether the code imports or calls something of this name from outside the repository."""
        if name in _BUILT_IN_BASES or name.partition(".")[0] in _GLOBALS:
            return True
        pattern = re.compile(rf"(?:^|[./:]){re.escape(name)}(?:$|[./:(])")
        return any(pattern.search(f"{package}.{members}") for package, members in self._outside)

    def is_package(self, name: str) -> bool:
        return any(name in (package, package.partition(".")[0]) for package, _ in self._outside)

    @cached_property
    def _outside(self) -> set[tuple[str, str]]:
        return {
            (one.package, one.members) for path in self.code_under(".") for one in self._graph.outside(path)
        }

    @cached_property
    def _tested(self) -> set[str]:
        return reached_by_tests(self._graph, self.code_under("."), self.is_in_tests)

    @cached_property
    def _path_words(self) -> set[str]:
        return set(re.split(r"[/.]", "/".join(self._languages)))

    @cached_property
    def _languages(self) -> dict[str, str]:
        return self._graph.languages()

    def is_aside(self, target: Target) -> bool:
        path = target.path + "/" * (target.kind == FOLDER)
        is_copy = _BUILT.search(path) is not None or is_vendored(self._graph, path)
        return is_test(path, self._config) or is_beside_the_product(path) or is_copy

    def _may_know(self, word: str) -> bool:
        """A quick test, since every word of a question is tried as a name."""
        is_in_a_path = word in self._path_words or word.lower() in self._path_words
        return is_in_a_path or bool(self._graph.symbols_named(word) or self._graph.symbols_named(f"#{word}"))

    def _lookup(self, typed: str) -> tuple[list[Target], list[Target]]:
        if typed not in self._found:
            name = _without_brackets(typed)
            symbols = self._members(name) if _ON_A_RECEIVER.match(name) else self._symbols(name)
            places = self._places(name) or (self._places(name.lower()) if name.isalpha() else [])
            symbols = symbols or self._symbols(name.lstrip("@.")) or self._in_any_case(name)
            symbols = symbols or self._symbols(_as_private(name))
            self._found[typed] = symbols, places
        return self._found[typed]

    def _symbols(self, name: str, every: bool = False) -> list[Target]:
        found = candidates(self._graph, name) if name.strip() else []
        if every:
            rivals = {symbol.ref for symbol in found}
            namesakes = (s for s in self._graph.symbols_named(name) if s.short_name == name)
            found += {s.ref: s for s in namesakes if s.ref not in rivals}.values()
        is_plain = name.isidentifier()
        code = [s for s in found if s.kind != FILE_KIND and not (is_plain and s.kind in MINOR_KINDS)]
        code.sort(key=lambda symbol: symbol.name != name)
        targets = [_target(symbol, found, name) for symbol in code]
        return sorted(targets, key=lambda one: (self.is_aside(one), one.is_only_declared))

    def _members(self, name: str) -> list[Target]:
        """`self.save` and Go's `c.Save` name a member of any type."""
        receiver, _, member = name.partition(".")
        if len(receiver) == 1 and (found := self._symbols(name) or self._places(name)):
            return [one for one in found if not one.is_place]
        namesakes = self._symbols(member, every=True)
        return [one._replace(ref=one.address) for one in namesakes if one.kind in MEMBER_KINDS]

    def _in_any_case(self, name: str) -> list[Target]:
        """People leave capitals out, but `Error` is no way to write `error`."""
        if name[:1].isupper():
            return []
        others = {s.short_name for s in symbols_named_any(self._graph, [name]) if s.kind != FILE_KIND}
        return [one for other in sorted(others - {name}) for one in self._symbols(other)]

    def _places(self, name: str) -> list[Target]:
        path = name.removeprefix("./").strip("/")
        if not path:
            return []
        files = [file.path for file in files_named(self._graph, path)]
        if not files and "." in path:
            files = [s.path for s in candidates(self._graph, path) if s.kind == FILE_KIND]
        if files:
            return [Target(file, FILE_KIND, file) for file in files]
        if paths_under(self._graph, path):
            return [Target(path, FOLDER, path)]
        if path.startswith(f"{self.repository}/") and paths_under(self._graph, path.partition("/")[2]):
            return self._places(f"{path.partition('/')[2]}/")  # The end of a Go import path.
        path = path if "/" in path else path.replace(".", "/")
        holding = [f"/{one}" for one in paths_holding(self._graph, path)]
        folders = {one[1 : one.index(f"/{path}/") + len(path) + 1] for one in holding if f"/{path}/" in one}
        stems = [one[1:] for one in holding if one.rpartition(".")[0].endswith(f"/{path}")]
        code = set(self.code_under(".")) if stems and not name.endswith("/") else set()
        found = [Target(file, FILE_KIND, file) for file in stems if file in code or name.isupper()]
        return found + [Target(folder, FOLDER, folder) for folder in sorted(folders)]

    def _shortened(self, target: Target) -> Target:
        name = target.address.partition("#")[2]
        is_enough = name and [symbol.ref for symbol in candidates(self._graph, name)] == [target.address]
        return target._replace(ref=name) if is_enough else target


def _without_brackets(name: str) -> str:
    return re.sub(r"(?<=\w)(?:\(.*\)|<.*>)$", "", name)


def _as_private(name: str) -> str:
    """Nobody says the `#` of JavaScript's `#dispatch`."""
    owner, dot, member = name.rpartition(".")
    return f"{owner}{dot}#{member}"


def _target(symbol: Symbol, rivals: list[Symbol], typed: str) -> Target:
    if len(rivals) == 1:
        return Target(typed, symbol.kind, symbol.ref)
    is_shared = sum(rival.ref == symbol.ref for rival in rivals) > 1
    return Target(symbol.handle if is_shared else symbol.ref, symbol.kind, symbol.ref)
