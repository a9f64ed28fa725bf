"""Docblocks: their tags, and the types written in them. A name in a comment never makes a finding."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from codeken.core import expressions as e
from codeken.core.expressions import NOTHING, UNKNOWN, Expr
from codeken.core.facts import Reference, Role
from codeken.languages.php.walk import RELATIVE, SCALARS, VAGUE, PhpWalk, last_name

_FARTHEST = 100_000
_LONGEST_TYPE = 500
_DEEPEST_TYPE = 12
_TAG = re.compile(rb"(?<=[\s*])@(?:phpstan-|psalm-)?([\w-]+)[ \t]*([^\n]*)")
_TOKEN = re.compile(r"[\w\\$-]+|\[\]|\S")
_VARIABLE = re.compile(r"\$\w+")
_CLOSERS = {"<": ">", "(": ")", "{": "}"}
_SCALARS = SCALARS | {"boolean", "integer", "double", "resource", "scalar", "numeric"}
_SEQUENCES = frozenset(
    {"array", "list", "iterable", "non-empty-array", "non-empty-list"}
    | {"traversable", "iterator", "iteratoraggregate", "arrayiterator", "generator"}
)


class Tag(NamedTuple):
    name: str
    text: str
    start: int
    line: int


class Typed(NamedTuple):
    value: Expr
    written: str
    rest: str
    """The tag's text after the type."""

    @property
    def variable(self) -> str:
        found = _VARIABLE.match(self.rest.lstrip("&. "))
        return found[0] if found else ""


class Docblock:
    """The one that stands right before a node."""

    def __init__(self, walk: PhpWalk, node: Node) -> None:
        self._walk = walk
        self._tags = list(_tags_before(walk.source, node.start_byte, walk.line(node)))

    def tags(self, *names: str) -> list[Tag]:
        return [tag for tag in self._tags if tag.name in names]

    def typed(self, tag: Tag) -> Typed:
        return _TypeReader(self._walk, tag).read()

    def last(self, name: str) -> Typed | None:
        """An analyser's own form of a tag follows the plain one, and says more."""
        every = [self.typed(tag) for tag in self.tags(name)]
        return next((one for one in reversed(every) if one.value), None)

    def by_variable(self, name: str) -> dict[str, Typed]:
        return {typed.variable: typed for tag in self.tags(name) if (typed := self.typed(tag)).value}

    def declare_templates(self) -> tuple[Expr, ...]:
        tags = [tag for tag in self.tags("template", "template-covariant") if tag.text]
        definitions, values = self._walk.declare_type_parameters([tag.text.split()[0] for tag in tags])
        for definition, tag in zip(definitions, tags, strict=True):
            words = tag.text.split(maxsplit=2)
            if len(words) == 3 and words[1] in ("of", "as"):
                definition.bound = self.typed(tag._replace(text=words[2])).value
        return values


def best_type(walk: PhpWalk, declared: Node | None, documented: Typed | None) -> Expr:
    """A comment may be out of date, so it wins only where it says what a declaration cannot."""
    value = walk.type_of(declared)
    if documented is None:
        return value
    written = documented.written
    says_more = "<" in written or "[" in written or written in ("static", "$this")
    if not value or says_more or (not written.startswith("$") and walk.scope.find(written)):
        return walk.facts.add(e.FirstKnown(documented.value, value)) if value else documented.value
    return value


def _tags_before(source: bytes, position: int, line: int) -> Iterator[Tag]:
    end = position
    while end and source[end - 1] in b" \t\r\n":
        end -= 1
    if not source.endswith(b"*/", 0, end):
        return
    start = source.rfind(b"/*", max(end - _FARTHEST, 0), end - 2)
    if start < 0 or not source.startswith(b"/**", start):
        return
    line -= source.count(b"\n", start, position)
    for found in _TAG.finditer(source, start, end - 2):
        line, start = line + source.count(b"\n", start, found.start()), found.start()
        yield Tag(found[1].decode(), found[2].decode(errors="replace").strip(), start, line)


class _TypeReader:
    def __init__(self, walk: PhpWalk, tag: Tag) -> None:
        self._walk, self._tag = walk, tag
        self._tokens = list(_TOKEN.finditer(tag.text[:_LONGEST_TYPE]))
        self._place = 0

    def read(self) -> Typed:
        value = self._union(0)
        end = self._tokens[self._place - 1].end() if self._place else 0
        return Typed(value, self._tag.text[:end], self._tag.text[end:].strip())

    def _peek(self, ahead: int = 0) -> str:
        place = self._place + ahead
        return self._tokens[place][0] if place < len(self._tokens) else ""

    def _take(self, token: str) -> bool:
        is_next = self._peek() == token
        self._place += is_next
        return is_next

    def _is_attached(self, token: str) -> bool:
        """Whether this is next with no space before it, which tells it from the description."""
        return (
            self._peek() == token and self._tokens[self._place].start() == self._tokens[self._place - 1].end()
        )

    def _union(self, depth: int) -> Expr:
        options = [self._intersection(depth)]
        while self._take("|"):
            options.append(self._intersection(depth))
        return self._walk.facts.either(options)

    def _intersection(self, depth: int) -> Expr:
        parts = [self._single(depth)]
        while not self._peek(1).startswith(("$", ".")) and self._take("&"):
            parts.append(self._single(depth))
        return self._walk.all_of(parts)

    def _single(self, depth: int) -> Expr:
        self._take("?")
        word = self._peek()
        if not word or depth > _DEEPEST_TYPE or (word[0] == "$" and word != "$this"):
            return UNKNOWN
        if word == "(":
            inner = self._listed("(", depth)
            value = inner[0] if len(inner) == 1 else UNKNOWN
        elif word[0].isalpha() or word[0] in "\\_$":
            self._place += 1
            value = self._named(word, depth)
        else:
            return UNKNOWN
        while self._take("[]"):
            value = self._walk.array_of(value)
        return value

    def _listed(self, opener: str, depth: int) -> list[Expr]:
        """The types between a pair of brackets. An entry that is more than a type is unknown."""
        self._take(opener)
        values = []
        while self._peek() not in ("", _CLOSERS[opener]):
            value = UNKNOWN if opener == "{" else self._union(depth + 1)
            nesting = 0
            while (token := self._peek()) and (nesting > 0 or token not in (",", _CLOSERS[opener])):
                nesting += (token in _CLOSERS) - (token in _CLOSERS.values())
                value = value if token[0] in "$.=&" else UNKNOWN
                self._place += 1
            values.append(value)
            self._take(",")
        self._take(_CLOSERS[opener])
        return values

    def _named(self, name: str, depth: int) -> Expr:
        walk, word = self._walk, name.lower().removeprefix("\\")
        if word in ("callable", "closure") and self._is_attached("("):
            takes = self._listed("(", depth)
            return walk.function_type(takes, self._single(depth + 1) if self._take(":") else UNKNOWN)
        if self._is_attached("{"):
            self._listed("{", depth)
            return UNKNOWN
        if self._is_attached(":") and self._peek(1) == ":":  # A constant, as in `Level::DEBUG`.
            self._place = min(self._place + 3, len(self._tokens))
            return UNKNOWN
        arguments = self._listed("<", depth) if self._is_attached("<") else []
        if word in _SEQUENCES and arguments:
            return walk.array_of(arguments[:2][-1])
        if word == "class-string" and arguments:
            return walk.facts.add(e.ClassOf(arguments[0]))
        if word in RELATIVE or word == "$this":
            return walk.relative(word)
        if word in _SCALARS:
            return NOTHING
        if word in VAGUE or word == "list" or "-" in word:
            return UNKNOWN
        return self._class(name, arguments)

    def _class(self, name: str, arguments: list[Expr]) -> Expr:
        walk = self._walk
        if template := walk.scope.find(name):
            return walk.facts.instance(template.declared)
        named = walk.resolve(name)
        walk.facts.references.append(
            Reference(named, Role.TYPE, last_name(name), self._tag.line, walk.scope.symbol.id, tolerant=True)
        )
        instance = walk.facts.instance(named, *arguments)
        # A dependency's collection cannot be read, but its last argument is what a loop over it gives.
        if arguments and name.endswith("Collection") and self._tag.name not in ("extends", "implements"):
            return walk.all_of([instance, walk.array_of(arguments[-1])])
        return instance
