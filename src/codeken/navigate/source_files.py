"""The files that make up the product: code that is no test."""

from __future__ import annotations

import re

from codeken.core.testfiles import is_test
from codeken.index.repository import Repository
from codeken.languages.registry import NOT_CODE
from codeken.navigate.scope import Scope
from codeken.store.graph import Graph

_VENDORED = re.compile(
    r"(?i)(?:^|/)(?:_?vendor(?:ed)?|third[_-]?party|3rdparty|node_modules|bower_components)/|\.min\.js$"
)
_SERVED_SCRIPT = re.compile(r"(?i)(?:static|assets|public|wwwroot)/.*\.js$")
# A script that is served as it is and has more lines than this is nearly always a library's bundle.
_BUNDLE_LINES = 1000


def source_files(repository: Repository, scope: Scope | None = None) -> list[str]:
    """Sorted. Where there are only tests, it is those."""
    languages = repository.graph.languages()
    code = [
        path for path in sorted(languages) if languages[path] not in NOT_CODE and (not scope or path in scope)
    ]
    return [path for path in code if not is_test(path, repository.config)] or code


def is_vendored(graph: Graph, path: str) -> bool:
    """Whether a file seems to be a copy of somebody else's code."""
    record = graph.file(path) if _SERVED_SCRIPT.search(path) else None
    return bool(_VENDORED.search(path) or (record and record.lines > _BUNDLE_LINES))
