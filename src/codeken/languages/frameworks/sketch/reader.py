"""What the readers of all languages share. A method named `read_` and a node's type reads that node."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from tree_sitter import Node

from codeken.languages.frameworks.sketch import terms as t
from codeken.languages.frameworks.sketch.terms import OPAQUE, Term

_ESCAPED = re.compile(r"""\\([\\'"`/])""")
_EQUALITY = re.compile(r"""(?P<name>\w++) ===? ["'](?P<text>[^"']*+)["']""")
_PRESENCE = re.compile(
    r"(?P<negated>!|not )?(?P<name>\w++)(?: (?:!==?|is not|(?P<missing>===?|is)) (?:null|undefined|None))?"
)


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def line(node: Node) -> int:
    return node.start_point.row + 1


def end_line(node: Node) -> int:
    return node.end_point.row + 1


def children(node: Node | None, *types: str) -> list[Node]:
    """The named children without comments, or only those of some types."""
    found = node.named_children if node else []
    return [child for child in found if (child.type in types if types else not child.is_extra)]


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def unescaped(content: str) -> t.Literal:
    return t.Literal(_ESCAPED.sub(r"\1", content))


def joined(parts: list[Term]) -> Term:
    """A string, given in pieces."""
    texts = [part.value for part in parts if isinstance(part, t.Literal) and isinstance(part.value, str)]
    return t.Literal("".join(texts)) if len(texts) == len(parts) else t.Join([t.Literal(""), *parts])


class Reader:
    branches: frozenset[str] = frozenset()
    """The nodes whose code may not run."""
    wrappers: frozenset[str] = frozenset()
    """The nodes that have the value of their first child."""
    skipped: frozenset[str] = frozenset()

    def __init__(self) -> None:
        self._readers: dict[str, Callable[[Node], Term]] = {
            name.removeprefix("read_"): getattr(self, name) for name in dir(self) if name.startswith("read_")
        }

    def term(self, node: Node | None) -> Term:
        if node is None or (kind := node.type) in self.skipped:
            return OPAQUE
        if read := self._readers.get(kind):
            return read(node)
        if kind in self.wrappers:
            return self.first(node)
        body = self.effects(node.named_children)
        return t.Branch(body) if body and kind in self.branches else t.Block(body)

    def field(self, node: Node, name: str) -> Term:
        return self.term(node.child_by_field_name(name))

    def first(self, node: Node | None) -> Term:
        return self.term(next(iter(children(node)), None))

    def terms(self, node: Node | None) -> list[Term]:
        return [self.term(child) for child in children(node)]

    def effects(self, nodes: Iterable[Node]) -> list[Term]:
        """The terms of some nodes, without those that do nothing when their value is dropped."""
        kept: list[Term] = []
        for term in map(self.term, nodes):
            if isinstance(term, t.Block):
                kept += term.body
            elif not isinstance(term, t.Literal | t.Name):
                kept.append(term)
        return kept

    def read_identifier(self, node: Node) -> Term:
        return t.Name(text(node))

    def read_true(self, node: Node) -> Term:
        return t.Literal(True)

    def read_false(self, node: Node) -> Term:
        return t.Literal(False)

    def read_return_statement(self, node: Node) -> Term:
        return t.Return(self.first(node))

    def read_if_statement(self, node: Node) -> Term:
        condition = field(node, "condition")
        test = _PRESENCE.fullmatch(text(condition).strip("()"))
        name, wanted = (test["name"], not test["negated"] and not test["missing"]) if test else ("", True)
        equal = _EQUALITY.fullmatch(text(condition).strip("()"))
        arms = []
        for place, arm in enumerate(child for child in children(node) if child != condition):
            is_decided = place == 0 or (place == 1 and arm.type != "elif_clause")
            arms.append(t.Branch(self.effects([arm]), name if is_decided else "", wanted == (place == 0)))
        if equal and arms:
            arms[0].tested, arms[0].equal_to = equal["name"], equal["text"]
        return t.Block([*self.effects([condition] if condition else []), *arms])

    def read_binary_expression(self, node: Node) -> Term:
        operator = text(field(node, "operator"))
        left, right = self.field(node, "left"), self.field(node, "right")
        if operator == "+":
            return t.Join([*left.parts, right] if isinstance(left, t.Join) else [left, right])
        return t.Choice([left, right]) if operator in ("||", "??", "or") else t.Block([left, right])

    def read_ternary_expression(self, node: Node) -> Term:
        condition = t.Block(self.effects(node.children_by_field_name("condition")))
        return t.Choice([condition, self.field(node, "consequence"), self.field(node, "alternative")])

    def read_assignment_expression(self, node: Node) -> Term:
        target, value = self.field(node, "left"), self.field(node, "right")
        operator = text(field(node, "operator")) or "="
        if operator != "=":
            value = t.Join([target, value]) if operator == "+=" else t.Choice([target, value])
        return t.Assign(target, value, line(node), declares=False)

    def body(self, node: Node | None, block: str) -> list[Term]:
        """A function's body, which may be one expression."""
        if node is None:
            return []
        return self.effects([node]) if node.type == block else [t.Return(self.term(node))]
