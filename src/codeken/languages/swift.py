"""Swift: types, functions and properties. An extension's members are named under the type that it extends."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from codeken.core.facts import FileFacts
from codeken.languages.grammars import parse_with
from codeken.languages.language import ParseLimits
from codeken.languages.nominal import counts
from codeken.languages.outlining import Outline, Outlined
from codeken.languages.typed_tree import Callee, Place, TypedTree, child_of

_KINDS = {"protocol": "interface", "enum": "enum"}
_FUNCTIONS = ("function_declaration", "protocol_function_declaration")
_SPECIAL = ("init_declaration", "deinit_declaration", "subscript_declaration")
_BLOCKS = ("function_body", "computed_property", "willset_didset_block", "protocol_property_requirements")
_ONLY_A_CLOSURE = "/closure"
# The grammar stumbles over `()` as a value, and over some directives.
_EMPTY_TUPLE = re.compile(rb"(?:(?<=\()|(?<=[:,] ))\(\)(?=[,)])")
_DIRECTIVE = re.compile(rb"^[ \t]*+#(?:if|elseif|else|endif|error|warning)\b[^\n]*+", re.M)


class Swift(Outlined):
    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        source = text.encode()
        syntax = parse_with("swift", source, limits, _simplified)
        return _Tree(Outline(path, source, syntax.error_line)).facts(syntax.root)


def _simplified(source: bytes) -> bytes:
    return _DIRECTIVE.sub(lambda found: b" " * len(found[0]), _EMPTY_TUPLE.sub(b"V ", source))


class _Tree(TypedTree):
    scope = "swift:"
    type_identifier = "type_identifier"
    own_receiver = "self"
    inheritance = ("inheritance_specifier",)

    def read(self, node: Node, place: Place) -> None:
        name = node.child_by_field_name("name")
        if node.type in ("class_declaration", "protocol_declaration") and name:
            self._read_type(node, name, place)
        elif node.type in (*_FUNCTIONS, *_SPECIAL):
            self._read_function(node, child_of(node, "init", "deinit", "subscript") or name, place)
        elif node.type in ("property_declaration", "protocol_property_declaration"):
            self._read_properties(node, place)
        elif node.type in ("typealias_declaration", "associatedtype_declaration") and name:
            self.record_uses([node], self.declare("type", name, node, None, place, [""]), place)
        elif node.type == "enum_entry":
            names = [part for part in node.children if part.type == "simple_identifier"]
            cases = [self.declare("constant", case, node, None, place) for case in names]
            self.record_uses([node], next(iter(cases), place.parent), place)
        else:
            self.record_uses([node], place.parent, place)

    def _read_type(self, node: Node, name: Node, place: Place) -> None:
        body, keyword = node.child_by_field_name("body"), node.child_by_field_name("declaration_kind")
        if keyword and keyword.type == "extension":
            symbol, owner = None, self.text(name).partition("<")[0]
        else:
            symbol = self.declare(
                _KINDS.get(keyword.type if keyword else "", "class"), name, node, body, place, [""]
            )
            owner = symbol.name
        inside = self.inside(node, place, owner, symbol)
        self.record_uses((part for part in node.named_children if part != body), symbol, inside)
        self.read_all(body, inside)

    def _read_function(self, node: Node, name: Node | None, place: Place) -> None:
        if name is not None:
            kind = "method" if place.owner else "function"
            symbol = self.declare(kind, name, node, child_of(node, *_BLOCKS), place, self._shapes(node))
            self.record_uses(node.named_children, symbol, place)

    def _shapes(self, function: Node) -> Iterator[str]:
        """Each count of arguments, with each label that a call can start with."""
        labels, optional, is_endless = [], [], False
        for part in function.children:
            if part.type == "parameter":
                labels.append(self.text(child_of(part, "simple_identifier") or part))
                optional.append(child_of(part, "...") is not None)
                is_endless |= optional[-1]
            elif part.type == "=" and optional:
                optional[-1] = True
        firsts = labels[: optional.index(False) + 1] if False in optional else labels
        for count in counts(optional.count(False), len(labels), is_endless):
            yield from (f"/{count}{label}" for label in (firsts if count else ["_"]))
            if count == 1 and labels and False not in optional[:-1]:
                yield _ONLY_A_CLOSURE

    def _read_properties(self, node: Node, place: Place) -> None:
        block = child_of(node, *_BLOCKS)
        is_computed = block is not None and block.type != "willset_didset_block"
        kind = "property" if is_computed else "field" if place.owner else "variable"
        names = (child_of(part, "simple_identifier") for part in node.children if part.type == "pattern")
        symbols = [self.declare(kind, name, node, block, place) for name in names if name]
        self.record_uses(node.named_children, next(iter(symbols), place.parent), place)

    def bound_name(self, node: Node) -> Node | None:
        if node.type in ("parameter", "lambda_parameter", "function_declaration", "class_declaration"):
            return node.child_by_field_name("name")
        if node.type == "type_parameter":
            return child_of(node, "type_identifier")
        is_pattern = node.type in ("pattern", "if_statement", "guard_statement")
        return node.child_by_field_name("bound_identifier") if is_pattern else None

    def callee(self, call: Node) -> Callee | None:
        called, suffix = call.children[0], call.children[-1]
        brackets = child_of(suffix, "value_arguments")
        if brackets and brackets.children[0].type == "[":
            return None
        arguments = [one for one in brackets.children if one.type == "value_argument"] if brackets else []
        closures = sum(part.type == "lambda_literal" for part in suffix.children)
        label = arguments[0].child_by_field_name("name") if arguments else None
        shape = f"/{len(arguments) + closures}{self.text(label) if label else '_'}"
        shape = _ONLY_A_CLOSURE if closures and not arguments else shape
        if called.type == "simple_identifier":
            return Callee(None, called, shape)
        if called.type == "navigation_expression" and (
            name := child_of(called.children[-1], "simple_identifier")
        ):
            return Callee(called.children[0], name, shape)
        return None


SWIFT = Swift()
