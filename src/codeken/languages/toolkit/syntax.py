"""Parsing within limits, with a second try at text that a syntax error would swallow.

Every repair writes spaces over some bytes, so positions in the tree are positions in the original.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from time import thread_time
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from codeken.languages.language import ParseLimits

# The parser asks for the text piece by piece, and each request is a chance to stop it.
_PIECE_BYTES = 8192
_MAX_REPAIRS = 4
_MAX_SUSPECTS = 6
# An error within so few lines hides no definition but its own.
_HARMLESS_LINES = 2
_OPENERS = frozenset({"(", "[", "{", '"', "'", "`", "string_start"})
_NOT_A_LINE_END = re.compile(rb"[^\n]")


class Syntax(NamedTuple):
    root: Node
    source: bytes
    """What the tree was parsed from."""
    error_line: int
    """The first line that could not be read, or 0."""


def blank(text: bytes | bytearray) -> bytes:
    return _NOT_A_LINE_END.sub(b" ", text)


def parse(
    grammar: Language, source: bytes, limits: ParseLimits, *simplify: Callable[[bytes], bytes]
) -> Syntax:
    """Raises `TimeoutError` past the limit.

    Each `simplify` blanks valid syntax that the grammar does not know, and is kept if more can then be read.
    """
    reader = _Reader(grammar, limits.seconds)
    syntax = reader.read(source)
    for simplified in simplify:
        if syntax.error_line and (simpler := simplified(syntax.source)) != syntax.source:
            syntax = min(syntax, reader.read(simpler), key=lambda tried: _damage(tried.root))
    error_line = syntax.error_line
    if error_line:
        syntax = _repaired(reader, syntax)
    while too_deep := list(_below(syntax.root, limits.nesting)):
        text = bytearray(syntax.source)
        for node in too_deep:
            text[node.start_byte : node.end_byte] = b"_" + blank(text[node.start_byte + 1 : node.end_byte])
        if text == syntax.source:
            break
        syntax, error_line = reader.read(bytes(text)), error_line or too_deep[-1].start_point.row + 1
    return syntax._replace(error_line=error_line)


class _Reader:
    def __init__(self, grammar: Language, seconds: float) -> None:
        self._parser = Parser(grammar)
        # Processor time, since a busy machine or a Ctrl-Z must not change what the graph holds.
        self._deadline = thread_time() + seconds

    def read(self, source: bytes) -> Syntax:
        def piece(offset: int, _point: object) -> bytes:
            return source[offset : offset + _PIECE_BYTES] if thread_time() < self._deadline else b""

        try:
            root = self._parser.parse(piece).root_node
        except SystemError as error:
            raise _first_cause(error) from None
        if thread_time() >= self._deadline:
            raise TimeoutError
        return Syntax(root, source, next(_errors(root), root).start_point.row + 1 if root.has_error else 0)


def _first_cause(error: BaseException) -> BaseException:
    """The parser goes on after a Ctrl-C in `piece`, and Python then wraps that in errors of its own."""
    while isinstance(error, SystemError) and error.__cause__:
        error = error.__cause__
    return error


def _below(root: Node, levels: int) -> Iterator[Node]:
    """The nodes at the last level that have children. Only a large subtree can reach that far."""
    waiting = [(root, levels)]
    while waiting:
        node, levels_left = waiting.pop()
        if levels_left > 1:
            waiting += [(c, levels_left - 1) for c in node.children if c.descendant_count >= levels_left]
        elif node.named_child_count and node != root:
            yield node


def _errors(root: Node) -> Iterator[Node]:
    """The outermost errors, in the order of the text."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.is_error or node.is_missing:
            yield node
        else:
            waiting += [child for child in reversed(node.children) if child.has_error]


def _damage(root: Node) -> int:
    return sum(_lines_in(error) for error in _errors(root))


def _lines_in(node: Node) -> int:
    return node.end_point.row - node.start_point.row + 1


def hides_code(syntax: Syntax) -> bool:
    """Whether an error is wide enough to have swallowed a definition."""
    return any(_lines_in(error) > _HARMLESS_LINES for error in _errors(syntax.root))


def _repaired(reader: _Reader, syntax: Syntax) -> Syntax:
    """Blank the lines that start wide errors, for as long as that makes more of the file readable."""
    for _ in range(_MAX_REPAIRS):
        wide = next((error for error in _errors(syntax.root) if _lines_in(error) > _HARMLESS_LINES), None)
        if wide is None:
            break
        try:
            tries = [reader.read(_without_line(syntax.source, start)) for start in _suspects(wide)]
        except TimeoutError:
            break
        best = min(syntax, *tries, key=lambda tried: _damage(tried.root))
        if best is syntax:
            break
        syntax = best
    return syntax


def _suspects(error: Node) -> list[int]:
    """Where the mistake may be: at a bracket that never closes, or at either end of the error."""
    inside = [child for child in error.children if child.type in _OPENERS or child.has_error]
    lines = {node.start_point.row: node.start_byte for node in [*reversed(inside), error]}
    return [*list(lines.values())[-_MAX_SUSPECTS:], max(error.end_byte - 1, 0)]


def _without_line(source: bytes, position: int) -> bytes:
    start = source.rfind(b"\n", 0, position) + 1
    end = source.find(b"\n", position)
    end = len(source) if end < 0 else end
    return source[:start] + blank(source[start:end]) + source[end:]
