"""Views: the graph of any tree, as the stored graph with the files that differ laid over it in memory."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from codeken.core.catalog import Catalog
from codeken.core.changes import Change, changes_between
from codeken.core.edges import Edge, Guess, Rule
from codeken.core.facts import Interface, Reference, Role
from codeken.core.git import Git
from codeken.core.revisions import revised
from codeken.core.symbols import Symbol
from codeken.core.text import decode
from codeken.index import reading
from codeken.index.discover import Selection
from codeken.index.sources import Overlaid
from codeken.languages.frameworks.marks import marks_of
from codeken.languages.registry import TEXT
from codeken.link import lookups
from codeken.link.linker import FileLinks, Linker
from codeken.store import web as stored_web

if TYPE_CHECKING:
    from codeken.index.repository import Repository
    from codeken.index.web import Web

_KEPT_FILES = 64


class Revised(reading.Content):
    """A file as another revision has it."""

    blob: str
    """Empty for one that was skipped."""
    marks: int


Overlay = Mapping[str, Revised | None]
"""The files that differ from the work tree. None stands for one that the view lacks."""


def overlay_of(repository: Repository, revision: str | None) -> Overlay:
    git = Git.required(repository.root, "nothing to compare with")
    return overlay_from(repository, git, _differences(repository, git, revision))


def differing_blobs(repository: Repository, git: Git, revision: str) -> dict[str, str | None]:
    """The files that differ from a revision, with their blob ids there. None stands for one that it lacks."""
    return _unlike_the_graph(repository, _differences(repository, git, revision))


def _differences(repository: Repository, git: Git, revision: str | None) -> dict[str, str | None]:
    if revision is None:
        return git.differences(None)
    return repository.bases.differences(git, repository.graph, revision, bool(repository.config.include))


def overlay_from(repository: Repository, git: Git, blobs: Mapping[str, str | None]) -> Overlay:
    """The overlay that gives some paths other contents. None takes a file away."""
    unlike = _unlike_the_graph(repository, blobs)
    absent: Overlay = {path: None for path, blob in unlike.items() if blob is None}
    return {**absent, **contents_of(repository, git, {path: blob for path, blob in unlike.items() if blob})}


def _unlike_the_graph(repository: Repository, blobs: Mapping[str, str | None]) -> dict[str, str | None]:
    selection, stored = Selection(repository.root, repository.config), repository.graph.files()
    return {
        path: blob
        for path, blob in sorted(blobs.items())
        if blob != (stored[path].blob if path in stored else None) and selection.admits(path)
    }


def contents_of(repository: Repository, git: Git, blobs: Mapping[str, str]) -> dict[str, Revised]:
    if not blobs:
        return {}
    rules, cache = repository.rules, repository.cache
    keys = {path: f"{repository.fingerprint} {blob} {path}" for path, blob in blobs.items()}
    cached = cache.read(list(keys.values()))
    contents = {}
    for path, key in keys.items():
        with suppress(KeyError, msgspec.DecodeError):
            contents[path] = msgspec.msgpack.decode(cached[key], type=Revised)

    missing = [path for path in blobs if path not in contents]
    data = git.blobs([blobs[path] for path in missing], rules.file_bytes)
    reading.make_room_for_recursion(rules)
    for path in missing:
        found = data.get(blobs[path])
        read = reading.skipped(path, rules.too_large) if found is None else reading.read(path, found, rules)
        read.facts.texts = []
        blob, marks = ("", 0) if read.skipped else (blobs[path], marks_of(path, found or b""))
        contents[path] = Revised(read.language, read.skipped, read.facts, blob, marks)
    if parsed := [path for path in missing if blobs[path] in data]:
        cache.write({keys[path]: msgspec.msgpack.encode(contents[path]) for path in parsed})
    return contents


@lru_cache(_KEPT_FILES)
def _text_of_blob(root: Path, blob: str) -> str | None:
    """For one that was parsed, and so is not too large."""
    return decode(Git(root).run("cat-file", "blob", blob))


class View:
    def __init__(
        self, repository: Repository, overlay: Overlay, links: dict[str, FileLinks] | None = None
    ) -> None:
        """`links` are those of an earlier view of the same tree."""
        self._repository = repository
        self._graph = repository.graph
        self.overlay = overlay
        self._links = {} if links is None else links
        self._stored_references = lru_cache(_KEPT_FILES)(self._graph.references)
        self._relinked_edges = lru_cache(_KEPT_FILES)(self._link_edges)

    @cached_property
    def _stored_languages(self) -> Catalog:
        return self._graph.languages()

    @cached_property
    def languages(self) -> Catalog:
        """Every file of the view."""
        laid = {path: content.language if content else None for path, content in self.overlay.items()}
        return self._stored_languages.revised(laid)

    @cached_property
    def blobs(self) -> Mapping[str, str]:
        """The id of every file's content; empty for one that was skipped."""
        laid = {path: content.blob if content else None for path, content in self.overlay.items()}
        return revised(stored_web.blobs(self._graph), laid)

    @cached_property
    def marks(self) -> Mapping[str, int]:
        """The files that can hold routes or client calls, sorted."""
        stored = stored_web.marks(self._graph)
        laid = {path: content.marks or None if content else None for path, content in self.overlay.items()}
        marks = revised(stored, laid)
        return marks if marks is stored else dict(sorted(marks.items()))

    @cached_property
    def web(self) -> Web:
        from codeken.index.web import Web

        return Web(self._repository, self)

    def is_code(self, path: str) -> bool:
        return self.languages.get(path, TEXT) != TEXT

    @cached_property
    def affected(self) -> set[str]:
        """The files whose links may differ from the stored ones."""
        changed = set[int]().union(*self.changed_lookups.values())
        return self._graph.files_that_looked_up(changed).union(self.overlay)

    @cached_property
    def changed_lookups(self) -> dict[str, set[int]]:
        """For each file of the overlay, the look-ups that it may answer otherwise than the stored one."""
        by_paths = lookups.changed_by_paths(self._stored_languages, self.languages)
        found = {}
        for path, content in self.overlay.items():
            stored = self._graph.interface(path) if path in self._stored_languages else None
            interface = content.facts.interface if content else None
            changed = found[path] = lookups.changed_by_sharing(stored, interface)
            if content is None or content.language != self._stored_languages.get(path):
                changed.add(lookups.of_file(path))
            if stored and interface:
                changed |= lookups.changed_by_edit(path, stored, interface)
            else:
                changed |= by_paths & lookups.about_path(path)
        return found

    def with_file_from(self, other: View, paths: Iterable[str]) -> View:
        """This view, except that some files are as the other view has them."""
        overlay = dict(self.overlay)
        for path in paths:
            overlay.pop(path, None)
            if path in other.overlay:
                overlay[path] = other.overlay[path]
        return View(self._repository, overlay)

    def interface(self, path: str) -> Interface:
        return self._sources.interface(path)

    def files_sharing(self, name: str) -> list[str]:
        return self._sources.files_sharing(name)

    @cached_property
    def _sources(self) -> Overlaid:
        replaced = {path: content.facts.interface for path, content in self.overlay.items() if content}
        return Overlaid(self._graph, self.languages, replaced)

    def references(self, path: str) -> list[Reference]:
        content = self.overlay.get(path)
        return content.facts.references if content else self._stored_references(path)

    def text(self, path: str) -> str | None:
        """None for a file that the view lacks, or whose content is not indexed."""
        repository = self._repository
        if path not in self.overlay:
            record = self._graph.file(path)
            is_read = record is not None and record.blob and not record.skipped
            return decode(reading.load(repository.root, path, repository.rules).data) if is_read else None
        content = self.overlay[path]
        if content is None or not content.blob:
            return None
        return _text_of_blob(repository.work_tree_of(path), content.blob)

    def error_line(self, path: str) -> int:
        """The line of a file's first syntax error, or 0."""
        content = self.overlay.get(path)
        record = None if path in self.overlay else self._graph.file(path)
        return content.facts.error_line if content else record.error_line if record else 0

    def symbols_in(self, path: str) -> list[Symbol]:
        if path not in self.overlay:
            return self._graph.symbols_in(path)
        content = self.overlay[path]
        return content.facts.symbols if content else []

    @cached_property
    def _overlaid_symbols(self) -> dict[int, Symbol]:
        return {symbol.id: symbol for path in sorted(self.overlay) for symbol in self.symbols_in(path)}

    def symbols(self, identifiers: Iterable[int]) -> dict[int, Symbol]:
        wanted = set(identifiers)
        found = {key: s for key, s in self._graph.symbols(wanted).items() if s.path not in self.overlay}
        return found | {key: self._overlaid_symbols[key] for key in wanted & self._overlaid_symbols.keys()}

    def symbols_named(self, short_name: str) -> list[Symbol]:
        kept = [symbol for symbol in self._graph.symbols_named(short_name) if symbol.path not in self.overlay]
        return [s for s in (*kept, *self._overlaid_symbols.values()) if s.short_name == short_name]

    @cached_property
    def _linker(self) -> Linker:
        reading.make_room_for_recursion(self._repository.rules)
        return Linker(self._sources)

    def links(self, path: str) -> FileLinks:
        """A file linked afresh, with its problems."""
        if path not in self._links:
            is_code = self.is_code(path)
            linked = self._linker.link(path, self.references(path), diagnose=True) if is_code else None
            self._links[path] = linked or FileLinks([], [], [], set(), [])
        return self._links[path]

    def edges_in(self, path: str) -> list[Edge]:
        return self._relinked_edges(path) if path in self.affected else self._graph.edges_in(path)

    def edges_from(self, source: Symbol) -> list[Edge]:
        if source.path not in self.affected:
            return self._graph.edges_from(source)
        return [edge for edge in self._relinked_edges(source.path) if edge.source == source.id]

    @cached_property
    def _relinked_by_target(self) -> dict[int, list[Edge]]:
        by_target = defaultdict(list)
        for path in self.affected:
            for edge in self._relinked_edges(path):
                by_target[edge.target].append(edge)
        return by_target

    def _link_edges(self, path: str) -> list[Edge]:
        edges = self.links(path).edges
        return [
            Edge(source, target, path, line, name, Role(role), Rule(rule))
            for source, target, line, name, role, rule in edges
        ]

    def edges_to(self, targets: Iterable[int]) -> list[Edge]:
        wanted = set(targets)
        edges = [edge for edge in self._graph.edges_to(wanted) if edge.path not in self.affected]
        edges += [edge for target in sorted(wanted) for edge in self._relinked_by_target.get(target, ())]
        return sorted(edges, key=lambda edge: (edge.path, edge.line))

    def guesses_in(self, path: str) -> list[Guess]:
        if path not in self.affected:
            return self._graph.guesses_in(path)
        return [Guess(source, path, line, name) for source, line, name in self.links(path).guesses]

    def guesses_named(self, name: str) -> list[Guess]:
        guesses = [guess for guess in self._graph.guesses_named(name) if guess.path not in self.affected]
        for path in self.affected:
            guesses += [
                Guess(source, path, line, name)
                for source, line, called in self.links(path).guesses
                if called == name
            ]
        return sorted(guesses, key=lambda guess: (guess.path, guess.line))


def differing_paths(before: View, after: View) -> list[str]:
    """The files that may differ between two views of one repository."""
    paths = before.overlay.keys() | after.overlay.keys()
    return sorted(
        p
        for p in paths
        if p not in before.overlay or p not in after.overlay or before.overlay[p] != after.overlay[p]
    )


def changes_in(before: View, after: View, path: str) -> list[Change]:
    return changes_between(before.symbols_in(path), after.symbols_in(path))
