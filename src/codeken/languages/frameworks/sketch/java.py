"""Java, as a sketch. An annotation is a decorator."""

from __future__ import annotations

from tree_sitter import Node

from codeken.languages.frameworks.sketch import terms as t
from codeken.languages.frameworks.sketch.reader import (
    Reader,
    children,
    end_line,
    field,
    line,
    text,
    unescaped,
)
from codeken.languages.frameworks.sketch.terms import OPAQUE, Term


class JavaReader(Reader):
    branches = frozenset({"catch_clause", "switch_block_statement_group", "switch_rule", "while_statement"})
    wrappers = frozenset({"parenthesized_expression", "generic_type"})
    skipped = frozenset({"package_declaration"})

    read_type_identifier = Reader.read_identifier

    def read_scoped_type_identifier(self, node: Node) -> Term:
        return t.Name(text(node).rpartition(".")[2])

    read_scoped_identifier = read_scoped_type_identifier

    def read_string_literal(self, node: Node) -> Term:
        return unescaped(text(node).strip('"'))

    def read_null_literal(self, node: Node) -> Term:
        return t.Literal(None)

    def read_import_declaration(self, node: Node) -> Term:
        if not any(child.type == "static" for child in node.children):
            return OPAQUE
        *_, owner, name = ["", "", *text(node.named_child(0)).split(".")]
        if children(node, "asterisk"):
            return t.Star(t.Name(name))
        return t.Assign(t.Name(name), t.Attribute(t.Name(owner), name))

    def read_field_access(self, node: Node) -> Term:
        return self._member(node, text(field(node, "field")))

    def _member(self, node: Node, name: str) -> Term:
        owner = field(node, "object")
        return t.Name(name) if owner is None or owner.type == "this" else t.Attribute(self.term(owner), name)

    def read_method_invocation(self, node: Node) -> Term:
        name = field(node, "name") or node
        return t.Call(self._member(node, text(name)), self.terms(field(node, "arguments")), {}, line(name))

    def read_object_creation_expression(self, node: Node) -> Term:
        return t.Call(self.field(node, "type"), self.terms(field(node, "arguments")), {}, line(node))

    def read_array_initializer(self, node: Node) -> Term:
        return t.Items(self.terms(node))

    read_element_value_array_initializer = read_array_initializer

    def read_annotation(self, node: Node) -> Term:
        call = t.Call(self.field(node, "name"), [], {}, line(node))
        for argument in children(field(node, "arguments")):
            if argument.type == "element_value_pair":
                call.keywords[text(field(argument, "key"))] = self.field(argument, "value")
            else:
                call.arguments.append(self.term(argument))
        return call

    read_marker_annotation = read_annotation

    def _annotations(self, node: Node) -> list[Term]:
        return [term for modifiers in children(node, "modifiers") for term in self.terms(modifiers)]

    def read_field_declaration(self, node: Node) -> Term:
        declared = t.Typed(self.field(node, "type"))
        return t.Block(
            [
                t.Assign(self.field(one, "name"), t.Choice([self.field(one, "value"), declared]), line(one))
                for one in node.children_by_field_name("declarator")
            ]
        )

    read_local_variable_declaration = read_constant_declaration = read_field_declaration

    def read_method_declaration(self, node: Node) -> Term:
        name = t.CONSTRUCTOR if node.type == "constructor_declaration" else text(field(node, "name"))
        return t.Assign(t.Name(name), self.read_lambda_expression(node))

    read_constructor_declaration = read_method_declaration

    def read_lambda_expression(self, node: Node) -> Term:
        listed, name = field(node, "parameters"), field(node, "name")
        parameters = [
            t.Parameter(text(field(one, "name") or one), t.Typed(self.field(one, "type")))
            for one in ([listed] if listed and listed.type == "identifier" else children(listed))
        ]
        body = self.body(field(node, "body"), "block")
        return t.Function(
            text(name), parameters, body, self._annotations(node), line(name or node), end_line(node)
        )

    def read_class_declaration(self, node: Node) -> Term:
        name = field(node, "name") or node
        bases = [base for clause in children(node, "superclass") for base in self.terms(clause)]
        for clause in children(node, "super_interfaces", "extends_interfaces"):
            bases += self.terms(clause.named_child(0))
        members = sorted(children(field(node, "body")), key=lambda member: not field(member, "declarator"))
        modifiers = [word.type for found in children(node, "modifiers") for word in found.children]
        abstract = node.type == "interface_declaration" or "abstract" in modifiers
        body, decorators = self.effects(members), self._annotations(node)
        declared = t.Class(text(name), bases, body, decorators, line(name), end_line(node), True, abstract)
        return t.Assign(t.Name(text(name)), declared)

    read_interface_declaration = read_record_declaration = read_class_declaration
