"""`front-matter`: a document's front matter is malformed, or a glob in it is bad or matches nothing."""

from __future__ import annotations

from collections.abc import Iterator

from codeken.change.evidence import Evidence
from codeken.change.findings import WARNING, Finding
from codeken.knowledge.coverage import Library
from codeken.knowledge.faults import documents_to_examine, faults_of

RULE = "front-matter"


def findings(evidence: Evidence) -> Iterator[Finding]:
    before, root = Library(evidence.before), evidence.repository.root
    old_paths = {new: old for old, new in evidence.moved_files.items()}
    # Where only the code changed, `stale-doc` speaks for the document.
    for coverage in documents_to_examine(Library(evidence.after)):
        if coverage.path in evidence.touched and (faults := faults_of(root, coverage)):
            earlier = before.document(old_paths.get(coverage.path, coverage.path))
            known = {fault.message for fault in faults_of(root, earlier)} if earlier else set()
            for fault in faults:
                if fault.message not in known:
                    yield Finding(RULE, WARNING, coverage.path, fault.line, fault.message)
