"""What outlined languages share: symbols placed by byte offset, and references that are looked up by name."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from posixpath import join, normpath

from codeken.core import expressions as e
from codeken.core.expressions import UNKNOWN, Expr
from codeken.core.facts import ClassDef, FileFacts, Form, FunctionDef, Reference, Role, VariableDef
from codeken.core.symbols import CALLABLE_KINDS, MINOR_KINDS, Symbol
from codeken.languages.language import Language, Layout, Location, ModuleFile, Package, SharedScope
from codeken.languages.toolkit.builder import Builder, Span, one_line

# A file with more keys, headings or selectors than this is data. The rest stays part of the text around it.
MAX_MINOR_SYMBOLS = 500
_LONGEST_NAME = 120
_SCOPE = "\0"
_EXTERNAL = re.compile(r"\s*+(?:[A-Za-z][\w+.-]*+:|//)|[^{<$]*+[{<$]")
_COMMENT_MARKS = re.compile(r"^[ \t]*+(?:/\*++|\*+/|\*++|//++|--++|#++|;++|'++)[ \t]?|\*/[ \t]*+$", re.M)


class Outlined(Language):
    """Its specifiers are paths from the file's folder, or the shared scopes that `Outline.scope` names."""

    default_export = "default"
    checks_arguments = False
    checks_reads = False

    def locate(self, layout: Layout, folder: str, specifier: str) -> Location:
        if specifier.startswith(_SCOPE):
            return SharedScope(specifier.removeprefix(_SCOPE))
        paths = (normpath(path) for path in self.candidates(folder, specifier))
        return next((ModuleFile(path) for path in paths if layout.has_file(path)), Package(""))

    def candidates(self, folder: str, specifier: str) -> list[str]:
        """The files that a specifier may mean, likeliest first."""
        return [join(folder, specifier)]


class Outline(Builder):
    def __init__(self, path: str, source: bytes, error_line: int = 0) -> None:
        super().__init__(path, source, error_line)
        self.source = source
        self.interface.open = True
        self._minor_symbols = 0

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.source.split(b"\n")), initial=0))

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def text(self, start: int, end: int) -> str:
        return self.source[start:end].decode(errors="replace")

    @property
    def is_full(self) -> bool:
        """Whether it has all the keys, headings and selectors that it may have."""
        return self._minor_symbols >= MAX_MINOR_SYMBOLS

    def declare(
        self,
        kind: str,
        name: str,
        parent: Symbol | None,
        start: int,
        end: int,
        signature: str,
        *,
        name_at: int | None = None,
        doc: str = "",
        exported: bool = False,
        within: Symbol | None = None,
    ) -> Symbol:
        """`start`, `end` and `name_at` are offsets in `source`."""
        while end > start + 1 and self.source[end - 1 : end].isspace():
            end -= 1
        self._minor_symbols += kind in MINOR_KINDS and kind != "column"
        first_line = self.line_at(start)
        line = first_line if name_at is None else self.line_at(name_at)
        span = Span(start, end, first_line, max(self.line_at(end - 1), line), line)
        name = one_line(name, _LONGEST_NAME)
        return self.symbol(kind, name, parent or self.file, span, signature, doc, exported, within)

    def offer(self, symbol: Symbol, key: str = "", scope: str = "") -> Expr:
        """Let references reach a symbol under a key. With a `scope`, those of every file can."""
        name = key or symbol.name
        key = self.new_key(name)
        if scope:
            self.share(f"{scope}.{name}", key)
        if symbol.kind in CALLABLE_KINDS:
            return self.define(key, FunctionDef(symbol.id, ()))
        if symbol.kind == "class":
            return self.define(key, ClassDef(symbol.id, Form.CLASS))
        return self.define(key, VariableDef(symbol.id, UNKNOWN))

    def scope(self, name: str) -> Expr:
        return self.add(e.Imported(_SCOPE + name))

    def shared(self, scope: str, name: str) -> Expr:
        return self.member(self.scope(scope), name)

    def itself(self) -> Expr:
        return self.add(e.Imported(""))

    def module(self, specifier: str) -> Expr:
        return self.add(e.Imported(specifier)) if specifier and _SCOPE not in specifier else UNKNOWN

    def refer(
        self, target: Expr, role: Role, name: str, at: int, source: Symbol | None, checked: bool = False
    ) -> None:
        """Only a `checked` reference makes a finding, and only when its target is taken away."""
        if target:
            expr = self.call(target) if role == Role.CALL else target
            holder = (source or self.file).id
            self.references.append(Reference(expr, role, name, self.line_at(at), holder, not checked))

    def link_file(self, specifier: str, at: int, source: Symbol | None = None) -> None:
        self.refer(self.module(specifier), Role.IMPORT, specifier, at, source)

    def comment_above(self, offset: int, marks: tuple[bytes, ...]) -> str:
        """The text of the comment lines that stand right above the line of `offset`."""
        first = last = self.line_at(offset) - 1
        starts = self._line_starts
        if self.source[starts[last] : offset].strip():
            return ""
        while first and self.source[starts[first - 1] : starts[first]].lstrip().startswith(marks):
            first -= 1
        comment = self.text(starts[first], starts[last])
        return "" if comment.startswith("#!") else _COMMENT_MARKS.sub("", comment).strip()

    def finish(self) -> FileFacts:
        self.references.sort(key=lambda reference: reference.line)
        return super().finish()


class Holders:
    """Finds the innermost symbol around an offset. Spans come in the order of their starts."""

    def __init__(self, outline: Outline, spans: Iterable[tuple[int, int, Symbol]]) -> None:
        self._starts, self._symbols = [0], [outline.file]
        self._around = [(len(outline.source) + 1, outline.file)]
        for start, end, symbol in spans:
            self._leave_those_before(start)
            self._around.append((min(end, self._around[-1][0]), symbol))
            self._switch(start)
        self._leave_those_before(len(outline.source))

    def _leave_those_before(self, offset: int) -> None:
        while self._around[-1][0] <= offset:
            self._switch(self._around.pop()[0])

    def _switch(self, offset: int) -> None:
        self._starts.append(offset)
        self._symbols.append(self._around[-1][1])

    def at(self, offset: int) -> Symbol:
        return self._symbols[bisect_right(self._starts, offset) - 1]


def is_external(link: str) -> bool:
    """Whether a link leaves the repository, or is only known once a template is filled in."""
    return _EXTERNAL.match(link) is not None
