"""`stale-doc`: a change touches code that a document governs, and leaves the document as it was."""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.evidence import Evidence
from codeken.change.findings import WARNING, Finding
from codeken.core.git import Git
from codeken.core.symbols import Symbol
from codeken.index.views import differing_paths
from codeken.knowledge.behind import documents_behind
from codeken.knowledge.coverage import Library
from codeken.knowledge.documents import Document, documents_for

RULE = "stale-doc"


def findings(evidence: Evidence) -> Iterator[Finding]:
    return _behind_by_history(evidence) if evidence.is_sweep else _left_behind(evidence)


def _left_behind(evidence: Evidence) -> Iterator[Finding]:
    repository = evidence.repository
    present = [symbol for _, symbol in evidence.changes if symbol.id not in evidence.removed]
    stale = {one.path: one for one in documents_for(repository, evidence.before, evidence.removed.values())}
    gone = {symbol.ref: symbol for symbol in evidence.removed.values()}
    for document in documents_for(repository, evidence.after, present):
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


def _first_ref(document: Document) -> str:
    return document.governs[0].refs[0]


def _fate(evidence: Evidence, document: Document, gone: dict[str, Symbol]) -> str:
    first, *others = {ref for tie in document.governs for ref in tie.refs}
    return f"was {evidence.fate_of(gone[first])}" if first in gone and not others else "changed"


def _behind_by_history(evidence: Evidence) -> Iterator[Finding]:
    git = Git.at(evidence.repository.root)
    for behind in documents_behind(evidence.repository, git, Library(evidence.after)) if git else ():
        commits = f"{behind.commits:,} commit{'s' * (behind.commits > 1)}"
        yield _finding(behind.document, f"changed in {commits} since the document's last")


def _finding(document: Document, fate: str) -> Finding:
    owner = f" (owner: {document.owner})" if document.owner else ""
    message = f"{document.reason}, which {fate}{owner}"
    return Finding(RULE, WARNING, document.path, document.governs[0].line, message)
