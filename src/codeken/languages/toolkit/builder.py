"""The facts of one file, as they are gathered."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from zlib import crc32

from msgspec import Struct

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import Definition, FileFacts, Interface, Reference
from codeken.core.symbols import CALLABLE_KINDS, Symbol, file_symbol, symbol_id

_LONGEST_SIGNATURE = 400
_LONGEST_DOC = 2000
# A value that was assigned in more ways than this says nothing, and would slow the linker.
_MAX_OPTIONS = 64


class Span(Struct, gc=False):
    """Where a symbol stands in the source."""

    start: int
    end: int
    first_line: int
    end_line: int
    line: int
    """The line of the name."""


def one_line(text: str, limit: int = _LONGEST_SIGNATURE) -> str:
    if "\n" in text:
        text = " ".join(text.split()).replace("( ", "(").replace(", )", ")").replace(" )", ")")
    return text if len(text) <= limit else text[: limit - 3] + "..."


class Builder:
    def __init__(self, path: str, source: bytes, error_line: int) -> None:
        self.path = path
        self._source = source
        self.interface = Interface([e.Unknown(), e.Nothing()], {}, {}, [], broken=error_line > 0)
        self._error_line = error_line
        self.nodes = self.interface.nodes
        self.definitions = self.interface.definitions
        self.references: list[Reference] = []
        self.file = file_symbol(path, source.count(b"\n") + (not source.endswith(b"\n")))
        self._symbols = [self.file]
        self._spans = [(0, len(source))]
        self._cut_from: dict[int, list[tuple[int, int]]] = defaultdict(list)
        self._numbers: dict[e.Node, Expr] = {}
        self._places: dict[tuple[str, str], int] = {}
        self._uses_of_key: dict[str, int] = {}

    def add(self, node: e.Node) -> Expr:
        expr = self._numbers.get(node)
        if expr is None:
            expr = self._numbers[node] = len(self.nodes)
            self.nodes.append(node)
        return expr

    def member(self, owner: Expr, name: str) -> Expr:
        return self.add(e.Member(owner, name)) if owner else UNKNOWN

    def call(self, callee: Expr, *arguments: Expr) -> Expr:
        return self.add(e.Call(callee, arguments)) if callee else UNKNOWN

    def instance(self, named: Expr, *arguments: Expr) -> Expr:
        return self.add(e.InstanceOf(named, arguments)) if named else UNKNOWN

    def builtin(self, name: str, *arguments: Expr) -> Expr:
        """A value of a type of the prelude."""
        return self.add(e.InstanceOf(self.add(e.Builtin(name)), arguments))

    def defined(self, key: str) -> Expr:
        return self.add(e.Defined(key))

    def either(self, options: Iterable[Expr]) -> Expr:
        distinct: dict[Expr, None] = {}
        for option in dict.fromkeys(options):
            node = self.nodes[option]
            if type(node) is e.Either:
                distinct.update(dict.fromkeys(node.options))
            elif option != NOTHING:
                distinct[option] = None
        if len(distinct) < 2:
            return next(iter(distinct), NOTHING)
        return self.add(e.Either(tuple(distinct))) if len(distinct) <= _MAX_OPTIONS else UNKNOWN

    def options(self, expr: Expr) -> tuple[Expr, ...]:
        node = self.nodes[expr]
        return node.options if type(node) is e.Either else (expr,)

    def new_key(self, key: str) -> str:
        """The key itself the first time, and then `key~1`, `key~2` and so on."""
        uses = self._uses_of_key.get(key, 0)
        self._uses_of_key[key] = uses + 1
        return f"{key}~{uses}" if uses else key

    def define(self, key: str, definition: Definition) -> Expr:
        self.definitions[key] = definition
        return self.defined(key)

    def share(self, name: str, key: str = "") -> None:
        """Let other files find a definition by this name. Without a key, only say that the name exists."""
        keys = self.interface.shared.get(name, ())
        self.interface.shared[name] = keys if not key or key in keys else (*keys, key)

    def first_of(self, options: list[Expr], fallback: int = -1) -> Expr:
        return options[0] if len(options) == 1 else self.add(e.FirstOf(tuple(options), fallback))

    def symbol(
        self,
        kind: str,
        name: str,
        parent: Symbol,
        span: Span,
        signature: str,
        doc: str = "",
        exported: bool = False,
        within: Symbol | None = None,
    ) -> Symbol:
        """`within` is the symbol whose text holds this one, where that is not its parent."""
        if parent is not self.file:
            name = f"{parent.name}.{name}"
        place = self._places[kind, name] = self._places.get((kind, name), -1) + 1
        identifier = symbol_id(self.path, kind, name, place)
        symbol = Symbol(
            identifier,
            self.path,
            kind,
            name,
            span.line,
            span.first_line,
            span.end_line,
            one_line(signature),
            doc[:_LONGEST_DOC],
            parent.id,
            exported,
        )
        self._symbols.append(symbol)
        self._spans.append((span.start, span.end))
        # A field that a method sets stays part of that method's text.
        if within is None or within.kind not in ("function", "method", "property"):
            self._cut_from[(within or parent).id].append((span.start, span.end))
        return symbol

    def export(self, identifiers: set[int]) -> None:
        """Mark symbols as exported after the fact, with their public members."""
        holders = set()
        for symbol in self._symbols:
            is_public = symbol.parent in holders and not symbol.short_name.startswith(("#", "_"))
            if symbol.id in identifiers or (is_public and not symbol.signature.startswith("private ")):
                symbol.exported = True
                holders.update([] if symbol.kind in CALLABLE_KINDS else [symbol.id])

    def describe_file(self, doc: str) -> None:
        self.file.doc = doc[:_LONGEST_DOC]

    def finish(self) -> FileFacts:
        order = sorted(range(len(self._symbols)), key=lambda index: self._spans[index][0])
        symbols = [self._symbols[index] for index in order]
        texts = [self._own_text(self._symbols[index], *self._spans[index]) for index in order]
        for symbol, text in zip(symbols, texts, strict=True):
            symbol.body = crc32(
                text if symbol is self.file else text.replace(symbol.short_name.encode(), b"")
            )
        return FileFacts(symbols, self.interface, self.references, texts, self._error_line)

    def _own_text(self, symbol: Symbol, start: int, end: int) -> bytes:
        holes = self._cut_from.get(symbol.id)
        if not holes:
            return self._source[start:end].strip()
        pieces = []
        for hole_start, hole_end in sorted(holes):
            if start <= hole_start < end:
                pieces.append(self._source[start:hole_start].strip(b" \t\n,;"))
                start = hole_end
        pieces.append(self._source[start:end].strip(b" \t\n,;"))
        return b"\n".join(filter(None, pieces))
