"""The files that make up the product: code that is no test."""

from __future__ import annotations

from codeken.core.testfiles import is_test
from codeken.index.repository import Repository
from codeken.languages.registry import NOT_CODE
from codeken.navigate.scope import Scope


def source_files(repository: Repository, scope: Scope | None = None) -> list[str]:
    """Sorted. Where there are only tests, it is those."""
    languages = repository.graph.languages()
    code = [
        path for path in sorted(languages) if languages[path] not in NOT_CODE and (not scope or path in scope)
    ]
    return [path for path in code if not is_test(path, repository.config)] or code
