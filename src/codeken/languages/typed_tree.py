"""The walk that Kotlin and Swift share: declarations from the outside in, and the uses within each."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import ClassVar, NamedTuple

from tree_sitter import Node

from codeken.core.facts import FileFacts, Role
from codeken.core.symbols import Symbol
from codeken.languages.nominal import Nominal, owners_outwards, qualified
from codeken.languages.outlining import Outline

_COMMENT = re.compile(r'("[^"\n]*+")|//[^\n]*+|/\*.*?(?:\*/|\Z)', re.S)


class Place(NamedTuple):
    """Where a declaration stands."""

    owner: str = ""
    """The qualified name of the type around it."""
    parent: Symbol | None = None
    """That type's symbol, if this file declares it."""
    hidden: frozenset[str] = frozenset()
    """The type parameters around it."""


class Callee(NamedTuple):
    receiver: Node | None
    name: Node
    shape: str
    """What tells overloads apart, such as the number of arguments."""


def child_of(node: Node, *types: str) -> Node | None:
    return next((child for child in node.children if child.type in types), None)


def descendants(nodes: Iterable[Node]) -> Iterator[Node]:
    waiting = list(nodes)[::-1]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += node.named_children[::-1]


class TypedTree(ABC):
    scope: str
    """What the shared names of this file start with."""
    type_identifier: ClassVar[str]
    own_receiver: ClassVar[str]
    inheritance: ClassVar[tuple[str, ...]]

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.names = Nominal(outline)

    @abstractmethod
    def read(self, node: Node, place: Place) -> None:
        """Declare what a node of a file or of a type's body declares, and record its uses."""

    @abstractmethod
    def callee(self, call: Node) -> Callee | None: ...

    @abstractmethod
    def bound_name(self, node: Node) -> Node | None:
        """The local name that a node binds."""

    def top_level_keys(self, name: str, shape: str) -> list[str]:
        return [f"{self.scope}.{name}{shape}"]

    def facts(self, root: Node) -> FileFacts:
        self.read_all(root, Place())
        self.names.link()
        return self.outline.finish()

    def read_all(self, holder: Node | None, place: Place) -> None:
        for node in holder.named_children if holder else ():
            if node.is_error:
                self.read_all(node, place)
            elif not node.is_extra:
                self.read(node, place)

    def text(self, node: Node) -> str:
        return self.outline.text(*node.byte_range).strip("`")

    def modifiers(self, node: Node) -> list[str]:
        found = child_of(node, "modifiers")
        return [self.text(modifier) for modifier in found.named_children] if found else []

    def declare(
        self, kind: str, name: Node, whole: Node, body: Node | None, place: Place, shapes: Iterable[str] = ()
    ) -> Symbol:
        """Other code names it by `shapes`: a type by the empty one, a function by those of its calls."""
        outline, modifiers = self.outline, self.modifiers(whole)
        holder = child_of(whole, "modifiers")
        parts = [*(holder.children if holder else ()), *(part for part in whole.children if part != holder)]
        head = next(
            (part for part in parts if not part.is_extra and not self.text(part).startswith("@")), whole
        )
        written = outline.text(head.start_byte, body.start_byte if body else whole.end_byte)
        is_private = "private" in modifiers or "fileprivate" in modifiers
        symbol = outline.declare(
            kind,
            self.text(name) if place.parent else qualified(place.owner, self.text(name)),
            place.parent,
            *whole.byte_range,
            _COMMENT.sub(r"\1", written).rstrip(" =\n"),
            name_at=name.start_byte,
            doc=outline.comment_above(whole.start_byte, (b"//", b"/*", b"*")),
            exported=not is_private and (place.parent is None or place.parent.exported),
        )
        if keys := [f"{self.scope}.{symbol.name}{shape}" for shape in shapes]:
            self.names.offer(symbol, keys, is_private)
        return symbol

    def inside(self, node: Node, place: Place, owner: str, parent: Symbol | None) -> Place:
        """The place of a type's members."""
        parameters = child_of(node, "type_parameters")
        names = (self.bound_name(one) for one in (parameters.named_children if parameters else ()))
        return Place(owner, parent, place.hidden.union(self.text(name) for name in names if name))

    def record_uses(self, nodes: Iterable[Node], source: Symbol | None, place: Place) -> None:
        found = list(descendants(nodes))
        bound = (self.bound_name(node) for node in found)
        hidden = place.hidden.union(self.text(name) for name in bound if name)
        for node in found:
            if node.type == "user_type":
                self._use_type(node, source, place, hidden)
            elif node.type == "call_expression" and (callee := self.callee(node)):
                self._use_function(callee, source, place, hidden)

    def _keys(self, name: str, shape: str, place: Place) -> list[str]:
        nested = [f"{self.scope}.{owner}.{name}{shape}" for owner in owners_outwards(place.owner) if owner]
        return nested + self.top_level_keys(name, shape)

    def _use_type(self, node: Node, source: Symbol | None, place: Place, hidden: frozenset[str]) -> None:
        parts = [self.text(part) for part in node.children if part.type == self.type_identifier]
        holder = node.parent
        if parts and parts[0] not in hidden and holder:
            is_base = holder.type in self.inheritance and source is not None and source.name == place.owner
            keys = self._keys(".".join(parts), "", place)
            self.names.use(keys, Role.INHERIT if is_base else Role.TYPE, parts[-1], node.start_byte, source)

    def _use_function(
        self, callee: Callee, source: Symbol | None, place: Place, hidden: frozenset[str]
    ) -> None:
        receiver, name, at = callee.receiver, self.text(callee.name), callee.name.start_byte
        written = self.text(receiver) if receiver and receiver.end_byte - receiver.start_byte < 100 else ""
        if receiver is None:
            keys = [] if name in hidden else self._keys(name, callee.shape, place)
            keys += self._keys(name, "", place) if name[:1].isupper() and name not in hidden else []
        elif written in (self.own_receiver, self.own_receiver.title()):
            keys = [f"{self.scope}.{place.owner}.{name}{callee.shape}"] if place.owner else []
        elif written[:1].isupper() and written.replace(".", "").isalnum() and written not in hidden:
            keys = self._keys(f"{written}.{name}", callee.shape, place)
            keys += self._keys(f"{written}.{name}", "", place) if name[:1].isupper() else []
            self.names.use(self._keys(written, "", place), Role.READ, written, receiver.start_byte, source)
        else:
            self.names.guess(name, at, source)
            return
        self.names.use(keys, Role.CALL, name, at, source)
