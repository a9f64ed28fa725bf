"""The globs of `covers`: patterns as in .gitignore, with `{a,b}` as in a shell."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from posixpath import dirname, join, normpath

from codeken.core.catalog import folders_up
from codeken.core.patterns import Patterns, is_valid

_MAX_ALTERNATIVES = 64
_MAX_LENGTH = 500
# Matching backtracks, so the time grows with a path's length to the power of this.
_MAX_STARS = 6
_INNERMOST_BRACES = re.compile(r"\{([^{}]*)\}")
_WILDCARD = re.compile(r"[*?\[{]")
_LAST_CHARACTER = "\U0010ffff"


class Glob:
    """One pattern of a document. It starts at the root, or else at the nearest folder with a match."""

    def __init__(self, written: str, document: str, paths: Sequence[str]) -> None:
        """`paths` are the files of the view, sorted."""
        self.excludes = written.startswith("!")
        self._text = re.sub(r"/{2,}(?<!://)", "/", written.removeprefix("!"))
        self._folder = dirname(document)
        self._paths = paths

    @cached_property
    def problem(self) -> str:
        """Why it is no glob, to follow its text in a sentence."""
        text = self._text
        if re.match(r"~/|[A-Za-z]:/|\w+://", text) or normpath(join(self._folder, text)).startswith("../"):
            return "leaves the repository; write it from the root"
        for opener, closer in ("[]", "{}"):
            if text.count(opener) != text.count(closer):
                return (
                    f"has a {opener if text.count(opener) > text.count(closer) else closer} without its pair"
                )
        if len(text) > _MAX_LENGTH or len(re.findall(r"\*+", text)) > _MAX_STARS or not self._alternatives:
            return "is too involved; split it into simpler globs"
        if not text.strip() or not all(map(is_valid, self._alternatives)):
            return "is not a valid glob"
        return ""

    def matches(self, path: str) -> bool:
        return self._piece in path and not self.problem and self._patterns.matches(path)

    def among(self, paths: Iterable[str]) -> list[str]:
        piece = self._piece
        return [path for path in paths if piece in path and self.matches(path)]

    def files(self) -> list[str]:
        return [] if self.problem else list(self._matched(self._start))

    @property
    def finds_a_file(self) -> bool:
        return not self.problem and any(self._matched(self._start))

    def names_the_kind_of(self, path: str) -> bool:
        """Whether it spells out the file's extension, or its name, rather than taking all of a folder."""
        ending = path.rpartition("/")[2].rpartition(".")[2]
        return any(text.endswith(ending) for text in self._alternatives)

    @cached_property
    def _piece(self) -> str:
        """Text that every matching path holds, which spares compiling most globs."""
        head = _WILDCARD.split(self._text, maxsplit=1)[0]
        return head.rpartition("./")[2].strip("./")

    @cached_property
    def _alternatives(self) -> list[str]:
        """Empty if there are too many."""
        texts = [self._text]
        while any(map(_INNERMOST_BRACES.search, texts)):
            texts = [expanded for text in texts for expanded in _with_one_choice_made(text)]
            if len(texts) > _MAX_ALTERNATIVES:
                return []
        return texts

    @cached_property
    def _start(self) -> str:
        above = list(folders_up(self._folder))
        if self._text.startswith("/"):
            return ""
        if self._text.startswith("../"):
            return self._folder
        starts = dict.fromkeys(above if self._text.startswith("./") else ["", *above])
        return next((start for start in starts if any(self._matched(start))), "")

    @cached_property
    def _patterns(self) -> Patterns:
        return _compiled(self._lines(self._start))

    def _lines(self, start: str) -> list[str]:
        lines = []
        for text in self._alternatives:
            is_anchored = "/" in text.rstrip("/") or text == "."
            full = normpath(join("/", start, text.lstrip("/")))
            lines.append(("/**" if full == "/" else full) if is_anchored else text)
        return lines

    def _matched(self, start: str) -> Iterator[str]:
        lines = self._lines(start)
        heads = {_WILDCARD.split(line, maxsplit=1)[0][1:] if line.startswith("/") else "" for line in lines}
        head, paths = heads.pop() if len(heads) == 1 else "", self._paths
        below = paths[bisect_left(paths, head) : bisect_left(paths, head + _LAST_CHARACTER)]
        below = [path for path in below if self._piece in path]
        return filter(_compiled(lines).matches, below) if below else iter(())


def _with_one_choice_made(text: str) -> list[str]:
    braces = _INNERMOST_BRACES.search(text)
    if braces is None:
        return [text]
    return [text[: braces.start()] + choice.strip() + text[braces.end() :] for choice in braces[1].split(",")]


def _compiled(lines: list[str]) -> Patterns:
    """Brackets also stand for themselves, since web frameworks name folders such as `[id]`."""
    literal = [re.sub(r"[\[\]]", r"\\\g<0>", line) for line in lines if "[" in line]
    return Patterns([*lines, *literal])
