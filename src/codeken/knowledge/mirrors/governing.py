"""Sources as documents of the code that they cover. Nothing here reads the mirrored text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import asdict, replace

from codeken.core.config import CONFIG_NAME
from codeken.core.documents import DocumentFacts
from codeken.core.git import Git
from codeken.core.settings_files import read_settings_file
from codeken.core.symbols import Symbol
from codeken.core.times import iso_time
from codeken.index.repository import Repository
from codeken.index.views import View
from codeken.knowledge.behind import changes_since
from codeken.knowledge.coverage import Coverage, Library
from codeken.knowledge.documents import Document, Tie, describe, ties_to
from codeken.knowledge.mirrors.entries import Mirror, mirrors
from codeken.knowledge.mirrors.refs import ref_to


class SourceDocument(Document, frozen=True):
    """Its path is its ref, and the lines of its ties are in ken.toml."""

    changed: str
    """When the source last changed."""
    third_party: bool


class Covering(NamedTuple):
    """A source's `covers`, read as if it were the front matter of ken.toml."""

    mirror: Mirror
    coverage: Coverage

    def document(self, ties: list[Tie]) -> SourceDocument:
        entry, changed = self.mirror.entry, iso_time(self.mirror.stamp.changed)
        document = replace(Document.of(self.coverage, ties), path=ref_to(entry.name), title=entry.uri)
        return SourceDocument(**asdict(document), changed=changed, third_party=True)


def third_party_note(changed: str) -> str:
    return f"(third-party; changed {changed[:10]})"


def coverings(repository: Repository, library: Library) -> list[Covering]:
    """The sources that are trusted, have a copy, and say what they cover."""
    found = []
    for mirror in mirrors(repository.root, repository.config):
        if mirror.is_trusted and mirror.stamp.files and mirror.entry.covers:
            facts = DocumentFacts(claims=mirror.entry.claims(_line_of(repository, mirror.entry.name)))
            found.append(Covering(mirror, Coverage(library, CONFIG_NAME, facts)))
    return found


def all_sources(repository: Repository, library: Library) -> list[SourceDocument]:
    return [one.document(describe(library, one.coverage).governs) for one in coverings(repository, library)]


def sources_for(repository: Repository, view: View, symbols: Iterable[Symbol]) -> list[SourceDocument]:
    """Those that cover any of the symbols, as `documents_for` gives the repository's own documents."""
    wanted = list(symbols)
    return [
        covering.document(ties)
        for covering in coverings(repository, Library(view))
        if (ties := ties_to(view, covering.coverage, wanted))
    ]


def sources_behind(
    repository: Repository, git: Git, library: Library
) -> Iterator[tuple[SourceDocument, int]]:
    """Each with the commits that its code has had since it changed. Its ties hold only that code."""
    for covering in coverings(repository, library):
        commits, ties = changes_since(repository, git, covering.coverage, covering.mirror.stamp.changed)
        if commits:
            yield covering.document(ties), commits


def _line_of(repository: Repository, name: str) -> int:
    """Where its entry starts, or else 1."""
    text = read_settings_file(repository.root / CONFIG_NAME, inside=repository.root)
    entry = re.search(rf"""^[ \t]*\[?[ \t]*source\.["']?{re.escape(name)}["']?[ \t]*[\]=.]""", text, re.M)
    return text.count("\n", 0, entry.start()) + 1 if entry else 1
