"""Kotlin: types, functions and properties, with the uses that packages and imports settle."""

from __future__ import annotations

from tree_sitter import Node

from codeken.core.facts import FileFacts, Role
from codeken.languages.grammars import parse_with
from codeken.languages.language import ParseLimits
from codeken.languages.nominal import counts
from codeken.languages.outlining import Outline, Outlined
from codeken.languages.typed_tree import Callee, Place, TypedTree, child_of

_PREFIXES = ("kotlin:", "java:")
_BINDERS = ("parameter", "variable_declaration", "type_parameter", "class_parameter")
_BODIES = ("class_body", "enum_class_body")


class Kotlin(Outlined):
    def extract(self, path: str, text: str, limits: ParseLimits) -> FileFacts:
        source = text.encode()
        syntax = parse_with("kotlin", source + b"\n", limits)
        return _Tree(Outline(path, source, syntax.error_line)).facts(syntax.root)


class _Tree(TypedTree):
    scope = _PREFIXES[0]
    type_identifier = "identifier"
    own_receiver = "this"
    inheritance = ("delegation_specifier", "constructor_invocation", "explicit_delegation")

    def __init__(self, outline: Outline) -> None:
        super().__init__(outline)
        self._imported: dict[str, str] = {}
        self._packages = [""]

    def top_level_keys(self, name: str, shape: str) -> list[str]:
        """A type may be one of Java's."""
        first, dot, rest = name.partition(".")
        imported = self._imported.get(first)
        paths = [imported + dot + rest] if imported else [f"{package}.{name}" for package in self._packages]
        return [f"{prefix}{path}{shape}" for path in paths for prefix in _PREFIXES[: 1 if shape else 2]]

    def read(self, node: Node, place: Place) -> None:
        name = child_of(node, "identifier")
        if node.type in ("package_header", "import"):
            self._read_header(node)
        elif node.type in ("class_declaration", "object_declaration") and name:
            self._read_type(node, name, place)
        elif node.type == "companion_object":
            self.read_all(child_of(node, *_BODIES), place)
        elif node.type in ("function_declaration", "secondary_constructor"):
            self._read_function(node, place)
        elif node.type == "property_declaration" and (variable := child_of(node, "variable_declaration")):
            self._read_property(node, variable, place)
        elif node.type in ("type_alias", "enum_entry") and name:
            is_alias = node.type == "type_alias"
            kind, body = "type" if is_alias else "constant", child_of(node, *_BODIES)
            self.record_uses([node], self.declare(kind, name, node, body, place, [""] * is_alias), place)
        else:
            self.record_uses([node], place.parent, place)

    def _read_header(self, node: Node) -> None:
        path = child_of(node, "qualified_identifier")
        if path is None:
            return
        written = ".".join(map(self.text, path.named_children))
        if node.type == "package_header":
            self.scope, self._packages[0] = _PREFIXES[0] + written, written
        elif child_of(node, "*"):
            self._packages.append(written)
        else:
            last, alias = written.rpartition(".")[2], child_of(node, "identifier")
            self._imported[self.text(alias) if alias else last] = written
            keys = [_PREFIXES[0] + written, f"{_PREFIXES[0]}{written}/", _PREFIXES[1] + written]
            self.names.use(keys, Role.IMPORT, last, path.start_byte, None)

    def _read_type(self, node: Node, name: Node, place: Place) -> None:
        kind = (
            "interface"
            if child_of(node, "interface")
            else "enum"
            if "enum" in self.modifiers(node)
            else "class"
        )
        body = child_of(node, *_BODIES)
        symbol = self.declare(kind, name, node, body, place, [""])
        inside = self.inside(node, place, symbol.name, symbol)
        self.record_uses((part for part in node.named_children if part != body), symbol, inside)
        constructor = child_of(node, "primary_constructor")
        parameters = child_of(constructor, "class_parameters") if constructor else None
        for parameter in parameters.named_children if parameters else ():
            if child_of(parameter, "val", "var") and (field := child_of(parameter, "identifier")):
                self.declare("field", field, parameter, None, inside)
        self.read_all(body, inside)

    def _read_function(self, node: Node, place: Place) -> None:
        name = node.child_by_field_name("name") or child_of(node, "constructor")
        parameters = child_of(node, "function_value_parameters")
        if name is None or parameters is None:
            return
        total = sum(part.type == "parameter" for part in parameters.children)
        defaults = sum(part.type == "=" for part in parameters.children)
        is_endless = any(
            part.type == "parameter_modifiers" and "vararg" in self.text(part) for part in parameters.children
        )
        # The shape `/` stands for the function as an import names it.
        shapes = ["/", *(f"/{count}" for count in counts(total - defaults - is_endless, total, is_endless))]
        body = child_of(node, "function_body", "block")
        symbol = self.declare("method" if place.owner else "function", name, node, body, place, shapes)
        self.record_uses(node.named_children, symbol, place)

    def _read_property(self, node: Node, variable: Node, place: Place) -> None:
        accessor = child_of(node, "getter", "setter")
        kind = "constant" if "const" in self.modifiers(node) else "field" if place.owner else "variable"
        symbol = self.declare("property" if accessor else kind, variable.children[0], node, accessor, place)
        self.record_uses(node.named_children, symbol, place)

    def bound_name(self, node: Node) -> Node | None:
        if node.type == "function_declaration":
            return node.child_by_field_name("name")
        return child_of(node, "identifier") if node.type in _BINDERS else None

    def callee(self, call: Node) -> Callee | None:
        """A lambda after the brackets makes a second call in the tree, of the first."""
        called, arguments, outer = call.children[0], child_of(call, "value_arguments"), call.parent
        count = sum(one.type == "value_argument" for one in arguments.children) if arguments else 0
        is_followed = outer and outer.type == "call_expression" and outer.children[0] == call
        count += child_of(outer if outer and is_followed else call, "annotated_lambda") is not None
        if called.type == "identifier":
            return Callee(None, called, f"/{count}")
        if called.type == "navigation_expression" and called.children[-1].type == "identifier":
            return Callee(called.children[0], called.children[-1], f"/{count}")
        return None


KOTLIN = Kotlin()
