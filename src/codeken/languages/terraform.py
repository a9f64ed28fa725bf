"""Terraform: each block under its address, such as `aws_vpc.main` or `var.region`, and what it refers to.

A folder is a module, so its files see each other's names. A local module's inputs and outputs are followed.
"""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import dirname, join, normpath

from tree_sitter import Node

from codeken.core.expressions import UNKNOWN
from codeken.core.facts import FileFacts, Role, VariableDef
from codeken.core.symbols import Symbol
from codeken.languages.grammars import parse_with
from codeken.languages.language import ParseLimits
from codeken.languages.outlining import Outline, Outlined

# The kind of each block's symbol, and what its address starts with.
_BLOCKS = {
    "resource": ("resource", ()),
    "ephemeral": ("resource", ("ephemeral",)),
    "data": ("data", ("data",)),
    "module": ("module", ("module",)),
    "variable": ("variable", ("var",)),
    "output": ("output", ("output",)),
}
_NO_ADDRESS = frozenset({"each", "count", "self", "path", "terraform"})
_MODULE_SETTINGS = frozenset({"source", "version", "count", "for_each", "providers", "depends_on"})
# These name what is no longer there.
_HISTORY = ("moved", "removed")


class Terraform(Outlined):
    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        source = text.encode()
        syntax = parse_with("hcl", source, limits)
        reader = _Reader(Outline(path, source, syntax.error_line))
        for node in _items(syntax.root):
            reader.read(node)
        return reader.outline.finish()


def _scope(folder: str) -> str:
    return f"terraform:{normpath(folder)}/"


def _items(holder: Node) -> Iterator[Node]:
    """The blocks and attributes of a file or a block."""
    for child in holder.named_children:
        if child.type in ("body", "ERROR"):
            yield from _items(child)
        elif child.type in ("block", "attribute"):
            yield child


class _Reader:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self._folder = dirname(outline.path)
        self._scope = _scope(self._folder)

    def _text(self, node: Node) -> str:
        return self.outline.text(node.start_byte, node.end_byte)

    def read(self, node: Node) -> None:
        if node.type == "attribute":
            self._read_value(node)
            return
        words = [child for child in node.named_children if child.type in ("identifier", "string_lit")]
        keyword, *labels = (self._text(word).strip('"') for word in words)
        if keyword == "locals":
            for attribute in _items(node):
                name = f"local.{self._text(attribute.children[0])}"
                self._refer_from(attribute, self._declare("variable", name, attribute, name))
        elif keyword in _BLOCKS and labels:
            self._read_named(node, keyword, labels)
        elif keyword not in _HISTORY:
            name, head = ".".join([keyword, *labels]), " ".join(map(self._text, words))
            self._refer_from(node, self.outline.declare("key", name, None, *node.byte_range, head))

    def _read_value(self, attribute: Node) -> None:
        outline, name = self.outline, self._text(attribute.children[0])
        symbol = None if outline.is_full else outline.declare("key", name, None, *attribute.byte_range, name)
        if outline.path.endswith(".tfvars"):
            variable = outline.shared(self._scope, f"var.{name}")
            outline.refer(variable, Role.WRITE, f"var.{name}", attribute.start_byte, symbol)

    def _read_named(self, block: Node, keyword: str, labels: list[str]) -> None:
        kind, prefix = _BLOCKS[keyword]
        settings = {self._text(item.children[0]): item for item in _items(block) if item.type == "attribute"}
        address = ".".join([*prefix, *labels])
        head = address if prefix else f"{keyword} {address}"
        if kind == "variable" and "type" in settings:
            head += f": {self._string(settings['type'])}"
        doc = self._string(settings.get("description")) if kind in ("variable", "output") else ""
        source = self._string(settings.get("source")) if kind == "module" else ""
        inner = _scope(join(self._folder, source)) if source.startswith(("./", "../")) else ""
        symbol = self._declare(kind, address, block, head, doc, inner)
        self._refer_from(block, symbol)
        for name, setting in settings.items() if inner else ():
            if name not in _MODULE_SETTINGS:
                variable = self.outline.shared(inner, f"var.{name}")
                self.outline.refer(variable, Role.READ, f"var.{name}", setting.start_byte, symbol, True)

    def _string(self, attribute: Node | None) -> str:
        return self._text(attribute.children[-1]).strip('"') if attribute else ""

    def _declare(self, kind: str, name: str, node: Node, head: str, doc: str = "", inner: str = "") -> Symbol:
        """`inner` is the scope of the module that it calls."""
        outline = self.outline
        doc = doc or outline.comment_above(node.start_byte, (b"#", b"//"))
        exported = not name.startswith("local.")
        symbol = outline.declare(kind, name, None, *node.byte_range, head, doc=doc, exported=exported)
        key = outline.new_key(name)
        outline.define(key, VariableDef(symbol.id, outline.scope(inner) if inner else UNKNOWN))
        outline.share(f"{self._scope}.{name}", key)
        return symbol

    def _refer_from(self, holder: Node, source: Symbol) -> None:
        waiting = [holder]
        while waiting:
            children = waiting.pop().named_children
            for place, child in enumerate(children):
                if child.type == "variable_expr":
                    self._refer([self._text(child), *self._steps(children[place + 1 :])], child, source)
                elif child.named_child_count:
                    waiting.append(child)

    def _steps(self, following: list[Node]) -> Iterator[str]:
        """The names after a variable, past any index."""
        for node in following:
            if node.type == "get_attr":
                yield self._text(node.children[-1])
            elif node.type == "splat":
                yield from self._steps(node.children[0].named_children)
            elif node.type != "index":
                return

    def _refer(self, parts: list[str], node: Node, source: Symbol) -> None:
        outline, length = self.outline, 3 if parts[0] in ("data", "ephemeral") else 2
        address = ".".join(parts[:length])
        if parts[0] in _NO_ADDRESS or len(parts) < length or address == source.name:
            return
        target = outline.shared(self._scope, address)
        outline.refer(target, Role.READ, address, node.start_byte, source, checked=True)
        if parts[0] == "module" and len(parts) > length:
            output = f"output.{parts[length]}"
            outline.refer(outline.member(target, output), Role.READ, output, node.start_byte, source, True)


TERRAFORM = Terraform()
