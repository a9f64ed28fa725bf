"""`stale-doc`: a change touches code that a document governs, and leaves the document as it was."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from codeken.change.evidence import Evidence
from codeken.change.findings import WARNING, Finding
from codeken.core.config import CONFIG_NAME
from codeken.core.git import Git
from codeken.core.symbols import Symbol
from codeken.core.times import iso_time
from codeken.index.repository import Repository
from codeken.index.views import View, differing_paths
from codeken.knowledge.behind import documents_behind
from codeken.knowledge.coverage import Library
from codeken.knowledge.documents import Document, documents_for
from codeken.knowledge.mirrors.governing import SourceDocument, sources_behind, sources_for, third_party_note

RULE = "stale-doc"


def findings(evidence: Evidence) -> Iterator[Finding]:
    return _behind_by_history(evidence) if evidence.is_sweep else _left_behind(evidence)


def _left_behind(evidence: Evidence) -> Iterator[Finding]:
    repository = evidence.repository
    present = [symbol for _, symbol in evidence.changes if symbol.id not in evidence.removed]
    stale = {one.path: one for one in _governing(repository, evidence.before, evidence.removed.values())}
    gone = {symbol.ref: symbol for symbol in evidence.removed.values()}
    for document in _governing(repository, evidence.after, present):
        if document.path not in stale or _first_ref(stale[document.path]) not in gone:
            stale[document.path] = document
    edited = set(differing_paths(evidence.before, evidence.after))
    documents = [one for one in stale.values() if not one.retired and one.path not in edited]
    if documents and not evidence.after.overlay:
        # A check of some paths alone does not see that the document was edited too.
        uncommitted = repository.view("HEAD").overlay
        documents = [document for document in documents if document.path not in uncommitted]
    for document in documents:
        yield _finding(document, _fate(evidence, document, gone))


def _governing(repository: Repository, view: View, symbols: Iterable[Symbol]) -> list[Document]:
    changed = list(symbols)
    sources = [one for one in sources_for(repository, view, changed) if not _has_caught_up(repository, one)]
    return [*documents_for(repository, view, changed), *sources]


def _has_caught_up(repository: Repository, source: SourceDocument) -> bool:
    """A source is in no diff, so it counts as edited too if it changed after that code was last saved."""
    paths = {ref.partition("#")[0] for tie in source.governs for ref in tie.refs}
    try:
        return all(iso_time(int((repository.root / path).stat().st_mtime)) < source.changed for path in paths)
    except OSError:
        return False


def _first_ref(document: Document) -> str:
    return document.governs[0].refs[0]


def _fate(evidence: Evidence, document: Document, gone: dict[str, Symbol]) -> str:
    first, *others = {ref for tie in document.governs for ref in tie.refs}
    return f"was {evidence.fate_of(gone[first])}" if first in gone and not others else "changed"


def _behind_by_history(evidence: Evidence) -> Iterator[Finding]:
    git = Git.at(evidence.repository.root)
    if git is None:
        return
    library = Library(evidence.after)
    for behind in documents_behind(evidence.repository, git, library):
        yield _finding(behind.document, f"changed in {_commits(behind.commits)} since the document's last")
    for source, commits in sources_behind(evidence.repository, git, library):
        yield _finding(source, f"changed in {_commits(commits)} since the source did")


def _commits(count: int) -> str:
    return f"{count:,} commit{'s' * (count > 1)}"


def _finding(document: Document, fate: str) -> Finding:
    if isinstance(document, SourceDocument):
        # An editor or a pull request can only point at a file, so this one stands on the source's entry.
        message = f"{document.path} {third_party_note(document.changed)} {document.reason}, which {fate}"
        return Finding(RULE, WARNING, CONFIG_NAME, document.governs[0].line, message)
    owner = f" (owner: {document.owner})" if document.owner else ""
    message = f"{document.reason}, which {fate}{owner}"
    return Finding(RULE, WARNING, document.path, document.governs[0].line, message)
