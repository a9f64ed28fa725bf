"""A document's claims, settled against the files and symbols of a view."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from posixpath import dirname, join, normpath

from codeken.core.catalog import folders_up
from codeken.core.documents import COVERS, FENCE, LINK, MENTION, Claim, DocumentFacts, Fault
from codeken.core.symbols import FILE_KIND, MINOR_KINDS, Symbol
from codeken.index.views import View
from codeken.knowledge import kinds
from codeken.knowledge.globs import Glob

# A name that more definitions than this bear, such as `get`, points at none of them.
_MOST_NAMESAKES = 3


class Library:
    """The documents of one view. Each is opened once, and only when asked for."""

    def __init__(self, view: View) -> None:
        self.view = view
        self._opened: dict[str, Coverage] = {}
        self._mentioned: dict[str, list[Symbol]] = {}

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self.view.languages)

    def sharing(self, *names: str) -> list[Coverage]:
        paths = {path for name in names for path in self.view.files_sharing(name)}
        return [coverage for path in sorted(paths) if (coverage := self.document(path))]

    def document(self, path: str) -> Coverage | None:
        if path not in self._opened:
            facts = self.view.interface(path).document if self.view.is_code(path) else None
            if facts is None:
                return None
            self._opened[path] = Coverage(self, path, facts)
        return self._opened[path]

    def mentioned(self, name: str) -> list[Symbol]:
        """What a code span such as `total`, `Cart.total` or `shop.cart.Cart` names."""
        if name not in self._mentioned:
            namesakes = self.view.symbols_named(name.rpartition(".")[2])
            code = [s for s in namesakes if s.kind != FILE_KIND and s.kind not in MINOR_KINDS]
            found = [s for s in code if s.name == name] or [s for s in code if _is_spelt(s, name)]
            self._mentioned[name] = found if len({s.ref for s in found}) <= _MOST_NAMESAKES else []
        return self._mentioned[name]


def _is_spelt(symbol: Symbol, name: str) -> bool:
    """A lone word such as `name` is too often just a word to be taken for a field or a local."""
    if "." not in name:
        return symbol.kind in ("method", "class")
    if f".{symbol.name}".lower().endswith(f".{name}".lower()):
        return True
    package = name.removesuffix(f".{symbol.name}").replace(".", "/")
    return name.endswith(f".{symbol.name}") and f"/{package}/" in f"/{symbol.path.rpartition('.')[0]}/"


def anchored(symbols: Sequence[Symbol], anchor: str) -> list[Symbol]:
    """Those of a file's symbols that the part of a link after `#` names, with all their members."""
    name = re.sub(r"::|#|->", ".", anchor).removesuffix("()")
    own = [symbol for symbol in symbols if symbol.kind != FILE_KIND]
    named = (
        [s for s in own if s.name == name]
        or [s for s in own if s.name.endswith(f".{name}")]
        or [s for s in own if f".{s.name}".lower().endswith(f".{name}".lower())]
    )
    names = tuple(f"{symbol.name}." for symbol in named)
    return [symbol for symbol in own if f"{symbol.name}.".startswith(names)]


class Files:
    """Some paths that many documents are asked about."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = list(paths)
        self.by_name: dict[str, list[str]] = {}
        for path in self.paths:
            self.by_name.setdefault(path.rpartition("/")[2], []).append(path)


class Coverage:
    """What one document governs."""

    def __init__(self, library: Library, path: str, facts: DocumentFacts) -> None:
        self.path, self.facts = path, facts
        self._library, self._view = library, library.view
        self._globs = {
            claim: Glob(claim.target, path, library.paths) for claim in facts.claims if claim.how == COVERS
        }

    @property
    def is_retired(self) -> bool:
        return kinds.is_retired(self.facts.status)

    @cached_property
    def governing(self) -> list[Claim]:
        """The claims that can put it behind. Every other one is at most a mention."""
        return [claim for claim in self.facts.claims if self._governs(claim)]

    def _governs(self, claim: Claim) -> bool:
        if claim.how == COVERS:
            return not self._globs[claim].excludes
        if claim.how == MENTION or kinds.is_record(self.path):
            return False
        if claim.how == FENCE and kinds.is_in_every_project(claim.target):
            return False
        return not kinds.is_prose_or_media(claim.target) and bool(
            claim.anchor or not kinds.is_manifest(claim.target)
        )

    def claims_among(self, files: Files) -> Iterator[tuple[str, Claim]]:
        """Each of the files that it governs, in order, with each claim on it."""
        paths = {path for glob in self._globs.values() for path in glob.among(files.paths)}
        paths.update(path for name in self._by_file_name for path in files.by_name.get(name, ()))
        return ((path, claim) for path in sorted(paths) for claim in self._claims_on(path))

    def _claims_on(self, path: str) -> list[Claim]:
        """Those that govern a file, or a symbol in it. The file may be one that is gone."""
        name = path.rpartition("/")[2]
        claims = [claim for claim, glob in self._globs.items() if self._covers(glob, path)]
        claims += [claim for claim in self._by_file_name.get(name, ()) if self._may_name(claim, path)]
        return [] if not claims or path == self.path or self._excludes(path) else claims

    @cached_property
    def _by_file_name(self) -> dict[str, list[Claim]]:
        claims: dict[str, list[Claim]] = {}
        for claim in self.governing:
            if claim.how != COVERS:
                claims.setdefault(claim.target.rpartition("/")[2], []).append(claim)
        return claims

    def _may_name(self, claim: Claim, path: str) -> bool:
        file = self.file_of(claim)
        return path == file if file else path in self._places_of(claim)

    @staticmethod
    def _covers(glob: Glob, path: str) -> bool:
        if glob.excludes or not glob.matches(path):
            return False
        return not kinds.is_prose_or_media(path) or glob.names_the_kind_of(path)

    def _excludes(self, path: str) -> bool:
        """As in .gitignore, the last glob that matches decides."""
        return next((glob.excludes for glob in reversed(self._globs.values()) if glob.matches(path)), False)

    def files_of(self, claim: Claim) -> list[str]:
        """The files of the view that a governing claim takes in."""
        files = self._globs[claim].files() if claim.how == COVERS else filter(None, [self.file_of(claim)])
        return [path for path in files if claim in self._claims_on(path)]

    def file_of(self, claim: Claim) -> str | None:
        return next((path for path in self._places_of(claim) if path in self._view.languages), None)

    def _places_of(self, claim: Claim) -> list[str]:
        """A link starts at the document's folder or at the root. Other paths may start in between too."""
        folder = dirname(self.path)
        starts = [folder, ""] if claim.how == LINK else list(folders_up(folder))
        if claim.target.startswith(("/", "../")):
            starts = [""] if claim.target.startswith("/") else [folder]
        return [normpath(join(start, claim.target.lstrip("/"))) for start in starts]

    def mentioned_by(self, claim: Claim) -> list[Symbol]:
        """What a claim that does not govern names."""
        file = self.file_of(claim)
        if file is None:
            is_name = claim.how == MENTION and "/" not in claim.target
            return self._library.mentioned(claim.target) if is_name else []
        if kinds.is_prose_or_media(file):
            return []
        symbols = self._view.symbols_in(file)
        return (anchored(symbols, claim.anchor) if claim.anchor else symbols)[:1]

    def faults(self) -> Iterator[Fault]:
        """Malformed front matter, and globs that are none."""
        yield from self.facts.faults
        for claim, glob in self._globs.items():
            if glob.problem:
                yield Fault(claim.line, f'"{claim.written:.200}" in `covers` {glob.problem}')

    def idle_covers(self) -> Iterator[Claim]:
        """The sound globs that match no file, or name no symbol."""
        for claim, glob in self._globs.items():
            if not glob.problem and not glob.excludes and not self._finds_something(claim, glob):
                yield claim

    def _finds_something(self, claim: Claim, glob: Glob) -> bool:
        if not claim.anchor:
            return glob.finds_a_file
        return any(anchored(self._view.symbols_in(path), claim.anchor) for path in glob.files())
