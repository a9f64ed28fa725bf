"""The places in a Markdown file's text that name code: links, code fences and code spans."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import unquote

from codeken.core import documents
from codeken.core.documents import COVERS, FENCE, LINK, MENTION, Claim, DocumentFacts
from codeken.languages.outlining import Outline

# A page with more distinct names than this is an index or a log. Those that govern code come first.
_MAX_CLAIMS = 5000
_PATH = r"(?<![\w./\\@-])([\w./\\@+-]{1,300}+)(?:#([\w.:$-]++))?"
_FILE_NAME = re.compile(r".*\w\.[A-Za-z]\w{0,9}|(?:.*/)?(?:Make|Docker)file")
_PAGE = re.compile(r"\.(?:mdx?|markdown)$", re.I)
_LINES = re.compile(r"L?\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?")
_QUOTED_PATH = re.compile(r"""=(["'])([^"'#\n]{1,300}+)(?:#([^"'\n]*+))?\1""")
_PATH_IN_A_COMMENT = re.compile(
    rf"[ \t>]*+(?:#|//|--|;+|/\*+|<!--|\{{/\*)[ \t]*+(?:(?:file(?:name|path)?|path|source|from|in):?[ \t]++)?"
    rf"{_PATH}[\s:*/>}}\d-]*+",
    re.I,
)
# As MkDocs, mdBook and markdown-include spell it.
_INCLUDE = re.compile(rf"""(?:--8<--|\{{\{{#(?:rustdoc_)?include|\{{!>?)[ \t]*+["']?{_PATH}""")
_NAME = re.compile(r"(?:new |@)?((?:[^\W\d]|\$)[\w$]*+(?:(?:\.|::|#|->)[\w$]++)*+)(?:\([^()]*+\))?")


class Claims:
    """Gathers each claim once, at its first line."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._found: dict[tuple[str, str, str], Claim] = {}

    def add_link(self, address: str, at: int) -> None:
        path, _, anchor = address.partition("#")
        self._add_path(LINK, unquote(path.partition("?")[0]), unquote(anchor), at)

    def add_fence(self, text: str, at: int) -> None:
        """`text` starts after the opening backticks. The path stands there, or in a first comment."""
        info, _, code = text.partition("\n")
        paths = [(found[2], found[3] or "") for found in _QUOTED_PATH.finditer(info)]
        paths += re.findall(_PATH, _QUOTED_PATH.sub("", info)) + _INCLUDE.findall(code)
        if comment := _PATH_IN_A_COMMENT.fullmatch(code.partition("\n")[0]):
            paths.append((comment[1], comment[2] or ""))
        for path, anchor in paths:
            if _FILE_NAME.fullmatch(path) or re.search(r"\w/\w", path):
                self._add_path(FENCE, path, anchor, at)

    def add_span(self, text: str, at: int) -> None:
        path = re.fullmatch(_PATH + r"(?::\d+)?", text)
        if path and _FILE_NAME.fullmatch(path[1]) and (path[2] or re.search(r"[/\\]", path[1])):
            self._add_path(MENTION, path[1], path[2] or "", at)
        elif name := _NAME.fullmatch(text):
            self._add(MENTION, re.sub(r"::|#|->", ".", name[1]), "", at)

    def _add_path(self, how: str, path: str, anchor: str, at: int) -> None:
        path = re.sub(r":\d+(?:[-:]\d+)?$", "", re.sub(r"\\+", "/", path.replace("\\_", "_")))
        if path and not path.endswith("/") and not _PAGE.search(path):
            # Lines drift, so a link to some is a link to the file.
            self._add(how, path, "" if _LINES.fullmatch(anchor) else anchor, at)

    def _add(self, how: str, target: str, anchor: str, at: int) -> None:
        if (how, target, anchor) not in self._found and "\0" not in target:
            self._found[how, target, anchor] = Claim(how, target, self._outline.line_at(at), anchor)

    def publish(self, document: DocumentFacts) -> None:
        """Put them in the file's facts, beside those of the front matter."""
        kept = sorted(self._found.values(), key=lambda claim: claim.how == MENTION)[:_MAX_CLAIMS]
        document.claims += sorted(kept, key=lambda claim: claim.line)
        self._outline.interface.document = document
        for name in _shared_names(document):
            self._outline.share(name)


def _shared_names(document: DocumentFacts) -> Iterator[str]:
    if document.faults:
        yield documents.ANY_FAULT
    for claim in document.claims:
        last_part = claim.target.rpartition("/")[2]
        if claim.how != MENTION:
            yield documents.ANY_CLAIM
        yield documents.ANY_COVERS if claim.how == COVERS else documents.naming(last_part)
        if claim.how == MENTION and "/" not in claim.target:
            yield documents.naming(last_part.rpartition(".")[2])
