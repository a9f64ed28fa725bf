"""The files of a view as a survey of routes reads them. Each file that it reads is noted."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from posixpath import dirname
from typing import TYPE_CHECKING

import msgspec

from codeken.core.facts import Interface
from codeken.core.git import Git
from codeken.core.text import decode
from codeken.index import reading
from codeken.languages import registry
from codeken.languages.frameworks.sketch import sketch_of
from codeken.languages.frameworks.sketch.terms import Term
from codeken.languages.language import Location, ModuleFile, ModuleFolder, ParseLimits
from codeken.link.memo import Memo
from codeken.link.tree import Tree

if TYPE_CHECKING:
    from codeken.index.repository import Repository
    from codeken.index.views import View

_decode_sketch = msgspec.msgpack.Decoder(list[Term]).decode


class WebFiles:
    def __init__(self, repository: Repository, view: View) -> None:
        self._repository, self._view = repository, view
        self._cache = repository.cache
        self.languages = view.languages
        self.marks = view.marks
        self.paths = sorted(view.languages)
        self.read: dict[str, str] = {}
        self.new_sketches: dict[str, bytes] = {}
        self.is_faithful = True
        """False once a file on disk has turned out newer than the graph."""
        self._tree = Tree(self, Memo())
        self._located: dict[tuple[str, str, str], str | None] = {}

    def interface(self, path: str) -> Interface:
        """Finding a module reads manifests, such as `tsconfig.json`."""
        self.read[path] = self._view.blobs[path]
        return self._view.interface(path)

    def files_sharing(self, name: str) -> list[str]:
        return []

    def files_named(self, name: str) -> list[str]:
        return self._tree.files_named(name)

    def text(self, path: str) -> str:
        blob = self.read[path] = self._view.blobs[path]
        if not blob:
            return ""
        repository = self._repository
        if path in self._view.overlay:
            git = Git.at(repository.root)
            data = git.blobs([blob], repository.rules.file_bytes).get(blob, b"") if git else b""
        else:
            data = reading.load(repository.root, path, repository.rules).data
            self.is_faithful &= reading.blob_id(data) == blob
        return decode(data) or ""

    def sketch(self, path: str) -> list[Term]:
        key, rules = self._key(path), self._repository.rules
        self.read[path] = self._view.blobs[path]
        cached = self._of_marked_files if path in self.marks else self._cache.read([key])
        with suppress(KeyError, msgspec.DecodeError):
            return _decode_sketch(cached[key])
        sketch = sketch_of(path, self.text(path), ParseLimits(rules.parse_seconds, rules.nesting))
        self.new_sketches[key] = msgspec.msgpack.encode(sketch)
        return sketch

    @cached_property
    def _of_marked_files(self) -> dict[str, bytes]:
        return self._cache.read([self._key(path) for path in self.marks])

    def _key(self, path: str) -> str:
        return f"{self._repository.fingerprint} sketch {self._view.blobs[path]} {path}"

    def locate(self, importer: str, specifier: str) -> str | None:
        key = "python" if importer.endswith(".py") else "typescript", dirname(importer), specifier
        if key not in self._located:
            self._located[key] = _path_of(registry.load(key[0]).locate(self._tree, *key[1:]))
        return self._located[key]

    def submodule(self, module: str, name: str) -> str | None:
        return (
            _path_of(registry.load("python").submodule(self._tree, module, name))
            if module.endswith(("/", ".py"))
            else None
        )


def _path_of(location: Location | None) -> str | None:
    if isinstance(location, ModuleFolder):
        return f"{location.path}/"
    return location.path if isinstance(location, ModuleFile) else None
