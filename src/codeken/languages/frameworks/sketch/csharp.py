"""C#, as a sketch. An attribute is a decorator."""

from __future__ import annotations

from tree_sitter import Node

from codeken.languages.frameworks.sketch import terms as t
from codeken.languages.frameworks.sketch.reader import (
    Reader,
    children,
    end_line,
    field,
    joined,
    line,
    text,
    unescaped,
)
from codeken.languages.frameworks.sketch.terms import OPAQUE, Term

# Code can use these before the line that declares them, so they are read first.
_ORDER = {"field_declaration": 0, "property_declaration": 1}


def _modifiers(node: Node) -> list[str]:
    return [text(modifier) for modifier in children(node, "modifier")]


class CSharpReader(Reader):
    branches = frozenset({"catch_clause", "switch_section", "while_statement"})
    wrappers = frozenset(
        {"parenthesized_expression", "await_expression", "generic_name", "nullable_type"}
        | {"arrow_expression_clause", "postfix_unary_expression", "primary_constructor_base_type"}
        | {"collection_element", "expression_element"}
    )
    skipped = frozenset({"using_directive"})

    read_conditional_expression = Reader.read_ternary_expression

    def read_compilation_unit(self, node: Node) -> Term:
        def comes_later(child: Node) -> bool:
            return child.type == "global_statement" and not children(child, "local_function_statement")

        return t.Block(self.effects(sorted(children(node), key=comes_later)))

    def read_qualified_name(self, node: Node) -> Term:
        return self.field(node, "name")

    def read_string_literal(self, node: Node) -> Term:
        return unescaped(text(node).lstrip("@").strip('"'))

    read_verbatim_string_literal = read_raw_string_literal = read_string_literal

    def read_interpolated_string_expression(self, node: Node) -> Term:
        parts: list[Term] = []
        for part in children(node, "string_content", "interpolation"):
            if part.type == "interpolation":
                parts.append(self.term(part.named_child(1)))
            else:
                parts.append(unescaped(text(part).replace("{{", "{").replace("}}", "}")))
        return joined(parts)

    def read_null_literal(self, node: Node) -> Term:
        return t.Literal(None)

    def read_member_access_expression(self, node: Node) -> Term:
        owner, name = field(node, "expression"), self.field(node, "name")
        if owner is None or owner.type == "this" or not isinstance(name, t.Name):
            return name
        return t.Attribute(self.term(owner), name.name)

    def read_invocation_expression(self, node: Node) -> Term:
        function, arguments = field(node, "function"), field(node, "arguments")
        if text(function) == "nameof":
            return t.Literal(text(arguments).strip("() ").rpartition(".")[2])
        return self._call(self.term(function), children(arguments), end_line(function or node))

    def read_object_creation_expression(self, node: Node) -> Term:
        arguments = [one for listed in children(node, "argument_list") for one in children(listed)]
        settings = [one for listed in children(node, "initializer_expression") for one in children(listed)]
        return self._call(self.field(node, "type"), arguments + settings, line(node))

    read_implicit_object_creation_expression = read_object_creation_expression

    def read_attribute(self, node: Node) -> Term:
        arguments = [one for listed in children(node, "attribute_argument_list") for one in children(listed)]
        return self._call(self.field(node, "name"), arguments, line(node))

    def _call(self, callee: Term, arguments: list[Node], at_line: int) -> t.Call:
        call = t.Call(callee, [], {}, at_line)
        for argument in arguments:
            value = (
                children(argument)[-1]
                if argument.type.endswith("argument") and children(argument)
                else argument
            )
            if value.type == "assignment_expression":
                call.keywords[text(field(value, "left"))] = self.field(value, "right")
            elif name := field(argument, "name"):
                call.keywords[text(name)] = self.term(value)
            else:
                call.arguments.append(self.term(value))
        return call

    def read_initializer_expression(self, node: Node) -> Term:
        return t.Items(self.terms(node))

    read_collection_expression = read_initializer_expression

    def read_array_creation_expression(self, node: Node) -> Term:
        return self.term(children(node)[-1])

    read_implicit_array_creation_expression = read_array_creation_expression

    def read_variable_declaration(self, node: Node) -> Term:
        declared = self.field(node, "type")
        declarators = children(node, "variable_declarator")
        return t.Block(
            [self._declare(one, declared, next(iter(children(one)[1:]), None)) for one in declarators]
        )

    def read_property_declaration(self, node: Node) -> Term:
        return self._declare(node, self.field(node, "type"), field(node, "value"))

    def _declare(self, node: Node, declared: Term, initial: Node | None) -> Term:
        value = self.term(initial)
        if isinstance(value, t.Call) and value.callee == OPAQUE:
            value.callee = declared
        return t.Assign(self.field(node, "name"), t.Choice([value, t.Typed(declared)]), line(node))

    def _attributes(self, node: Node) -> list[Term]:
        lists = children(node, "attribute_list")
        found = [self.term(one) for listed in lists for one in children(listed, "attribute")]
        return found + [t.Literal(modifier) for modifier in _modifiers(node)]

    def _parameters(self, listed: Node | None) -> list[t.Parameter]:
        return [
            t.Parameter(
                text(field(one, "name") or one),
                t.Typed(self.field(one, "type")),
                "this" if "this" in _modifiers(one) else "",
            )
            for one in ([listed] if listed and listed.type == "implicit_parameter" else children(listed))
        ]

    def read_method_declaration(self, node: Node) -> Term:
        name = t.CONSTRUCTOR if node.type == "constructor_declaration" else text(field(node, "name"))
        return t.Assign(t.Name(name), self.read_lambda_expression(node))

    read_constructor_declaration = read_local_function_statement = read_method_declaration

    def read_lambda_expression(self, node: Node) -> Term:
        name, body = field(node, "name"), self.body(field(node, "body"), "block")
        parameters = self._parameters(field(node, "parameters"))
        return t.Function(
            text(name), parameters, body, self._attributes(node), line(name or node), end_line(node)
        )

    def read_class_declaration(self, node: Node) -> Term:
        name = field(node, "name") or node
        bases = [base for listed in children(node, "base_list") for base in self.terms(listed)]
        primary = [one for listed in children(node, "parameter_list") for one in self._parameters(listed)]
        body: list[Term] = [t.Assign(t.Name(parameter.name), parameter.fallback) for parameter in primary]
        body += self.effects(sorted(children(field(node, "body")), key=lambda one: _ORDER.get(one.type, 2)))
        abstract, decorators = "abstract" in _modifiers(node), self._attributes(node)
        declared = t.Class(text(name), bases, body, decorators, line(name), end_line(node), True, abstract)
        return t.Assign(t.Name(text(name)), declared)

    read_record_declaration = read_struct_declaration = read_class_declaration
