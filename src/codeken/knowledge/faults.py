"""What is wrong with a document's front matter."""

from __future__ import annotations

import os
from pathlib import Path

from codeken.core.documents import ANY_COVERS, ANY_FAULT, Fault
from codeken.knowledge.coverage import Coverage, Library


def documents_to_examine(library: Library) -> list[Coverage]:
    return library.sharing(ANY_FAULT, ANY_COVERS)


def faults_of(root: Path, coverage: Coverage) -> list[Fault]:
    """A glob that matches nothing is one too, since the document would never be heard of again."""
    faults = list(coverage.faults())
    for claim in () if coverage.is_retired else coverage.idle_covers():
        # Generated and ignored files are there, though the graph leaves them out.
        if claim.anchor or not os.path.lexists(root / claim.target.rstrip("*").strip("/")):
            lack = "names no symbol" if claim.anchor else "matches no file"
            faults.append(Fault(claim.line, f'"{claim.written:.200}" in `covers` {lack}'))
    return sorted(faults, key=lambda fault: fault.line)
